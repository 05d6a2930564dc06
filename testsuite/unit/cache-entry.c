/* A cache entry reads back, and no damaged one does.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <string.h>

#include "abi/entry.h"
#include "unit.h"

static void
test_damage (void)
{
  char object[] = "object";
  struct davit_entry read,
      entry
      = { .numbers = { .stamp = 7, .object_size = sizeof object, .lanes = 8 },
          .texts = { "name", "symbol", "cpu", "signature", "", "1\t2" },
          .image = object };
  size_t size;
  char *image = davit_entry_encode (&entry, &size);
  UNIT_ASSERT (davit_entry_decode (image, size, &read));
  UNIT_ASSERT (strcmp (read.image, object) == 0 && read.numbers.lanes == 8);
  for (int i = 0; i < DAVIT_ENTRY_TEXTS; i++)
    UNIT_ASSERT (strcmp (read.texts[i], entry.texts[i]) == 0);
  UNIT_ASSERT (davit_entry_is_current (&read, 7));
  UNIT_ASSERT (!davit_entry_is_current (&read, 8));

  for (size_t length = 0; length < size; length++)
    UNIT_ASSERT (!davit_entry_decode (image, length, &read));
  for (size_t bit = 0; bit < size * 8; bit++)
    {
      unsigned char *byte = (unsigned char *)image + bit / 8;
      *byte ^= 1 << bit % 8;
      UNIT_ASSERT (!davit_entry_decode (image, size, &read));
      *byte ^= 1 << bit % 8;
    }
  free (image);
}

static void
test_names (void)
{
  struct
  {
    struct davit_region_info info;
    char kernel[16];
  } plain = { { .kernel = sizeof plain.info }, "../a b;$(c)" },
    relaxed = plain, edited = plain;
  relaxed.info.flags = DAVIT_REGION_RELAXED;
  edited.info.hash[15] = 1;
  const struct davit_key keys[] = {
    { &plain.info, "a", "b", "c" },  { &relaxed.info, "a", "b", "c" },
    { &edited.info, "a", "b", "c" }, { &plain.info, "x", "b", "c" },
    { &plain.info, "a", "x", "c" },  { &plain.info, "a", "b", "x" },
    { &plain.info, "a", "bc", "" },
  };
  char first[DAVIT_ENTRY_NAME_BYTES], other[DAVIT_ENTRY_NAME_BYTES];
  davit_entry_name (&keys[0], first);
  UNIT_ASSERT (strncmp (first, "___a_b___c_-", 12) == 0);
  UNIT_ASSERT (davit_is_entry_name (first));
  UNIT_ASSERT (!davit_is_entry_name ("libz-1.so"));
  for (size_t i = 1; i < sizeof keys / sizeof *keys; i++)
    {
      davit_entry_name (&keys[i], other);
      UNIT_ASSERT (strcmp (first, other) != 0);
    }
}

int
main (void)
{
  test_damage ();
  test_names ();
  return 0;
}
