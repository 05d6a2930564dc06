/* Running a nest whose loads cannot be bounded ahead of time.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                        for i
       k = root                     k = root
       while (k is no leaf)         while (k is no leaf)
         k = next[k]                  give up if &next[k] is in out[0 .. n)
       out[i] = k                     k = next[k]
                                    log[i] = k
                                  unless given up: for i: out[i] = log[i]

   Each such load is checked as it is made.  The program's memory does not
   change until all have passed, so the slow path can still be taken.  */

#ifndef DAVIT_LOOP_GUARD_CHECKED_LOADS_H
#define DAVIT_LOOP_GUARD_CHECKED_LOADS_H

#include "loop/analysis/nest.h"

/* Puts LOOP, a counted one, in a loop over strips whose logs are of a bounded
   size, and returns that.  Each strip is then a nest of its own.  */
ir_node *strip_mine_for_logs (ir_function *, ir_node *loop);

/* Checks the loads that have no bounds, and makes them ARRAY_CHOSEN.  It comes
   before the guards against overlap.  Gives up if the stores have none either.
 */
void check_unbounded_loads (nest *);

/* Moves the stores behind all of the nest's loads, or makes it hopeless.  */
void defer_stores (nest *);

/* Once the nest is mapped, skips all that follows a failure, or makes it
   hopeless.  */
void stop_at_failure (nest *);

/* A bool for whether a load has failed so far.  */
ir_node *emit_has_failed (const nest *, ir_builder *);

#endif
