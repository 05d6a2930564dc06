/* Compiles that run beside the program.
   SPDX-License-Identifier: MIT

   Each has a thread, which tries the user's cache and then, if that cannot be
   written, a temporary directory.  The thread opens no file: the program may
   be closing every descriptor meanwhile.  */

#include "lib/compile.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "abi/compiler.h"
#include "abi/cpu.h"
#include "abi/path.h"
#include "lib/places.h"
#include "lib/process.h"
#include "lib/settings.h"
#include "lib/spawn.h"
#include "lib/system.h"

/* How long an exit waits for a compile to get under way.  */
#define START_TIME (250 * MILLISECOND)

enum
{
  MAX_BACKGROUND = 8,
  /* The program's thread-local variables are carved out of it too.  */
  STACK_BYTES = 8 << 20
};

struct compile
{
  struct compile *next;
  struct davit_key key;
  bool background;
  unsigned generation;

  atomic_uint started, ended;
  int outcome; /* As spawn_and_wait gives it.  */
  char *directory, *entry, *lock_file;
  bool temporary;
};

static struct compile *_Atomic compiles;
static atomic_int under_way;
static unsigned generation; /* Counts the forks that led to this process.  */
static char **environment;

static bool
is_passed_on (const char *variable)
{
  return !getauxval (AT_SECURE) && strncmp (variable, "LD_PRELOAD=", 11) != 0
         && strncmp (variable, "LD_AUDIT=", 9) != 0;
}

/* A copy in one block, which the program's later changes do not reach.  */
static char **
copy_environment (void)
{
  size_t count = 1, bytes = 0;
  for (char **variable = environ; variable && *variable; variable++, count++)
    bytes += strlen (*variable) + 1;
  char **copy = calloc (1, count * sizeof *copy + bytes);
  if (!copy)
    return NULL;
  char **next = copy, *text = (char *)(copy + count);
  for (char **variable = environ; variable && *variable; variable++)
    if (is_passed_on (*variable))
      {
        *next++ = text;
        text = stpcpy (text, *variable) + 1;
      }
  return copy;
}

/* The go-between may call this.  */
__attribute__ ((no_sanitize ("address", "thread"))) static void
remove_temporary (void *argument)
{
  const struct compile *compile = argument;
  if (!compile->temporary)
    return;
  syscall (SYS_unlinkat, AT_FDCWD, compile->entry, 0);
  syscall (SYS_unlinkat, AT_FDCWD, compile->lock_file, 0);
  syscall (SYS_unlinkat, AT_FDCWD, compile->directory, AT_REMOVEDIR);
}

static int
run_compiler (struct compile *compile)
{
  const struct places *places = places_get ();
  const struct davit_key *key = &compile->key;
  char stamp[24], seconds[24];
  snprintf (stamp, sizeof stamp, "%" PRIu64, places->stamp);
  snprintf (seconds, sizeof seconds, "%ld", 2L * settings.compile_seconds);
  /* clang-format off */
  const char *command[] = {
    places->compiler,
    "--cache", compile->directory,
    "--cpu", key->cpu,
    "--signature", key->signature,
    "--disable", key->disabled,
    "--stamp", stamp,
    "--seconds", seconds,
    settings.dump ? "--dump" : NULL, settings.dump,
    NULL
  };
  /* clang-format on */
  const char *tidy[]
      = { places->compiler, "--cache", compile->directory, "--tidy", NULL };
  struct spawn spawn = {
    .command = command,
    .tidy_command = tidy,
    .environment = environment,
    .input = key->info,
    .input_size = key->info->size,
    .seconds = settings.compile_seconds,
    .background = compile->background,
    .started = &compile->started,
    .abandon = compile->temporary ? remove_temporary : NULL,
    .context = compile,
  };
  return spawn_and_wait (&spawn);
}

