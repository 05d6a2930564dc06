/* The cost model: which calls leave the original path, and when to compile.
   SPDX-License-Identifier: MIT

   The plugin's *estimate* of a call counts operations.  Its *work* is that,
   corrected by the clock where the estimate is a guess.  */

#ifndef DAVIT_LIB_COST_H
#define DAVIT_LIB_COST_H

#include "abi/region.h"
#include "lib/system.h"

enum
{
  /* The least work that pays for a second thread, without vectors and with
     the widest.  */
  THREAD_GRAIN = 1 << 16,
  MAX_GRAIN_BITS = 18,
  /* Below this, a search for another variant costs more than it gains.  */
  SEARCH_WORK = 1 << 12
};

/* How far to go for a call that has no variant.  Each includes the last.  */
enum effort
{
  EFFORT_NONE,
  EFFORT_LOOK,    /* In the caches.  */
  EFFORT_COMPILE, /* Beside the program.  */
};

struct cost
{
  /* A relaxed result depends on the path, so neither the clock nor the state
     of the cache may choose that.  */
  bool repeatable;
  bool guessed;
  bool urgent; /* The call cannot do without a variant.  */
  /* Real operations for each 256 that were estimated; 0 until timed.  */
  _Atomic uint64_t pace;
  /* Estimates of the calls that had no variant, since the last one came.  */
  _Atomic uint64_t heat;
  _Atomic uint64_t heat_at_look;
};

void cost_start (struct cost *, const struct davit_region_info *);

/* For davit_region.threshold.  */
int64_t cost_threshold (const struct cost *);

/* For davit_region.credit, after a launch that gained nothing.  */
int64_t cost_credit (const struct cost *, uint64_t estimate);

uint64_t cost_work (const struct cost *, uint64_t estimate);
bool cost_is_too_small (const struct cost *, uint64_t estimate);

/* For davit_host.grain, which variants compare with estimates.  */
int64_t cost_grain (const struct cost *, unsigned lanes);

/* How long the original loops should take.  */
int64_t cost_time (const struct cost *, uint64_t estimate);

/* Learns that the original loops would have taken from SHORTEST to LONGEST. */
void cost_learn (struct cost *, uint64_t estimate, int64_t shortest,
                 int64_t longest);

/* Counts a call that has no variant, and those that ran on credit.  */
enum effort cost_heat (struct cost *, uint64_t estimate);
void cost_cool (struct cost *);

/* Whether a variant is never left to arrive in its own time.  */
bool cost_always_waits (const struct cost *);

/* How long the call may wait for the compiler; 0 if that would not pay.  */
int64_t cost_patience (const struct cost *, uint64_t estimate);

#endif
