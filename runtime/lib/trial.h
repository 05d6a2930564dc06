/* Timing a variant against the original loops, on small calls.
   SPDX-License-Identifier: MIT

   Where a variant starts to pay depends on its guards, its tails and the CPU,
   so it is measured.  The first few calls of each size go by turns to either
   side, and the faster gets the rest.  No call runs twice.  */

#ifndef DAVIT_LIB_TRIAL_H
#define DAVIT_LIB_TRIAL_H

#include "lib/cost.h"

enum trial_turn
{
  TRIAL_WON, /* The variant has proved faster.  */
  TRIAL_LOST,
  TRIAL_VARIANT, /* It is this side's turn to be timed.  */
  TRIAL_ORIGINAL
};

/* For the calls whose estimates have one highest bit.  */
struct trial
{
  atomic_uint calls, estimate;
  _Atomic uint64_t variant_pace, original_pace; /* The best; 0 at first.  */
};

struct trials
{
  _Atomic uint64_t won; /* A bit for each size.  */
  struct trial sizes[MAX_GRAIN_BITS];
};

static inline unsigned
trial_size (uint64_t estimate)
{
  return 63 ^ (unsigned)__builtin_clzll (estimate | 1);
}

static inline bool
trial_is_won (const struct trials *trials, uint64_t estimate)
{
  return PEEK (trials->won) >> trial_size (estimate) & 1;
}

/* Counts a call, whose ESTIMATE is below every grain.  */
enum trial_turn trial_take_turn (struct trials *, uint64_t estimate);

/* Lets the variant win at that size without a trial.  */
void trial_waive (struct trials *, uint64_t estimate);

/* Records the time of the call that last took the TURN.  */
void trial_record (struct trial *, enum trial_turn turn, int64_t nanoseconds);

#endif
