/* What a region's original loops cost.  doc/runtime.md gives the figures.
   SPDX-License-Identifier: MIT

   Threads that race here can only spoil a sample.  */

#include "lib/cost.h"

#include "lib/settings.h"

/* Until a call has been timed.  The benchmarks do 3 to 20 operations in a
   nanosecond.  */
#define USUAL_PACE (UNIT_PACE / 8)

/* A reading of the clock, which every sample includes.  */
#define CLOCK_TIME INT64_C (20)

/* A shorter sample depends too much on the state of the caches.  */
#define RELIABLE_TIME (100 * MICROSECOND)

/* How long calls run inline between two launches that gain nothing.  */
#define SHORTEST_RESPITE (32 * MICROSECOND)
#define LONGEST_RESPITE MILLISECOND

/* The heat that earns the first look in the caches.  */
#define LOOKING_TIME (8 * MICROSECOND)

#define MAX_HEAT (INT64_C (1) << 55)

enum
{
  WIDE_LANES = 8,
  /* How far a guess may be short before it has been timed.  */
  GUESS_MARGIN = 64,
  ENOUGH_SAMPLES = 16,
  /* One part in so many of a region's time may go to failed attempts.  */
  WASTE_SHARE = 64,
  HEAT_BETWEEN_LOOKS = 8 /* A factor.  */
};

static uint64_t
pace (const struct cost *cost)
{
  uint64_t timed = PEEK (cost->pace);
  return timed ? timed : USUAL_PACE;
}

static uint64_t
estimate_for (const struct cost *cost, int64_t time)
{
  return scale ((uint64_t)time, UNIT_PACE, pace (cost));
}

void
cost_start (struct cost *cost, const struct davit_region_info *info)
{
  cost->repeatable = info->flags & DAVIT_REGION_RELAXED
                     && info->flags & DAVIT_REGION_USES_FLOAT;
  cost->is_measured = !cost->repeatable && !settings.force;
  cost->guessed = info->flags & DAVIT_REGION_WORK_GUESSED && cost->is_measured;
}

int64_t
cost_threshold (const struct cost *cost)
{
  if (settings.off)
    return INT64_MAX;
  return settings.force || cost->guessed ? 0 : DAVIT_LEAST_WORK;
}

int64_t
cost_time (const struct cost *cost, uint64_t estimate)
{
  return time_for (pace (cost), estimate);
}

uint64_t
cost_work (const struct cost *cost, uint64_t estimate)
{
  return cost->guessed ? scale (estimate, pace (cost), USUAL_PACE) : estimate;
}

/* Each launch in vain doubles the respite.  There is none until a call has
   been timed.  */
int64_t
cost_give_credit (struct cost *cost, uint64_t estimate, int64_t wasted,
                  bool may_gain)
{
  int64_t respite = 2 * PEEK (cost->respite);
  if (may_gain || !cost->is_measured || respite < SHORTEST_RESPITE)
    respite = SHORTEST_RESPITE;
  if (respite > LONGEST_RESPITE)
    respite = LONGEST_RESPITE;
  POKE (cost->respite, respite);
  if (cost->is_measured && respite / WASTE_SHARE < wasted)
    respite = wasted * WASTE_SHARE;

  uint64_t credit = estimate_for (cost, respite);
  /* A larger call pays for its own launch, and the next may fare better.  */
  if (credit < estimate || settings.force
      || (cost->is_measured && !PEEK (cost->pace)))
    credit = 0;
  POKE (cost->credit, credit);
  return (int64_t)credit;
}

bool
cost_is_too_small (const struct cost *cost, uint64_t estimate)
{
  if (settings.force)
    return false;
  if (!cost->guessed)
    return estimate < DAVIT_LEAST_WORK;
  return PEEK (cost->pace)
             ? cost_work (cost, estimate) < UINT64_C (2) * DAVIT_LEAST_WORK
             : estimate < SEARCH_WORK / GUESS_MARGIN;
}

bool
cost_is_known (const struct cost *cost)
{
  return PEEK (cost->samples) >= ENOUGH_SAMPLES;
}

/* Where threads are raced, they may be tried on less.  */
int64_t
cost_grain (const struct cost *cost, unsigned lanes)
{
  uint64_t work = THREAD_GRAIN * (lanes >= WIDE_LANES ? 4 : lanes > 1 ? 2 : 1);
  if (settings.force)
    return 0;
  if (!cost->is_measured)
    return (int64_t)work;
  uint64_t least = scale (work, USUAL_PACE, pace (cost));
  /* No size of call lies on both sides of a power of two.  */
  return INT64_C (1) << (63
                         ^ __builtin_clzll (
                             cost->guessed || least < work ? least : work));
}

void
cost_learn (struct cost *cost, uint64_t estimate, int64_t time)
{
  if (!cost->is_measured)
    return;
  uint64_t sample = pace_of (time - CLOCK_TIME, estimate);
  uint64_t before = PEEK (cost->pace);
  _Atomic uint64_t *best = &cost->best_paces[size_class (estimate)];
  POKE (cost->pace, before ? before - before / 4 + sample / 4 : sample);
  POKE (cost->samples, PEEK (cost->samples) + !cost_is_known (cost));
  if (time >= RELIABLE_TIME && (!PEEK (*best) || sample < PEEK (*best)))
    POKE (*best, sample);
}

static void
add_time (_Atomic int64_t *sum, int64_t time)
{
  int64_t total = PEEK (*sum) + (time < MAX_HEAT ? time : MAX_HEAT);
  POKE (*sum, total < MAX_HEAT ? total : MAX_HEAT);
}

void
cost_heat (struct cost *cost, uint64_t estimate, int64_t time)
{
  int64_t unseen = time_for (pace_of (time, estimate), PEEK (cost->credit));
  if (cost->is_measured)
    {
      /* One interrupted sample must not stand for many calls.  */
      int64_t moment = now (), since = moment - time - PEEK (cost->sampled_at);
      POKE (cost->sampled_at, moment);
      unseen = since < 0 ? 0 : since < unseen ? since : unseen;
    }
  add_time (&cost->heat, time + unseen);
  add_time (&cost->total_heat, time + unseen);
}

void
cost_expect (struct cost *cost, int64_t time)
{
  POKE (cost->heat, time < MAX_HEAT ? time : MAX_HEAT);
}

void
cost_cool (struct cost *cost)
{
  POKE (cost->heat, 0);
  POKE (cost->heat_at_look, 0);
  POKE (cost->heat_when_asked, 0);
  POKE (cost->respite, 0);
}

bool
cost_earns_look (struct cost *cost, uint64_t estimate)
{
  int64_t heat = PEEK (cost->heat) + cost_time (cost, estimate);
  int64_t least = cost->guessed && !PEEK (cost->pace)
                      ? LOOKING_TIME / GUESS_MARGIN
                      : LOOKING_TIME;
  if (cost->repeatable || heat < least
      || heat / HEAT_BETWEEN_LOOKS < PEEK (cost->heat_at_look))
    return false;
  POKE (cost->heat_at_look, heat);
  return true;
}

bool
cost_waits (const struct cost *cost)
{
  return settings.force || cost->repeatable || cost->urgent;
}
