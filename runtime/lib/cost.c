/* The cost model.  doc/runtime.md gives its figures in words.
   SPDX-License-Identifier: MIT

   It uses no floating point, whose flags and traps are the program's.  */

#include "lib/cost.h"

#include "lib/settings.h"

/* A compile is earned by this much time on the original path.  */
#define EARNING_TIME (5 * MILLISECOND)

/* A repeatable region switches to its variant after this, on any cache.  */
#define SWITCHING_TIME MILLISECOND

/* A call that takes this long wins back a wait of about 250 ms.  */
#define WAITING_TIME (400 * MILLISECOND)

#define MAX_WORK (UINT64_C (1) << 62)

enum
{
  OPERATIONS_A_NANOSECOND = 8, /* From 3 to 20 in the benchmarks.  */
  UNIT_PACE = 256,
  WIDE_LANES = 8,

  /* Less work than this does not pay for the frame and a variant's guards.  */
  LAUNCH_WORK = 512,
  /* The work that runs inline between two launches that gain nothing.  */
  CREDIT_WORK = 1 << 18,
  /* The heat that earns the first look in the caches.  */
  LOOK_WORK = 1 << 16,
  /* How far a guess may be short before it has been timed.  */
  GUESS_MARGIN = 64
};

/* VALUE * FACTOR / DIVISOR, kept from 1 to MAX_WORK.  */
static uint64_t
scale (uint64_t value, uint64_t factor, uint64_t divisor)
{
  __extension__ unsigned __int128 product = value;
  product = product * factor / divisor;
  return product < 1 ? 1 : product < MAX_WORK ? (uint64_t)product : MAX_WORK;
}

static uint64_t
pace (const struct cost *cost)
{
  uint64_t timed = PEEK (cost->pace);
  return timed ? timed : UNIT_PACE;
}

/* The estimate of a call that has WORK.  */
static uint64_t
estimate_for (const struct cost *cost, uint64_t work)
{
  return cost->guessed ? scale (work, UNIT_PACE, pace (cost)) : work;
}

void
cost_start (struct cost *cost, const struct davit_region_info *info)
{
  cost->repeatable = info->flags & DAVIT_REGION_RELAXED
                     && info->flags & DAVIT_REGION_USES_FLOAT;
  cost->guessed = info->flags & DAVIT_REGION_WORK_GUESSED && !cost->repeatable;
}

int64_t
cost_threshold (const struct cost *cost)
{
  if (settings.off)
    return INT64_MAX;
  return settings.force || cost->guessed ? 0 : LAUNCH_WORK;
}

/* A large call pays for its own launch, and the next may fare better.  A guess
   gets none until it has been timed.  */
int64_t
cost_credit (const struct cost *cost, uint64_t estimate)
{
  if (settings.force || cost_work (cost, estimate) >= THREAD_GRAIN
      || (cost->guessed && !PEEK (cost->pace)))
    return 0;
  return (int64_t)estimate_for (cost, CREDIT_WORK);
}

uint64_t
cost_work (const struct cost *cost, uint64_t estimate)
{
  return cost->guessed ? scale (estimate, pace (cost), UNIT_PACE) : estimate;
}

bool
cost_is_too_small (const struct cost *cost, uint64_t estimate)
{
  if (settings.force)
    return false;
  if (!cost->guessed)
    return estimate < LAUNCH_WORK;
  return PEEK (cost->pace) ? cost_work (cost, estimate) < SEARCH_WORK
                           : estimate < SEARCH_WORK / GUESS_MARGIN;
}

int64_t
cost_grain (const struct cost *cost, unsigned lanes)
{
  uint64_t work = lanes >= WIDE_LANES ? 1 << MAX_GRAIN_BITS
                  : lanes > 1         ? 2 * THREAD_GRAIN
                                      : THREAD_GRAIN;
  return settings.force ? 0 : (int64_t)estimate_for (cost, work);
}

int64_t
cost_time (const struct cost *cost, uint64_t estimate)
{
  return (int64_t)(scale (estimate, pace (cost), UNIT_PACE)
                   / OPERATIONS_A_NANOSECOND);
}

void
cost_learn (struct cost *cost, uint64_t estimate, int64_t shortest,
            int64_t longest)
{
  if (cost->repeatable)
    return;
  int64_t expected = cost_time (cost, estimate);
  int64_t time = expected < shortest  ? shortest
                 : expected > longest ? longest
                                      : expected;
  POKE (cost->pace,
        scale ((uint64_t)time, (uint64_t)OPERATIONS_A_NANOSECOND * UNIT_PACE,
               estimate ? estimate : 1));
}

/* A look that finds nothing is repeated each time that the heat doubles.  */
static bool
earns_look (const struct cost *cost, uint64_t heat)
{
  uint64_t least = LOOK_WORK;
  if (cost->guessed && !PEEK (cost->pace))
    least /= GUESS_MARGIN;
  return cost_work (cost, heat) >= least
         && heat / 2 >= PEEK (cost->heat_at_look);
}

enum effort
cost_heat (struct cost *cost, uint64_t estimate)
{
  uint64_t heat = scale (PEEK (cost->heat) + estimate, 1, 1);
  POKE (cost->heat, heat + (uint64_t)cost_credit (cost, estimate));
  int64_t needed = cost->repeatable ? SWITCHING_TIME : EARNING_TIME;
  if (settings.force || cost->urgent || cost_time (cost, heat) >= needed)
    return EFFORT_COMPILE;
  if (cost->repeatable || !earns_look (cost, heat))
    return EFFORT_NONE;
  POKE (cost->heat_at_look, heat);
  return EFFORT_LOOK;
}

void
cost_cool (struct cost *cost)
{
  POKE (cost->heat, 0);
  POKE (cost->heat_at_look, 0);
}

bool
cost_always_waits (const struct cost *cost)
{
  return settings.force || cost->repeatable || cost->urgent;
}

int64_t
cost_patience (const struct cost *cost, uint64_t estimate)
{
  /* A compile ends within its limit, but may be tried in two places.  */
  int64_t longest = 3 * SECOND * settings.compile_seconds;
  int64_t time = cost_time (cost, estimate);
  if (cost_always_waits (cost) || time > longest)
    return longest;
  return time >= WAITING_TIME ? time : 0;
}
