/* Compiling the variants that are to be linked into one binary.
   SPDX-License-Identifier: GPL-3.0-or-later

   abi/built-in.h describes their table, which is written in C.  */

#include "tool/built-ins.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "abi/built-in.h"
#include "abi/cpu.h"
#include "abi/libm.h"
#include "abi/notes.h"
#include "tool/command.h"
#include "tool/programs.h"

enum
{
  /* Below it no routine of libm is lifted.  */
  LIFTING_LEVEL = 2,
  /* Those that follow from the program, not from a guard that has failed.  */
  LASTING_FLAGS = DAVIT_SIGNATURE_FLUSH | DAVIT_SIGNATURE_FLAGS_OBSERVED
                  | DAVIT_SIGNATURE_GPU
};

/* Choosing.  */

static int
describe_libm (struct dl_phdr_info *object, size_t size, void *libm)
{
  (void)size;
  return davit_libm_describe (object, libm);
}

static uint64_t
own_libm (void)
{
  static struct davit_libm libm;
  if (!libm.identity && dlopen (DAVIT_LIBM_NAME, RTLD_NOW))
    dl_iterate_phdr (describe_libm, &libm);
  return libm.identity;
}

/* A profile that names no level of this architecture gets the standard
   ones.  */
static bool
wants_level (const profile *listed, int level)
{
  bool names_any = false;
  VEC_FOR_EACH (cpu, listed->cpus)
    {
      if (davit_cpu_find (*cpu) == level)
        return true;
      names_any |= davit_cpu_find (*cpu) >= 0;
    }
  return !names_any && davit_cpu_is_standard (level);
}

static void
add_one (built_ins *self, built_in wanted)
{
  VEC_FOR_EACH (known, self->variants)
    if (memcmp (known->key.info->hash, wanted.key.info->hash, DAVIT_HASH_BYTES)
            == 0
        && known->key.info->flags == wanted.key.info->flags
        && known->key.cpu == wanted.key.cpu
        && strcmp (known->key.signature, wanted.key.signature) == 0)
      return;
  VEC_PUSH (self->memory, self->variants, wanted);
}

/* A GPU variant does little on the host, so the oldest level serves all.  */
static void
add_levels (built_ins *self, region info, struct davit_signature signature,
            bool is_general)
{
  bool is_for_gpu = signature.flags & DAVIT_SIGNATURE_GPU,
       calls_libm = signature.libm;
  int level = 0;
  while (!is_for_gpu && davit_cpu_name (level + 1))
    level++;
  for (; level >= 0; level--)
    if (is_for_gpu ? self->profile->cuda : wants_level (self->profile, level))
      {
        signature.libm = calls_libm && (is_for_gpu || level >= LIFTING_LEVEL)
                             ? own_libm ()
                             : 0;
        const char *text
            = adopt (self->memory, davit_signature_text (&signature));
        add_one (self, (built_in){ { info, davit_cpu_name (level), text, "" },
                                   is_general });
      }
}

static void
add_general (built_ins *self, region info, uint32_t flags)
{
  struct davit_signature signature;
  if (!(flags & DAVIT_SIGNATURE_GPU && info->flags & DAVIT_REGION_CPU_ONLY)
      && davit_signature_parse (region_usual_signature (self->memory, info,
                                                        DAVIT_PRECISION_SIGNS,
                                                        flags, 0),
                                info->slot_count, &signature))
    add_levels (self, info, signature, true);
}

static bool
has_equal_pointers (const struct davit_signature *signature)
{
  for (uint32_t i = 0; i < signature->fact_count; i++)
    if (signature->facts[i].kind == DAVIT_FACT_SAME)
      return true;
  return false;
}

/* A call with equal pointers would fit the others too, and fail their guards.
 */
void
built_ins_add (built_ins *self, region info, words signatures)
{
  struct davit_signature signature;
  for (int are_equal = 1; are_equal >= 0; are_equal--)
    VEC_FOR_EACH (text, signatures)
      if (davit_signature_parse (*text, info->slot_count, &signature)
          && has_equal_pointers (&signature) == are_equal)
        add_levels (self, info, signature, false);
  VEC_FOR_EACH (text, signatures)
    if (davit_signature_parse (*text, info->slot_count, &signature))
      add_general (self, info, signature.flags & LASTING_FLAGS);
  if (!signatures.count)
    add_general (self, info, 0);
  add_general (self, info, DAVIT_SIGNATURE_GPU);
}

