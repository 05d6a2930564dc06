/* What floating-point ops do beside their results.
   SPDX-License-Identifier: GPL-3.0-or-later

     r = sqrt errno x        =>     r = sqrt x
                                    if (rarely r is a NaN)
                                      if (x is none) set_errno EDOM

   Until then such an op stays where the source has it, like a division.  */

#include "scalar/float-status.h"

#include <errno.h>
#include <math.h>

#include "analysis/edit.h"
#include "analysis/premise.h"
#include "ir/make.h"

enum
{
  MAX_DEPTH = 16
};

/* errno.  */

/* A NaN may pass.  ASSUMED holds the carried values that are being asked
 * about.
 */
static bool
is_never_negative (ir_node *value, ir_map *assumed, unsigned depth)
{
  unsigned index;
  choice either;
  ir_node *parts[2], *loop = carrying_loop (value, &index);
  if (value->op == IR_CONST)
    return ir_float_value (value) >= 0;
  if (value->op == IR_FABS || value->op == IR_SQRT || value->op == IR_UITOF
      || (value->op == IR_FMUL
          && ir_operand (value, 0) == ir_operand (value, 1))
      || ir_map_get (assumed, value))
    return true;

  if (loop)
    {
      ir_map_put (assumed, ir_carried (loop, index), loop);
      parts[0] = *ir_initial (loop, index), parts[1] = *ir_next (loop, index);
    }
  else if (match_choice (value, &either))
    parts[0] = either.values[0], parts[1] = either.values[1];
  else if (value->op == IR_FADD || value->op == IR_FMUL
           || value->op == IR_FCONVERT)
    parts[0] = ir_operand (value, 0),
    parts[1] = ir_operand (value, value->operands.count - 1);
  else
    return false;
  return depth && is_never_negative (parts[0], assumed, depth - 1)
         && (parts[0] == parts[1]
             || is_never_negative (parts[1], assumed, depth - 1));
}

/* Whether a branch around USER has found VALUE not to be negative.  */
static bool
is_tested (const ir_node *user, const ir_node *value)
{
  const ir_node *up = ir_parent (user);
  premises known = { 0 };
  if (up && up->op == IR_IF)
    premises_of_arm (&known, up, user->block == up->blocks[1]);
  for (const premise *it = known.items; it < known.items + known.count; it++)
    if ((it->test->op == IR_FLT || it->test->op == IR_FLE)
        && ir_operand (it->test, it->truth) == value
        && ir_operand (it->test, !it->truth)->op == IR_CONST
        && ir_float_value (ir_operand (it->test, !it->truth)) >= 0)
      return true;
  return up && is_tested (up, value);
}

void
status_drop_needless_errno (ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_SQRT && node->flags & IR_ERRNO
        && (is_tested (node, ir_operand (node, 0))
            || is_never_negative (ir_operand (node, 0),
                                  &(ir_map){ .arena = fn->arena }, MAX_DEPTH)))
      node->flags &= ~IR_ERRNO;
}

typedef ir_node *float_test (ir_builder *, ir_node *);

static ir_node *
is_nan (ir_builder *b, ir_node *value)
{
  return ir_binary (b, IR_FUNORD, value, value);
}

static ir_node *
is_infinite (ir_builder *b, ir_node *value)
{
  return ir_binary (b, IR_FEQ, ir_unary (b, IR_FABS, value),
                    ir_const_float (b->fn, value->type, INFINITY));
}

/* The builder for a rare arm that runs if TEST holds in any lane.  */
static ir_builder
if_any (ir_builder *b, ir_node *test)
{
  ir_node *branch = ir_if (b, make_any (b, test));
  branch->flags = IR_RARE;
  return ir_at_end (b->fn, branch->blocks[0]);
}

/* Sets errno to NUMBER if the result of NODE is odd, and no operand was.  */
static void
report_new (ir_function *fn, ir_node *node, float_test *is_odd, int number)
{
  ir_builder after = ir_after (fn, node);
  ir_node *is_new = is_odd (&after, node);
  ir_builder b = if_any (&after, is_new);
  VEC_FOR_EACH (operand, node->operands)
    if (ir_is_float ((*operand)->type))
      is_new
          = ir_binary (&b, IR_AND, is_new, ir_not (&b, is_odd (&b, *operand)));
  b = if_any (&b, is_new);
  ir_emit (&b, IR_SET_ERRNO, IR_VOID, 0, NULL)->imm = number;
}

void
status_set_errno (ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->flags & IR_ERRNO && ir_is_float (node->type)
        && (node->op != IR_CALL
            || (launch_around (node) && !(node->flags & IR_LIFTED))))
      {
        node->flags &= ~IR_ERRNO;
        report_new (fn, node, is_nan, EDOM);
        if (node->op == IR_CALL)
          report_new (fn, node, is_infinite, ERANGE);
      }
}

/* The flags.  */

void
status_ignore_flags (ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    node->flags &= ~IR_RAISES;
}

/* LEFT OP RIGHT, with no signal for a NaN.  */
static ir_node *
compare_quietly (ir_builder *b, ir_op op, ir_node *left, ir_node *right)
{
  ir_node *is_unordered = ir_binary (b, IR_FUNORD, left, right);
  left = ir_select (b, is_unordered, ir_const_float (b->fn, left->type, 1),
                    left);
  right = ir_select (b, is_unordered, ir_const (b->fn, right->type, 0), right);
  return edit_flagged (b, op, IR_RAISES, left, right);
}

/* What gives NODE's value and raises nothing; or null.  */
static ir_node *
quiet_form (ir_builder *b, const ir_node *node)
{
  if (node->op == IR_FLT || node->op == IR_FLE)
    return compare_quietly (b, node->op, ir_operand (node, 0),
                            ir_operand (node, 1));
#ifdef __x86_64__
  if (node->op == IR_FMIN || node->op == IR_FMAX)
    {
      ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
      ir_node *wins = node->op == IR_FMIN
                          ? compare_quietly (b, IR_FLT, left, right)
                          : compare_quietly (b, IR_FLT, right, left);
      return ir_select (b, ir_binary (b, IR_OR, wins, is_nan (b, right)), left,
                        right);
    }
#endif
  return NULL;
}

/* Whether NODE is made of arithmetic that the source does not have.  */
static bool
may_raise_unasked (const ir_node *node)
{
  if (ir_is_half (node->type)
      || (node->operands.count && ir_is_half (ir_operand (node, 0)->type)))
    return node->op != IR_LOAD && node->op != IR_INPUT
           && node->op != IR_OUTPUT;
  return ir_may_raise (node->op) && node->op != IR_CALL
         && !(node->flags & IR_RAISES);
}

ir_node *
status_keep_flags (ir_function *fn)
{
  for (ir_node *node = fn->body->first, *next; node; node = next)
    {
      next = ir_next_nested (node, fn->body);
      if (!may_raise_unasked (node))
        continue;
      ir_builder b = ir_before (fn, node);
      ir_node *quiet = ir_is_half (ir_operand (node, 0)->type)
                           ? NULL
                           : quiet_form (&b, node);
      if (!quiet)
        return node;
      ir_replace (node, quiet);
      ir_remove (node);
    }
  return NULL;
}
