/* Finding room for large and variable `local's.
   SPDX-License-Identifier: GPL-3.0-or-later

   The memory is asked for ahead of the nest, while there is still a slow path
   to take if there is none.  */

#include "jit/nest/locals.h"

#include "abi/variant.h"
#include "opt/edit.h"

static ir_node *
worker_around (const ir_node *node)
{
  for (const ir_node *up = ir_parent (node); up; up = ir_parent (up))
    if (up->op == IR_PARALLEL)
      return ir_body (up)->args.items[1];
  return NULL;
}

ir_node *
emit_largest_size (nest *n, const ir_node *local)
{
  algebra *al = &n->algebra;
  bounder bd = nest_bounder (n);
  const poly *most = upper_bound (&bd, poly_of (al, ir_operand (local, 0)),
                                  domain_of (al, local->block));
  ir_node *bytes = most ? bound_value (&bd, most) : ir_i64 (&bd.b, 0);
  nest_require (n, most ? bd.valid : ir_bool (&bd.b, false),
                DAVIT_REASON_NO_SCRATCH, local->location);
  return edit_folded (&bd.b, IR_SMAX, 0, bytes, ir_i64 (&bd.b, 0));
}

static void
move_to_scratch (nest *n, ir_node *local)
{
  ir_node *bytes = emit_largest_size (n, local);
  ir_builder ahead = ir_before (n->fn, n->stage), *b = &ahead,
             here = ir_before (n->fn, local);
  ir_node *worker = worker_around (local), *memory;
  if (worker)
    {
      ir_node *pitch = ir_binary_imm (
          b, IR_AND,
          ir_binary_imm (b, IR_ADD, bytes, 2 * DAVIT_SCRATCH_ALIGNMENT),
          -DAVIT_SCRATCH_ALIGNMENT);
      memory = nest_scratch (
          n, ir_binary (b, IR_MUL, pitch,
                        ir_emit (b, IR_THREADS, IR_I64, 0, NULL)));
      memory = ir_binary (&here, IR_PTRADD, memory,
                          ir_binary (&here, IR_MUL, pitch, worker));
    }
  else
    memory = nest_scratch (n, bytes);
  ir_replace (local, memory);
  ir_remove (local);
}

void
place_locals (nest *n)
{
  ir_nodes misfits = { 0 };
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (node->op == IR_LOCAL
        && (ir_operand (node, 0)->op != IR_CONST
            || ir_operand (node, 0)->imm > LARGEST_ON_STACK))
      VEC_PUSH (n->arena, misfits, node);
  algebra_reset (&n->algebra, n->fn);
  VEC_FOR_EACH (local, misfits)
    move_to_scratch (n, *local);
}
