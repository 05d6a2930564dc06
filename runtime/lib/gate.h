/* The inline tests in front of the regions.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_GATE_H
#define DAVIT_LIB_GATE_H

#include "lib/state.h"

/* Gives REGION its STATE and its threshold.  False if memory is short.  */
bool gate_attach (struct davit_region *region, struct state *state);

/* Keeps calls with less than THRESHOLD of work from the library, for good.
   GATE is the one that the call came through.  */
void gate_raise (struct state *, struct davit_region *gate, int64_t threshold);

/* Lets credit keep calls of REGION from the library, though there is a report.
   False if its gate must stay open.  */
bool gate_accept_credit (struct state *, struct davit_region *region);

/* Brings every threshold into line with whether any array is resident.  */
void gates_refresh (void);

/* Between a call with true and one with false, all gates are open.  */
void gates_keep_open (bool);

void gates_after_fork (void);

static inline int64_t
gate_threshold (const struct davit_region *region)
{
  return __atomic_load_n (&region->threshold, __ATOMIC_RELAXED);
}

/* A needless store would take the line from other threads that call REGION. */
static inline void
gate_set_credit (struct davit_region *region, int64_t credit)
{
  if (__atomic_load_n (&region->credit, __ATOMIC_RELAXED) != credit)
    __atomic_store_n (&region->credit, credit, __ATOMIC_RELAXED);
}

/* Whether every call of REGION comes to the library.  */
static inline bool
gate_is_open (const struct davit_region *region)
{
  return gate_threshold (region) < 0;
}

#endif
