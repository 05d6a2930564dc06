/* The libm that a region calls.
   SPDX-License-Identifier: MIT  */

#include "lib/libm.h"

#include "abi/description.h"
#include "abi/libm.h"
#include "lib/process.h"

const char *libm_base;

static int
describe (struct dl_phdr_info *object, size_t size, void *libm)
{
  (void)size;
  return davit_libm_describe (object, libm);
}

static bool
points_into (const struct davit_libm *libm,
             const struct davit_region_info *info, const davit_slot *frame)
{
  const struct davit_slot_info *slots = davit_description_slots (info);
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (slots[i].kind == DAVIT_SLOT_INPUT
        && slots[i].value_class == DAVIT_VALUE_POINTER
        && davit_segment_holds (libm->code,
                                (uint64_t)frame[i] - (uintptr_t)libm->base, 1))
      return true;
  return false;
}

uint64_t
libm_identity (const struct davit_region_info *info, const davit_slot *frame)
{
  struct davit_libm libm = { 0 };
  process_visit_objects (describe, &libm);
  if (!libm.identity || !points_into (&libm, info, frame))
    return 0;
  /* It may have come with a library that the program will unload.  */
  if (!__atomic_load_n (&libm_base, __ATOMIC_ACQUIRE)
      && !process_load (DAVIT_LIBM_NAME))
    return 0;
  __atomic_store_n (&libm_base, libm.base, __ATOMIC_RELEASE);
  return libm.identity;
}
