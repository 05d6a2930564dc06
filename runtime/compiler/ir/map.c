/* Tables keyed by IR nodes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ir/ir.h"

struct ir_map_entry
{
  const ir_node *key;
  void *value;
};

static struct ir_map_entry *
find (const ir_map *map, const ir_node *key)
{
  unsigned at = (key->id * 0x9e3779b1u) >> 7;
  for (;; at++)
    {
      struct ir_map_entry *entry = &map->entries[at & (map->capacity - 1)];
      if (!entry->key || entry->key == key)
        return entry;
    }
}

static void
grow (ir_map *map)
{
  ir_map old = *map;
  map->capacity = old.capacity ? 4 * old.capacity : 32;
  map->entries = ARENA_ARRAY (map->arena, struct ir_map_entry, map->capacity);
  for (unsigned i = 0; i < old.capacity; i++)
    if (old.entries[i].key)
      *find (map, old.entries[i].key) = old.entries[i];
}

void *
ir_map_get (const ir_map *map, const ir_node *key)
{
  return map->capacity ? find (map, key)->value : NULL;
}

void
ir_map_put (ir_map *map, const ir_node *key, void *value)
{
  if (2 * map->count >= map->capacity)
    grow (map);
  struct ir_map_entry *entry = find (map, key);
  map->count += !entry->key;
  *entry = (struct ir_map_entry){ key, value };
}
