/* Where the compiler and the caches are.
   SPDX-License-Identifier: MIT  */

#include "lib/places.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/compiler.h"
#include "abi/cpu.h"
#include "abi/path.h"
#include "lib/process.h"

static struct places *_Atomic known;

static char *
library_directory (void)
{
  Dl_info library;
  if (!dladdr (&known, &library))
    return NULL;
  char *named = process_absolute_path (library.dli_fname);
  char *real = named ? realpath (named, NULL) : NULL;
  free (named);
  if (real)
    *strrchr (real, '/') = 0;
  return real;
}

/* Frees PATH.  */
static void
add_shipped (struct places *places, char *path)
{
  char *trusted = davit_trusted_directory (path, NULL);
  if (trusted)
    places->shipped[places->shipped_count++] = trusted;
  free (path);
}

static void
add_cache_path (struct places *places)
{
  const char *variable = davit_variable ("DAVIT_CACHE_PATH");
  char *list = variable ? strdup (variable) : NULL;
  for (char *rest = list; rest && places->shipped_count < MAX_SHIPPED_CACHES;)
    {
      const char *item = strsep (&rest, ":");
      if (*item)
        add_shipped (places, process_absolute_path (item));
    }
  free (list);
}

static void
find_places (struct places *places)
{
  char *directory = library_directory ();
  char *user_cache = davit_user_cache ();
  places->compiler = davit_compiler_find (directory, JIT_FROM_LIBDIR);
  places->watcher
      = davit_watcher_find (places->compiler, directory, JIT_FROM_LIBDIR);
  places->stamp = davit_compiler_stamp (places->compiler);
  places->cpu_level = davit_cpu_level ();
  places->user_cache = process_absolute_path (user_cache);
  add_cache_path (places);
  add_shipped (places, davit_path_join (directory, DAVIT_SYSTEM_CACHE));
  free (user_cache);
  free (directory);
}

static void
free_places (struct places *places)
{
  for (int i = 0; i < places->shipped_count; i++)
    free ((char *)places->shipped[i]);
  free ((char *)places->compiler);
  free ((char *)places->watcher);
  free ((char *)places->user_cache);
  free (places);
}

/* Threads race to do it, since none may hold a lock across dladdr.  */
const struct places *
places_get (void)
{
  struct places *winner = known;
  struct places *places = winner ? NULL : calloc (1, sizeof *places);
  if (!places)
    return winner;
  find_places (places);
  if (atomic_compare_exchange_strong (&known, &winner, places))
    return places;
  free_places (places);
  return winner;
}

static char *
make_temporary_in (const char *base)
{
  char *path = davit_path_join (base, "davit-XXXXXX");
  char *trusted = NULL;
  if (path && mkdtemp (path))
    {
      trusted = davit_trusted_directory (path, NULL);
      if (!trusted)
        rmdir (path);
    }
  free (path);
  return trusted;
}

char *
places_make_temporary (unsigned *next)
{
  const char *bases[]
      = { davit_variable ("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm" };
  char *path = NULL;
  while (!path && *next < sizeof bases / sizeof *bases)
    path = make_temporary_in (bases[(*next)++]);
  return path;
}
