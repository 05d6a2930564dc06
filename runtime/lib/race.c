/* Timing a variant against the original loops, and threads against one.
   SPDX-License-Identifier: MIT  */

#include "lib/race.h"

#include <string.h>

/* A turn ends after this time or so many calls.  Its first calls, unless they
   are long, only warm the caches and wake the workers.  */
#define TURN_TIME (100 * MICROSECOND)
#define WARMING_TIME MILLISECOND

/* One lap of this length is as good as two.  */
#define LONG_TURN (20 * MILLISECOND)

/* What a call of a variant costs outside its sample: the frame and the launch;
   with threads, also fetching its results from the other cores.  */
#define LAUNCH_TIME INT64_C (10)
#define SHARING_TIME MICROSECOND

#define FIRST_BAN (SECOND / 4)

enum
{
  WARMING_CALLS = 2,
  TURN_CALLS = 16 + WARMING_CALLS,
  ERRATIC_TURN = 8, /* Such a turn is so many times as long.  */
  /* A leader keeps the calls for so many times what a challenge would lose. */
  LEAD = 16,
  BAN_CALLS = 128, /* The least that a ban lasts.  */
  MAX_DEFEATS = 6,
  /* A variant must be faster by these shares, for it has other costs.  */
  VARIANT_HANDICAP = 32,
  THREADS_HANDICAP = 10
};

/* By the number of laps, the percentage of the leader's pace beyond which a
   runner is out.  */
static const unsigned margins[LAPS] = { 200, 130, 115, 108, 100 };

static bool
lock (struct race *race)
{
  return !atomic_exchange_explicit (&race->is_locked, true,
                                    memory_order_acquire);
}

static void
unlock (struct race *race)
{
  atomic_store_explicit (&race->is_locked, false, memory_order_release);
}

/* Standings.  */

static unsigned
lap_count (const struct standings *standings, enum runner runner)
{
  unsigned count = 0;
  while (count < LAPS && standings->laps[runner][count])
    count++;
  return count;
}

static void
add_lap (struct standings *standings, enum runner runner, uint64_t pace)
{
  uint64_t *laps = standings->laps[runner];
  memmove (laps + 1, laps, (LAPS - 1) * sizeof *laps);
  laps[0] = pace;
}

/* Of two in the middle the lower, for noise only ever adds time.  */
static uint64_t
median (const struct standings *standings, enum runner runner)
{
  const uint64_t *laps = standings->laps[runner];
  unsigned count = lap_count (standings, runner);
  uint64_t least = UINT64_MAX;
  for (unsigned i = 0; i < count; i++)
    {
      unsigned within = 0;
      for (unsigned other = 0; other < count; other++)
        within += laps[other] <= laps[i];
      if (2 * within >= count && laps[i] < least)
        least = laps[i];
    }
  return least;
}

static enum runner
find_leader (const struct standings *standings)
{
  enum runner leader = RUNNERS;
  for (enum runner each = 0; each < RUNNERS; each++)
    if (!standings->is_out[each]
        && (leader == RUNNERS
            || median (standings, each) < median (standings, leader)))
      leader = each;
  return leader;
}

/* The other runner with the fewest laps, or RUNNERS if none is left.  */
static enum runner
find_challenger (const struct standings *standings, enum runner leader)
{
  enum runner found = RUNNERS;
  for (enum runner each = 0; each < RUNNERS; each++)
    if (each != leader && !standings->is_out[each]
        && (found == RUNNERS
            || lap_count (standings, each) <= lap_count (standings, found)))
      found = each;
  return found;
}

static bool
exceeds (uint64_t pace, uint64_t other, unsigned percentage)
{
  return pace >= scale (other, percentage, 100);
}

/* Returns whether any drops out.  A variant's first lap may have been cold. */
static bool
drop_losers (struct standings *standings, bool is_long)
{
  enum runner leader = find_leader (standings);
  bool any = false;
  for (enum runner each = 0; each < RUNNERS; each++)
    {
      unsigned laps = lap_count (standings, each);
      if (laps > lap_count (standings, leader))
        laps = lap_count (standings, leader);
      laps += is_long && laps && laps < LAPS;
      if (each != leader && !standings->is_out[each]
          && laps > (each == RUNNER_SHARED)
          && exceeds (median (standings, each), median (standings, leader),
                      margins[laps - 1]))
        standings->is_out[each] = true, any = true;
    }
  return any;
}

/* Turns.  */

/* The pace that CHALLENGER may have against a variant that has LEADING; or
   that, if the variant's lead is in doubt.  */
static uint64_t
expected_pace (const struct standings *standings, enum runner challenger,
               uint64_t leading, const struct timing *timing,
               const struct form *form)
{
  uint64_t original = lap_count (standings, RUNNER_ORIGINAL)
                          ? median (standings, RUNNER_ORIGINAL)
                          : form->pace;
  if (!exceeds (original, leading, margins[1]))
    return leading;
  /* A single lap may have been held up.  */
  uint64_t pace = median (standings, challenger);
  if (lap_count (standings, challenger) > 1)
    return pace;
  if (challenger == RUNNER_ALONE && pace == UINT64_MAX)
    pace = scale (leading, timing->threads, 1);
  return pace < original ? pace : original;
}

