/* The call that the plugin puts ahead of a region.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_LAUNCH_H
#define DAVIT_LIB_LAUNCH_H

#include "lib/dispatch.h"

/* The state of REGION, which gets one if it can; or null.  */
struct state *launch_find_state (struct davit_region *region);

/* Runs a variant if one may, for a thread that is not in the library.  */
struct verdict launch (struct davit_region *, davit_slot *frame,
                       uint64_t estimate);

#endif
