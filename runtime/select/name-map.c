/* A hash table from names to pointers, which remembers their order.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "select/name-map.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "abi/table.h"

enum
{
  MOST_SEARCHED = 8, /* Most maps are this small, and need no slots.  */
  LONGEST_COMPARED = 255
};

/* The slot that holds NAME, or the free one where it belongs.  */
static unsigned *
find_slot (const name_map *map, const char *name)
{
  for (uint64_t probe = davit_name_hash (name);; probe++)
    {
      unsigned *slot = &map->slots[probe & (map->slot_count - 1)];
      if (!*slot || strcmp (map->entries.items[*slot - 1].name, name) == 0)
        return slot;
    }
}

static void
grow (arena *memory, name_map *map)
{
  map->slot_count = 4 * MAX (map->slot_count, MOST_SEARCHED);
  map->slots = ARENA_ARRAY (memory, unsigned, map->slot_count);
  for (unsigned i = 0; i < map->entries.count; i++)
    *find_slot (map, map->entries.items[i].name) = i + 1;
}

static name_entry *
find_entry (const name_map *map, const char *name)
{
  if (map->slots)
    {
      unsigned slot = *find_slot (map, name);
      return slot ? &map->entries.items[slot - 1] : NULL;
    }
  VEC_FOR_EACH (entry, map->entries)
    if (strcmp (entry->name, name) == 0)
      return entry;
  return NULL;
}

void *
name_map_get (const name_map *map, const char *name)
{
  const name_entry *entry = find_entry (map, name);
  return entry ? entry->value : NULL;
}

name_entry *
name_map_add (arena *memory, name_map *map, const char *name)
{
  name_entry *known = find_entry (map, name);
  if (known)
    return known;
  VEC_PUSH (memory, map->entries, (name_entry){ name, NULL });
  unsigned count = map->entries.count;
  if (count > MOST_SEARCHED && 2 * count > map->slot_count)
    grow (memory, map);
  else if (map->slots)
    *find_slot (map, name) = count;
  return &map->entries.items[count - 1];
}

void *
name_map_ensure (arena *memory, name_map *map, const char *name, size_t bytes)
{
  name_entry *entry = name_map_add (memory, map, name);
  if (!entry->value)
    entry->value = arena_alloc (memory, bytes);
  return entry->value;
}

static int
compare_entries (const void *left, const void *right)
{
  return strcmp (((const name_entry *)left)->name,
                 ((const name_entry *)right)->name);
}

name_map
name_map_sorted (arena *memory, const name_map *map)
{
  name_map sorted = { 0 };
  unsigned count = map->entries.count;
  if (count == 0)
    return sorted;
  name_entry *entries = ARENA_ARRAY (memory, name_entry, count);
  memcpy (entries, map->entries.items, count * sizeof *entries);
  qsort (entries, count, sizeof *entries, compare_entries);
  for (unsigned i = 0; i < count; i++)
    name_map_add (memory, &sorted, entries[i].name)->value = entries[i].value;
  return sorted;
}

static bool
is_alike (char left, char right)
{
  return tolower ((unsigned char)left) == tolower ((unsigned char)right);
}

/* How many characters must be added, dropped, replaced or swapped with a
   neighbour.  Case is ignored.  */
static size_t
edit_distance (const char *from, const char *to)
{
  size_t height = strnlen (from, LONGEST_COMPARED);
  size_t width = strnlen (to, LONGEST_COMPARED);
  size_t rows[3][LONGEST_COMPARED + 1];
  for (size_t j = 0; j <= width; j++)
    rows[0][j] = j;
  for (size_t i = 1; i <= height; i++)
    {
      size_t *row = rows[i % 3], *above = rows[(i - 1) % 3];
      row[0] = i;
      for (size_t j = 1; j <= width; j++)
        {
          row[j] = MIN (above[j - 1] + !is_alike (from[i - 1], to[j - 1]),
                        MIN (row[j - 1], above[j]) + 1);
          if (i > 1 && j > 1 && is_alike (from[i - 1], to[j - 2])
              && is_alike (from[i - 2], to[j - 1]))
            row[j] = MIN (row[j], rows[(i - 2) % 3][j - 2] + 1);
        }
    }
  return rows[height % 3][width];
}

const char *
name_map_nearest (const name_map *map, const char *typed)
{
  const char *nearest = NULL;
  size_t least = strlen (typed) / 3 + 2;
  VEC_FOR_EACH (entry, map->entries)
    {
      size_t distance = edit_distance (typed, entry->name);
      if (distance < least)
        {
          least = distance;
          nearest = entry->name;
        }
    }
  return nearest;
}
