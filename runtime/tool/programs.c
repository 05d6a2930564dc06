/* Running other programs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/programs.h"

#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "abi/compiler.h"
#include "abi/path.h"
#include "abi/reason.h"
#include "tool/command.h"
#include "tool/regions.h"

int
run_redirected (const char *const *command, int input, int output, int errors)
{
  const int files[] = { input, output, errors };
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init (&actions);
  for (int i = 0; i <= STDERR_FILENO; i++)
    if (files[i] >= 0)
      posix_spawn_file_actions_adddup2 (&actions, files[i], i);
  fflush (stdout);
  pid_t child;
  int status = -1;
  if (posix_spawnp (&child, command[0], &actions, NULL, (char *const *)command,
                    environ)
      == 0)
    waitpid (child, &status, 0);
  posix_spawn_file_actions_destroy (&actions);
  return status != -1 && WIFEXITED (status) ? WEXITSTATUS (status) : -1;
}

int
run_program (const char *const *command, int input)
{
  return run_redirected (command, input, -1, -1);
}

static int
run_compiler (arena *memory, const char *compiler, const struct davit_key *key,
              const char *cache, const char *option)
{
  const char *stamp
      = arena_printf (memory, "%" PRIu64, davit_compiler_stamp (compiler));
  const char *command[]
      = { compiler,      "--cache",      cache,       "--cpu",       key->cpu,
          "--signature", key->signature, "--disable", key->disabled, "--stamp",
          stamp,         "--keep",       option,      NULL };
  int input = memfd_create ("davit-region", MFD_CLOEXEC);
  int status = pwrite (input, key->info, key->info->size, 0) == key->info->size
                   ? run_program (command, input)
                   : -1;
  close (input);
  return status;
}

/* Null if the compile that ended with STATUS left a usable entry at PATH.  */
static const char *
read_result (arena *memory, int status, const char *path,
             struct davit_entry *entry)
{
  if (status == DAVIT_COMPILER_CANNOT_WRITE)
    return "the directory cannot be written, or is full";
  if (status == DAVIT_COMPILER_NO_BINUTILS)
    return davit_reason_text (DAVIT_REASON_NO_BINUTILS)->cause;
  if ((status != DAVIT_COMPILER_PUBLISHED && status != DAVIT_COMPILER_FOUND)
      || !davit_entry_read (path, entry))
    return "davit-jit failed";
  char *image = entry->image;
  size_t size = entry->numbers.object_size;
  for (int i = 0; i < DAVIT_ENTRY_TEXTS; i++)
    entry->texts[i] = arena_strdup (memory, entry->texts[i]);
  entry->image = memcpy (arena_alloc (memory, size + 1), image, size);
  free (image);
  if (entry->numbers.status != DAVIT_ENTRY_FAILED)
    return NULL;
  unlink (path);
  return davit_reason_text ((int)entry->numbers.reason)->cause;
}

const char *
compile_entry (arena *memory, const struct davit_key *key, const char *cache,
               const char *option, struct davit_entry *entry)
{
  char name[DAVIT_ENTRY_NAME_BYTES];
  davit_entry_name (key, name);
  const char *path = arena_printf (memory, "%s/%s", cache, name);
  const char *compiler = find_compiler (memory);
  const char *error
      = compiler
            ? read_result (memory,
                           run_compiler (memory, compiler, key, cache, option),
                           path, entry)
            : "davit-jit is not installed";
  if (!error)
    return path;
  fail ("cannot compile %s: %s", region_title (memory, key->info), error);
  return NULL;
}

const char *
make_temporary_directory (arena *memory)
{
  const char *base = davit_variable ("TMPDIR");
  char *path = arena_printf (memory, "%s/davit-XXXXXX", base ? base : "/tmp");
  if (mkdtemp (path))
    return path;
  fail ("cannot make the directory %s: %m", path);
  return NULL;
}
