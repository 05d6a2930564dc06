/* The answers that `map' and `apart' have given in one call.
   SPDX-License-Identifier: MIT

   A time loop that rotates its arrays asks the same few questions at each
   step.  With thousands of rows, answering takes longer than the step does.

   An answer holds while no shift changes and no table of rows is written.  */

#include "lib/device/memo.h"

static bool
matches (const struct memo_entry *entry, const char *records, size_t key)
{
  for (size_t at = 0; at < entry->count * entry->size; at += entry->size)
    if (memcmp (entry->records + at, records + at, key) != 0)
      return false;
  return true;
}

const void *
memo_find (const struct memo *self, const void *records, size_t count,
           size_t size, size_t key)
{
  for (const struct memo_entry *entry = self->entries;
       entry < self->entries + MEMO_ENTRIES; entry++)
    if (entry->records && entry->count == count && entry->size == size
        && matches (entry, records, key))
      return entry->records;
  return NULL;
}

void
memo_add (struct memo *self, const void *records, size_t count, size_t size)
{
  char *copy
      = self->is_off || !self->table_count ? NULL : malloc (count * size);
  if (!copy)
    return;
  struct memo_entry *entry = &self->entries[self->next++ % MEMO_ENTRIES];
  free (entry->records);
  *entry = (struct memo_entry){ memcpy (copy, records, count * size), count,
                                size };
}

void
memo_clear (struct memo *self)
{
  for (unsigned i = 0; i < MEMO_ENTRIES; i++)
    {
      free (self->entries[i].records);
      self->entries[i].records = NULL;
    }
}

void
memo_note_table (struct memo *self, struct span table)
{
  for (unsigned i = 0; i < self->table_count; i++)
    if (span_holds (self->tables[i], table))
      return;
  /* A `map' that is remembered might be one that writes this table.  */
  memo_clear (self);
  if (self->table_count < MEMO_TABLES)
    self->tables[self->table_count++] = table;
  else
    self->is_off = true;
}

void
memo_note_write (struct memo *self, struct span span)
{
  for (unsigned i = 0; i < self->table_count && !self->is_off; i++)
    if (spans_meet (self->tables[i], span))
      {
        memo_clear (self);
        self->is_off = true;
      }
}
