/* Reading a region's description.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_ABI_DESCRIPTION_H
#define DAVIT_ABI_DESCRIPTION_H

#include <stdbool.h>
#include <stddef.h>

#include "abi/region.h"

/* Whether INFO lies within the AVAILABLE bytes, and has no offset that leads
   outside itself.  */
bool davit_description_is_readable (const struct davit_region_info *info,
                                    size_t available);

/* Whether it is that, and of this version.  */
bool davit_description_is_valid (const struct davit_region_info *info,
                                 size_t available);

/* Writes to COPY, which has the size of INFO, the description of the
   continuation that starts at CHECKPOINT.  Returns that.  */
const struct davit_region_info *
davit_describe_continuation (const struct davit_region_info *info,
                             unsigned checkpoint, void *copy);

/* The string at OFFSET.  */
static inline const char *
davit_description_text (const struct davit_region_info *info, uint64_t offset)
{
  return offset ? (const char *)info + offset : "";
}

static inline const struct davit_slot_info *
davit_description_slots (const struct davit_region_info *info)
{
  return (const struct davit_slot_info *)((const char *)info + info->slots);
}

/* Whether SLOT is an input that the loops read or write through.  */
static inline bool
davit_slot_is_array (const struct davit_slot_info *slot)
{
  return slot->kind == DAVIT_SLOT_INPUT
         && slot->value_class == DAVIT_VALUE_POINTER
         && slot->roles & (DAVIT_ROLE_READ | DAVIT_ROLE_WRITTEN);
}

/* Whether the region may be given pointers that only a GPU can follow.  */
static inline bool
davit_takes_device_pointers (const struct davit_region_info *info)
{
  return info->flags & (DAVIT_REGION_PREFERS_GPU | DAVIT_REGION_GRID)
         && !(info->flags & DAVIT_REGION_CPU_ONLY);
}

enum
{
  DAVIT_SLOT_TYPE_BYTES = 8,
  DAVIT_HASH_TEXT_BYTES = 2 * DAVIT_HASH_BYTES + 1
};

/* Spells HASH as reports and profiles do, and returns that.  */
static inline const char *
davit_hash_text (const uint8_t *hash, char text[DAVIT_HASH_TEXT_BYTES])
{
  for (int i = 0; i < 2 * DAVIT_HASH_BYTES; i++)
    text[i] = "0123456789abcdef"[hash[i / 2] >> (i % 2 ? 0 : 4) & 15];
  text[DAVIT_HASH_TEXT_BYTES - 1] = 0;
  return text;
}

/* Spells the type of SLOT, such as "i32" or "ptr", and returns that.  */
const char *davit_slot_type (const struct davit_slot_info *slot,
                             char text[DAVIT_SLOT_TYPE_BYTES]);

#endif
