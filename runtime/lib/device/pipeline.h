/* Copying while kernels run.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_PIPELINE_H
#define DAVIT_LIB_DEVICE_PIPELINE_H

#include "abi/device.h"
#include "lib/device/mirror.h"

/* It starts as zero.  */
struct relay
{
  struct lane *up, *down; /* Null until they are needed.  */
  /* `map' sets these.  */
  bool is_first_leg, may_land_early;
};

/* How many legs suit so much traffic; zero if it is to go at once.  */
int64_t relay_legs (struct traffic, bool may_be_short);

/* As `start_leg' in struct davit_device, for the kernels on WORK.  */
davit_reason relay_start_leg (struct relay *, struct mirrors *,
                              struct lane *work, const struct davit_reach *,
                              size_t count);

/* Brings back the rest of what they wrote, and waits for them.  */
davit_reason relay_finish (struct relay *, struct mirrors *,
                           struct lane *work);

/* Waits for its lanes.  Nothing lands after this.  */
void relay_release (struct relay *);

#endif
