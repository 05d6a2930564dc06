/* Looking up operators and classes, and saying why that failed.
   SPDX-License-Identifier: MIT  */

#include <link.h>
#include <stdarg.h>
#include <stdio.h>

#include "davit.h"
#include "lib/export.h"
#include "lib/registry.h"
#include "lib/trace.h"

typedef struct lookup
{
  const char *name, *key, *signature;
  bool is_class;
} lookup;

static _Thread_local char last_error[1024];

/* Returns null, as the failed lookup will.  */
__attribute__ ((format (printf, 1, 2))) static void *
fail (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (last_error, sizeof last_error, format, arguments);
  va_end (arguments);
  return NULL;
}

EXPORT const char *
davit_operator_error (void)
{
  return *last_error ? last_error : NULL;
}

EXPORT void
davit_table_add (struct davit_table *table)
{
  registry_lock ();
  registry_add (table);
  if (table->version == DAVIT_TABLE_VERSION && table->linkage)
    trace_table (table);
  registry_unlock ();
}

EXPORT void
davit_table_remove (struct davit_table *table)
{
  registry_lock ();
  registry_remove (table);
  registry_unlock ();
}

/* The notes of names that a selection kept out of the table.  */

typedef struct note_search
{
  enum davit_note_type type;
  uint64_t hash;
} note_search;

static bool
note_has (const ElfW (Nhdr) * note, const char *hashes,
          const note_search *search)
{
  if (note->n_type != search->type || note->n_namesz != sizeof DAVIT_NOTE_OWNER
      || memcmp (note + 1, DAVIT_NOTE_OWNER, sizeof DAVIT_NOTE_OWNER) != 0)
    return false;
  size_t size = sizeof search->hash;
  for (size_t at = 0; at + size <= note->n_descsz; at += size)
    if (memcmp (hashes + at, &search->hash, size) == 0)
      return true;
  return false;
}

static size_t
padded (size_t size)
{
  return (size + 3) & ~(size_t)3;
}

static bool
segment_has (const char *bytes, size_t size, const note_search *search)
{
  for (size_t at = 0; at + sizeof (ElfW (Nhdr)) <= size;)
    {
      const ElfW (Nhdr) *note = (const void *)(bytes + at);
      size_t contents = at + sizeof *note + padded (note->n_namesz);
      at = contents + padded (note->n_descsz);
      if (at <= size && note_has (note, bytes + contents, search))
        return true;
    }
  return false;
}

static int
module_has (struct dl_phdr_info *module, size_t size, void *search)
{
  (void)size;
  for (int i = 0; i < module->dlpi_phnum; i++)
    {
      const ElfW (Phdr) *segment = &module->dlpi_phdr[i];
      if (segment->p_type == PT_NOTE
          && segment_has ((const char *)(module->dlpi_addr + segment->p_vaddr),
                          segment->p_memsz, search))
        return true;
    }
  return false;
}

static bool
is_noted (const char *name, enum davit_note_type type)
{
  note_search search = { type, davit_name_hash (name) };
  return dl_iterate_phdr (module_has, &search);
}

/* Lookups.  */

static const char *
kind (const lookup *wanted)
{
  return wanted->is_class ? "class" : "operator";
}

static bool
is_listed (const struct davit_table_entry *entry)
{
  return !(entry->flags & DAVIT_IS_UNLISTED);
}

/* A definition in a header, or in a file that two libraries have, is
   registered several times, but it is one.  */
static bool
is_same_place (const struct davit_table_entry *left,
               const struct davit_table_entry *right)
{
  return left->line == right->line && strcmp (left->file, right->file) == 0;
}

static const struct davit_table_entry *
choose (entry_range named, const char *key)
{
  const struct davit_table_entry *fallback = NULL;
  for (size_t i = 0; i < named.count; i++)
    {
      const struct davit_table_entry *entry = named.items[i];
      if (!is_listed (entry))
        continue;
      if (key && davit_keys_match (entry->key, key))
        return entry;
      if (!fallback && strcmp (entry->key, DAVIT_DEFAULT_KEY) == 0)
        fallback = entry;
    }
  return fallback;
}

static const struct davit_table_entry *
find_rival (entry_range named, const struct davit_table_entry *chosen)
{
  for (size_t i = 0; i < named.count; i++)
    if (is_listed (named.items[i]) && !is_same_place (named.items[i], chosen)
        && strcmp (named.items[i]->key, chosen->key) == 0)
      return named.items[i];
  return NULL;
}

