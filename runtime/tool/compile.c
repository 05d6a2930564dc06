/* `davit compile': fills a cache ahead of time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/compiler.h"
#include "abi/cpu.h"
#include "abi/path.h"
#include "abi/reason.h"
#include "tool/command.h"
#include "tool/options.h"
#include "tool/programs.h"
#include "tool/regions.h"
#include "tool/run-report.h"

static const char help[]
    = "Usage: davit compile -o DIRECTORY [OPTION]... FILE...\n"
      "Compile the regions of programs and libraries ahead of time.  With\n"
      "DIRECTORY in DAVIT_CACHE_PATH they then need no compiler to run "
      "fast.\n\n"
      "  -o, --output DIRECTORY  the cache to make, or to add to\n"
      "  --cpu LEVEL             for LEVEL, not this machine; may be "
      "repeated\n"
      "  --cuda                  also for NVIDIA GPUs, as PTX\n"
      "  --report FILE           beside the general variants, make those "
      "that\n"
      "                          this run report lists; may be repeated\n"
      "  --quiet                 print no progress\n";

typedef struct wanted
{
  struct davit_key key;
  const char *purpose; /* For the progress.  */
} wanted;

typedef struct batch
{
  arena *arena;
  const char *output;
  words cpus, reports;
  bool cuda, quiet;
  run_report recorded;
  VEC (wanted) variants;
} batch;

typedef struct general_variant
{
  const char *purpose;
  enum davit_precision precision;
  uint32_t flags;
} general_variant;

/* Those that libdavit looks for as stand-ins.  */
static const general_variant general_variants[] = {
  { "usual values", DAVIT_PRECISION_SIGNS, 0 },
  { "any values", DAVIT_PRECISION_NONE, 0 },
  { "64-bit indices", DAVIT_PRECISION_NONE, DAVIT_SIGNATURE_WIDE },
  { "flushing, usual values", DAVIT_PRECISION_SIGNS, DAVIT_SIGNATURE_FLUSH },
  { "flushing, any values", DAVIT_PRECISION_NONE, DAVIT_SIGNATURE_FLUSH },
  { "flushing, 64-bit indices", DAVIT_PRECISION_NONE,
    DAVIT_SIGNATURE_FLUSH | DAVIT_SIGNATURE_WIDE },
  { "exception flags, any values", DAVIT_PRECISION_NONE,
    DAVIT_SIGNATURE_FLAGS_OBSERVED },
  { "PTX, usual values", DAVIT_PRECISION_SIGNS, DAVIT_SIGNATURE_GPU },
  { "PTX, any values", DAVIT_PRECISION_NONE, DAVIT_SIGNATURE_GPU },
  { "PTX, one thread", DAVIT_PRECISION_NONE,
    DAVIT_SIGNATURE_GPU | DAVIT_SIGNATURE_SERIAL },
};

/* The flags that the signatures of calls of INFO are likely to have.  */
static uint32_t
likely_flags (const batch *self, region info)
{
  uint32_t flags = DAVIT_SIGNATURE_WIDE;
  /* Linking with -ffast-math makes a program flush subnormal numbers.  And any
     library may be loaded beside one that tests the flags, such as NumPy.  */
  if (info->flags & DAVIT_REGION_USES_FLOAT)
    flags |= info->flags & DAVIT_REGION_RELAXED
                 ? DAVIT_SIGNATURE_FLUSH
                 : DAVIT_SIGNATURE_FLAGS_OBSERVED;
  if (self->cuda && !(info->flags & DAVIT_REGION_CPU_ONLY))
    flags |= DAVIT_SIGNATURE_GPU;
  /* These may be given data that only the GPU has.  */
  if (info->flags & (DAVIT_REGION_GRID | DAVIT_REGION_PREFERS_GPU))
    flags |= DAVIT_SIGNATURE_SERIAL;
  return flags;
}

static void
add_variant (batch *self, region info, const char *cpu, const char *signature,
             const char *purpose)
{
  /* A region's variants stand together.  */
  const wanted *known = self->variants.items;
  for (unsigned i = self->variants.count;
       i-- > 0 && known[i].key.info == info;)
    if (strcmp (known[i].key.signature, signature) == 0
        && strcmp (known[i].key.cpu, cpu) == 0)
      return;
  VEC_PUSH (self->arena, self->variants,
            (wanted){ { info, cpu, signature, "" }, purpose });
}

