/* Finding the rest of Davit, installed or in its build folder.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/parts.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/compiler.h"

const char *
adopt (arena *memory, char *text)
{
  const char *kept = text ? arena_strdup (memory, text) : NULL;
  free (text);
  return kept;
}

const char *
directory_of (arena *memory, const char *path)
{
  return arena_printf (memory, "%.*s", (int)(strrchr (path, '/') - path),
                       path);
}

const char *
own_directory (arena *memory)
{
  const char *path = adopt (memory, realpath ("/proc/self/exe", NULL));
  return path ? directory_of (memory, path) : ".";
}

/* The file NAME in the build folder, or where INSTALLED leads.  */
static const char *
find_part (arena *memory, const char *name, const char *installed)
{
  const char *places[] = { ".libs", installed };
  for (size_t i = 0; i < sizeof places / sizeof *places; i++)
    {
      const char *folder = adopt (
          memory, realpath (arena_printf (memory, "%s/%s",
                                          own_directory (memory), places[i]),
                            NULL));
      const char *path
          = folder ? arena_printf (memory, "%s/%s", folder, name) : NULL;
      if (path && access (path, R_OK) == 0)
        return path;
    }
  return NULL;
}

const char *
find_compiler (arena *memory)
{
  return adopt (memory,
                davit_compiler_find (own_directory (memory), JIT_FROM_BINDIR));
}

const char *
find_plugin (arena *memory)
{
  return find_part (memory, "davit.so", PLUGIN_FROM_BINDIR);
}

const char *
find_library (arena *memory)
{
  return find_part (memory, "libdavit.so.0", LIBDIR_FROM_BINDIR);
}

const char *
find_data (arena *memory, const char *name)
{
  return find_part (memory, name, DATA_FROM_BINDIR);
}
