/* Starting loads ahead of code that branches, as a division of floats does.
   ptxas moves no load past a branch, so each would wait for the one before.
   SPDX-License-Identifier: GPL-3.0-or-later

     %a = load %p                      %a = load %p
     store %p, (fdiv %a, %s)     =>    %b = load %p + 4
     %b = load %p + 4                  store %p, (fdiv %a, %s)  */

#include "analysis/alias.h"
#include "codegen/ptx/launch.h"

enum
{
  /* What is loaded early takes registers.  */
  MAX_EARLY_BYTES = 64,
  MAX_ADDRESS_DEPTH = 12
};

/* The part of a block from a node that branches on.  */
typedef struct window
{
  ir_node *first;
  ir_map nodes;
  VEC (footprint) written;
  unsigned early_bytes;
} window;

static bool
branches (const ir_node *node)
{
  return node->op == IR_IF || node->op == IR_FDIV || node->op == IR_SQRT
         || is_division (node);
}

static bool
is_in (const window *w, const ir_node *value)
{
  return ir_map_get (&w->nodes, ir_statement_of (value));
}

/* Whether what NODE takes can be known ahead of W.  */
static bool
can_know_operands (const window *w, const ir_node *node, unsigned depth)
{
  VEC_FOR_EACH (operand, node->operands)
    if (is_in (w, *operand)
        && (!depth || branches (*operand) || !ir_can_speculate (*operand)
            || !can_know_operands (w, *operand, depth - 1)))
      return false;
  return true;
}

static bool
can_go_early (const window *w, const ir_node *load)
{
  footprint read = footprint_of (load);
  if (read.base->op == IR_SHARED || read.base->op == IR_LOCAL)
    return false;
  VEC_FOR_EACH (write, w->written)
    if (!(load->flags & IR_READONLY) && may_overlap (write, &read))
      return false;
  return can_know_operands (w, load, MAX_ADDRESS_DEPTH);
}

static void
move_ahead (window *w, ir_node *node)
{
  VEC_FOR_EACH (operand, node->operands)
    if (is_in (w, *operand))
      move_ahead (w, *operand);
  ir_map_put (&w->nodes, node, NULL);
  ir_move_before (node, w->first);
}

static void
note_writes (window *w, const ir_node *node)
{
  if (node->op == IR_STORE)
    VEC_PUSH (w->nodes.arena, w->written, footprint_of (node));
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NODE (inner, node->blocks[i])
      note_writes (w, inner);
}

/* Whether loads may pass NODE, but for its stores.  */
static bool
lets_pass (const ir_node *node)
{
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NODE (inner, node->blocks[i])
      if (inner->op != IR_YIELD && !lets_pass (inner))
        return false;
  return node->op == IR_STORE
         || (!ir_is_loop (node)
             && !(ir_traits (node) & (IR_WRITES | IR_EFFECT)));
}

static void
schedule_block (arena *memory, ir_block *block)
{
  window w = { 0 };
  IR_FOR_EACH_NODE_SAFE (node, block)
    {
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        schedule_block (memory, node->blocks[i]);
      if (branches (node) && (!w.first || w.early_bytes >= MAX_EARLY_BYTES))
        w = (window){ node, { .arena = memory }, .early_bytes = 0 };
      if (!lets_pass (node))
        w.first = NULL;
      if (!w.first)
        continue;
      ir_map_put (&w.nodes, node, node);
      note_writes (&w, node);
      if (node->op == IR_LOAD && w.early_bytes < MAX_EARLY_BYTES
          && can_go_early (&w, node))
        {
          move_ahead (&w, node);
          w.early_bytes
              += ir_bytes (node->type) < 4 ? 4 : ir_bytes (node->type);
        }
    }
}

void
ptx_schedule_loads (jit_job *job)
{
  ir_nodes launches = launches_of (job->fn);
  VEC_FOR_EACH (launch, launches)
    schedule_block (job->fn->arena, ir_body (*launch));
}
