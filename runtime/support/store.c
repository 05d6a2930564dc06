/* Changing a cache, which many processes may share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "support/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "abi/compiler.h"
#include "abi/path.h"

#define WORKSHOP_PREFIX "workshop-"

enum
{
  DEFAULT_MEGABYTES = 128,
  ROOM_BYTES = 1 << 20,
  NAME_DIGITS = 16,
  /* Where there are no locks, a workshop of this age has been abandoned.  */
  ABANDONED_SECONDS = 24 * 60 * 60,
  GRACE_SECONDS = 10,
  OPEN_DIRECTORIES = 8,
  /* The size of a directory that holds a few hundred entries.  */
  SMALL_DIRECTORY_BYTES = 16 << 10
};

const char *
store_path (const store *cache, const char *name)
{
  return arena_printf (cache->arena, "%s/%s", cache->directory, name);
}

store
store_open (arena *memory, const char *directory)
{
  store cache = { memory, directory, -1 };
  cache.lock_file = open (store_path (&cache, DAVIT_LOCK_FILE),
                          O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
  return cache;
}

/* Locks the byte that the hexadecimal DIGITS choose.  */
static bool
lock (const store *cache, const char *digits, int command)
{
  uint64_t number = strtoull (
      arena_printf (cache->arena, "%.*s", NAME_DIGITS, digits), NULL, 16);
  struct flock range
      = { .l_type = F_WRLCK, .l_start = (off_t)(number >> 2), .l_len = 1 };
  return TEMP_FAILURE_RETRY (fcntl (cache->lock_file, command, &range)) == 0;
}

void
store_lock_entry (const store *cache, const char *name)
{
  lock (cache, strrchr (name, '-') + 1, F_SETLKW);
}

static uint64_t
random_number (void)
{
  uint64_t number;
  if (getrandom (&number, sizeof number, GRND_NONBLOCK) < 0)
    number = (uint64_t)time (NULL) << 32 ^ (uint64_t)getpid () << 2;
  return number;
}

/* Its lock comes first, so that no tidying takes it for abandoned.  */
const char *
store_make_workshop (const store *cache)
{
  const char *digits
      = arena_printf (cache->arena, "%016" PRIx64, random_number ());
  const char *path = arena_printf (cache->arena, "%s/" WORKSHOP_PREFIX "%s",
                                   cache->directory, digits);
  lock (cache, digits, F_SETLK);
  return mkdir (path, 0700) == 0 ? path : NULL;
}

static int
remove_one (const char *path, const struct stat *status, int type,
            struct FTW *where)
{
  (void)status, (void)type, (void)where;
  remove (path);
  return 0;
}

void
store_remove_tree (const char *path)
{
  nftw (path, remove_one, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}

static bool
write_file (const char *path, const char *bytes, size_t size)
{
  FILE *file = fopen (path, "we");
  if (!file)
    return false;
  bool written = fwrite (bytes, 1, size, file) == size
                 && fchmod (fileno (file), 0644) == 0;
  return fclose (file) == 0 && written;
}

bool
store_has_room (const store *cache, const char *workshop)
{
  const char *path = arena_printf (cache->arena, "%s/ballast", workshop);
  bool fits
      = write_file (path, arena_alloc (cache->arena, ROOM_BYTES), ROOM_BYTES);
  unlink (path);
  return fits;
}

/* An entry that a power failure cuts short fails its checksum, so there is no
   need to wait for the disk.  */
bool
store_publish (const store *cache, const char *workshop,
               const struct davit_entry *entry)
{
  const char *draft = arena_printf (cache->arena, "%s/entry", workshop);
  const char *path = store_path (cache, entry->texts[DAVIT_ENTRY_NAME]);
  size_t size;
  char *image = davit_entry_encode (entry, &size);
  bool published
      = image && write_file (draft, image, size) && rename (draft, path) == 0;
  free (image);
  return published;
}

/* The files in DIRECTORY whose names ACCEPT takes.  */
static store_files
list_files (arena *memory, const char *directory,
            bool (*accept) (const char *))
{
  store_files files = { 0 };
  DIR *stream = opendir (directory);
  if (!stream)
    return files;
  for (struct dirent *item; (item = readdir (stream));)
    {
      struct stat status;
      if (accept (item->d_name)
          && fstatat (dirfd (stream), item->d_name, &status,
                      AT_SYMLINK_NOFOLLOW)
                 == 0)
        VEC_PUSH (memory, files,
                  (store_file){
                      arena_printf (memory, "%s/%s", directory, item->d_name),
                      (uint64_t)status.st_size, status.st_mtime });
    }
  closedir (stream);
  return files;
}

static int
compare_ages (const void *left, const void *right)
{
  const store_file *first = left, *second = right;
  if (first->modified != second->modified)
    return first->modified < second->modified ? -1 : 1;
  return strcmp (first->path, second->path);
}

store_files
store_list (arena *memory, const char *directory)
{
  store_files files = list_files (memory, directory, davit_is_entry_name);
  if (files.count)
    qsort (files.items, files.count, sizeof *files.items, compare_ages);
  return files;
}

uint64_t
store_limit (void)
{
  const char *text = davit_variable ("DAVIT_CACHE_MEGABYTES");
  long megabytes = text ? strtol (text, NULL, 10) : 0;
  if (megabytes <= 0 || megabytes > INT32_MAX)
    megabytes = DEFAULT_MEGABYTES;
  return (uint64_t)megabytes << 20;
}

static bool
is_workshop_name (const char *name)
{
  size_t prefix = strlen (WORKSHOP_PREFIX);
  return strncmp (name, WORKSHOP_PREFIX, prefix) == 0
         && strspn (name + prefix, "0123456789abcdef") == NAME_DIGITS
         && !name[prefix + NAME_DIGITS];
}

static void
remove_abandoned (const store *cache)
{
  store_files workshops
      = list_files (cache->arena, cache->directory, is_workshop_name);
  VEC_FOR_EACH (workshop, workshops)
    if (lock (cache, strrchr (workshop->path, '-') + 1, F_SETLK)
        || time (NULL) - workshop->modified > ABANDONED_SECONDS)
      store_remove_tree (workshop->path);
}

/* An entry of the last few seconds stays, as a program may be about to load
   it.  */
static void
evict (const store *cache, uint64_t limit)
{
  store_files entries = store_list (cache->arena, cache->directory);
  uint64_t total = 0;
  VEC_FOR_EACH (entry, entries)
    total += entry->bytes;
  VEC_FOR_EACH (entry, entries)
    if (total > limit && time (NULL) - entry->modified > GRACE_SECONDS
        && unlink (entry->path) == 0)
      total -= entry->bytes;
}

/* By lot, so that processes need share no count.  */
bool
store_is_due_tidying (const store *cache)
{
  struct stat status;
  return stat (cache->directory, &status) != 0
         || status.st_size <= SMALL_DIRECTORY_BYTES
         || random_number () % (uint64_t)status.st_size
                < SMALL_DIRECTORY_BYTES;
}

void
store_tidy (const store *cache, uint64_t limit)
{
  remove_abandoned (cache);
  evict (cache, limit);
}
