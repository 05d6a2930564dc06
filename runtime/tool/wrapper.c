/* davit-gcc and davit-g++: WRAPPED, with the plugin and the library.
   SPDX-License-Identifier: GPL-3.0-or-later

   The user's words are passed on unread, but for the plugin's.  Whether they
   ask for a link is GCC's to tell, by wrapper.specs.  */

#include <err.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "abi/path.h"
#include "tool/parts.h"
#include "tool/profile.h"

#define ARGUMENT "-fplugin-arg-davit-"
#define LIBRARY "--davit-library="

typedef struct command
{
  arena *memory;
  words words;
} command;

#define ADD(self, ...)                                                        \
  VEC_PUSH ((self)->memory, (self)->words,                                    \
            arena_printf ((self)->memory, __VA_ARGS__))

static bool
has_word (words all, const char *start)
{
  VEC_FOR_EACH (word, all)
    if (strncmp (*word, start, strlen (start)) == 0)
      return true;
  return false;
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

/* The one that is named; or the nearest, up to a directory that anyone could
   have put one in.  Null if there is none.  */
static const char *
find_profile (arena *memory)
{
  const char *named = davit_variable ("DAVIT_PROFILE");
  if (named)
    return strcmp (named, "off") == 0 ? NULL : named;
  struct stat status;
  for (const char *folder = adopt (memory, getcwd (NULL, 0));
       folder && *folder; folder = directory_of (memory, folder))
    {
      const char *path = arena_printf (memory, "%s/" PROFILE_NAME, folder);
      if (access (path, F_OK) == 0)
        return stat (folder, &status) == 0 && status.st_mode & S_IWOTH
                       && stat (path, &status) == 0
                       && status.st_uid != geteuid ()
                   ? NULL
                   : path;
    }
  return NULL;
}

/* The plugin gets what it says, not its name, so that a compiler cache sees a
   change and no object holds the path.  */
static void
add_listed (command *self, const profile *listed)
{
  if (!listed->regions.count)
    ADD (self, ARGUMENT "only=none");
  VEC_FOR_EACH (region, listed->regions)
    {
      ADD (self, ARGUMENT "only=%s:%s:%s", region->hash,
           basename (region->file), region->kernel);
      VEC_FOR_EACH (link, region->links)
        if (profile_is_hash (*link))
          ADD (self, ARGUMENT "only=%s", *link);
    }
}

static void
add_plugin (command *self, words given)
{
  ADD (self, "-fplugin=%s", needed (find_plugin (self->memory), "the plugin"));
  ADD (self, ARGUMENT "optional");
  if (!has_word (given, ARGUMENT "kernels="))
    ADD (self, ARGUMENT "kernels=*");
}

/* With no region to keep, and no wish of the user's, it is plain GCC.  */
static void
add_profile (command *self, const char *path, words given)
{
  profile listed;
  const char *problem = profile_read (self->memory, path, &listed);
  if (problem)
    errx (EXIT_FAILURE, "%s", problem);
  if (listed.regions.count || has_word (given, ARGUMENT))
    {
      add_plugin (self, given);
      add_listed (self, &listed);
    }
  ADD (self, "--davit-command=%s/davit", own_directory (self->memory));
  ADD (self, "--davit-profile=%s", path);
}

static words
given_words (arena *memory, char **argv)
{
  words given = { 0 };
  const char *flags = davit_variable ("DAVIT_FLAGS");
  for (char *flag = flags ? strtok (arena_strdup (memory, flags), " ") : NULL;
       flag; flag = strtok (NULL, " "))
    VEC_PUSH (memory, given, flag);
  while (*++argv)
    VEC_PUSH (memory, given, *argv);
  return given;
}

int
main (int argc, char **argv)
{
  (void)argc;
  arena *memory = arena_new ();
  command self = { .memory = memory };
  words given = given_words (memory, argv);
  if (has_word (given, LIBRARY))
    errx (EXIT_FAILURE, "`" WRAPPED "' leads back to this program");
  const char *library = needed (find_library (memory), "libdavit"),
             *libdir = directory_of (memory, library),
             *profile_path = find_profile (memory);

  ADD (&self, WRAPPED);
  ADD (&self, "-specs=%s",
       needed (find_data (memory, "wrapper.specs"), "wrapper.specs"));
  ADD (&self, "-idirafter%s",
       needed (find_data (memory, "include"), "davit.h"));
  if (profile_path)
    add_profile (&self, profile_path, given);
  else
    add_plugin (&self, given);
  ADD (&self, LIBRARY "%s", library);
  ADD (&self, "--davit-archive=%s/libdavit.a", libdir);
  if (!is_system_directory (memory, libdir))
    ADD (&self, "--davit-runpath=%s", libdir);
  VEC_FOR_EACH (word, given)
    VEC_PUSH (memory, self.words, *word);
  VEC_PUSH (memory, self.words, NULL);
  execvp (WRAPPED, (char *const *)self.words.items);
  err (EXIT_FAILURE, "cannot run " WRAPPED);
}
