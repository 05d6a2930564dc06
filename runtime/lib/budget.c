/* Which regions have earned a compile.
   SPDX-License-Identifier: MIT

   A compile is a bet.  A region must have had a share of the program's CPU
   time.  The compiles that have not paid off may have taken only another
   share, beyond what this region has.
   A first run is frugal, for there may never be a second.  The next two get
   all that is worth having, and later ones ask for more than those did, so
   that a program that behaves as before compiles nothing.

   A repeatable region cannot go by the clock.  Each wait for the compiler
   doubles the heat that the thread's next one needs.  */

#include "lib/budget.h"

#include <stdlib.h>
#include <time.h>

#include "lib/compile.h"
#include "lib/settings.h"

/* For a device whose heat is estimated.  */
#define EARNING_HEAT (5 * MILLISECOND)

#define FIRST_SWITCH_HEAT MILLISECOND

/* The heat between one question and the next.  */
#define BETWEEN_QUESTIONS (3 * MILLISECOND)

enum
{
  MAX_DOUBLINGS = 7
};

/* A share is one part in so many of the program's CPU time.  */
static const struct terms
{
  int64_t least_heat;
  int heat_share, debt_share;
} terms_by_run[] = {
  { 4 * NOTABLE_HEAT, 24, 16 },
  { NOTABLE_HEAT, 128, 2 },
  { NOTABLE_HEAT, 128, 2 },
  { 4 * NOTABLE_HEAT, 24, 16 },
};

static _Atomic int64_t refunds;
static _Thread_local unsigned char waits
    __attribute__ ((tls_model ("initial-exec")));

static int64_t
process_time (void)
{
  struct timespec time = { 0 };
  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * SECOND + time.tv_nsec;
}

bool
budget_is_due (struct cost *cost)
{
  int64_t heat = PEEK (cost->heat);
  if (settings.force || cost->urgent)
    return true;
  if (!cost->is_measured)
    return heat
           >= (cost->repeatable ? FIRST_SWITCH_HEAT << waits : EARNING_HEAT);
  if (heat < NOTABLE_HEAT)
    return false;
  /* A continuation's heat falls.  */
  int64_t before = PEEK (cost->heat_when_asked);
  if (before && llabs (heat - before) < BETWEEN_QUESTIONS)
    return false;
  POKE (cost->heat_when_asked, heat);
  return true;
}

bool
budget_allows (const struct cost *cost, unsigned earlier_runs)
{
  if (cost_waits (cost))
    return true;
  if (compile_is_crowded ())
    return false;
  if (!cost->is_measured)
    return true;

  const unsigned last = sizeof terms_by_run / sizeof *terms_by_run - 1;
  const struct terms *terms
      = &terms_by_run[earlier_runs < last ? earlier_runs : last];
  int64_t heat = PEEK (cost->heat), spent = process_time ();
  int64_t debt = compile_total_time () - PEEK (refunds);
  return heat >= terms->least_heat && heat >= spent / terms->heat_share
         && debt <= spent / terms->debt_share + heat;
}

void
budget_count_wait (const struct cost *cost)
{
  waits += cost->repeatable && waits < MAX_DOUBLINGS;
}

void
budget_refund (int64_t time)
{
  refunds += time;
}
