/* A hash table from names to pointers, which remembers their order.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SELECT_NAME_MAP_H
#define DAVIT_SELECT_NAME_MAP_H

#include "support/arena.h"

typedef struct name_entry
{
  const char *name;
  void *value;
} name_entry;

/* All zeros is the empty map.  Names are not copied.  */
typedef struct name_map
{
  VEC (name_entry) entries; /* Oldest first.  */
  unsigned *slots;          /* An entry's index plus one, or zero.  */
  unsigned slot_count;
} name_map;

/* The value of NAME, or null.  */
void *name_map_get (const name_map *, const char *name);

/* The entry of NAME, until the next addition.  A new one's value is null.  */
name_entry *name_map_add (arena *, name_map *, const char *name);

/* The value of NAME, which is BYTES of zeros if NAME is new.  */
void *name_map_ensure (arena *, name_map *, const char *name, size_t bytes);

/* A copy whose entries are in the order of `strcmp'.  */
name_map name_map_sorted (arena *, const name_map *);

/* The name that is most like TYPED, or null if none is close.  */
const char *name_map_nearest (const name_map *, const char *typed);

#endif