/* A GPU variant does little on the host, so the oldest level serves all.  */
static void
add_for_each_level (batch *self, region info, const char *text,
                    const char *purpose)
{
  struct davit_signature signature;
  if (davit_signature_parse (text, info->slot_count, &signature)
      && signature.flags & DAVIT_SIGNATURE_GPU)
    add_variant (self, info, davit_cpu_name (0), text, purpose);
  else
    VEC_FOR_EACH (cpu, self->cpus)
      add_variant (self, info, *cpu, text, purpose);
}

static void
add_recorded (batch *self, region info)
{
  const char *hash = region_hash (self->arena, info);
  VEC_FOR_EACH (ran, self->recorded.regions)
    if (strcmp (ran->hash, hash) == 0)
      VEC_FOR_EACH (variant, ran->variants)
        add_for_each_level (self, info, variant->signature, "recorded values");
}

/* A call that finds a general variant needs no continuation.  */
static void
add_region (batch *self, region info)
{
  for (size_t i = 0; i < sizeof general_variants / sizeof *general_variants;
       i++)
    {
      const general_variant *general = &general_variants[i];
      if (!(general->flags & ~likely_flags (self, info)))
        add_for_each_level (self, info,
                            region_usual_signature (self->arena, info,
                                                    general->precision,
                                                    general->flags, 0),
                            general->purpose);
    }
  add_recorded (self, info);
  regions continuations = region_continuations (self->arena, info);
  VEC_FOR_EACH (rest, continuations)
    add_recorded (self, *rest);
}

static int
add_binary (batch *self, const char *path)
{
  elf_files files = { 0 };
  regions found = { 0 };
  const char *error = elf_read (self->arena, path, &files);
  VEC_FOR_EACH (file, files)
    error = error ? error : regions_read (self->arena, file, &found);
  if (error)
    return fail ("%s", error);
  if (found.count == 0)
    return fail ("%s has no regions; was it built with the plugin?", path);
  VEC_FOR_EACH (info, found)
    add_region (self, *info);
  return STATUS_OK;
}

static int
compile_variant (const batch *self, unsigned index)
{
  const wanted *variant = &self->variants.items[index];
  struct davit_entry entry;
  if (!compile_entry (self->arena, &variant->key, self->output, NULL, &entry))
    return STATUS_FAILED;
  const struct davit_reason_text *reason
      = davit_reason_text ((int)entry.numbers.reason);
  if (!self->quiet)
    printf ("[%u/%u] %s, %s, %s%s%s\n", index + 1, self->variants.count,
            region_title (self->arena, variant->key.info), variant->key.cpu,
            variant->purpose, reason ? ": " : "", reason ? reason->key : "");
  return STATUS_OK;
}

static int
compile_all (const batch *self)
{
  const char *flaw;
  davit_make_directories (self->output, 0755);
  if (access (self->output, W_OK | X_OK) != 0)
    return fail ("cannot write to %s: %m", self->output);
  free (davit_trusted_directory (self->output, &flaw));
  if (flaw)
    fail ("warning: no program will use %s where it is, since it %s",
          self->output, flaw);
  int status = STATUS_OK;
  for (unsigned i = 0; i < self->variants.count; i++)
    status |= compile_variant (self, i);
  unlink (arena_printf (self->arena, "%s/" DAVIT_LOCK_FILE, self->output));
  return status;
}

int
command_compile (int argc, char **argv)
{
  batch self = { .arena = command_arena () };
  const option_spec specs[]
      = { { "output", .value = &self.output, .letter = 'o' },
          { "cpu", .values = &self.cpus },
          { "cuda", .given = &self.cuda },
          { "report", .values = &self.reports },
          { "quiet", .given = &self.quiet },
          { 0 } };
  words paths = parse_options (self.arena, argc, argv, specs,
                               help_with_levels (self.arena, help));
  if (paths.count == 0)
    return fail_usage (argv[0], "no file given");
  if (!self.output)
    return fail_usage (argv[0], "--output is required");
  if (self.cpus.count == 0)
    VEC_PUSH (self.arena, self.cpus, davit_cpu_name (davit_cpu_level ()));
  VEC_FOR_EACH (cpu, self.cpus)
    require_level (argv[0], *cpu);
  VEC_FOR_EACH (report, self.reports)
    if (!run_report_read (self.arena, *report, &self.recorded))
      return STATUS_FAILED;
  VEC_FOR_EACH (path, paths)
    if (add_binary (&self, *path) != STATUS_OK)
      return STATUS_FAILED;
  return compile_all (&self);
}
