/* Keeping a loop's exit test out of what it carries.
   SPDX-License-Identifier: GPL-3.0-or-later

     while (d)                              while (d, last)
       more = n % d != 0                      more = n % d != 0
       yield more, more ? d + 1 : d           yield more, d + 1, more ? d + 1 :
   d

   A `break' that became a select makes each iteration wait for the test of the
   one before.  Only the loop's result needs that select.  */

#include "analysis/premise.h"
#include "ir/build.h"
#include "scalar/opt.h"

/* VALUE, as it is whenever GO_ON is true.  */
static ir_node *
given (ir_function *fn, ir_node *value, ir_node *go_on)
{
  if (value->op == IR_SELECT && !ir_is_vector (value->type))
    {
      premises going_on;
      premises_from (&going_on, go_on, true);
      decision truth = premises_decide (&going_on, ir_operand (value, 0));
      return truth == NOT_KNOWN ? value : ir_operand (value, truth ? 1 : 2);
    }
  if (value->op != IR_RESULT || go_on->op != IR_RESULT
      || value->owner != go_on->owner || value->owner->op != IR_IF)
    return value;

  ir_node *arms[2];
  bool differs = false;
  for (unsigned i = 0; i < 2; i++)
    {
      const ir_node *yield = value->owner->blocks[i]->last;
      ir_node *old = ir_operand (yield, (unsigned)value->imm);
      arms[i] = given (fn, old, ir_operand (yield, (unsigned)go_on->imm));
      differs |= arms[i] != old;
    }
  return differs ? ir_merge (fn, value->owner, arms[0], arms[1]) : value;
}

void
opt_free_exits (ir_function *fn, ir_block *scope)
{
  IR_FOR_EACH_NESTED (loop, scope)
    for (unsigned i = 0, count = ir_is_loop (loop) ? loop->results.count : 0;
         i < count; i++)
      {
        ir_node *exact = *ir_next (loop, i);
        ir_node *onward = given (fn, exact, ir_go_on (loop));
        if (onward == exact)
          continue;
        unsigned last = ir_add_carried (fn, loop, *ir_initial (loop, i));
        *ir_next (loop, last) = exact;
        *ir_next (loop, i) = onward;
        ir_replace (loop->results.items[i], loop->results.items[last]);
      }
  opt_remove_dead (fn, scope);
}
