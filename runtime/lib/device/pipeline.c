/* Copying while kernels run.
   SPDX-License-Identifier: MIT

   A variant may cut a parallel loop into *legs*.  Three lanes then work side
   by side:

     up     [ 0 ][ 1 ][ 2 ][ 3 ]
     work        [ 0 ][ 1 ][ 2 ][ 3 ]
     down             [ 0 ][ 1 ][ 2 ][ 3 ]

   One thread feeds them all.  It asks for a leg's results two legs later, so
   that it does not wait for a kernel while it could be uploading.  */

#include "lib/device/pipeline.h"

enum
{
  LEAST_LEG_BYTES = 8 << 20,
  MOST_LEGS = 32,
  SHORT_LEGS = 5,
  /* The two directions take turns.  A lane can stage several.  */
  TURN_BYTES = 8 << 20
};

int64_t
relay_legs (struct traffic traffic, bool may_be_short)
{
  size_t legs = may_be_short && traffic.bytes
                    ? SHORT_LEGS
                    : traffic.bytes / LEAST_LEG_BYTES;
  return legs < 2 ? 0 : legs < MOST_LEGS ? (int64_t)legs : MOST_LEGS;
}

static bool
open_lanes (struct relay *self, struct lane *work)
{
  return (self->up || (self->up = lane_acquire (lane_gpu (work))))
         && (self->down || (self->down = lane_acquire (lane_gpu (work))));
}

static davit_reason
upload_in_turns (struct relay *self, struct mirrors *mirrors, struct span span)
{
  for (;;)
    {
      size_t bytes = TURN_BYTES;
      davit_reason reason = mirror_upload (mirrors, self->up, &span, &bytes);
      if (reason || !bytes)
        return reason;
      if (!landings_ask (&mirrors->landings, self->down, bytes))
        return DAVIT_REASON_GPU_FAILED;
    }
}

static davit_reason
release_results (struct mirrors *mirrors, const struct davit_reach *reaches,
                 size_t count)
{
  struct span *busy = malloc ((count + 1) * sizeof *busy);
  if (!busy)
    return DAVIT_REASON_NO_RESOURCES;
  for (size_t i = 0; i < count; i++)
    busy[i] = span_from ((uintptr_t)reaches[i].base, reaches[i].written_lower,
                         reaches[i].written_upper);
  davit_reason reason = mirror_release (mirrors, busy, count);
  free (busy);
  return reason;
}

davit_reason
relay_start_leg (struct relay *self, struct mirrors *mirrors,
                 struct lane *work, const struct davit_reach *reaches,
                 size_t count)
{
  /* `map' may have put copies within the device on WORK.  */
  if (!open_lanes (self, work)
      || (self->is_first_leg && !lane_follow (self->up, work)))
    return DAVIT_REASON_GPU_FAILED;
  self->is_first_leg = false;
  davit_reason reason = DAVIT_REASON_NONE;
  for (const struct davit_reach *it = reaches; it < reaches + count && !reason;
       it++)
    reason = upload_in_turns (
        self, mirrors, span_from ((uintptr_t)it->base, it->lower, it->upper));
  if (reason)
    return reason;
  /* What has just gone up may be among what is released.  */
  if (!landings_ask (&mirrors->landings, self->down, SIZE_MAX)
      || !lane_follow (work, self->up) || !lane_follow (self->down, work))
    return DAVIT_REASON_GPU_FAILED;
  return self->may_land_early ? release_results (mirrors, reaches, count)
                              : DAVIT_REASON_NONE;
}

davit_reason
relay_finish (struct relay *self, struct mirrors *mirrors, struct lane *work)
{
  struct lane *down = self->down ? self->down : work;
  if (self->down
      && !(landings_ask (&mirrors->landings, down, SIZE_MAX)
           && lane_follow (down, work)))
    return DAVIT_REASON_GPU_FAILED;
  davit_reason reason = mirror_release (mirrors, NULL, 0);
  if (!reason
      && !(landings_ask (&mirrors->landings, down, SIZE_MAX)
           && lane_wait (down) && lane_wait (work)))
    reason = DAVIT_REASON_GPU_FAILED;
  return reason;
}

void
relay_release (struct relay *self)
{
  if (self->down)
    lane_release (self->down);
  if (self->up)
    lane_release (self->up);
}
