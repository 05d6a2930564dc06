/* `davit link': runs the linker for davit-gcc, and adds a profile's variants.
   SPDX-License-Identifier: GPL-3.0-or-later

   Only a finished binary tells which regions it has, what with archives and
   LTO.  So it is linked first as plain GCC would, and if it has any, again
   with their variants and libdavit.  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "abi/description.h"
#include "abi/path.h"
#include "support/store.h"
#include "tool/built-ins.h"
#include "tool/command.h"
#include "tool/programs.h"

static const char help[]
    = "Usage: davit link --profile FILE -- LINKER [ARGUMENT]...\n"
      "Run the linker, and add the variants that the profile lists.  "
      "davit-gcc "
      "runs\nthis.\n";

/* What some binaries hold.  */
typedef struct contents
{
  regions regions;
  function_bodies functions;
  bool calls_library;
} contents;

typedef struct linking
{
  arena *memory;
  profile profile;
  /* The linker's command, around the words that link libdavit.  */
  words before, library, after;
  contents own, others; /* The output's; its shared libraries'.  */
  bool knows_others;
} linking;

/* The linker.  */

/* GCC says where it has such programs.  */
static const char *
find_linker (arena *memory, const char *name)
{
  const char *list = davit_variable ("COMPILER_PATH");
  for (char *folder = list ? strtok (arena_strdup (memory, list), ":") : NULL;
       folder; folder = strtok (NULL, ":"))
    {
      const char *path = arena_printf (memory, "%s/%s", folder, name);
      if (access (path, X_OK) == 0)
        return path;
    }
  return name;
}

static void
split_command (linking *self, words command)
{
  words *part = &self->before;
  command.items[0] = find_linker (self->memory, command.items[0]);
  VEC_FOR_EACH (word, command)
    if (strcmp (*word, "--davit-begin") == 0)
      part = &self->library;
    else if (strcmp (*word, "--davit-end") == 0)
      part = &self->after;
    else
      VEC_PUSH (self->memory, *part, *word);
}

static const char *
output_of (const linking *self)
{
  const char *output = "a.out";
  for (unsigned i = 1; i < self->before.count; i++)
    if (strcmp (self->before.items[i - 1], "-o") == 0)
      output = self->before.items[i];
  return output;
}

static void
append (arena *memory, words *to, words more)
{
  VEC_FOR_EACH (word, more)
    VEC_PUSH (memory, *to, *word);
}

/* With MIDDLE in libdavit's place.  What it prints goes to OUTPUT, unless that
   is negative.  */
static int
run_linker (const linking *self, words middle, int output)
{
  words command = { 0 };
  append (self->memory, &command, self->before);
  append (self->memory, &command, middle);
  append (self->memory, &command, self->after);
  VEC_PUSH (self->memory, command, NULL);
  return run_redirected (command.items, -1, output, output);
}

/* The words for a libdavit that leaves no trace unless it is called by name.
 */
static words
optional_library (const linking *self)
{
  words kept = { 0 };
  for (unsigned i = 0; i < self->library.count; i++)
    {
      const char *word = self->library.items[i];
      if (strcmp (word, "-rpath") == 0)
        i++;
      else
        VEC_PUSH (self->memory, kept,
                  strcmp (word, "--no-as-needed") == 0 ? "--as-needed" : word);
    }
  return kept;
}

/* Regions and functions.  */

/* What cannot be read gets no variants.  */
static void
read_contents (arena *memory, const char *path, contents *into)
{
  elf_files files = { 0 };
  if (!elf_is_binary (path) || elf_read (memory, path, &files))
    return;
  VEC_FOR_EACH (file, files)
    {
      regions_read (memory, file, &into->regions);
      function_bodies_read (memory, file, &into->functions);
      VEC_FOR_EACH (symbol, file->symbols)
        into->calls_library
            |= !symbol->is_defined
               && strstr (symbol->name, "davit_") == symbol->name;
    }
}

static const contents *
others (linking *self)
{
  int trace = self->knows_others ? -1 : memfd_create ("trace", MFD_CLOEXEC);
  self->knows_others = true;
  if (trace < 0)
    return &self->others;
  words middle = optional_library (self);
  VEC_PUSH (self->memory, middle, "--trace");
  run_linker (self, middle, trace);
  lseek (trace, 0, SEEK_SET);
  FILE *names = fdopen (trace, "r");
  char *line = NULL;
  for (size_t size; names && getline (&line, &size, names) > 0;)
    if (strstr (line, ".so"))
      read_contents (self->memory, strtok (line, "\n"), &self->others);
  free (line);
  if (names)
    fclose (names);
  return &self->others;
}

static bool
has_hash (const uint8_t *hash, const char *wanted)
{
  char text[DAVIT_HASH_TEXT_BYTES];
  return strcmp (davit_hash_text (hash, text), wanted) == 0;
}

