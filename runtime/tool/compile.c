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
    = "Usage: davit compile --output DIRECTORY [OPTION]... FILE...\n"
      "Compile the regions of programs and libraries ahead of time.  With\n"
      "DIRECTORY in DAVIT_CACHE_PATH they then need no compiler to run "
      "fast.\n\n"
      "  --cpu LEVEL    for this CPU level, not this machine's; may be "
      "repeated\n"
      "  --report FILE  beside the general variants, make those that this "
      "run\n"
      "                 report lists; may be repeated\n"
      "  --quiet        print no progress\n";

typedef struct batch
{
  arena *arena;
  const char *output;
  words cpus, reports;
  bool quiet;
  run_report recorded;
  VEC (struct davit_key) keys;
} batch;

static void
add_variant (batch *self, region info, const char *signature)
{
  /* A region's keys stand together.  */
  for (unsigned i = self->keys.count;
       i-- > 0 && self->keys.items[i].info == info;)
    if (strcmp (self->keys.items[i].signature, signature) == 0)
      return;
  VEC_FOR_EACH (cpu, self->cpus)
    VEC_PUSH (self->arena, self->keys,
              (struct davit_key){ info, *cpu, signature, "" });
}

/* The general ones are those that libdavit looks for as stand-ins.  */
static void
add_general (batch *self, region info, uint32_t flags)
{
  arena *memory = self->arena;
  add_variant (
      self, info,
      region_usual_signature (memory, info, DAVIT_PRECISION_SIGNS, flags));
  add_variant (
      self, info,
      region_usual_signature (memory, info, DAVIT_PRECISION_NONE, flags));
  add_variant (self, info,
               region_usual_signature (memory, info, DAVIT_PRECISION_NONE,
                                       flags | DAVIT_SIGNATURE_WIDE));
}

static void
add_region (batch *self, region info)
{
  add_general (self, info, 0);
  /* Linking with -ffast-math makes a program flush subnormal numbers.  */
  if (info->flags & DAVIT_REGION_RELAXED
      && info->flags & DAVIT_REGION_USES_FLOAT)
    add_general (self, info, DAVIT_SIGNATURE_FLUSH);
  const char *hash = region_hash (self->arena, info);
  VEC_FOR_EACH (ran, self->recorded)
    if (strcmp (ran->hash, hash) == 0)
      VEC_FOR_EACH (signature, ran->variants)
        add_variant (self, info, *signature);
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
compile_key (const batch *self, unsigned index)
{
  const struct davit_key *key = &self->keys.items[index];
  struct davit_entry entry;
  if (!compile_entry (self->arena, key, self->output, NULL, &entry))
    return STATUS_FAILED;
  const struct davit_reason_text *reason
      = davit_reason_text ((int)entry.numbers.reason);
  if (!self->quiet)
    printf ("[%u/%u] %s, %s, %s%s%s\n", index + 1, self->keys.count,
            region_title (self->arena, key->info), key->cpu, key->signature,
            reason ? ": " : "", reason ? reason->key : "");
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
  for (unsigned i = 0; i < self->keys.count; i++)
    status |= compile_key (self, i);
  unlink (arena_printf (self->arena, "%s/" DAVIT_LOCK_FILE, self->output));
  return status;
}

int
command_compile (int argc, char **argv)
{
  batch self = { .arena = command_arena () };
  const option_spec specs[] = { { "output", .value = &self.output },
                                { "cpu", .values = &self.cpus },
                                { "report", .values = &self.reports },
                                { "quiet", .given = &self.quiet },
                                { 0 } };
  words paths = parse_options (self.arena, argc, argv, specs, help);
  if (paths.count == 0)
    return fail_usage (argv[0], "no file given");
  if (!self.output)
    return fail_usage (argv[0], "--output is required");
  if (self.cpus.count == 0)
    VEC_PUSH (self.arena, self.cpus, davit_cpu_name (davit_cpu_level ()));
  VEC_FOR_EACH (cpu, self.cpus)
    if (davit_cpu_find (*cpu) < 0)
      return fail_usage (argv[0], "unknown CPU level '%s'", *cpu);
  VEC_FOR_EACH (report, self.reports)
    if (!run_report_read (self.arena, *report, &self.recorded))
      return STATUS_FAILED;
  VEC_FOR_EACH (path, paths)
    if (add_binary (&self, *path) != STATUS_OK)
      return STATUS_FAILED;
  return compile_all (&self);
}
