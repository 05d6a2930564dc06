/* Timing a variant against the original loops, on small calls.
   SPDX-License-Identifier: MIT

   Threads that race here can only spoil a sample.  */

#include "lib/trial.h"

enum
{
  /* Each side runs a few calls in a row, to warm the caches and predictors,
     and does so more than once, in case the machine was busy.  */
  CALLS_A_TURN = 4,
  CALLS = 6 * CALLS_A_TURN,
  /* What a launch takes, apart from the variant.  */
  LAUNCH_NANOSECONDS = 5
};

void
trial_waive (struct trials *trials, uint64_t estimate)
{
  trials->won |= UINT64_C (1) << trial_size (estimate);
}

enum trial_turn
trial_take_turn (struct trials *trials, uint64_t estimate)
{
  if (trial_is_won (trials, estimate))
    return TRIAL_WON;
  struct trial *trial = &trials->sizes[trial_size (estimate)];
  unsigned calls = PEEK (trial->calls);
  if (calls < CALLS)
    {
      POKE (trial->calls, calls + 1);
      POKE (trial->estimate, (unsigned)estimate);
      return calls / CALLS_A_TURN % 2 ? TRIAL_ORIGINAL : TRIAL_VARIANT;
    }
  /* A variant that has declined every time has no pace, and has not lost.  */
  if (PEEK (trial->variant_pace) > PEEK (trial->original_pace))
    return TRIAL_LOST;
  trial_waive (trials, estimate);
  return TRIAL_WON;
}

void
trial_record (struct trial *trial, enum trial_turn turn, int64_t nanoseconds)
{
  _Atomic uint64_t *best = &trial->original_pace;
  if (turn == TRIAL_VARIANT)
    {
      best = &trial->variant_pace;
      nanoseconds += LAUNCH_NANOSECONDS;
    }
  uint64_t pace = ((uint64_t)nanoseconds << MAX_GRAIN_BITS)
                      / (PEEK (trial->estimate) + 1)
                  + 1;
  if (!PEEK (*best) || pace < PEEK (*best))
    POKE (*best, pace);
}
