/* `davit cache': shows and clears a cache.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/compiler.h"
#include "abi/path.h"
#include "abi/reason.h"
#include "support/store.h"
#include "tool/command.h"
#include "tool/options.h"
#include "tool/programs.h"

static const char help[]
    = "Usage: davit cache [show|list|clear] [--directory DIRECTORY]\n"
      "Look after the cache of compiled variants.\n\n"
      "  show   say where it is, and how large (the default)\n"
      "  list   list its entries, the least recently used first\n"
      "  clear  remove its entries, and nothing else\n\n"
      "  --directory DIRECTORY  this cache, not the user's\n";

static uint64_t
kilobytes (uint64_t bytes)
{
  return (bytes + 1023) / 1024;
}

static int
show (arena *memory, const char *directory)
{
  store_files entries = store_list (memory, directory);
  uint64_t total = 0;
  VEC_FOR_EACH (entry, entries)
    total += entry->bytes;
  printf ("directory: %s\nentries:   %u\nsize:      %" PRIu64
          " KiB of at most %" PRIu64 " MiB\n",
          directory, entries.count, kilobytes (total), store_limit () >> 20);
  const char *flaw;
  free (davit_trusted_directory (directory, &flaw));
  if (flaw && access (directory, F_OK) == 0)
    printf ("It is not used, because it %s.\n", flaw);
  return STATUS_OK;
}

static void
list_entry (const store_file *file)
{
  struct davit_entry entry;
  printf ("%5" PRIu64 " KiB  %s  ", kilobytes (file->bytes),
          basename (file->path));
  if (!davit_entry_read (file->path, &entry))
    {
      puts ("damaged");
      return;
    }
  const struct davit_reason_text *reason
      = davit_reason_text ((int)entry.numbers.reason);
  printf ("%s  %s", entry.texts[DAVIT_ENTRY_CPU],
          entry.texts[DAVIT_ENTRY_SIGNATURE]);
  if (entry.numbers.status == DAVIT_ENTRY_NOTE)
    printf (": %s", entry.texts[DAVIT_ENTRY_PLAN]);
  else if (entry.numbers.status != DAVIT_ENTRY_COMPILED && reason)
    printf ("  no code: %s", reason->key);
  putchar ('\n');
  free (entry.image);
}

static int
list (arena *memory, const char *directory)
{
  store_files entries = store_list (memory, directory);
  VEC_FOR_EACH (file, entries)
    list_entry (file);
  return STATUS_OK;
}

static int
clear (arena *memory, const char *directory)
{
  store_files entries = store_list (memory, directory);
  VEC_FOR_EACH (entry, entries)
    if (unlink (entry->path) != 0 && access (entry->path, F_OK) == 0)
      return fail ("cannot remove %s", entry->path);
  if (access (arena_printf (memory, "%s/" DAVIT_LOCK_FILE, directory), F_OK)
      == 0)
    {
      store cache = store_open (memory, directory);
      store_tidy (&cache, 0);
    }
  printf ("Removed %u %s from %s.\n", entries.count,
          entries.count == 1 ? "entry" : "entries", directory);
  return STATUS_OK;
}

int
command_cache (int argc, char **argv)
{
  arena *memory = command_arena ();
  const char *directory = adopt (memory, davit_user_cache ());
  const option_spec specs[] = { { "directory", .value = &directory }, { 0 } };
  words operands = parse_options (memory, argc, argv, specs, help);
  const char *action = operands.count ? operands.items[0] : "show";
  if (operands.count > 1)
    return fail_usage (argv[0], "unexpected argument '%s'", operands.items[1]);
  if (!directory)
    return fail ("there is no cache: set HOME or DAVIT_CACHE");
  if (strcmp (action, "show") == 0)
    return show (memory, directory);
  if (strcmp (action, "list") == 0)
    return list (memory, directory);
  if (strcmp (action, "clear") == 0)
    return clear (memory, directory);
  return fail_usage (argv[0], "unknown action '%s'", action);
}
