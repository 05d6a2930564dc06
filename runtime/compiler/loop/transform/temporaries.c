/* Making a local of a block from malloc.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                                 for i
       t = malloc (m); ...; free (t)  =>     t = local m; ...

   Its address must serve only for accesses, and for tests against null.  A
   nest that finds no room for it takes its slow path, which has the calls.  */

#include "analysis/libc.h"
#include "analysis/slice.h"
#include "loop/transform/transform.h"

enum
{
  WORD = 8
};

typedef struct block_use
{
  ir_nodes frees, null_tests;
  bool escapes;
} block_use;

static block_use
find_use (nest *n, ir_node *start)
{
  block_use use = { 0 };
  node_set inside = { .arena = n->arena };
  set_add (&inside, start);
  IR_FOR_EACH_NESTED (node, start->block)
    for (unsigned i = 0; i < node->operands.count; i++)
      {
        ir_node *operand = ir_operand (node, i);
        if (!set_has (&inside, operand))
          continue;
        if (node->op == IR_PTRADD)
          set_add (&inside, node);
        else if (operand == start
                 && libc_function_of (node)->kind == LIBC_FREES
                 && !(node->flags & IR_UNSEEN))
          VEC_PUSH (n->arena, use.frees, node);
        else if (operand == start && (node->op == IR_EQ || node->op == IR_NE)
                 && ir_is_const (ir_operand (node, !i), 0))
          VEC_PUSH (n->arena, use.null_tests, node);
        else if (!(ir_is_load_or_store (node) && i == 0)
                 && !(node->flags & IR_BOUNDED && node->type != IR_PTR))
          use.escapes = true;
      }
  return use;
}

/* Requires that SIZE, at CALL, is small enough for no product to wrap.  */
static void
require_modest (nest *n, ir_node *size, const ir_node *call)
{
  algebra *al = &n->algebra;
  bounder bd = nest_bounder (n);
  interval range;
  ir_node *holds = ir_bool (&bd.b, false);
  if (find_interval (&bd, poly_of (al, size), domain_of (al, call->block),
                     &range))
    {
      const poly *room
          = poly_shift (al, poly_scale (al, range.upper, -1), INT32_MAX);
      holds = bound_is_nonnegative (&bd, range.lower);
      holds = both (&bd.b, holds, bound_is_nonnegative (&bd, room));
    }
  nest_require (n, both (&bd.b, holds, bd.valid), DAVIT_REASON_NO_SCRATCH,
                call->location);
}

static void
make_local (nest *n, ir_node *start, ir_node *release)
{
  ir_builder b = ir_before (n->fn, start);
  ir_node *bytes = ir_operand (start, 1);
  bool is_cleared = start->operands.count > 2;
  if (is_cleared)
    bytes = edit_folded (&b, IR_MUL, 0, bytes, ir_operand (start, 2));
  for (unsigned i = 1; i < start->operands.count; i++)
    require_modest (n, ir_operand (start, i), start);

  ir_node *local = IR_EMIT (&b, IR_LOCAL, IR_PTR,
                            edit_exact (&b, IR_ADD, bytes, ir_i64 (&b, WORD)));
  if (is_cleared)
    {
      ir_node *words = ir_binary_imm (
          &b, IR_ASHR, edit_exact (&b, IR_ADD, bytes, ir_i64 (&b, WORD - 1)),
          3);
      ir_node *loop = ir_for (&b, ir_i64 (&b, 0), words, 1);
      ir_builder in = ir_at_end (n->fn, ir_body (loop));
      ir_store (&in, ir_index (&in, local, ir_counter (loop), WORD),
                ir_i64 (&b, 0));
    }
  ir_replace (start, local);
  ir_remove (start);
  ir_remove (release);
}

static ir_nodes
find_allocations (nest *n)
{
  ir_nodes starts = { 0 };
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (libc_function_of (node)->kind == LIBC_ALLOCATES)
      VEC_PUSH (n->arena, starts, node);
  return starts;
}

/* A nest can gain only if it is rid of them all, so all are taken to succeed
   before any is looked at.  */
void
localise_temporaries (nest *n)
{
  ir_nodes starts = find_allocations (n);
  if (!starts.count || n->unguarded)
    return;
  VEC_FOR_EACH (start, starts)
    {
      block_use use = find_use (n, *start);
      VEC_FOR_EACH (test, use.null_tests)
        ir_replace (*test, ir_const (n->fn, IR_BOOL, (*test)->op == IR_NE));
    }
  nest_prepare (n);

  starts = find_allocations (n);
  VEC_FOR_EACH (start, starts)
    {
      block_use use = find_use (n, *start);
      if ((*start)->flags & IR_UNSEEN || use.escapes || use.frees.count != 1
          || use.frees.items[0]->block != (*start)->block)
        {
          nest_give_up (n, DAVIT_REASON_UNKNOWN_CALL, (*start)->location);
          return;
        }
      nest_record (n, DAVIT_STEP_TEMPORARIES, *start,
                   "a temporary made private");
      make_local (n, *start, use.frees.items[0]);
    }
}