static void *
accept_entry (const lookup *wanted, entry_range named,
              const struct davit_table_entry *entry)
{
  const struct davit_table_entry *rival = find_rival (named, entry);
  if (rival)
    return fail ("%s '%s' is registered twice: at %s:%u and at %s:%u",
                 kind (wanted), entry->name, entry->file, entry->line,
                 rival->file, rival->line);
  /* Even a lookup that fails below must find the entry after a rebuild.  */
  trace_entry (entry, true);
  if (wanted->signature && strcmp (wanted->signature, entry->signature) != 0)
    return fail ("operator '%s', at %s:%u, has the signature '%s', not '%s'",
                 entry->name, entry->file, entry->line, entry->signature,
                 wanted->signature);
  return entry->address;
}

static bool
has_listed (entry_range named)
{
  for (size_t i = 0; i < named.count; i++)
    if (is_listed (named.items[i]))
      return true;
  return false;
}

static void *
explain_absence (const lookup *wanted, bool has_other_keys, bool is_empty)
{
  const char *name = wanted->name;
  bool is_left_out
      = is_noted (name, wanted->is_class ? DAVIT_NOTE_CLASS_LEFT_OUT
                                         : DAVIT_NOTE_OPERATOR_LEFT_OUT);
  if (has_other_keys)
    return fail ("missing kernel: operator '%s' has no implementation for the "
                 "key '%s'%s",
                 name, wanted->key ? wanted->key : DAVIT_DEFAULT_KEY,
                 is_left_out ? "; some were left out by the selection" : "");
  if (!wanted->is_class && is_noted (name, DAVIT_NOTE_OPERATOR_NOT_ROOT))
    return fail ("operator '%s' was left out of the table by the selection, "
                 "where it is not a root",
                 name);
  if (is_left_out)
    return fail ("%s '%s' was left out by the selection", kind (wanted), name);
  return fail ("no such %s: '%s'%s", kind (wanted), name,
               is_empty ? "; the table is empty (was the plugin used, and "
                          "were archives linked whole?)"
                        : "");
}

static void *
look_up (const lookup *wanted)
{
  *last_error = '\0';
  if (!wanted->name)
    return fail ("no %s was named", kind (wanted));

  registry_lock ();
  entry_range named = registry_named (wanted->name, wanted->is_class);
  const struct davit_table_entry *entry = choose (named, wanted->key);
  void *address = entry ? accept_entry (wanted, named, entry) : NULL;
  bool has_other_keys = has_listed (named);
  bool is_empty = registry_all ().count == 0;
  const char *problem = registry_problem ();
  registry_unlock ();

  if (entry)
    return address;
  if (problem)
    return fail ("cannot find %s '%s': %s", kind (wanted), wanted->name,
                 problem);
  /* This takes the loader's lock, so it must not be under the registry's.  */
  return explain_absence (wanted, has_other_keys, is_empty);
}

EXPORT void *
davit_operator_find (const char *name)
{
  return look_up (&(lookup){ .name = name });
}

EXPORT void *
davit_operator_find_key (const char *name, const char *key)
{
  return look_up (&(lookup){ .name = name, .key = key });
}

EXPORT void *
davit_operator_find_checked (const char *name, const char *key,
                             const char *signature)
{
  return look_up (
      &(lookup){ .name = name, .key = key, .signature = signature });
}

EXPORT void *
davit_class_find (const char *name)
{
  return look_up (&(lookup){ .name = name, .is_class = true });
}

EXPORT size_t
davit_operator_list (struct davit_operator_info *into, size_t capacity)
{
  size_t count = 0;
  registry_lock ();
  entry_range all = registry_all ();
  for (size_t i = 0; i < all.count; i++)
    {
      const struct davit_table_entry *entry = all.items[i];
      if (!is_listed (entry) || (entry->flags & DAVIT_IS_CLASS))
        continue;
      if (count < capacity)
        into[count] = (struct davit_operator_info){
          .name = entry->name,
          .key = entry->key,
          .signature = entry->signature,
          .file = entry->file,
          .line = entry->line,
          .is_for_training = (entry->flags & DAVIT_IS_TRAINING) != 0,
        };
      count++;
    }
  registry_unlock ();
  return count;
}
