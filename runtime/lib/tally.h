/* Counting and timing a region's calls, for the run report.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_TALLY_H
#define DAVIT_LIB_TALLY_H

#include "lib/dispatch.h"

/* Notes why a call did not run on the GPU, unless it did.  */
void tally_offload (struct state *, const struct verdict *);

/* Counts one call, and the time of one that ran the original loops.  */
void tally_call (struct state *, const struct verdict *, uint64_t estimate);
void tally_original (struct state *, int64_t nanoseconds);

/* Counts that the last of them moved to a continuation, for so long.  */
void tally_resumed (struct state *, int64_t nanoseconds);

/* Counts a small call of VARIANT, which was not timed.  */
static inline void
tally_quick (struct state *state, struct variant *variant, uint64_t estimate)
{
  _Atomic uint64_t *work = &variant->usage[size_class (estimate)].work;
  POKE (state->tally.cpu_calls, PEEK (state->tally.cpu_calls) + 1);
  POKE (*work, PEEK (*work) + estimate);
}

/* After a small call that ran the original loops, REGION may be given credit,
   so that calls like it stay inline.  The next to come must first collect it.
   STATE is that of the call.  */
void tally_lend (struct davit_region *region, struct state *state,
                 uint64_t estimate);
void tally_collect (struct davit_region *region);

/* Collects from every region that is still loaded.  */
void tally_collect_all (void);

/* The time that VARIANT has run; that of all the region's calls.  */
int64_t tally_variant_time (const struct variant *);
int64_t tally_time (const struct state *);

/* How much faster than the original loops the region's variants were measured
   to be, in hundredths; zero if the two have not both been timed.  */
unsigned tally_speed_up (struct state *);

/* A child reports only its own calls.  */
void tally_after_fork (void);

#endif
