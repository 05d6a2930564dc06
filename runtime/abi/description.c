/* Reading a region's description.
   SPDX-License-Identifier: MIT  */

#include "abi/description.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

#include "abi/links.h"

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

static bool
has_function (const struct davit_region_info *info,
              const struct davit_link *link, uint32_t count)
{
  const struct davit_function_info *function
      = (const void *)((const char *)info + link->function);
  uint64_t ir = link->function + sizeof *function;
  return link->function % sizeof (uint64_t) == 0 && ir <= info->size
         && ir + function->ir_size <= info->size
         && (uint64_t)link->symbols + function->symbol_count <= count;
}

static bool
has_links (const struct davit_region_info *info)
{
  const struct davit_link *end
      = (const void *)((const char *)info + info->size);
  uint32_t count = info->size % sizeof (uint64_t) ? 0 : end[-1].count;
  if (!count || count > info->size / sizeof *end)
    return false;
  for (const struct davit_link *it = end - count; it < end; it++)
    if (it->first >= count
        || (it->function && !has_function (info, it, count)))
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
         && info->version == DAVIT_REGION_VERSION
         && (!(info->flags & DAVIT_REGION_LINKED) || has_links (info));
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
