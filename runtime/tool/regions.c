/* The regions in a binary.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/regions.h"

#include <stdlib.h>
#include <string.h>

#include "abi/description.h"

enum
{
  ALIGNMENT = 8
};

/* The linker may have put zeros between descriptions.  */
static bool
read_section (arena *memory, const elf_section *section, regions *found)
{
  const char *bytes = section->bytes;
  for (size_t offset = 0; offset < section->size;)
    {
      region info = (region)(bytes + offset);
      if (bytes[offset] == 0)
        offset += ALIGNMENT;
      else if (davit_description_is_valid (info, section->size - offset))
        {
          VEC_PUSH (memory, *found, info);
          offset
              += ((size_t)info->size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        }
      else
        return false;
    }
  return true;
}

const char *
regions_read (arena *memory, const elf_file *file, regions *found)
{
  if (file->is_slim_lto)
    return arena_printf (memory,
                         "%s: built with -flto, so it has no regions until it "
                         "is linked",
                         file->name);
  VEC_FOR_EACH (section, file->sections)
    if (strcmp (section->name, DAVIT_REGION_SECTION) == 0
        && !read_section (memory, section, found))
      return arena_printf (memory,
                           "%s: a region is damaged, or from a newer Davit",
                           file->name);
  return NULL;
}

static void
read_bodies (arena *memory, const elf_section *section, function_bodies *found)
{
  for (size_t offset = 0; offset + sizeof **found->items <= section->size;)
    {
      function_body body = (function_body)(section->bytes + offset);
      if (body->size > section->size - offset || body->size % ALIGNMENT)
        return;
      if (body->size >= sizeof *body && body->version == DAVIT_REGION_VERSION)
        VEC_PUSH (memory, *found, body);
      offset += body->size ? body->size : ALIGNMENT;
    }
}

void
function_bodies_read (arena *memory, const elf_file *file,
                      function_bodies *found)
{
  VEC_FOR_EACH (section, file->sections)
    if (strcmp (section->name, DAVIT_BODY_SECTION) == 0)
      read_bodies (memory, section, found);
}

regions
region_continuations (arena *memory, region info)
{
  regions found = { 0 };
  for (unsigned i = 1; i <= info->checkpoint_count; i++)
    VEC_PUSH (
        memory, found,
        davit_describe_continuation (
            info, i, ARENA_ARRAY (memory, uint64_t, info->size / 8 + 1)));
  return found;
}

const char *
region_title (arena *memory, region info)
{
  const char *title = arena_printf (
      memory, "%s at %s:%u", davit_description_text (info, info->kernel),
      davit_description_text (info, info->file), info->line);
  return info->checkpoint ? arena_printf (memory, "%s, from checkpoint %u",
                                          title, info->checkpoint)
                          : title;
}

const char *
region_hash (arena *memory, region info)
{
  return davit_hash_text (info->hash,
                          arena_alloc (memory, DAVIT_HASH_TEXT_BYTES));
}

const char *
region_usual_signature (arena *memory, region info,
                        enum davit_precision precision, uint32_t flags,
                        uint64_t libm)
{
  const struct davit_slot_info *slots = davit_description_slots (info);
  davit_slot *frame = ARENA_ARRAY (memory, davit_slot, info->slot_count);
  for (uint32_t i = 0; i < info->slot_count; i++)
    frame[i] = slots[i].value_class == DAVIT_VALUE_POINTER ? i + 1
               : slots[i].roles & DAVIT_ROLE_RANGE         ? slots[i].lower
                                                           : 1;
  struct davit_signature signature = { .flags = flags, .libm = libm };
  davit_choose_facts (&signature, info, frame, precision, NULL);
  char *text = davit_signature_text (&signature);
  const char *kept = arena_strdup (memory, text ? text : "general");
  free (text);
  return kept;
}
