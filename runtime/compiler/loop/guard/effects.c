/* What the calls with IR_BOUNDED in a nest touch.
   SPDX-License-Identifier: GPL-3.0-or-later

     qsort (row, n, 8, less)     stands for     for i in [0, 8·n): row[i] = ?

   The guards and the dependence tests then treat it as any other access.  A
   loop that they find independent is marked as if its author had vouched for
   it.  */

#include "loop/guard/effects.h"

#include <string.h>

#include "analysis/alias.h"
#include "analysis/edit.h"
#include "analysis/libc.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/guard/recursion.h"
#include "pass/link.h"

enum
{
  USUAL_BYTES = 4
};

/* Adds one for the bytes from LOWER up to UPPER past POINTER.  */
static void
add_stand_in (nest *n, ir_nodes *all, ir_node *call, ir_node *pointer,
              ir_node *lower, ir_node *upper, bool writes)
{
  ir_builder b = ir_after (n->fn, call);
  if (upper->block == call->block && upper->id > call->id)
    b = ir_after (n->fn, upper);
  ir_node *loop = ir_for (&b, lower, upper, 1);
  b = ir_at_end (n->fn, ir_body (loop));
  ir_node *address = ir_binary (&b, IR_PTRADD, pointer, ir_counter (loop));
  ir_load (&b, IR_I8, address);
  if (writes)
    ir_store (&b, address, ir_undef (n->fn, IR_I8));
  VEC_PUSH (n->arena, *all, loop);
}

/* libc.  */

/* Whether FN only reads the SIZE bytes at each of its two parameters.  */
static bool
only_compares (const ir_function *fn, const ir_node *size)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    {
      if (node->op == IR_OUTPUT || node->op == IR_YIELD
          || !(ir_traits (node) & (IR_READS | IR_WRITES | IR_EFFECT)))
        continue;
      footprint read
          = node->op == IR_LOAD ? footprint_of (node) : (footprint){ 0 };
      if (!read.base || read.base->op != IR_INPUT || read.base->imm > 1
          || read.address.count != 1 || read.address.constant < 0
          || size->op != IR_CONST
          || read.address.constant + read.bytes > size->imm)
        return false;
    }
  return true;
}

static bool
add_for_libc (nest *n, ir_nodes *all, ir_node *call)
{
  const char *kinds = libc_function_of (call)->arguments;
  ir_node *const *arguments = call->operands.items + 1;
  ir_builder b = ir_before (n->fn, call);
  ir_node *bytes = ir_i64 (&b, strchr (kinds, 'n') ? 1 : USUAL_BYTES);
  for (unsigned i = 0; kinds[i]; i++)
    if (kinds[i] == 'n')
      bytes = edit_exact (&b, IR_MUL, arguments[i], bytes);
    else if (kinds[i] == 's')
      {
        b = ir_after (n->fn, call);
        bytes = edit_exact (&b, IR_ADD, call, ir_i64 (&b, 1));
      }
    else if (kinds[i] == 'c')
      {
        const jit_link *link = link_behind (n->job, arguments[i]);
        if (!link || !link->fn || link->head.parameter_count != 2
            || !only_compares (link->fn, arguments[i - 1]))
          return false;
      }
  for (unsigned i = 0; kinds[i]; i++)
    if (strchr ("rsw", kinds[i]))
      add_stand_in (n, all, call, arguments[i], ir_i64 (&b, 0), bytes,
                    kinds[i] == 'w');
  return true;
}

/* The whole.  */

static bool
add_for_recursion (nest *n, ir_nodes *all, ir_node *call)
{
  reaches found;
  if (!inspect_recursion (n, call, &found))
    return false;
  VEC_FOR_EACH (it, found)
    add_stand_in (n, all, call, it->pointer, it->lower, it->upper, it->writes);
  return true;
}

ir_nodes
add_stand_ins (nest *n)
{
  ir_nodes calls = { 0 }, all = { 0 };
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (node->flags & IR_BOUNDED)
      VEC_PUSH (n->arena, calls, node);
  VEC_FOR_EACH (call, calls)
    if (!((*call)->flags & IR_LIBC ? add_for_libc
                                   : add_for_recursion) (n, &all, *call))
      nest_give_up (n, DAVIT_REASON_UNKNOWN_CALL, (*call)->location);
  n->has_stand_ins = calls.count;
  if (calls.count)
    nest_refresh (n);
  return all;
}

void
remove_stand_ins (nest *n, ir_nodes stand_ins)
{
  if (!n->has_stand_ins)
    return;
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    if (!n->hopeless.reason && is_counted (loop)
        && ir_has_flags_inside (ir_body (loop), IR_BOUNDED)
        && is_independent (loop_dependences (n, loop)))
      loop->flags |= IR_INDEPENDENT;
  VEC_FOR_EACH (each, stand_ins)
    ir_remove (*each);
  n->has_stand_ins = false;
  nest_refresh (n);
}
