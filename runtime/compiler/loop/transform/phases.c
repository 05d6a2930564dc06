/* Unrolling a loop over the phases of a time step.
   SPDX-License-Identifier: GPL-3.0-or-later

     for t                              for t
       for colour in [0, 2)               sweep (0)
         sweep (colour)                   sweep (1)  */

#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/stencil.h"
#include "loop/transform/transform.h"
#include "scalar/opt.h"

enum
{
  LARGEST_PHASE = 200 /* In nodes.  */
};

/* Whether LOOP takes a few turns, each of which is a sweep, within a loop over
   time.  */
static bool
goes_through_phases (nest *n, const ir_node *loop)
{
  if (!is_counted (loop) || !is_counted (ir_parent (loop))
      || ir_lower (loop)->op != IR_CONST || ir_upper (loop)->op != IR_CONST
      || most_trips (n, loop) >= FEWEST_STEPS
      || node_count (loop) > LARGEST_PHASE)
    return false;
  ir_nodes inner = loops_in (n->arena, ir_body (loop));
  return inner.count == 1 && loop_dependences (n, loop)->obstacle.reason
         && is_freely_parallel (n, inner.items[0]);
}

void
unroll_phases (nest *n)
{
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    if (goes_through_phases (n, loop))
      {
        opt_unroll_loop (n->fn, loop);
        nest_record (n, DAVIT_STEP_UNROLL_PHASES, loop, NULL);
        return;
      }
}