static enum runner
choose_next (struct race *race, const struct timing *timing,
             const struct form *form)
{
  const struct standings *standings = &race->standings;
  enum runner leader = find_leader (standings);
  enum runner challenger = find_challenger (standings, leader);
  if (challenger == RUNNERS)
    return leader;
  if (lap_count (standings, leader) < lap_count (standings, challenger))
    return leader;
  if (leader == RUNNER_ORIGINAL)
    return challenger;

  uint64_t leading = median (standings, leader);
  uint64_t expected
      = expected_pace (standings, challenger, leading, timing, form);
  race->lead_time += race->time;
  if (expected > leading
      && race->lead_time / LEAD
             < time_for (expected - leading, race->estimate))
    return leader;
  race->lead_time = 0;
  return challenger;
}

static bool
is_decided (const struct standings *standings)
{
  return find_challenger (standings, find_leader (standings)) == RUNNERS;
}

/* Each defeat in a row makes the ban 8 times as long.  */
static void
ban_threads (struct standings *standings, const struct timing *timing)
{
  int64_t ban = time_for (median (standings, RUNNER_SHARED), timing->estimate);
  ban = ban < FIRST_BAN / BAN_CALLS ? FIRST_BAN
                                    : (int64_t)scale (ban, BAN_CALLS, 1);
  standings->lost_at = now ();
  standings->ban
      = (int64_t)scale (ban, UINT64_C (1) << 3 * standings->defeats, 1);
  standings->defeats += standings->defeats < MAX_DEFEATS;
}

static enum race_news
end_turn (struct race *race, const struct timing *timing,
          const struct form *form)
{
  struct standings *standings = &race->standings;
  bool is_long = race->time >= LONG_TURN;
  bool original_was_out = standings->is_out[RUNNER_ORIGINAL];
  add_lap (standings, timing->runner, pace_of (race->time, race->estimate));
  if (form->lap && !lap_count (standings, RUNNER_ORIGINAL))
    add_lap (standings, RUNNER_ORIGINAL, form->lap);
  /* Without threads, two of the runners are one.  */
  if (!standings->had_threads)
    standings->is_out[RUNNER_ALONE] = true;

  bool is_news = drop_losers (standings, is_long)
                 || (is_long && lap_count (standings, timing->runner) < LAPS);
  enum runner next = choose_next (race, timing, form);
  is_news |= is_long && next != timing->runner;
  POKE (race->runner, next);
  if (is_decided (standings))
    {
      if (standings->had_threads && standings->is_out[RUNNER_SHARED])
        ban_threads (standings, timing);
      POKE (race->is_over, true);
    }
  if (standings->is_out[RUNNER_ORIGINAL] && !original_was_out)
    return RACE_VARIANT_WINS;
  return is_news ? RACE_NEWS : RACE_NO_NEWS;
}

static int64_t
with_handicap (const struct timing *timing)
{
  int64_t time = timing->time;
  if (timing->runner == RUNNER_ORIGINAL)
    return time;
  if (timing->threads > 1)
    time += time / THREADS_HANDICAP + SHARING_TIME;
  return time + time / VARIANT_HANDICAP + LAUNCH_TIME;
}

static enum race_news
add_timing (struct race *race, const struct timing *timing,
            const struct form *form)
{
  if (timing->runner != PEEK (race->runner) || PEEK (race->is_over))
    return RACE_NO_NEWS;
  race->standings.had_threads |= timing->threads > 1;
  if (race->calls++ < WARMING_CALLS && timing->time < WARMING_TIME)
    return RACE_NO_NEWS;
  race->time += with_handicap (timing);
  race->estimate = scale (race->estimate + timing->estimate, 1, 1);
  unsigned length = form->is_erratic ? ERRATIC_TURN : 1;
  if (race->calls < length * TURN_CALLS && race->time < length * TURN_TIME)
    return RACE_NO_NEWS;
  enum race_news news = end_turn (race, timing, form);
  race->calls = 0, race->time = 0, race->estimate = 0;
  return news;
}

enum race_news
race_record (struct race *race, const struct timing *timing,
             const struct form *form)
{
  if (!lock (race))
    return RACE_NO_NEWS;
  enum race_news news = add_timing (race, timing, form);
  unlock (race);
  return news;
}

/* The clock starts afresh with the machine.  */
static void
lift_ban (struct race *race)
{
  struct standings *standings = &race->standings;
  if (!standings->ban
      || (uint64_t)(now () - standings->lost_at) < (uint64_t)standings->ban)
    return;
  memset (standings->laps[RUNNER_SHARED], 0, sizeof *standings->laps);
  standings->is_out[RUNNER_SHARED] = false;
  standings->ban = 0;
  POKE (race->runner, RUNNER_SHARED);
  POKE (race->is_over, false);
}

enum runner
race_runner (struct race *race)
{
  if (PEEK (race->is_over) && PEEK (race->runner) != RUNNER_SHARED
      && lock (race))
    {
      lift_ban (race);
      unlock (race);
    }
  return PEEK (race->runner);
}

int64_t
race_saving (struct race *race, int64_t time)
{
  struct standings standings = { 0 };
  race_save (race, &standings);
  return time
         - (int64_t)scale (time, median (&standings, find_leader (&standings)),
                           median (&standings, RUNNER_ORIGINAL));
}

uint64_t
race_pace (struct race *race, enum runner runner)
{
  struct standings standings = { 0 };
  race_save (race, &standings);
  return lap_count (&standings, runner) ? median (&standings, runner) : 0;
}

void
race_save (struct race *race, struct standings *standings)
{
  if (!lock (race))
    return;
  *standings = race->standings;
  standings->runner = PEEK (race->runner);
  unlock (race);
}

void
race_restore (struct race *race, const struct standings *standings)
{
  if (standings->runner >= RUNNERS || standings->is_out[standings->runner])
    return;
  race->standings = *standings;
  race->is_over = is_decided (standings);
  race->runner = standings->runner;
}
