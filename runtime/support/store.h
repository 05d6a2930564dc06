/* Changing a cache, which many processes may share.
   SPDX-License-Identifier: GPL-3.0-or-later

   Locks are ranges of one file.  The kernel drops them when their holder ends,
   so none is ever stale.  They only save work: where they fail, as on some
   network file systems, entries still appear atomically.  */

#ifndef DAVIT_SUPPORT_STORE_H
#define DAVIT_SUPPORT_STORE_H

#include "abi/entry.h"
#include "support/arena.h"

typedef struct store
{
  arena *arena;
  const char *directory;
  int lock_file; /* Negative if it cannot be opened.  */
} store;

typedef struct store_file
{
  const char *path;
  uint64_t bytes;
  time_t modified;
} store_file;

typedef VEC (store_file) store_files;

store store_open (arena *, const char *directory);
const char *store_path (const store *, const char *name);

/* Waits until no other process is making the entry NAME.  */
void store_lock_entry (const store *, const char *name);

/* A new directory in the cache, for this process and its children; or null. */
const char *store_make_workshop (const store *);
void store_remove_tree (const char *path);

/* Whether a compile's files would fit in WORKSHOP.  */
bool store_has_room (const store *, const char *workshop);

/* Writes ENTRY in WORKSHOP, and moves it into the cache.  */
bool store_publish (const store *, const char *workshop,
                    const struct davit_entry *entry);

/* The entries of the cache in DIRECTORY, the least recently used first.  */
store_files store_list (arena *, const char *directory);

/* The most bytes that the user's cache may hold.  */
uint64_t store_limit (void);

/* Whether to tidy after a compile.  That visits every entry, so a small cache
   always is, and one of ten times the size a tenth as often.  */
bool store_is_due_tidying (const store *);

/* Removes the workshops of processes that were killed, and the oldest entries
   until the rest fit in LIMIT bytes.  */
void store_tidy (const store *, uint64_t limit);

#endif