/* Takes over DIRECTORY, which may be null.  */
static int
compile_into (struct compile *compile, char *directory, bool temporary)
{
  char name[DAVIT_ENTRY_NAME_BYTES];
  davit_entry_name (&compile->key, name);
  remove_temporary (compile);
  free (compile->directory);
  free (compile->entry);
  free (compile->lock_file);
  compile->directory = directory;
  compile->temporary = temporary;
  compile->entry = davit_path_join (directory, name);
  compile->lock_file = davit_path_join (directory, DAVIT_LOCK_FILE);
  if (!directory)
    return DAVIT_COMPILER_CANNOT_WRITE;
  return compile->entry && compile->lock_file ? run_compiler (compile)
                                              : SPAWN_REFUSED;
}

static void
end (struct compile *compile, int outcome)
{
  compile->outcome = outcome;
  under_way--;
  compile->started = compile->ended = 1;
  wake_all (&compile->ended);
}

static void *
compile_somewhere (void *argument)
{
  struct compile *compile = argument;
  process_in_library = true;
  const char *cache = places_get ()->user_cache;
  if (cache)
    davit_make_directories (cache, 0700);
  int outcome
      = compile_into (compile, davit_trusted_directory (cache, NULL), false);
  char *temporary;
  for (unsigned next = 0; outcome == DAVIT_COMPILER_CANNOT_WRITE
                          && (temporary = places_make_temporary (&next));)
    outcome = compile_into (compile, temporary, true);
  end (compile, outcome);
  return NULL;
}

struct compile *
compile_start (const struct davit_region_info *info, const char *signature,
               bool background)
{
  const struct places *places = places_get ();
  if (!environment)
    environment = copy_environment ();
  struct compile *compile = environment ? calloc (1, sizeof *compile) : NULL;
  if (!compile)
    return NULL;
  compile->key = (struct davit_key){ info, davit_cpu_name (places->cpu_level),
                                     signature, settings.disabled };
  compile->background = background;
  compile->generation = generation;
  compile->next = compiles;
  compiles = compile;
  under_way++;
  if (!places->compiler)
    end (compile, SPAWN_NOT_RUN);
  else if (!start_thread (compile_somewhere, compile, STACK_BYTES))
    end (compile, SPAWN_REFUSED);
  return compile;
}

bool
compile_is_crowded (void)
{
  return under_way >= MAX_BACKGROUND;
}

bool
compile_is_inherited (const struct compile *compile)
{
  return compile->generation != generation;
}

bool
compile_await (struct compile *compile, int64_t patience)
{
  return compile->ended
         || (patience && sleep_while (&compile->ended, 0, now () + patience));
}

static davit_reason
reason_for (int outcome)
{
  switch (outcome)
    {
    case DAVIT_COMPILER_PUBLISHED:
    case DAVIT_COMPILER_FOUND:
      return DAVIT_REASON_LOAD_FAILED;
    case DAVIT_COMPILER_CANNOT_WRITE:
      return DAVIT_REASON_NO_CACHE;
    case DAVIT_COMPILER_NO_BINUTILS:
      return DAVIT_REASON_NO_BINUTILS;
    case SPAWN_TIMED_OUT:
      return DAVIT_REASON_COMPILER_LIMIT;
    case SPAWN_REFUSED:
      return DAVIT_REASON_NO_RESOURCES;
    case SPAWN_NOT_RUN:
      return DAVIT_REASON_NO_COMPILER;
    default:
      return DAVIT_REASON_COMPILER_FAILED;
    }
}

struct product
compile_load (const struct compile *compile)
{
  struct product product = { .reason = reason_for (compile->outcome) };
  if (product.reason == DAVIT_REASON_LOAD_FAILED)
    cache_load (compile->entry, &product);
  return product;
}

bool
compile_was_spared (const struct compile *compile)
{
  return compile->outcome == DAVIT_COMPILER_FOUND;
}

void
compile_discard (struct compile *compile)
{
  remove_temporary (compile);
}

void
compile_after_fork (void)
{
  generation++;
  under_way = 0;
}

/* A compile that is still running removes its own temporary files.  */
void
compile_at_exit (void)
{
  for (struct compile *compile = compiles; compile; compile = compile->next)
    if (!compile_is_inherited (compile))
      {
        sleep_while (&compile->started, 0, now () + START_TIME);
        if (compile->ended)
          remove_temporary (compile);
      }
}
