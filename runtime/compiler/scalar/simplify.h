/* The parts of opt_simplify.  Private to it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SCALAR_SIMPLIFY_H
#define DAVIT_SCALAR_SIMPLIFY_H

#include "analysis/edit.h"
#include "analysis/fold.h"
#include "analysis/premise.h"
#include "analysis/range.h"

/* The steps of a round.  Each returns whether it changed anything, and keeps
   what it learns in SCRATCH.  */
bool simplify_values (ir_function *, ir_block *scope, arena *scratch);
bool simplify_memory (ir_function *, ir_block *scope, arena *scratch);
bool simplify_branches (ir_function *, ir_block *scope, arena *scratch);

/* The state of simplify_values.  */
typedef struct simplifier
{
  ir_function *fn;
  arena *scratch;
  range_analysis *ranges;
  ir_map replaced;
  struct value_table *available;
  ir_builder at; /* Just ahead of the node in hand.  */
  bool changed;
} simplifier;

/* Rules.  Each gets a node whose operands are simplified, with a constant on
   the right if they commute.  It returns a simpler value, or null.  */
ir_node *simplify_arithmetic (simplifier *, ir_node *);
ir_node *simplify_bitwise (simplifier *, ir_node *);
ir_node *simplify_comparison (simplifier *, ir_node *);
ir_node *simplify_logic (simplifier *, ir_node *);
ir_node *simplify_select (simplifier *, ir_node *);
ir_node *simplify_conversion (simplifier *, ir_node *);
ir_node *simplify_float (simplifier *, ir_node *);
ir_node *simplify_lanes (simplifier *, ir_node *);
ir_node *simplify_lanewise (simplifier *, ir_node *);

/* Rules for control nodes, which note their replacements themselves.  */

/* Puts something plainer just ahead of CONTROL if it can, and then returns
   true: CONTROL is not needed any more.  */
bool dissolve_control (simplifier *, ir_node *control);

/* Before and after the blocks of CONTROL are simplified.  */
void simplify_carried (simplifier *, ir_node *loop);
void simplify_results (simplifier *, ir_node *control);

/* The best value for NODE, which has just been put at SELF->at.  */
ir_node *simplify_new (simplifier *self, ir_node *node);

/* Shorthands for the rules.  All that they make is simplified.  */

static inline ir_node *
make_flagged (simplifier *self, ir_op op, unsigned flags, ir_node *left,
              ir_node *right)
{
  return simplify_new (self, edit_flagged (&self->at, op, flags, left, right));
}

static inline ir_node *
make_binary (simplifier *self, ir_op op, ir_node *left, ir_node *right)
{
  return make_flagged (self, op, 0, left, right);
}

/* The constant VALUE, of the type of MODEL.  */
static inline ir_node *
make_const (simplifier *self, const ir_node *model, ir_int value)
{
  return ir_const (self->fn, model->type, value);
}

static inline ir_node *
make_unary (simplifier *self, ir_op op, ir_type type, ir_node *value)
{
  return simplify_new (self, IR_EMIT (&self->at, op, type, value));
}

static inline ir_node *
make_not (simplifier *self, ir_node *value)
{
  return simplify_new (self, ir_not (&self->at, value));
}

static inline ir_node *
make_select (simplifier *self, ir_node *test, ir_node *if_true,
             ir_node *if_false)
{
  return simplify_new (self, ir_select (&self->at, test, if_true, if_false));
}

/* See ir_resize.  */
static inline ir_node *
make_resize (simplifier *self, ir_op extension, ir_type type, ir_node *value)
{
  ir_node *resized = ir_resize (&self->at, extension, type, value);
  return resized == value ? value : simplify_new (self, resized);
}

static inline value_range
range_here (simplifier *self, const ir_node *value)
{
  return range_in (self->ranges, value, self->at.block);
}

static inline bool
never_negative (simplifier *self, const ir_node *value)
{
  return range_here (self, value).lower >= 0;
}

static inline bool
always_holds (simplifier *self, ir_op op, const ir_node *left,
              const ir_node *right)
{
  return range_compare (self->ranges, op, left, right, self->at.block).lower;
}

/* Whether NODE is OP with a constant second operand, and then that.  */
static inline bool
match_with_const (const ir_node *node, ir_op op, ir_int *constant)
{
  if (node->op != op || ir_operand (node, 1)->op != IR_CONST)
    return false;
  *constant = ir_operand (node, 1)->imm;
  return true;
}

#endif
