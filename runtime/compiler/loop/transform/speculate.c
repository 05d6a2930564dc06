/* Running a hopeful copy of a loop, and the loop itself only if that fails.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/transform/speculate.h"

#include "analysis/edit.h"

bool
can_run_twice (const ir_node *loop)
{
  return !(ir_nested_traits (loop) & (IR_WRITES | IR_EFFECT));
}

void
speculate (ir_function *fn, ir_node *loop, const ir_node *copy,
           ir_node *failed)
{
  ir_builder b = ir_before (fn, loop);
  ir_node *again = ir_if (&b, failed), *yield = again->blocks[0]->last;
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_node *exact = loop->results.items[i];
      ir_replace (exact, ir_merge (fn, again, exact, copy->results.items[i]));
      yield->operands.items[i] = exact;
    }
  ir_move_before (loop, yield);
  loop->flags |= IR_RARE;
}
