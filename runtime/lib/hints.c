/* Reading the hints that a guard could not.
   SPDX-License-Identifier: MIT

   A guard reads a field that the first iteration may skip only if it shares a
   page with one that is sure to be read.  Left at that, where a struct lies
   would decide which variant runs.  */

#include "lib/hints.h"

#include <string.h>

#include "abi/description.h"
#include "lib/call.h"
#include "lib/host.h"

enum
{
  LEAST_PAGE_BYTES = 4096
};

/* The integer or pointer of BYTES at ADDRESS, as a slot holds it.  */
static davit_slot
read_slot (const char *address, unsigned bytes)
{
  uint64_t bits = 0;
  unsigned spare = 8 * (unsigned)(sizeof bits - bytes);
  memcpy (&bits, address, bytes);
  return (davit_slot)(bits << spare) >> spare;
}

/* Null if it is not known.  */
static const char *
address_of (const struct davit_region_info *info, const davit_slot *frame,
            const struct davit_slot_info *hint)
{
  davit_slot base
      = hint->base >= DAVIT_FRAME_RESERVED && hint->base < info->slot_count
            ? frame[hint->base]
            : DAVIT_NO_HINT;
  return base && base != DAVIT_NO_HINT ? (const char *)base + hint->offset
                                       : NULL;
}

void
hints_complete (const struct davit_region_info *info, davit_slot *frame)
{
  const struct davit_slot_info *slots = davit_description_slots (info);
  uintptr_t good_page = UINTPTR_MAX;
  for (uint32_t i = 0; i < info->slot_count; i++)
    {
      const char *address
          = slots[i].kind == DAVIT_SLOT_HINT && frame[i] == DAVIT_NO_HINT
                ? address_of (info, frame, &slots[i])
                : NULL;
      unsigned bytes = slots[i].bytes;
      uintptr_t first = (uintptr_t)address / LEAST_PAGE_BYTES;
      uintptr_t last = ((uintptr_t)address + bytes - 1) / LEAST_PAGE_BYTES;
      if (!address || bytes - 1 >= sizeof *frame)
        continue;
      if ((first != good_page || last != good_page)
          && (host_forbids_system_calls ()
              || !call_template.host.readable (NULL, address, bytes)))
        continue;
      good_page = first;
      frame[i] = read_slot (address, bytes);
    }
}
