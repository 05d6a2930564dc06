/* Finding variants in the caches, and loading them.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_CACHE_H
#define DAVIT_LIB_CACHE_H

#include "abi/entry.h"
#include "abi/reason.h"
#include "abi/variant.h"

/* What became of compiling for one signature.  */
struct product
{
  davit_variant_entry *entry; /* Null if there is no code; REASON says why.  */
  davit_reason reason;
  unsigned reason_line, index_bits, lanes;
  const char *plan, *accounts; /* They last, and may be null.  */
};

/* That of ENTRY, whose CODE has been loaded.  */
struct product cache_product (const struct davit_entry *entry,
                              davit_variant_entry *code);

/* Loads the entry at PATH, which was just made.  */
bool cache_load (const char *path, struct product *);

/* Each looks for the region INFO's variant for the SIGNATURE in text form: in
   the user's cache, or in those made ahead of time.  */
bool cache_find_own (const struct davit_region_info *info,
                     const char *signature, struct product *);
bool cache_find_shipped (const struct davit_region_info *info,
                         const char *signature, struct product *);

/* A *note* is an entry of the user's cache with no code, about INFO and under
   a TITLE.  Its SUMMARY is for people.  The caller of cache_recall frees
   ENTRY->image, which starts with the bytes.  */
bool cache_recall (const struct davit_region_info *info, const char *title,
                   struct davit_entry *entry);
void cache_remember (const struct davit_region_info *info, const char *title,
                     const char *summary, const void *bytes, size_t size);

#endif
