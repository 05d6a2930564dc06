/* What a region's original loops cost, and which calls leave them.
   SPDX-License-Identifier: MIT

   The plugin's *estimate* of a call counts operations, and may be a guess.
   Timing some calls gives the pace that turns it into a time.  A region's
   *heat* is the time that it has spent for want of a variant.  */

#ifndef DAVIT_LIB_COST_H
#define DAVIT_LIB_COST_H

#include "abi/region.h"
#include "lib/pace.h"

enum
{
  /* The least work that pays for a second thread, at the usual pace.  */
  THREAD_GRAIN = 1 << 16,
  /* Below this, a search for another variant costs more than it gains.  */
  SEARCH_WORK = 1 << 12
};

/* All zero, it is that of a device on which estimates are taken as they are.
 */
struct cost
{
  bool is_measured; /* The clock decides.  */
  /* A relaxed result depends on the path, so neither the clock nor the state
     of the cache may choose that.  */
  bool repeatable;
  bool guessed;
  bool urgent; /* The call cannot do without a variant.  */

  _Atomic uint64_t pace;              /* Of the latest samples.  */
  _Atomic uint64_t best_paces[SIZES]; /* Of those that were long enough.  */
  _Atomic int64_t sampled_at;
  atomic_uint samples;

  _Atomic uint64_t credit; /* The last that was given.  */
  _Atomic int64_t respite; /* The time that it stood for.  */

  _Atomic int64_t heat; /* Since the last variant came.  */
  _Atomic int64_t heat_at_look, heat_when_asked;
  _Atomic int64_t total_heat;
};

void cost_start (struct cost *, const struct davit_region_info *);

/* For davit_region.threshold, at first.  */
int64_t cost_threshold (const struct cost *);

/* For davit_region.credit, after a launch that took WASTED and gained nothing.
   With MAY_GAIN, other calls of the region do gain.  */
int64_t cost_give_credit (struct cost *, uint64_t estimate, int64_t wasted,
                          bool may_gain);

/* How long the original loops should take.  */
int64_t cost_time (const struct cost *, uint64_t estimate);

/* The estimate, corrected by the clock if it is a guess.  */
uint64_t cost_work (const struct cost *, uint64_t estimate);

/* Whether the call would not pay for its launch; whether that is certain.  */
bool cost_is_too_small (const struct cost *, uint64_t estimate);
bool cost_is_known (const struct cost *);

/* For davit_host.grain, which variants compare with estimates.  */
int64_t cost_grain (const struct cost *, unsigned lanes);

/* Learns that the original loops took TIME.  */
void cost_learn (struct cost *, uint64_t estimate, int64_t time);

/* Adds the heat of a call that took TIME, and of those that ran on credit
   before it.  */
void cost_heat (struct cost *, uint64_t estimate, int64_t time);

/* Takes for the heat a TIME that is still to come.  */
void cost_expect (struct cost *, int64_t time);

void cost_cool (struct cost *);

/* Whether it is time to look in the caches, for a call that has no variant. */
bool cost_earns_look (struct cost *, uint64_t estimate);

/* Whether a call waits for the compiler.  */
bool cost_waits (const struct cost *);

#endif
