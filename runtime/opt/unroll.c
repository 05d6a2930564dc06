/* Replacing short loops by copies of their bodies.
   SPDX-License-Identifier: GPL-3.0-or-later

     s = for k = 0 to 2 (x = 0)                x1 = add 0, (load a)
       yield true, (add x, (load a + k))  =>   s = add x1, (load a + 1)

   Inner loops go first, so a 3 by 3 window becomes straight code, and the
   loop around it an innermost one.  */

#include "opt/alias.h"
#include "opt/edit.h"
#include "opt/opt.h"

enum
{
  /* A longer loop can fill a vector by itself.  */
  MAX_TRIPS = 7,
  /* Unless it walks a local array, which can then live in registers.  */
  MAX_TRIPS_OVER_LOCAL = 16,
  MAX_NODES = 1024
};

void
opt_unroll_loop (ir_function *fn, ir_node *loop)
{
  arena *scratch = arena_new ();
  ir_map copies = { .arena = scratch };
  ir_builder b = ir_before (fn, loop);
  unsigned count = loop->results.count;
  for (ir_int at = ir_lower (loop)->imm; at < ir_upper (loop)->imm;
       at += loop->imm)
    {
      ir_map_put (&copies, ir_counter (loop), ir_i64 (&b, (int64_t)at));
      for (unsigned i = 0; i < count; i++)
        ir_map_put (&copies, ir_carried (loop, i), *ir_initial (loop, i));
      ir_clone_contents (&b, ir_body (loop), &copies);
      for (unsigned i = 0; i < count; i++)
        *ir_initial (loop, i) = ir_mapped (&copies, *ir_next (loop, i));
    }
  for (unsigned i = 0; i < count; i++)
    ir_replace (loop->results.items[i], *ir_initial (loop, i));
  ir_remove (loop);
  arena_free (scratch);
}

static bool
accesses_local (const ir_node *node)
{
  return (node->op == IR_LOAD || node->op == IR_STORE)
         && pointer_base (ir_operand (node, 0))->op == IR_LOCAL;
}

static bool
is_small (const ir_node *loop)
{
  if (loop->op != IR_FOR || ir_lower (loop)->op != IR_CONST
      || ir_upper (loop)->op != IR_CONST
      || !ir_is_const (ir_go_on (loop), true))
    return false;
  ir_int trips = (ir_upper (loop)->imm - ir_lower (loop)->imm + loop->imm - 1)
                 / loop->imm;
  unsigned size = 0, most = MAX_TRIPS;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      if (ir_is_loop (node) || node->op == IR_PARALLEL)
        return false;
      if (accesses_local (node))
        most = MAX_TRIPS_OVER_LOCAL;
      size++;
    }
  return trips <= most && trips * size <= MAX_NODES;
}

static bool
unroll_innermost (ir_function *fn, ir_block *block)
{
  bool changed = false;
  IR_FOR_EACH_NODE_SAFE (node, block)
    if (is_small (node))
      {
        opt_unroll_loop (fn, node);
        changed = true;
      }
    else
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        changed |= unroll_innermost (fn, node->blocks[i]);
  return changed;
}

void
opt_unroll_small (ir_function *fn, ir_block *scope)
{
  while (unroll_innermost (fn, scope))
    opt_simplify (fn, scope);
}
