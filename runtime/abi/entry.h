/* A cache entry: one file that holds a variant, or why there is none.
   SPDX-License-Identifier: MIT

   The file is the shared object, which may be empty, then some strings, then
   a footer with a checksum of it all.  The dynamic loader ignores the tail, so
   the file is loaded where it lies.  */

#ifndef DAVIT_ABI_ENTRY_H
#define DAVIT_ABI_ENTRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#include "abi/region.h"

enum davit_entry_status
{
  DAVIT_ENTRY_COMPILED,
  DAVIT_ENTRY_DECLINED,
  DAVIT_ENTRY_FAILED,
  DAVIT_ENTRY_NOTE /* No variant, but something that libdavit has measured. */
};

struct davit_entry_numbers
{
  uint64_t stamp; /* Of the compiler that made it.  */
  uint64_t object_size;
  uint32_t status, reason, reason_line, index_bits, lanes, padding;
};

enum davit_entry_text
{
  DAVIT_ENTRY_NAME, /* The file's own, so that a misplaced one is refused.  */
  DAVIT_ENTRY_SYMBOL,
  DAVIT_ENTRY_CPU,
  DAVIT_ENTRY_SIGNATURE,
  DAVIT_ENTRY_PLAN,     /* Or, for a failure, the compiler's message.  */
  DAVIT_ENTRY_ACCOUNTS, /* As abi/variant.h has them.  */
  DAVIT_ENTRY_TEXTS
};

struct davit_entry
{
  struct davit_entry_numbers numbers;
  const char *texts[DAVIT_ENTRY_TEXTS];
  char *image; /* The whole file, which TEXTS point into.  */
  time_t modified;
};

/* All that decides a variant's code, apart from the compiler.  */
struct davit_key
{
  const struct davit_region_info *info;
  const char *cpu, *signature;
  const char *disabled; /* Optimisations that are left out; may be empty.  */
};

enum
{
  DAVIT_ENTRY_NAME_BYTES = 80
};

/* The file name for KEY: the kernel's name, made harmless, and a hash.  */
void davit_entry_name (const struct davit_key *key,
                       char name[DAVIT_ENTRY_NAME_BYTES]);

/* Whether NAME could have come from davit_entry_name.  */
bool davit_is_entry_name (const char *name);

/* ENTRY's file, with the object taken from its IMAGE, for the caller to free;
   null if memory is short.  */
char *davit_entry_encode (const struct davit_entry *entry, size_t *size);

/* Fills in ENTRY, unless IMAGE is damaged or of another format.  */
bool davit_entry_decode (char *image, size_t size, struct davit_entry *entry);

/* Reads the file at PATH, if it is a sound entry that no other user can write.
   The caller then frees ENTRY->image.  */
bool davit_entry_read (const char *path, struct davit_entry *entry);

/* Whether ENTRY still speaks for the compiler that has STAMP.  A failure does
   so for a day.  */
bool davit_entry_is_current (const struct davit_entry *entry, uint64_t stamp);

#endif
