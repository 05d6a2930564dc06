/* davit-gcc and davit-g++: WRAPPED, with the plugin and the library.
   SPDX-License-Identifier: GPL-3.0-or-later

   The user's words are passed on unread, but for one.  Whether they ask for a
   link is GCC's to tell, by wrapper.specs.  */

#include <err.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tool/parts.h"

#define KERNELS "-fplugin-arg-davit-kernels="
#define LIBRARY "--davit-library="

enum
{
  MAX_OWN_WORDS = 9
};

static bool
has_word (char **words, const char *start)
{
  while (*words && strncmp (*words, start, strlen (start)) != 0)
    words++;
  return *words != NULL;
}

static const char *
needed (const char *path, const char *name)
{
  if (!path)
    errx (EXIT_FAILURE, "%s is not installed; try `davit doctor'", name);
  return path;
}

/* Whether the loader searches DIRECTORY by itself.  */
static bool
is_system_directory (arena *memory, const char *directory)
{
  char *list = arena_strdup (memory, SYSTEM_LIBDIRS);
  for (char *each = strtok (list, " "); each; each = strtok (NULL, " "))
    {
      const char *real = adopt (memory, realpath (each, NULL));
      if (real && strcmp (real, directory) == 0)
        return true;
    }
  return false;
}

int
main (int argc, char **argv)
{
  if (has_word (argv + 1, LIBRARY))
    errx (EXIT_FAILURE, "`" WRAPPED "' leads back to this program");
  arena *memory = arena_new ();
  const char *plugin = needed (find_plugin (memory), "the plugin"),
             *library = needed (find_library (memory), "libdavit"),
             *specs
             = needed (find_data (memory, "wrapper.specs"), "wrapper.specs"),
             *headers = needed (find_data (memory, "include"), "davit.h"),
             *libdir = directory_of (memory, library);

  const char **command
      = arena_alloc (memory, (size_t)(argc + MAX_OWN_WORDS) * sizeof *command);
  const char **word = command;
  *word++ = WRAPPED;
  *word++ = arena_printf (memory, "-specs=%s", specs);
  *word++ = arena_printf (memory, "-idirafter%s", headers);
  *word++ = arena_printf (memory, "-fplugin=%s", plugin);
  *word++ = "-fplugin-arg-davit-optional";
  if (!has_word (argv + 1, KERNELS))
    *word++ = KERNELS "*";
  *word++ = arena_printf (memory, LIBRARY "%s", library);
  if (!is_system_directory (memory, libdir))
    *word++ = arena_printf (memory, "--davit-runpath=%s", libdir);
  memcpy (word, argv + 1, (size_t)argc * sizeof *argv);
  execvp (WRAPPED, (char *const *)command);
  err (EXIT_FAILURE, "cannot run " WRAPPED);
}
