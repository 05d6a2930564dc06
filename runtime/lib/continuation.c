/* A region's continuations, each of which libdavit treats as a region.
   SPDX-License-Identifier: MIT

   An object holds nothing for them but checkpoints in the region's IR, so
   their descriptions are made here, at the first poll.  */

#include "lib/continuation.h"

#include <stdalign.h>
#include <string.h>

#include "abi/description.h"
#include "lib/export.h"
#include "lib/keep.h"
#include "lib/state.h"

/* Its description follows it.  */
struct continuation
{
  struct davit_region region;
  struct continuation *next;
};

/* Null if memory is short.  Two threads may both make it, which is harmless.
 */
static struct davit_region *
find_continuation (struct state *state, unsigned checkpoint)
{
  struct continuation *first = state->continuations, *it = first;
  while (it && it->region.info->checkpoint != checkpoint)
    it = it->next;
  if (it)
    return &it->region;
  if (!(it = keep_bytes (sizeof *it + state->info->size)))
    return NULL;
  it->region.info
      = davit_describe_continuation (state->info, checkpoint, it + 1);
  it->next = first;
  atomic_compare_exchange_strong (&state->continuations, &first, it);
  return &it->region;
}

EXPORT int
davit_resume (struct davit_region *region, davit_slot *frame, uint64_t work,
              unsigned checkpoint)
{
  struct state *state = __atomic_load_n (&region->state, __ATOMIC_ACQUIRE);
  struct davit_region *continuation = find_continuation (state, checkpoint);
  if (!continuation)
    {
      frame[DAVIT_FRAME_COUNTDOWN] = INT64_MAX;
      return DAVIT_RUN_ORIGINAL;
    }

  /* Both calls have a use for the reserved slots.  */
  alignas (DAVIT_FRAME_ALIGNMENT) davit_slot rest[state->info->slot_count];
  memcpy (rest, frame, sizeof rest);
  if (launch_continuation (continuation, rest, work, frame) != DAVIT_DONE)
    return DAVIT_RUN_ORIGINAL;
  memcpy (frame + DAVIT_FRAME_RESERVED, rest + DAVIT_FRAME_RESERVED,
          sizeof rest - DAVIT_FRAME_RESERVED * sizeof *rest);
  davit_finish (region, frame);
  return DAVIT_DONE;
}
