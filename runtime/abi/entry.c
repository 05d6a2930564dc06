/* Naming, writing and checking cache entries.
   SPDX-License-Identifier: MIT  */

#include "abi/entry.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "abi/description.h"
#include "abi/path.h"
#include "abi/variant.h"

enum
{
  ENTRY_MAGIC = 0x45545644, /* "DVTE".  */
  ENTRY_FORMAT = 2,
  MAX_ENTRY_BYTES = 64 << 20,
  KERNEL_CHARACTERS = 40,
  HASH_DIGITS = 32,
  FAILURE_SECONDS = 24 * 60 * 60
};

static const char suffix[] = ".so";

struct footer
{
  struct davit_entry_numbers numbers;
  uint32_t magic, format;
  uint64_t checksum; /* Of all the bytes before it.  */
};

static XXH128_hash_t
hash_key (const struct davit_key *key)
{
  struct
  {
    uint8_t region[sizeof key->info->hash];
    uint32_t flags, abi;
    XXH128_hash_t texts[3];
  } parts = { .flags = key->info->flags, .abi = DAVIT_VARIANT_ABI };
  const char *texts[] = { key->cpu, key->signature, key->disabled };
  memcpy (parts.region, key->info->hash, sizeof parts.region);
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    parts.texts[i] = XXH3_128bits (texts[i], strlen (texts[i]));
  return XXH3_128bits (&parts, sizeof parts);
}

void
davit_entry_name (const struct davit_key *key,
                  char name[DAVIT_ENTRY_NAME_BYTES])
{
  const char *kernel = davit_description_text (key->info, key->info->kernel);
  XXH128_hash_t hash = hash_key (key);
  size_t length = strnlen (kernel, KERNEL_CHARACTERS);
  for (size_t i = 0; i < length; i++)
    name[i] = davit_harmless_character (kernel[i]);
  snprintf (name + length, DAVIT_ENTRY_NAME_BYTES - length,
            "-%016" PRIx64 "%016" PRIx64 "%s", hash.high64, hash.low64,
            suffix);
}

bool
davit_is_entry_name (const char *name)
{
  const char *dash = strchr (name, '-');
  return dash && strspn (dash + 1, "0123456789abcdef") == HASH_DIGITS
         && strcmp (dash + 1 + HASH_DIGITS, suffix) == 0;
}

static uint64_t
checksum (const char *image, size_t size)
{
  return XXH3_64bits (image, size - sizeof (uint64_t));
}

char *
davit_entry_encode (const struct davit_entry *entry, size_t *size)
{
  struct footer footer = { entry->numbers, ENTRY_MAGIC, ENTRY_FORMAT, 0 };
  *size = entry->numbers.object_size + sizeof footer;
  for (int i = 0; i < DAVIT_ENTRY_TEXTS; i++)
    *size += strlen (entry->texts[i]) + 1;
  char *image = malloc (*size), *end = image;
  if (!image)
    return NULL;
  if (entry->numbers.object_size)
    end = mempcpy (end, entry->image, entry->numbers.object_size);
  for (int i = 0; i < DAVIT_ENTRY_TEXTS; i++)
    end = stpcpy (end, entry->texts[i]) + 1;
  memcpy (end, &footer, sizeof footer);
  footer.checksum = checksum (image, *size);
  memcpy (end, &footer, sizeof footer);
  return image;
}

bool
davit_entry_decode (char *image, size_t size, struct davit_entry *entry)
{
  struct footer footer;
  if (size < sizeof footer)
    return false;
  size_t body = size - sizeof footer;
  memcpy (&footer, image + body, sizeof footer);
  if (footer.magic != ENTRY_MAGIC || footer.format != ENTRY_FORMAT
      || footer.numbers.object_size > body
      || footer.numbers.status > DAVIT_ENTRY_NOTE
      || footer.checksum != checksum (image, size))
    return false;

  *entry = (struct davit_entry){ .numbers = footer.numbers, .image = image };
  size_t offset = footer.numbers.object_size;
  for (int i = 0; i < DAVIT_ENTRY_TEXTS; i++)
    {
      entry->texts[i] = image + offset;
      offset += strnlen (image + offset, body - offset) + 1;
      if (offset > body)
        return false;
    }
  return true;
}

/* All of the open FILE, if it could be an entry.  */
static char *
read_image (int file, const char *path, struct stat *status)
{
  if (fstat (file, status) != 0 || !S_ISREG (status->st_mode)
      || !davit_is_private (path, status) || status->st_size > MAX_ENTRY_BYTES)
    return NULL;
  char *image = malloc ((size_t)status->st_size + 1);
  if (image
      && TEMP_FAILURE_RETRY (read (file, image, (size_t)status->st_size))
             == status->st_size)
    return image;
  free (image);
  return NULL;
}

bool
davit_entry_read (const char *path, struct davit_entry *entry)
{
  int file = open (path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0)
    return false;
  struct stat status;
  char *image = read_image (file, path, &status);
  close (file);
  if (!image || !davit_entry_decode (image, (size_t)status.st_size, entry)
      || strcmp (entry->texts[DAVIT_ENTRY_NAME], basename (path)) != 0)
    {
      free (image);
      return false;
    }
  entry->modified = status.st_mtime;
  return true;
}

bool
davit_entry_is_current (const struct davit_entry *entry, uint64_t stamp)
{
  return entry->numbers.stamp == stamp
         && (entry->numbers.status != DAVIT_ENTRY_FAILED
             || time (NULL) - entry->modified < FAILURE_SECONDS);
}
