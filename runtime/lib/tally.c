/* Counting and timing a region's calls, for the run report.
   SPDX-License-Identifier: MIT

   A report sends every call to the library.  That would swamp the smallest, so
   once a process has made many, a run of them is counted by the credit that it
   uses up.  */

#include "lib/tally.h"

#include <string.h>

#include "lib/gate.h"
#include "lib/objects.h"
#include "lib/process.h"
#include "lib/settings.h"

enum
{
  COUNTED_CALLS = 20000,
  /* A run of calls earns credit for one part in so many more.  */
  CREDIT_SHARE = 64,
  MAX_CREDITED_CALLS = 4096
};

static _Atomic uint64_t small_calls;

/* There is room for the first few reasons.  */
static void
charge (struct tally *tally, davit_reason reason, int64_t time)
{
  for (size_t i = 0; reason && i < TALLIED_REASONS; i++)
    {
      davit_reason held = DAVIT_REASON_NONE;
      if (atomic_compare_exchange_strong (&tally->charges[i].reason, &held,
                                          reason)
          || held == reason)
        {
          tally->charges[i].time += time;
          return;
        }
    }
}

void
tally_resumed (struct state *state, int64_t nanoseconds)
{
  state->tally.nanoseconds += nanoseconds;
  state->tally.resumed_calls++;
}

void
tally_original (struct state *state, int64_t nanoseconds)
{
  state->tally.nanoseconds += nanoseconds;
  charge (&state->tally, PEEK (state->tally.reason), nanoseconds);
}

void
tally_offload (struct state *state, const struct verdict *verdict)
{
  POKE (state->tally.cuda_reason,
        verdict->done ? DAVIT_REASON_NONE : verdict->reason);
  if (verdict->variant)
    atomic_store_explicit (&state->tally.cuda_variant, verdict->variant,
                           memory_order_release);
}

static void
count_variant (struct state *state, const struct verdict *verdict)
{
  struct tally *tally = &state->tally;
  ++*(verdict->on_gpu ? &tally->cuda_calls : &tally->cpu_calls);
  /* A continuation's time is part of the call that it finishes.  */
  if (!(state->info->flags & DAVIT_REGION_CONTINUES))
    tally->nanoseconds += verdict->nanoseconds;
  charge (tally, verdict->reason, verdict->nanoseconds);
  if (!PEEK (verdict->variant->ran))
    POKE (verdict->variant->ran, true);
  unsigned most = PEEK (tally->threads);
  while (most < verdict->threads
         && !atomic_compare_exchange_weak (&tally->threads, &most,
                                           verdict->threads))
    continue;
}

void
tally_call (struct state *state, const struct verdict *verdict,
            uint64_t estimate)
{
  struct tally *tally = &state->tally;
  struct workload *usage
      = verdict->variant ? &verdict->variant->usage[size_class (estimate)]
                         : NULL;
  POKE (tally->reason, verdict->reason);
  if (usage)
    {
      atomic_store_explicit (&tally->variant, verdict->variant,
                             memory_order_release);
      usage->work += estimate;
    }
  if (verdict->done || verdict->errand == ERRAND_RACE)
    POKE (tally->run_length, 0);
  if (!usage || !verdict->done)
    {
      tally->original_calls++;
      return;
    }
  usage->clocked_work += estimate;
  usage->time += verdict->nanoseconds;
  count_variant (state, verdict);
}

/* Runs of small calls.  */

void
tally_lend (struct davit_region *region, struct state *state,
            uint64_t estimate)
{
  struct state *own = __atomic_load_n (&region->state, __ATOMIC_ACQUIRE);
  struct tally *tally = &state->tally;
  uint64_t length = PEEK (tally->run_length) + 1;
  uint64_t work = estimate + (length > 1 ? PEEK (tally->run_work) : 0);
  POKE (tally->run_work, work);
  POKE (tally->run_length, length);
  if (PEEK (small_calls) < COUNTED_CALLS)
    {
      small_calls++;
      return;
    }
  uint64_t calls = length / CREDIT_SHARE;
  int64_t credit = (int64_t)scale (
      work, calls < MAX_CREDITED_CALLS ? calls : MAX_CREDITED_CALLS, length);
  /* Without a report, a call would come when the gate's own has run out.  */
  int64_t most = __atomic_load_n (&state->gate.credit, __ATOMIC_RELAXED);
  if ((int64_t)estimate >= gate_threshold (&state->gate) && most < credit)
    credit = most;
  if (!calls || credit < (int64_t)estimate
      || !gate_accept_credit (own, region))
    return;
  POKE (tally->is_estimated, true);
  POKE (own->tally.loan.debtor, state);
  POKE (own->tally.loan.credit, credit);
  POKE (own->tally.loan.region, region);
  gate_set_credit (region, credit);
}

