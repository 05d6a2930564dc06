/* Reading a region's description.
   SPDX-License-Identifier: MIT  */

#include "abi/description.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

static bool
has_text (const struct davit_region_info *info, uint64_t offset)
{
  return offset < info->size
         && memchr ((const char *)info + offset, 0, info->size - offset);
}

static bool
has_slots (const struct davit_region_info *info)
{
  uint64_t bytes = info->slot_count * sizeof (struct davit_slot_info);
  if (info->slots % alignof (struct davit_slot_info) != 0
      || info->slots + bytes > info->size)
    return false;
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (!has_text (info, davit_description_slots (info)[i].name))
      return false;
  return true;
}

bool
davit_description_is_readable (const struct davit_region_info *info,
                               size_t available)
{
  return available >= sizeof *info && info->magic == DAVIT_REGION_MAGIC
         && info->size >= sizeof *info && info->size <= available
         && (uint64_t)info->ir + info->ir_size <= info->size
         && has_text (info, info->kernel) && has_text (info, info->file)
         && has_slots (info);
}

bool
davit_description_is_valid (const struct davit_region_info *info,
                            size_t available)
{
  return davit_description_is_readable (info, available)
         && info->version == DAVIT_REGION_VERSION;
}

const struct davit_region_info *
davit_describe_continuation (const struct davit_region_info *info,
                             unsigned checkpoint, void *copy)
{
  struct davit_region_info *rest = memcpy (copy, info, info->size);
  rest->flags ^= DAVIT_REGION_RESUMABLE | DAVIT_REGION_CONTINUES;
  rest->checkpoint_count = 0;
  rest->checkpoint = (uint8_t)checkpoint;
  rest->hash[0] ^= (uint8_t)checkpoint;
  struct davit_slot_info *slots = (void *)((char *)copy + info->slots);
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (slots[i].checkpoint == checkpoint)
      slots[i].kind = DAVIT_SLOT_INPUT;
  return rest;
}

const char *
davit_slot_type (const struct davit_slot_info *slot,
                 char text[DAVIT_SLOT_TYPE_BYTES])
{
  if (slot->value_class == DAVIT_VALUE_POINTER)
    return "ptr";
  snprintf (text, DAVIT_SLOT_TYPE_BYTES, "%c%d",
            slot->value_class == DAVIT_VALUE_FLOAT ? 'f' : 'i',
            slot->bytes * 8);
  return text;
}
