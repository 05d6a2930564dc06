/* Recording what a run uses, for DAVIT_TRACE.
   SPDX-License-Identifier: MIT

   An operator is a root if it is looked up, or called from outside every
   operator.  The program must also link again, so whatever a recorded operator
   or any unregistered code refers to in another unit is recorded too, as no
   root, whether it ran or not.  */

#include "lib/trace.h"

#include <search.h>
#include <stdlib.h>

#include "lib/export.h"
#include "lib/registry.h"
#include "lib/trace-file.h"

/* The values of a linkage's RECORDED, which only rises.  */
enum
{
  NOT_RECORDED,
  RECORDED,
  RECORDED_AS_ROOT
};

/* How many operators this thread is in.  One that `longjmp' leaves stays
   counted, which is harmless: only lookups need roots.  */
static _Thread_local unsigned depth;

/* A search tree of the symbols that recorded code needs.  They are copies,
   since their library may be unloaded before another defines them.  */
static void *needed;

static int
compare_symbols (const void *left, const void *right)
{
  return strcmp (left, right);
}

static bool
is_needed (const char *symbol)
{
  return tfind (symbol, &needed, compare_symbols);
}

/* Returns whether any of LINKAGE's needs was new.  */
static bool
add_needs (const struct davit_linkage *linkage)
{
  bool grew = false;
  for (const char *symbol = linkage->needs; *symbol;
       symbol += strlen (symbol) + 1)
    if (!is_needed (symbol))
      {
        char *copy = strdup (symbol);
        if (copy && tsearch (copy, &needed, compare_symbols))
          grew = true;
        else
          {
            free (copy);
            trace_file_lacks_memory ();
          }
      }
  return grew;
}

static uint64_t
recorded_as (const struct davit_table_entry *entry)
{
  return __atomic_load_n (&entry->linkage->recorded, __ATOMIC_RELAXED);
}

/* An operator with no keys in the file keeps every implementation, so a lone
   default needs none, until another is loaded and used.  */
static void
write_keys (const char *name)
{
  entry_range named = registry_named (name, false);
  bool has_keys = false;
  for (size_t i = 0; i < named.count; i++)
    has_keys |= strcmp (named.items[i]->key, DAVIT_DEFAULT_KEY) != 0;
  for (size_t i = 0; has_keys && i < named.count; i++)
    if (named.items[i]->linkage && recorded_as (named.items[i]))
      trace_file_add_item ("et_kernel_metadata", name,
                           davit_key_to_list (named.items[i]->key));
}

/* Returns whether more symbols are needed now.  */
static bool
record (const struct davit_table_entry *entry, uint64_t level)
{
  __atomic_store_n (&entry->linkage->recorded, level, __ATOMIC_RELAXED);
  if (entry->flags & DAVIT_IS_CLASS)
    trace_file_add_item ("custom_classes", NULL, entry->name);
  else
    {
      trace_file_add_operator (entry->name, level == RECORDED_AS_ROOT,
                               entry->flags & DAVIT_IS_TRAINING);
      write_keys (entry->name);
    }
  return add_needs (entry->linkage);
}

static void
record_needed (void)
{
  entry_range all = registry_all ();
  for (bool grew = true; grew;)
    {
      grew = false;
      for (size_t i = 0; i < all.count; i++)
        if (all.items[i]->linkage && !recorded_as (all.items[i])
            && is_needed (all.items[i]->linkage->symbol))
          grew |= record (all.items[i], RECORDED);
    }
}

void
trace_table (const struct davit_table *table)
{
  if (!trace_file_is_wanted ())
    return;
  trace_file_start ();
  add_needs (table->linkage);
  record_needed ();
}

static bool
is_news (const struct davit_table_entry *entry, uint64_t level)
{
  return entry->linkage && recorded_as (entry) < level
         && trace_file_is_wanted ();
}

void
trace_entry (const struct davit_table_entry *entry, bool is_root)
{
  uint64_t level = is_root ? RECORDED_AS_ROOT : RECORDED;
  if (is_news (entry, level) && record (entry, level))
    record_needed ();
}

EXPORT void
davit_trace_enter (const struct davit_table_entry *entry)
{
  bool is_root = depth++ == 0;
  if (!is_news (entry, is_root ? RECORDED_AS_ROOT : RECORDED))
    return;
  registry_lock ();
  trace_entry (entry, is_root);
  registry_unlock ();
}

EXPORT void
davit_trace_leave (void)
{
  depth--;
}

static void
record_test (char *recorded, const char *section, const char *tag,
             const char *name)
{
  if (__atomic_load_n (recorded, __ATOMIC_RELAXED) || !trace_file_is_wanted ())
    return;
  registry_lock ();
  trace_file_add_item (section, tag, name);
  __atomic_store_n (recorded, true, __ATOMIC_RELAXED);
  registry_unlock ();
}

EXPORT void
davit_trace_dtype (char *recorded, const char *tag, const char *dtype)
{
  record_test (recorded, "kernel_metadata", tag, dtype);
}

EXPORT void
davit_trace_feature (char *recorded, const char *name)
{
  record_test (recorded, "build_features", NULL, name);
}
