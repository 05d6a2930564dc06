/* Linking a region to the functions that it calls.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_LINK_H
#define DAVIT_LIB_LINK_H

#include "lib/state.h"

static inline bool
needs_linking (const struct davit_region_info *info)
{
  return info->links_slot && !(info->flags & DAVIT_REGION_LINKED);
}

/* The state for a call with FRAME, of a region that needs linking and has the
   state UNLINKED.  That itself, if there can be no other.  */
struct state *link_call (struct state *unlinked, davit_slot *frame);

/* The state that the launch of REGION with FRAME had.  */
struct state *state_of_call (const struct davit_region *,
                             const davit_slot *frame);

#endif
