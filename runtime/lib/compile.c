/* Compiles that run beside the program.
   SPDX-License-Identifier: MIT

   Each tries the user's cache and then, if that cannot be written, temporary
   directories.  No thread waits for one: the calls of its region look in.  */

#include "lib/compile.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "abi/cpu.h"
#include "abi/path.h"
#include "lib/places.h"
#include "lib/settings.h"
#include "lib/spawn.h"
#include "lib/system.h"

#define USUAL_TIME (60 * MILLISECOND)

enum
{
  MAX_BACKGROUND = 8
};

struct compile
{
  struct compile *next;
  struct davit_key key;
  bool background;
  unsigned generation;

  /* That of the latest try, or OWN_PAGE if it started no process.  */
  struct davit_watch_page *_Atomic page;
  struct davit_watch_page own_page;
  char *directory, *entry, *lock_file;
  bool temporary;
  unsigned next_temporary;
};

static struct compile *_Atomic compiles;
static unsigned generation; /* Counts the forks that led to this process.  */

static unsigned
outcome_of (const struct compile *compile)
{
  return compile->page->outcome;
}

void
compile_discard (struct compile *compile)
{
  if (!compile->temporary)
    return;
  if (compile->entry && compile->lock_file)
    {
      unlink (compile->entry);
      unlink (compile->lock_file);
    }
  rmdir (compile->directory);
  compile->temporary = false;
}

static struct davit_watch_page *
run_compiler (struct compile *compile)
{
  const struct places *places = places_get ();
  const struct davit_key *key = &compile->key;
  const char *priority = compile->background ? "background" : "foreground";
  char stamp[24], limit[24];
  snprintf (limit, sizeof limit, "%d", settings.compile_seconds);
  snprintf (stamp, sizeof stamp, "%" PRIu64, places->stamp);
  /* clang-format off */
  const char *command[] = {
    places->watcher, limit, priority,
    compile->temporary ? "temporary" : "lasting",
    places->compiler,
    "--cache", compile->directory,
    "--cpu", key->cpu,
    "--signature", key->signature,
    "--disable", key->disabled,
    "--stamp", stamp,
    "--priority", priority,
    "--seconds", limit,
    settings.dump ? "--dump" : NULL, settings.dump,
    NULL
  };
  /* clang-format on */
  return spawn (command, key->info, key->info->size);
}

static void
end (struct compile *compile, unsigned outcome)
{
  compile->own_page.outcome = outcome;
  compile->page = &compile->own_page;
}

/* Takes over DIRECTORY.  */
static void
compile_into (struct compile *compile, char *directory, bool temporary)
{
  char name[DAVIT_ENTRY_NAME_BYTES];
  davit_entry_name (&compile->key, name);
  compile_discard (compile);
  free (compile->directory);
  free (compile->entry);
  free (compile->lock_file);
  compile->directory = directory;
  compile->temporary = temporary;
  compile->entry = davit_path_join (directory, name);
  compile->lock_file = davit_path_join (directory, DAVIT_LOCK_FILE);
  struct davit_watch_page *page
      = compile->entry && compile->lock_file ? run_compiler (compile) : NULL;
  if (page)
    compile->page = page;
  else
    end (compile, DAVIT_WATCH_REFUSED);
}

bool
compile_conclude (struct compile *compile)
{
  char *temporary;
  spawn_reap ();
  if (outcome_of (compile) == DAVIT_COMPILER_CANNOT_WRITE
      && (temporary = places_make_temporary (&compile->next_temporary)))
    compile_into (compile, temporary, true);
  /* With no watcher, nobody else would.  */
  if (compile_has_ended (compile)
      && outcome_of (compile) > DAVIT_COMPILER_LAST)
    compile_discard (compile);
  return compile_has_ended (compile);
}

struct compile *
compile_start (const struct davit_region_info *info, const char *signature,
               bool background)
{
  const struct places *places = places_get ();
  struct compile *compile = calloc (1, sizeof *compile);
  if (!compile)
    return NULL;
  compile->key = (struct davit_key){ info, davit_cpu_name (places->cpu_level),
                                     signature, settings.disabled };
  compile->background = background;
  compile->generation = generation;
  end (compile,
       places->watcher ? DAVIT_COMPILER_CANNOT_WRITE : DAVIT_WATCH_NOT_RUN);
  if (places->watcher && places->user_cache)
    {
      davit_make_directories (places->user_cache, 0700);
      char *cache = davit_trusted_directory (places->user_cache, NULL);
      if (cache)
        compile_into (compile, cache, false);
    }
  compile_conclude (compile);
  compile->next = compiles;
  compiles = compile;
  return compile;
}

bool
compile_is_crowded (void)
{
  unsigned under_way = 0;
  for (const struct compile *it = compiles; it && !compile_is_inherited (it);
       it = it->next)
    under_way += !compile_has_ended (it);
  return under_way >= MAX_BACKGROUND;
}

int64_t
compile_total_time (void)
{
  int64_t time = 0;
  for (const struct compile *it = compiles; it && !compile_is_inherited (it);
       it = it->next)
    time += compile_has_ended (it) ? it->page->cpu_nanoseconds : USUAL_TIME;
  return time;
}

bool
compile_is_inherited (const struct compile *compile)
{
  return compile->generation != generation;
}

bool
compile_has_ended (const struct compile *compile)
{
  return outcome_of (compile) != DAVIT_WATCH_RUNNING;
}

bool
compile_await (const struct compile *compile, int64_t deadline)
{
  return spawn_await (compile->page, deadline);
}

static davit_reason
reason_for (unsigned outcome)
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
    case DAVIT_WATCH_TIMED_OUT:
      return DAVIT_REASON_COMPILER_LIMIT;
    case DAVIT_WATCH_REFUSED:
      return DAVIT_REASON_NO_RESOURCES;
    case DAVIT_WATCH_NOT_RUN:
      return DAVIT_REASON_NO_COMPILER;
    default:
      return DAVIT_REASON_COMPILER_FAILED;
    }
}

struct product
compile_load (const struct compile *compile)
{
  struct product product = { .reason = reason_for (outcome_of (compile)) };
  if (product.reason == DAVIT_REASON_LOAD_FAILED)
    cache_load (compile->entry, &product);
  return product;
}

bool
compile_was_spared (const struct compile *compile)
{
  return outcome_of (compile) == DAVIT_COMPILER_FOUND;
}

void
compile_after_fork (void)
{
  generation++;
}
