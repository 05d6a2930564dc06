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
compiler_in (const char *directory, const char *relative)
{
  char *path;
  if (asprintf (&path, "%s/%s/davit-jit", directory, relative) < 0)
    return NULL;
  char *found = program_at (path);
  free (path);
  return found;
}

char *
davit_compiler_find (const char *directory, const char *installed)
{
  const char *named = davit_variable ("DAVIT_JIT");
  if (named)
    return program_at (named);
  if (!directory)
    return NULL;
  /* Libtool builds libraries one level below programs.  */
  bool in_libs = strcmp (basename (directory), ".libs") == 0;
  char *built = compiler_in (directory, in_libs ? ".." : ".");
  return built ? built : compiler_in (directory, installed);
}

uint64_t
davit_compiler_stamp (const char *path)
{
  struct stat status;
  if (!path || stat (path, &status) != 0)
    return 0;
  return (uint64_t)status.st_mtime << 32 ^ (uint64_t)status.st_size;
}
