/* What a selection means, and how two of them merge.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "select/selection.h"

#include "abi/table.h"
#include "select/dtypes.h"

selection *
selection_new (arena *memory)
{
  selection *self = ARENA_NEW (memory, selection);
  self->memory = memory;
  return self;
}

/* Names.  */

const char *
select_base_name (arena *memory, const char *name)
{
  size_t length = strcspn (name, ".");
  if (!name[length])
    return name;
  return memcpy (arena_alloc (memory, length + 1), name, length);
}

const char *
select_find_odd_space (const char *text)
{
  static const char *const spaces[]
      = { u8"\u00a0", u8"\u2007", u8"\u200b", u8"\u202f" };
  for (; *text; text++)
    for (size_t i = 0; *text & 0x80 && i < sizeof spaces / sizeof *spaces; i++)
      if (strncmp (text, spaces[i], strlen (spaces[i])) == 0)
        return text;
  return NULL;
}

bool
select_is_name (const char *name)
{
  for (const char *c = name; *c; c++)
    if ((unsigned char)*c < ' ' || *c == '\x7f')
      return false;
  return *name && *name != ' ' && name[strlen (name) - 1] != ' '
         && !select_find_odd_space (name);
}

bool
select_is_kernel_key (const char *key)
{
  const char *slash = strchr (key, '/');
  if (!slash)
    return strcmp (key, DAVIT_DEFAULT_KEY) == 0;
  return select_is_name (key) && strchr (slash, ';')
         && !slash[1 + strspn (slash + 1, "0123456789;,|")];
}

const char *
select_place_text (arena *memory, select_place place)
{
  if (place.column)
    return arena_printf (memory, "%s:%u:%u", place.file, place.line,
                         place.column);
  if (place.line)
    return arena_printf (memory, "%s:%u", place.file, place.line);
  return place.file;
}

/* Questions.  */

/* The entry of NAME's base, if it speaks for its overloads.  */
static const select_entry *
family_entry (const selection *self, const char *name)
{
  const select_entry *base
      = name_map_get (&self->operators, select_base_name (self->memory, name));
  return base && base->has_all_overloads ? base : NULL;
}

const select_entry *
selection_entry (const selection *self, const char *name)
{
  const select_entry *own = name_map_get (&self->operators, name);
  return own ? own : family_entry (self, name);
}

bool
selection_has_operator (const selection *self, const char *name)
{
  return self->has_all_operators || selection_entry (self, name);
}

bool
selection_is_for_training (const selection *self, const char *name)
{
  const select_entry *own = name_map_get (&self->operators, name);
  const select_entry *family = family_entry (self, name);
  return self->has_all_operators || (own && own->is_for_training)
         || (family && family->is_for_training);
}

bool
selection_is_root (const selection *self, const char *name)
{
  const select_entry *entry = selection_entry (self, name);
  return self->has_all_operators || (entry && entry->is_root);
}

static bool
has_non_operator (const selection *self, const select_set *set,
                  const char *name)
{
  return self->has_all_operators || self->has_all_non_operators
         || (set && name_map_get (set, name));
}

const select_list *
selection_dtypes (const selection *self, const char *tag)
{
  const select_list *listed = name_map_get (&self->dtypes, tag);
  return listed ? listed : name_map_get (&self->implied_dtypes, tag);
}

bool
selection_has_dtype (const selection *self, const char *tag, const char *dtype)
{
  const select_list *list = selection_dtypes (self, tag);
  return has_non_operator (self, list ? &list->items : NULL, dtype)
         || (list && name_map_get (&list->items, SELECT_ANY_DTYPE));
}

bool
selection_has_class (const selection *self, const char *name)
{
  return has_non_operator (self, &self->classes, name);
}

bool
selection_has_feature (const selection *self, const char *name)
{
  return has_non_operator (self, &self->features, name);
}

/* The key among IMPLEMENTED that serves LISTED, or null.  */
static const char *
serving_key (const char *listed, const select_keys *implemented)
{
  const char *fallback = NULL;
  VEC_FOR_EACH (key, *implemented)
    if (davit_keys_match (*key, listed))
      return *key;
    else if (strcmp (*key, DAVIT_DEFAULT_KEY) == 0)
      fallback = *key;
  return fallback;
}

