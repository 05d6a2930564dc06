/* Finding variants in the caches, and loading them.
   SPDX-License-Identifier: MIT

   Whatever is wrong with an entry, it is a miss.  Loaded code stays for the
   life of the process, since another thread may be running it.  */

#include "lib/cache.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/cpu.h"
#include "abi/path.h"
#include "lib/imports.h"
#include "lib/keep.h"
#include "lib/places.h"
#include "lib/process.h"
#include "lib/settings.h"
#include "lib/system.h"

enum
{
  /* Eviction goes by the time of the last change, so a hit renews that.  */
  RENEWAL_SECONDS = 60 * 60
};

static davit_variant_entry *
load_code (const char *path, const char *symbol)
{
  void *object = process_load (path);
  if (!object)
    return NULL;
  void *address = dlsym (object, symbol);
  if (address)
    imports_anchor (object);
  else
    {
      dlerror ();
      dlclose (object);
    }
  return (davit_variant_entry *)address;
}

struct product
cache_product (const struct davit_entry *entry, davit_variant_entry *code)
{
  const struct davit_entry_numbers *numbers = &entry->numbers;
  return (struct product){ code,
                           (davit_reason)numbers->reason,
                           numbers->reason_line,
                           numbers->index_bits,
                           numbers->lanes,
                           keep_text (entry->texts[DAVIT_ENTRY_PLAN]),
                           keep_text (entry->texts[DAVIT_ENTRY_ACCOUNTS]) };
}

static bool
load_entry (const char *path, const struct davit_entry *entry,
            struct product *product)
{
  davit_variant_entry *code = NULL;
  if (entry->numbers.status == DAVIT_ENTRY_COMPILED)
    {
      code = load_code (path, entry->texts[DAVIT_ENTRY_SYMBOL]);
      if (!code)
        return false;
    }
  *product = cache_product (entry, code);
  return true;
}

/* Loads the entry at PATH if WANTED, unless that is null, accepts it.  */
static bool
load_if (const char *path,
         bool (*wanted) (const char *path, const struct davit_entry *),
         struct product *product)
{
  struct davit_entry entry;
  if (!davit_entry_read (path, &entry))
    return false;
  bool loaded = (!wanted || wanted (path, &entry))
                && load_entry (path, &entry, product);
  free (entry.image);
  return loaded;
}

bool
cache_load (const char *path, struct product *product)
{
  return load_if (path, NULL, product);
}

static char *
entry_path (const char *directory, const struct davit_region_info *info,
            int level, const char *signature)
{
  struct davit_key key
      = { info, davit_cpu_name (level), signature, settings.disabled };
  char name[DAVIT_ENTRY_NAME_BYTES];
  davit_entry_name (&key, name);
  return davit_path_join (directory, name);
}

static bool
is_not_failure (const char *path, const struct davit_entry *entry)
{
  (void)path;
  return entry->numbers.status != DAVIT_ENTRY_FAILED;
}

/* With no compiler to refresh it, an entry of any age is better than none.  */
static bool
is_current (const char *path, const struct davit_entry *entry)
{
  const struct places *places = places_get ();
  if (places->compiler && !davit_entry_is_current (entry, places->stamp))
    return false;
  if (!is_not_failure (path, entry))
    return !settings.force;
  if (time (NULL) - entry->modified > RENEWAL_SECONDS)
    utimensat (AT_FDCWD, path, NULL, 0);
  return true;
}

/* In the user's cache, if that can be trusted; for the caller to free.  */
static char *
own_path (const struct davit_region_info *info, const char *signature)
{
  const struct places *places = places_get ();
  if (!places)
    return NULL;
  char *directory = davit_trusted_directory (places->user_cache, NULL);
  char *path = entry_path (directory, info, places->cpu_level, signature);
  free (directory);
  return path;
}

bool
cache_find_own (const struct davit_region_info *info, const char *signature,
                struct product *product)
{
  char *path = settings.dump ? NULL : own_path (info, signature);
  bool found = path && load_if (path, is_current, product);
  free (path);
  return found;
}

bool
cache_find_shipped (const struct davit_region_info *info,
                    const char *signature, struct product *product)
{
  const struct places *places = places_get ();
  bool found = false;
  if (!places || settings.dump)
    return false;
  for (int i = 0; i < places->shipped_count; i++)
    for (int level = places->cpu_level; level >= 0 && !found; level--)
      if (davit_cpu_includes (places->cpu_level, level))
        {
          char *path = entry_path (places->shipped[i], info, level, signature);
          found = path && load_if (path, is_not_failure, product);
          free (path);
        }
  return found;
}

bool
cache_recall (const struct davit_region_info *info, const char *title,
              struct davit_entry *entry)
{
  char *path = own_path (info, title);
  bool found = path && davit_entry_read (path, entry);
  if (found
      && (entry->numbers.status != DAVIT_ENTRY_NOTE
          || !is_current (path, entry)))
    {
      free (entry->image);
      found = false;
    }
  free (path);
  return found;
}

/* A reader that finds only part of it sees a wrong checksum, and a miss.  To
   empty the file first would make ext4 write it out at once.  */
static void
write_entry (const char *path, const struct davit_entry *entry)
{
  size_t size;
  char *image = davit_entry_encode (entry, &size);
  int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  int file = image && size <= soft_limit (RLIMIT_FSIZE)
                 ? open (path, flags, 0644)
                 : -1;
  if (file >= 0
      && (write (file, image, size) != (ssize_t)size
          || ftruncate (file, (off_t)size) != 0))
    unlink (path);
  if (file >= 0)
    close (file);
  free (image);
}

void
cache_remember (const struct davit_region_info *info, const char *title,
                const char *summary, const void *bytes, size_t size)
{
  const struct places *places = places_get ();
  if (!places || !places->user_cache)
    return;
  davit_make_directories (places->user_cache, 0700);
  char *path = own_path (info, title);
  if (!path)
    return;
  write_entry (path, &(struct davit_entry){
                         .numbers = { places->stamp, size, DAVIT_ENTRY_NOTE },
                         .texts = { [DAVIT_ENTRY_NAME] = basename (path),
                                    [DAVIT_ENTRY_SYMBOL] = "",
                                    [DAVIT_ENTRY_CPU]
                                    = davit_cpu_name (places->cpu_level),
                                    [DAVIT_ENTRY_SIGNATURE] = title,
                                    [DAVIT_ENTRY_PLAN] = summary,
                                    [DAVIT_ENTRY_ACCOUNTS] = "" },
                         .image = (char *)bytes });
  free (path);
}
