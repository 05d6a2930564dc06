/* libFuzzer's way into each reader of outside input.  READER names one.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "abi/description.h"
#include "abi/entry.h"
#include "abi/signature.h"
#include "ir/binary.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "select/selection.h"
#include "tool/command.h"
#include "tool/profile.h"
#include "tool/report-words.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* BYTES is the reader's to change, and has a zero after its SIZE.  */
typedef void reader (arena *, char *bytes, size_t size);

/* Whatever is taken must print and, unless it has what only davit-jit makes,
   come back unchanged from its binary form.  */
static ir_image
check_function (arena *memory, const ir_function *fn)
{
  char *text;
  size_t length;
  FILE *out = open_memstream (&text, &length);
  ir_print (out, fn, NULL);
  fclose (out);
  free (text);
  const char *error;
  ir_image image = ir_encode (fn);
  const ir_function *decoded = ir_decode (memory, image, &error);
  ir_image again = decoded ? ir_encode (decoded) : image;
  if (again.size != image.size
      || memcmp (again.bytes, image.bytes, image.size) != 0)
    abort ();
  return image;
}

/* With BINARY_SEEDS it leaves each function there, for the other reader.  */
static void
read_ir_text (arena *memory, char *bytes, size_t size)
{
  const char *error, *seeds = getenv ("BINARY_SEEDS");
  ir_function *fn = ir_parse (memory, bytes, &error);
  if (!fn || ir_verify (fn))
    return;
  ir_image image = check_function (memory, fn);
  FILE *seed = seeds
                   ? fopen (arena_printf (memory, "%s/%zu", seeds, size), "w")
                   : NULL;
  if (seed)
    {
      fwrite (image.bytes, 1, image.size, seed);
      fclose (seed);
    }
}

static void
read_ir_binary (arena *memory, char *bytes, size_t size)
{
  const char *error;
  ir_function *fn
      = ir_decode (memory, (ir_image){ (unsigned char *)bytes, size }, &error);
  if (fn)
    check_function (memory, fn);
}

/* The name of a file that holds BYTES, until the next call.  */
static const char *
as_file (arena *memory, const char *bytes, size_t size)
{
  static int file = -1;
  close (file);
  file = memfd_create ("input", 0);
  if (write (file, bytes, size) != (ssize_t)size)
    abort ();
  return arena_printf (memory, "/proc/self/fd/%d", file);
}

static void
read_selection (arena *memory, char *bytes, size_t size)
{
  select_error error = { 0 };
  if (!selection_read (memory, as_file (memory, bytes, size), &error)
      && !error.cause)
    abort ();
}

static void
read_profile (arena *memory, char *bytes, size_t size)
{
  profile listed;
  if (!profile_read (memory, as_file (memory, bytes, size), &listed))
    VEC_FOR_EACH (region, listed.regions)
      if (!profile_is_hash (region->hash) || !*region->kernel)
        abort ();
}

/* In the place of the command's.  */
int
fail (const char *format, ...)
{
  return *format != 0;
}

static void
read_report (arena *memory, char *bytes, size_t size)
{
  run_report report = { 0 };
  if (!run_report_read (memory, as_file (memory, bytes, size), &report))
    return;
  ranking ranked = ranking_make (memory, &report);
  VEC_FOR_EACH (it, ranked.items)
    account_of (memory, &ranked, it);
  summary_of (memory, &report, &ranked);
}

/* The checksum is made right, or nothing would get past it.  An entry's parts
   are then read as all that davit-jit is given.  */
static void
read_cache (arena *memory, char *bytes, size_t size)
{
  (void)memory;
  struct davit_entry entry;
  struct davit_signature signature;
  uint64_t checksum;
  if (size >= sizeof checksum)
    {
      checksum = XXH3_64bits (bytes, size - sizeof checksum);
      memcpy (bytes + size - sizeof checksum, &checksum, sizeof checksum);
    }
  if (!davit_entry_decode (bytes, size, &entry))
    return;
  davit_description_is_valid ((void *)bytes, entry.numbers.object_size);
  if (davit_signature_parse (entry.texts[DAVIT_ENTRY_SIGNATURE],
                             entry.numbers.lanes, &signature))
    free (davit_signature_text (&signature));
  free (davit_entry_encode (&entry, &size));
}

static reader *
choose_reader (const char *name)
{
  return strcmp (name, "ir-text") == 0     ? read_ir_text
         : strcmp (name, "ir-binary") == 0 ? read_ir_binary
         : strcmp (name, "selection") == 0 ? read_selection
         : strcmp (name, "profile") == 0   ? read_profile
         : strcmp (name, "report") == 0    ? read_report
                                           : read_cache;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  const char *name = getenv ("READER");
  char *bytes = calloc (1, size + 1);
  if (!name || !bytes)
    abort ();
  arena *memory = arena_new ();
  choose_reader (name) (memory, memcpy (bytes, data, size), size);
  arena_free (memory);
  free (bytes);
  return 0;
}
