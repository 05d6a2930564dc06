/* A region's continuations, each of which libdavit treats as a region.
   SPDX-License-Identifier: MIT

   No exact call waits for the compiler.  One that has no variant polls between
   the iterations of its outer loops.  If much is left to do, a continuation is
   compiled, and does the rest as soon as it is ready.

   An object holds nothing for them but checkpoints in the region's IR, so
   their descriptions are made here, at the first poll.  */

#include "abi/description.h"
#include "lib/budget.h"
#include "lib/export.h"
#include "lib/keep.h"
#include "lib/launch.h"
#include "lib/link.h"
#include "lib/original.h"
#include "lib/settings.h"

#define POLLING_TIME (500 * MICROSECOND)

/* How long a loop runs before what is left is worked out; how much must be
   left for a continuation to come in time; and how long a loop with no count
   runs before as much is assumed.  */
#define SAMPLING_TIME (2 * MILLISECOND)
#define WORTHWHILE_TIME (80 * MILLISECOND)
#define PERSISTENT_TIME (30 * MILLISECOND)

enum
{
  /* In case later iterations are slower.  */
  MAX_BETWEEN_POLLS = 4096
};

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

/* Polls come twice as far apart each time, up to POLLING_TIME.  */
static void
schedule_poll (struct watch *watch, int64_t elapsed)
{
  uint64_t count = elapsed < POLLING_TIME
                       ? watch->iterations + 1
                       : scale (watch->iterations, POLLING_TIME, elapsed);
  if (count > MAX_BETWEEN_POLLS)
    count = MAX_BETWEEN_POLLS;
  watch->countdown = (int64_t)count - 1;
  if (watch->iterations < UINT32_MAX - count)
    watch->iterations += count;
}

/* How far a loop has come.  */
struct progress
{
  int64_t elapsed;
  int64_t left; /* For the original loops; 0 if they have no count.  */
};

static struct progress
note_poll (struct watch *watch, unsigned checkpoint, uint64_t work)
{
  int64_t moment = now ();
  if (watch->checkpoint != checkpoint)
    {
      watch->checkpoint = (uint8_t)checkpoint;
      watch->polled_at = moment;
      watch->first_work = work;
      watch->iterations = 0;
    }
  struct progress progress = { moment - watch->polled_at, 0 };
  if (work < watch->first_work)
    progress.left
        = (int64_t)scale (progress.elapsed, work, watch->first_work - work);
  schedule_poll (watch, progress.elapsed);
  return progress;
}

/* One that has been asked for may as well do the little that is left.  */
static bool
is_due (const struct davit_region *continuation, struct progress progress)
{
  const struct state *state
      = __atomic_load_n (&continuation->state, __ATOMIC_ACQUIRE);
  if (!progress.left)
    return progress.elapsed >= PERSISTENT_TIME;
  return progress.left
         >= (state && state->variant_count ? SAMPLING_TIME : WORTHWHILE_TIME);
}

static bool
try_continuation (struct davit_region *continuation, davit_slot *frame,
                  uint64_t work, struct progress progress)
{
  struct watch *watch = (struct watch *)frame;
  struct state *state = launch_find_state (continuation);
  if (!state)
    return false;
  if (progress.left)
    cost_learn (&state->cost, work, progress.left);
  cost_expect (&state->cost, progress.left ? progress.left : progress.elapsed);

  int64_t start = now ();
  struct verdict verdict = launch (continuation, frame, work);
  if (!verdict.done)
    {
      /* A later loop may fare better.  */
      if (verdict.errand != ERRAND_HEAT)
        watch->countdown = INT64_MAX;
      return false;
    }
  watch->has_resumed = true;
  watch->polled_at = start;
  watch->saved = progress.left ? progress.left - (now () - start) : 0;
  budget_refund (progress.left ? watch->saved : progress.elapsed);
  return true;
}

EXPORT int
davit_resume (struct davit_region *region, davit_slot *frame, uint64_t work,
              unsigned checkpoint)
{
  struct watch *watch = (struct watch *)frame;
  if (!watch->polls)
    {
      watch->countdown = INT64_MAX;
      return DAVIT_RUN_ORIGINAL;
    }
  work = davit_work_of (work);
  struct progress progress = note_poll (watch, checkpoint, work);
  if (progress.elapsed < SAMPLING_TIME && !settings.force)
    return DAVIT_RUN_ORIGINAL;
  struct state *state = state_of_call (region, frame);
  struct davit_region *continuation
      = state->built_ins.forbids_compiling
            ? NULL
            : find_continuation (state, checkpoint);
  if (!continuation || !(settings.force || is_due (continuation, progress))
      || !try_continuation (continuation, frame, work, progress))
    return DAVIT_RUN_ORIGINAL;
  davit_finish (region, frame);
  return DAVIT_DONE;
}
