/* The operator tables of the units that are loaded.
   SPDX-License-Identifier: MIT

   Loading a unit only links its table into a list.  The first lookup after a
   change sorts all the entries into one index.  */

#include "lib/registry.h"

#include <pthread.h>
#include <stdlib.h>

static struct
{
  pthread_mutex_t lock;
  struct davit_table *tables;
  bool is_sorted;
  const struct davit_table_entry **index;
  size_t count;
  const char *problem;
} registry = { .lock = PTHREAD_MUTEX_INITIALIZER };

static void
take_lock (void)
{
  pthread_mutex_lock (&registry.lock);
}

void
registry_unlock (void)
{
  pthread_mutex_unlock (&registry.lock);
}

static void
hold_across_fork (void)
{
  pthread_atfork (take_lock, registry_unlock, registry_unlock);
}

void
registry_lock (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, hold_across_fork);
  take_lock ();
}

static void
drop_index (void)
{
  free (registry.index);
  registry.index = NULL;
  registry.count = 0;
  registry.problem = NULL;
  registry.is_sorted = false;
}

void
registry_add (struct davit_table *table)
{
  table->next = registry.tables;
  registry.tables = table;
  drop_index ();
}

void
registry_remove (struct davit_table *table)
{
  struct davit_table **link = &registry.tables;
  while (*link && *link != table)
    link = &(*link)->next;
  if (*link)
    *link = table->next;
  drop_index ();
}

static int
compare_name (const struct davit_table_entry *entry, const char *name,
              bool is_class)
{
  int kinds = ((entry->flags & DAVIT_IS_CLASS) != 0) - is_class;
  return kinds ? kinds : strcmp (entry->name, name);
}

static int
compare_entries (const void *left_pointer, const void *right_pointer)
{
  const struct davit_table_entry *left
      = *(struct davit_table_entry *const *)left_pointer;
  const struct davit_table_entry *right
      = *(struct davit_table_entry *const *)right_pointer;
  int order = compare_name (left, right->name, right->flags & DAVIT_IS_CLASS);
  if (order == 0)
    order = strcmp (left->file, right->file);
  if (order == 0)
    order = (left->line > right->line) - (left->line < right->line);
  return order ? order : (left > right) - (left < right);
}

/* Stores the entries in INDEX, unless that is null, and counts them.  */
static size_t
gather (const struct davit_table_entry **index)
{
  size_t count = 0;
  for (struct davit_table *table = registry.tables; table; table = table->next)
    if (table->version != DAVIT_TABLE_VERSION)
      registry.problem = "some operators need a newer libdavit";
    else
      for (uint32_t i = 0; i < table->count; i++, count++)
        if (index)
          index[count] = &table->entries[i];
  return count;
}

static void
build_index (void)
{
  drop_index ();
  registry.index
      = calloc (gather (NULL) + 1, sizeof (struct davit_table_entry *));
  if (!registry.index)
    {
      registry.problem = "there is no memory for the operator table";
      return;
    }
  registry.count = gather (registry.index);
  qsort (registry.index, registry.count, sizeof (struct davit_table_entry *),
         compare_entries);
  registry.is_sorted = true;
}

entry_range
registry_all (void)
{
  if (!registry.is_sorted)
    build_index ();
  return (entry_range){ registry.index, registry.count };
}

const char *
registry_problem (void)
{
  return registry.problem;
}

entry_range
registry_named (const char *name, bool is_class)
{
  entry_range all = registry_all ();
  size_t first = 0, end = all.count;
  while (first < end)
    {
      size_t middle = first + (end - first) / 2;
      if (compare_name (all.items[middle], name, is_class) < 0)
        first = middle + 1;
      else
        end = middle;
    }
  while (end < all.count && compare_name (all.items[end], name, is_class) == 0)
    end++;
  return (entry_range){ end > first ? all.items + first : NULL, end - first };
}