bool
selection_has_key (const selection *self, const char *name, const char *key,
                   const select_keys *implemented)
{
  const select_list *list = name_map_get (&self->keys, name);
  if (!list)
    return true;
  VEC_FOR_EACH (listed, list->items.entries)
    {
      const char *serving = serving_key (listed->name, implemented);
      if (serving && strcmp (serving, key) == 0)
        return true;
    }
  return false;
}

const name_entry *
selection_missing_key (const selection *self, const char *name,
                       const select_keys *implemented)
{
  const select_list *list = name_map_get (&self->keys, name);
  if (list)
    VEC_FOR_EACH (listed, list->items.entries)
      if (!serving_key (listed->name, implemented))
        return listed;
  return NULL;
}

/* Adding and merging.  */

void
selection_add_item (selection *self, select_set *set, const char *item,
                    select_place place)
{
  select_place *first
      = name_map_ensure (self->memory, set, item, sizeof *first);
  if (!first->file)
    *first = place;
}

select_list *
selection_add_list (selection *self, name_map *lists, const char *name,
                    select_place place)
{
  select_list *list
      = name_map_ensure (self->memory, lists, name, sizeof *list);
  if (!list->place.file)
    list->place = place;
  return list;
}

static void
unite (selection *self, select_set *into, const select_set *from)
{
  VEC_FOR_EACH (item, from->entries)
    selection_add_item (self, into, item->name, *(select_place *)item->value);
}

/* FROM maps a name to a select_list.  */
static void
unite_lists (selection *self, name_map *into, const name_entry *from)
{
  const select_list *list = from->value;
  unite (self,
         &selection_add_list (self, into, from->name, list->place)->items,
         &list->items);
}

void
selection_add_entry (selection *self, const select_entry *added)
{
  select_entry *entry = name_map_ensure (self->memory, &self->operators,
                                         added->name, sizeof *entry);
  if (!entry->name)
    *entry = (select_entry){ .name = added->name, .place = added->place };
  entry->is_root |= added->is_root;
  entry->is_for_training |= added->is_for_training;
  entry->has_all_overloads |= added->has_all_overloads;
  unite (self, &entry->debug_info, &added->debug_info);
}

/* Adds the kernel keys of FROM to KEYS, but for the operators of which OTHER
   wants every implementation.  */
static void
unite_keys (selection *self, name_map *keys, const selection *from,
            const selection *other)
{
  VEC_FOR_EACH (listed, from->keys.entries)
    if (name_map_get (&other->keys, listed->name)
        || !selection_has_operator (other, listed->name))
      unite_lists (self, keys, listed);
}

/* Lists each tag of IMPLIED that would lose a dtype now: its keys have gone,
   or another file has listed it.  */
static void
keep_implied_dtypes (selection *self, const name_map *implied)
{
  VEC_FOR_EACH (tag, implied->entries)
    {
      bool is_kept = true;
      VEC_FOR_EACH (dtype, ((select_list *)tag->value)->items.entries)
        is_kept &= selection_has_dtype (self, tag->name, dtype->name);
      if (!is_kept)
        unite_lists (self, &self->dtypes, tag);
    }
  selection_imply_dtypes (self);
}

void
selection_merge (selection *into, const selection *from)
{
  name_map keys = { 0 };
  unite_keys (into, &keys, into, from);
  unite_keys (into, &keys, from, into);
  into->keys = keys;

  into->has_all_operators |= from->has_all_operators;
  into->has_all_non_operators |= from->has_all_non_operators;
  VEC_FOR_EACH (entry, from->operators.entries)
    selection_add_entry (into, entry->value);
  VEC_FOR_EACH (tag, from->dtypes.entries)
    unite_lists (into, &into->dtypes, tag);
  name_map implied = into->implied_dtypes;
  VEC_FOR_EACH (tag, from->implied_dtypes.entries)
    unite_lists (into, &implied, tag);
  selection_imply_dtypes (into);
  keep_implied_dtypes (into, &implied);
  unite (into, &into->classes, &from->classes);
  unite (into, &into->features, &from->features);
  unite (into, &into->debug_info, &from->debug_info);
}
