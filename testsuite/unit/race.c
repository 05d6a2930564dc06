/* Races, on made-up times.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "lib/race.c" /* NOLINT(bugprone-suspicious-include) */

#include "unit.h"

enum
{
  ESTIMATE = 1 << 20,
  THREADS = 4
};

static int64_t moment = SECOND;

int64_t
now (void)
{
  return moment;
}

struct outcome
{
  unsigned calls[RUNNERS];
  int64_t time;
};

/* Makes CALLS calls that take TIMES, but for every HICCUPth, which is held up.
 */
static struct outcome
run (struct race *race, const int64_t times[RUNNERS], unsigned calls,
     unsigned hiccup)
{
  struct outcome outcome = { { 0 }, 0 };
  struct form form = { .pace = pace_of (times[RUNNER_ORIGINAL], ESTIMATE) };
  for (unsigned call = 0; call < calls; call++)
    {
      enum runner runner = race_runner (race);
      struct timing timing = { runner, ESTIMATE, times[runner],
                               runner == RUNNER_SHARED ? THREADS : 1 };
      if (hiccup && call % hiccup == 0)
        timing.time += 4 * MILLISECOND;
      race_record (race, &timing, &form);
      outcome.calls[runner]++;
      outcome.time += times[runner];
    }
  return outcome;
}

/* The fastest wins, at a cost of a tenth at most.  */
static void
check_winner (int64_t unit, unsigned hiccup)
{
  static const struct
  {
    int64_t times[RUNNERS];
    enum runner winner;
  } cases[] = { { { 10, 35, 100 }, RUNNER_SHARED },
                { { 60, 35, 100 }, RUNNER_ALONE },
                { { 35, 35, 100 }, RUNNER_ALONE },
                { { 80, 250, 100 }, RUNNER_SHARED },
                { { 300, 120, 100 }, RUNNER_ORIGINAL },
                { { 100, 100, 100 }, RUNNER_ORIGINAL } };
  const unsigned calls = 4000;
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    {
      struct race race = { 0 };
      int64_t times[RUNNERS];
      for (enum runner each = 0; each < RUNNERS; each++)
        times[each] = cases[i].times[each] * unit;
      struct outcome outcome = run (&race, times, calls, hiccup);
      UNIT_ASSERT (race.is_over && race.runner == cases[i].winner);
      UNIT_ASSERT (outcome.time <= times[cases[i].winner] * calls * 11 / 10);
    }
}

static void
check_rematch (void)
{
  const int64_t busy[] = { 90000, 35000, 100000 },
                idle[] = { 10000, 35000, 100000 };
  struct race race = { 0 }, later = { 0 };
  run (&race, busy, 1000, 0);
  UNIT_ASSERT (!run (&race, idle, 1000, 0).calls[RUNNER_SHARED]);

  moment += SECOND;
  UNIT_ASSERT (run (&race, busy, 1000, 0).calls[RUNNER_SHARED]);
  moment += SECOND;
  UNIT_ASSERT (!run (&race, busy, 1000, 0).calls[RUNNER_SHARED]);

  struct standings standings;
  race_save (&race, &standings);
  race_restore (&later, &standings);
  UNIT_ASSERT (run (&later, idle, 1000, 0).calls[RUNNER_ALONE] == 1000);
  moment += 2 * SECOND;
  run (&later, idle, 1000, 0);
  UNIT_ASSERT (later.is_over && later.runner == RUNNER_SHARED);
}

/* A clear leader is not made to give up one of a few long calls.  */
static void
check_few_calls (void)
{
  const int64_t times[] = { SECOND, 4 * SECOND, 8 * SECOND };
  UNIT_ASSERT (run (&(struct race){ 0 }, times, 10, 0).calls[RUNNER_SHARED]
               == 10);
}

int
main (void)
{
  for (int64_t unit = 200; unit <= MILLISECOND; unit *= 10)
    {
      check_winner (unit, 0);
      check_winner (unit, 97);
    }
  check_rematch ();
  check_few_calls ();
  return 0;
}
