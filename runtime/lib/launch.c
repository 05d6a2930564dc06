/* The calls that the plugin puts around a region.
   SPDX-License-Identifier: MIT  */

#include "abi/region.h"
#include "lib/export.h"

EXPORT int
davit_launch (struct davit_region *region, davit_slot *frame, uint64_t work)
{
  (void)region, (void)frame, (void)work;
  return DAVIT_RUN_ORIGINAL;
}

EXPORT void
davit_finish (struct davit_region *region, davit_slot *frame)
{
  (void)region, (void)frame;
}
