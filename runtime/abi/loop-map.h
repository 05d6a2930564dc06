/* Which loop of the source each piece of an object's code is from.
   SPDX-License-Identifier: MIT

   Only the run report reads it, from the file.  Linkers and `strip' take a
   section of this name for debugging information, and tools that rewrite DWARF
   leave it alone.  Each unit adds a head, its ranges and then its places.  */

#ifndef DAVIT_ABI_LOOP_MAP_H
#define DAVIT_ABI_LOOP_MAP_H

#include <stdint.h>

#define DAVIT_LOOP_MAP_SECTION ".lines.davit"

enum
{
  DAVIT_LOOP_MAP_VERSION = 1
};

struct davit_map_head
{
  uint32_t size; /* Of the unit's part, a multiple of 8.  */
  uint32_t version, range_count, place_count;
};

/* The linker gives code that it has dropped a START next to zero.  */
struct davit_map_range
{
  uint64_t start;
  uint32_t size, place;
};

/* A loop, or the rest of a function.  */
struct davit_map_place
{
  uint32_t function, file; /* The offsets of names, from the head.  */
  uint32_t line;           /* Zero outside loops.  */
  uint32_t region_line;    /* That of the region that it is in; or zero.  */
  uint32_t reason, reason_line; /* Why it is in none.  */
};

#endif
