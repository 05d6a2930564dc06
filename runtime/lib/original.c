/* Timing the original loops.
   SPDX-License-Identifier: MIT  */

#include "lib/original.h"

#include "lib/budget.h"
#include "lib/export.h"
#include "lib/gate.h"
#include "lib/link.h"
#include "lib/process.h"
#include "lib/report.h"
#include "lib/settings.h"
#include "lib/tally.h"
#include "lib/verify.h"

_Static_assert(sizeof (struct watch)
                       <= DAVIT_FRAME_RESERVED * sizeof (davit_slot)
                   && DAVIT_FRAME_COUNTDOWN == 0,
               "it lies in the frame");

enum
{
  /* More than can be under way at once, on threads.  */
  MAX_UNFINISHED = 1024
};

/* Loops that leave by one of their checks never get to davit_finish.  If most
   do, no variant could run, and nothing would ever be learnt.  */
static void
expect_finish (struct state *state, struct davit_region *region)
{
  if (++state->unfinished > MAX_UNFINISHED && state->cost.is_measured)
    {
      POKE (state->leaves_early, true);
      gate_raise (state, region, INT64_MAX);
    }
}

void
original_begin (struct davit_region *region, davit_slot *frame,
                uint64_t estimate, const struct verdict *verdict)
{
  struct state *state = state_of_call (region, frame);
  if (verdict->errand != ERRAND_REPORT)
    expect_finish (state, region);
  const struct cost *cost = &state->cost;
  bool may_be_long = cost->guessed || !PEEK (cost->pace)
                     || cost_time (cost, estimate) >= NOTABLE_HEAT;
  bool polls
      = verdict->errand == ERRAND_HEAT && (may_be_long || settings.force);
  struct watch *watch = (struct watch *)frame;
  *watch = (struct watch){ .countdown = polls ? 0 : INT64_MAX,
                           .estimate = estimate,
                           .subject = verdict->errand == ERRAND_RACE
                                          ? (void *)verdict->variant
                                          : verdict->verification,
                           .errand = (uint8_t)verdict->errand,
                           .polls = polls };
  watch->start = now ();
}

static void
finish_verification (struct state *state, struct verification *verification,
                     const davit_slot *frame)
{
  struct caller caller = process_come_in ();
  state->tally.verified++;
  state->tally.differences += !verify_compare (verification, frame);
  verify_free (verification);
  process_go_out (caller);
}

static void
learn (struct state *state, davit_slot *frame, const struct watch *watch,
       int64_t time)
{
  struct jump_watch jumps;
  process_begin_visit (&jumps);
  cost_learn (&state->cost, watch->estimate, time);
  uint64_t work = cost_work (&state->cost, watch->estimate);
  if (watch->errand == ERRAND_PACE && work >= LEAST_TIMED_WORK)
    cost_model_learn_cpu (&state->gpu_record, work, time);
  if (watch->errand == ERRAND_HEAT)
    cost_heat (&state->cost, watch->estimate, time);
  /* After a long call there may be no other to ask for the compile.  */
  if (watch->errand == ERRAND_HEAT && time >= NOTABLE_HEAT)
    dispatch_prepare (state, frame, watch->estimate);
  if (watch->errand == ERRAND_RACE)
    dispatch_record (
        state, watch->subject,
        &(struct timing){ RUNNER_ORIGINAL, watch->estimate, time, 1 });
  process_end_visit (&jumps);
}

EXPORT void
davit_finish (struct davit_region *region, davit_slot *frame)
{
  const struct watch *watch = (const struct watch *)frame;
  int64_t time = now () - watch->start;
  struct state *state = state_of_call (region, frame);
  /* Each makes up for one more that did not come.  */
  if (watch->errand != ERRAND_REPORT)
    state->unfinished -= 2;
  if (watch->errand == ERRAND_VERIFY)
    {
      finish_verification (state, watch->subject, frame);
      return;
    }
  if (settings.report)
    {
      int64_t own
          = watch->has_resumed ? watch->polled_at - watch->start : time;
      tally_original (state, own);
      if (watch->has_resumed)
        tally_resumed (state, time - own);
    }
  if (watch->errand != ERRAND_REPORT && state->cost.is_measured)
    learn (state, frame, watch, time + watch->saved);
  if (settings.report)
    report_keep_up ();
}