/* Compiling.  */

static bool
save (const char *path, const void *bytes, size_t size)
{
  FILE *file = fopen (path, "we");
  if (file)
    fwrite (bytes, 1, size, file);
  if (file && !(ferror (file) | fclose (file)))
    return true;
  fail ("cannot write %s: %m", path);
  return false;
}

/* Nothing in it may depend on when this compiler was installed.  */
static void
write_item (FILE *out, struct davit_entry entry, bool is_general)
{
  size_t size = 0;
  bool has_code = entry.numbers.object_size;
  entry.numbers.stamp = entry.numbers.object_size = 0;
  char *image = davit_entry_encode (&entry, &size);
  fputs ("  \"", out);
  for (size_t i = 0; image && i < size; i++)
    fprintf (out, "\\%03o", (unsigned char)image[i]);
  fprintf (out, "\",\n  W (%zu), W (%" PRIu64 "), %s, W (%d),\n", size,
           XXH3_64bits (image, size),
           has_code ? entry.texts[DAVIT_ENTRY_SYMBOL] : "0", is_general);
  free (image);
}

static void
write_table (FILE *out, const built_ins *self,
             const struct davit_entry *entries)
{
  fputs ("#define W(number) (const void *)number##UL\n", out);
  for (unsigned i = 0; i < self->variants.count; i++)
    if (entries[i].numbers.object_size)
      fprintf (out, "__attribute__ ((visibility (\"hidden\"))) int %s ();\n",
               entries[i].texts[DAVIT_ENTRY_SYMBOL]);
  fprintf (out,
           "__attribute__ ((used)) static const void *const table[] = {\n"
           "  W (%d), W (%d), W (%u),\n",
           DAVIT_BUILT_IN_VERSION, !self->profile->jit, self->variants.count);
  for (unsigned i = 0; i < self->variants.count; i++)
    write_item (out, entries[i], self->variants.items[i].is_general);
  fprintf (out,
           "};\n__asm__ (\".pushsection " DAVIT_NOTE_SECTION
           ", \\\"a\\\", %%note; .balign 4; .long %zu, 4, %d;\"\n"
           "  \".asciz \\\"" DAVIT_NOTE_OWNER "\\\"; .balign 4;"
           " .long table - .; .popsection\");\n",
           sizeof DAVIT_NOTE_OWNER, DAVIT_NOTE_BUILT_IN);
}

static bool
compile_table (const built_ins *self, const struct davit_entry *entries,
               const char *directory, words *objects)
{
  const char *source
      = arena_printf (self->memory, "%s/davit-variants.c", directory),
      *object = arena_printf (self->memory, "%s/davit-variants.o", directory);
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream (&text, &size);
  if (out)
    write_table (out, self, entries);
  bool is_saved = out && fclose (out) == 0 && save (source, text, size);
  free (text);
  VEC_PUSH (self->memory, *objects, object);
  return is_saved
         && run_program ((const char *[]){ PLUGIN_GCC, "-c", "-w", "-fPIC",
                                           DAVIT_BRANCH_PROTECTION, source,
                                           "-o", object, NULL },
                         -1)
                == 0;
}

bool
built_ins_compile (const built_ins *self, const char *directory,
                   words *objects)
{
  struct davit_entry *entries = ARENA_ARRAY (self->memory, struct davit_entry,
                                             self->variants.count + 1);
  for (unsigned i = 0; i < self->variants.count; i++)
    {
      struct davit_entry *entry = &entries[i];
      const char *object
          = arena_printf (self->memory, "%s/%u.o", directory, i);
      if (!compile_entry (self->memory, &self->variants.items[i].key,
                          directory, "--object", entry)
          || !save (object, entry->image, entry->numbers.object_size))
        return false;
      if (entry->numbers.object_size)
        VEC_PUSH (self->memory, *objects, object);
    }
  return compile_table (self, entries, directory, objects);
}