void
tally_collect (struct davit_region *region)
{
  struct state *own = __atomic_load_n (&region->state, __ATOMIC_ACQUIRE);
  if (!own || PEEK (own->tally.loan.region) != region
      || !atomic_exchange (&own->tally.loan.region, NULL))
    return;
  struct state *state = PEEK (own->tally.loan.debtor);
  struct tally *tally = &state->tally;
  int64_t spent = PEEK (own->tally.loan.credit)
                  - __atomic_load_n (&region->credit, __ATOMIC_RELAXED);
  if (spent <= 0)
    return;
  uint64_t calls = scale ((uint64_t)spent, PEEK (tally->run_length),
                          PEEK (tally->run_work));
  tally->original_calls += calls;
  tally->run_length += calls;
  tally->run_work += (uint64_t)spent;
  if (!PEEK (state->leaves_early))
    tally_original (state, cost_time (&state->cost, (uint64_t)spent));
  int64_t left
      = __atomic_load_n (&state->gate.credit, __ATOMIC_RELAXED) - spent;
  gate_set_credit (&state->gate, left > 0 ? left : 0);
}

static int
collect_from_object (struct dl_phdr_info *object, size_t size, void *context)
{
  (void)size, (void)context;
  for (struct state *state = state_first (); state; state = state->next)
    {
      struct davit_region *region = PEEK (state->tally.loan.region);
      if (region && object_holds (object, region)
          && object_holds (object, &region->info) && region->state == state)
        tally_collect (region);
    }
  return 0;
}

void
tally_collect_all (void)
{
  process_visit_objects (collect_from_object, NULL);
}

/* Sums.  */

int64_t
tally_variant_time (const struct variant *variant)
{
  int64_t time = variant->samples.unclocked * SAMPLE_TIME;
  for (unsigned size = 0; size < SIZES; size++)
    time += variant->usage[size].time;
  return time;
}

int64_t
tally_time (const struct state *state)
{
  int64_t time = state->tally.nanoseconds;
  for (unsigned i = 0; i < state->variant_count; i++)
    time += state->variants[i]->samples.unclocked * SAMPLE_TIME;
  return time;
}

static uint64_t
original_pace (const struct cost *cost, struct race *race, unsigned size)
{
  uint64_t pace = race_pace (race, RUNNER_ORIGINAL);
  if (!pace)
    pace = PEEK (cost->best_paces[size]);
  return pace ? pace : PEEK (cost->pace);
}

static uint64_t
raced_pace (struct race *race)
{
  uint64_t shared = race_pace (race, RUNNER_SHARED),
           alone = race_pace (race, RUNNER_ALONE);
  return alone && (!shared || alone < shared) ? alone : shared;
}

unsigned
tally_speed_up (struct state *state)
{
  uint64_t before = 0, after = 0;
  for (unsigned i = 0; i < state->variant_count; i++)
    for (unsigned size = 0; size < SIZES; size++)
      {
        const struct workload *usage = &state->variants[i]->usage[size];
        struct race *race = &state->variants[i]->races[size];
        uint64_t original = original_pace (&state->cost, race, size);
        uint64_t own = 2 * usage->clocked_work > usage->work
                           ? pace_of (usage->time, usage->clocked_work)
                           : raced_pace (race);
        if (usage->work && original && own)
          {
            before += (uint64_t)time_for (original, usage->work);
            after += (uint64_t)time_for (own, usage->work);
          }
      }
  return after ? (unsigned)scale (before, 100, after) : 0;
}

void
tally_after_fork (void)
{
  for (struct state *state = settings.report ? state_first () : NULL; state;
       state = state->next)
    {
      memset (&state->tally, 0, sizeof state->tally);
      for (unsigned i = 0; i < state->variant_count; i++)
        {
          struct variant *variant = state->variants[i];
          memset (variant->usage, 0, sizeof variant->usage);
          memset (&variant->samples, 0, sizeof variant->samples);
        }
    }
}
