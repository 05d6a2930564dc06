/* Waiting by spinning, for as long as that is likely to pay.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_SPIN_H
#define DAVIT_LIB_SPIN_H

#include <sched.h>

#include "lib/machine.h"
#include "lib/system.h"

/* A few times what it takes to wake a thread.  */
#define LONGEST_SPIN (200 * MICROSECOND)

enum
{
  SPINS_BETWEEN_CLOCKS = 32,
  SPINS_BETWEEN_YIELDS = 256,
  SPIN_MARGIN = 4
};

struct spin
{
  int64_t limit;
  bool yields; /* Whether to let other threads have the core meanwhile.  */
  unsigned count;
  int64_t start, time; /* As of the last look at the clock.  */
};

/* Lets a moment pass.  False once it is time to sleep instead.  */
static inline bool
keep_spinning (struct spin *spin)
{
  spin_pause ();
  if (++spin->count % SPINS_BETWEEN_CLOCKS != 0)
    return true;
  if (spin->yields && spin->count % SPINS_BETWEEN_YIELDS == 0)
    sched_yield ();
  int64_t time = now ();
  if (!spin->start)
    spin->start = time;
  spin->time = time - spin->start;
  return spin->time < spin->limit;
}

/* The next spin's limit, after one with LIMIT and a wait of WAITED in all.  It
   rises at once to cover a short wait, and each long one halves it.  */
static inline int64_t
next_spin_limit (int64_t limit, int64_t waited)
{
  if (waited > LONGEST_SPIN)
    return limit / 2;
  int64_t ample = SPIN_MARGIN * waited;
  return ample < limit ? limit : ample < LONGEST_SPIN ? ample : LONGEST_SPIN;
}

#endif
