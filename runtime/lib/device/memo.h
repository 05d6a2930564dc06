/* The answers that `map' and `apart' have given in one call.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_MEMO_H
#define DAVIT_LIB_DEVICE_MEMO_H

#include "lib/span.h"

enum
{
  MEMO_ENTRIES = 16,
  MEMO_TABLES = 16
};

/* It starts as zero.  */
struct memo
{
  struct memo_entry
  {
    char *records; /* Null if the entry is free.  */
    size_t count, size;
  } entries[MEMO_ENTRIES];
  unsigned next;
  struct span tables[MEMO_TABLES];
  unsigned table_count;
  bool is_off;
};

/* The kept copy of COUNT RECORDS of SIZE bytes, or null.  Only the first KEY
   bytes of each have to be equal.  */
const void *memo_find (const struct memo *, const void *records, size_t count,
                       size_t size, size_t key);

/* Keeps a copy of RECORDS, for which the service has succeeded.  */
void memo_add (struct memo *, const void *records, size_t count, size_t size);

/* An answer depends on the TABLE of rows.  */
void memo_note_table (struct memo *, struct span table);

/* The call may write SPAN.  */
void memo_note_write (struct memo *, struct span);

/* Forgets every answer, and frees all memory.  */
void memo_clear (struct memo *);

#endif
