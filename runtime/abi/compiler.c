/* Finding davit-jit.
   SPDX-License-Identifier: MIT  */

#include "abi/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/path.h"

/* The real path of the program at PATH, or null.  */
static char *
program_at (const char *path)
{
  return access (path, X_OK) == 0 ? realpath (path, NULL) : NULL;
}

static char *
program_in (const char *directory, const char *relative, const char *name)
{
  char *path;
  if (asprintf (&path, "%s/%s/%s", directory, relative, name) < 0)
    return NULL;
  char *found = program_at (path);
  free (path);
  return found;
}

static char *
built_or_installed (const char *directory, const char *installed,
                    const char *name)
{
  if (!directory)
    return NULL;
  /* Libtool builds libraries one level below programs.  */
  bool in_libs = strcmp (basename (directory), ".libs") == 0;
  char *built = program_in (directory, in_libs ? ".." : ".", name);
  return built ? built : program_in (directory, installed, name);
}

char *
davit_compiler_find (const char *directory, const char *installed)
{
  const char *named = davit_variable ("DAVIT_JIT");
  if (named && strcmp (named, "off") == 0)
    return NULL;
  return named ? program_at (named)
               : built_or_installed (directory, installed, "davit-jit");
}

char *
davit_watcher_find (const char *compiler, const char *directory,
                    const char *installed)
{
  static const char name[] = "davit-watch";
  if (!compiler)
    return NULL;
  char *home = strndup (compiler, (size_t)(basename (compiler) - compiler));
  char *beside = home ? program_in (home, ".", name) : NULL;
  free (home);
  return beside ? beside : built_or_installed (directory, installed, name);
}

uint64_t
davit_compiler_stamp (const char *path)
{
  struct stat status;
  if (!path || stat (path, &status) != 0)
    return 0;
  return (uint64_t)status.st_mtime << 32 ^ (uint64_t)status.st_size;
}