static region
find_region (const contents *among, const char *hash)
{
  VEC_FOR_EACH (info, among->regions)
    if (has_hash ((*info)->hash, hash))
      return *info;
  return NULL;
}

static function_body
find_function (const contents *among, const char *hash)
{
  VEC_FOR_EACH (body, among->functions)
    if (has_hash ((*body)->hash, hash))
      return *body;
  return NULL;
}

typedef struct resolution
{
  linking *linking;
  words links;
  bool has_failed;
} resolution;

static struct davit_callee
resolve (void *context, const struct davit_link *links, uint32_t number)
{
  (void)links;
  resolution *self = context;
  const char *text
      = number <= self->links.count ? self->links.items[number - 1] : "";
  struct davit_callee callee = { number, strcmp (text, "libc") == 0, NULL };
  if (*text == '=')
    callee.first = (uint32_t)strtoul (text + 1, NULL, 10);
  if (profile_is_hash (text)
      && !(callee.function = find_function (&self->linking->own, text))
      && !(callee.function = find_function (others (self->linking), text)))
    self->has_failed = true;
  self->has_failed |= !*text || callee.first > number;
  return callee;
}

/* Null if a callee is not at hand.  */
static region
link_region (linking *self, region info, words links)
{
  resolution state = { self, links, false };
  struct davit_region_info *made
      = davit_describe_linked (info, resolve, &state);
  region kept
      = made && !state.has_failed
            ? memcpy (arena_alloc (self->memory, made->size), made, made->size)
            : NULL;
  free (made);
  return kept;
}

static bool
calls_into (const profiled_region *listed, const contents *binary)
{
  VEC_FOR_EACH (link, listed->links)
    if (find_function (binary, *link))
      return true;
  return false;
}

static void
add_listed (linking *self, built_ins *wanted, const profiled_region *listed)
{
  region info = find_region (&self->own, listed->hash);
  if (!info && calls_into (listed, &self->own))
    info = find_region (others (self), listed->hash);
  if (info && info->links_slot)
    info = link_region (self, info, listed->links);
  if (info)
    built_ins_add (wanted, info, listed->variants);
}

/* The plugin has kept it because its function has changed, or has the
   attribute.  */
static void
add_unlisted (const linking *self, built_ins *wanted, region info)
{
  bool was_listed = false;
  VEC_FOR_EACH (listed, self->profile.regions)
    {
      if (has_hash (info->hash, listed->hash))
        return;
      was_listed |= strcmp (listed->kernel,
                            davit_description_text (info, info->kernel))
                        == 0
                    && !find_region (&self->own, listed->hash);
    }
  if (was_listed && !info->links_slot)
    built_ins_add (wanted, info, (words){ 0 });
}

static int
link_again (linking *self, const built_ins *wanted)
{
  static const char *libm[]
      = { "--push-state", "--as-needed", "-lm", "--pop-state" };
  const char *directory = make_temporary_directory (self->memory);
  words middle = { 0 };
  int status = STATUS_FAILED;
  if (directory && built_ins_compile (wanted, directory, &middle))
    {
      append (self->memory, &middle,
              (words){ .items = libm, .count = sizeof libm / sizeof *libm });
      append (self->memory, &middle, self->library);
      status = run_linker (self, middle, -1) == 0 ? STATUS_OK : STATUS_FAILED;
    }
  if (directory)
    store_remove_tree (directory);
  /* Or make would take it to be up to date.  */
  if (status != STATUS_OK)
    unlink (output_of (self));
  return status;
}

int
command_link (int argc, char **argv)
{
  linking self = { .memory = command_arena () };
  const char *path = NULL;
  const option_spec specs[] = { { "profile", .value = &path }, { 0 } };
  words command = parse_options (self.memory, argc, argv, specs, help);
  if (!path || !command.count)
    return fail_usage (argv[0], "a profile and a linker are needed");
  const char *problem = profile_read (self.memory, path, &self.profile);
  if (problem)
    return fail ("%s", problem);
  split_command (&self, command);
  if (run_linker (&self, optional_library (&self), -1) != 0)
    return STATUS_FAILED;
  if (!self.library.count)
    return STATUS_OK;

  built_ins wanted = { self.memory, .profile = &self.profile };
  read_contents (self.memory, output_of (&self), &self.own);
  VEC_FOR_EACH (listed, self.profile.regions)
    add_listed (&self, &wanted, listed);
  VEC_FOR_EACH (info, self.own.regions)
    add_unlisted (&self, &wanted, *info);
  return wanted.variants.count || self.own.calls_library
                 || self.own.regions.count
             ? link_again (&self, &wanted)
             : STATUS_OK;
}
