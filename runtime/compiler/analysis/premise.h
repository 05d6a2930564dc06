/* What follows from a bool being true, or false.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_PREMISE_H
#define DAVIT_ANALYSIS_PREMISE_H

#include "ir/ir.h"

enum
{
  MAX_PREMISES = 24
};

typedef struct premise
{
  ir_node *test;
  bool truth;
} premise;

typedef struct premises
{
  premise items[MAX_PREMISES];
  unsigned count;
} premises;

/* Fills KNOWN with TEST having TRUTH, and with what that says of the tests
   that it is made from.  Some of those may stand in arms that it shows to
   have run.  */
void premises_from (premises *known, ir_node *test, bool truth);

/* The same for the condition of BRANCH in its arm number ARM.  */
void premises_of_arm (premises *known, const ir_node *branch, unsigned arm);

typedef enum decision
{
  KNOWN_FALSE,
  KNOWN_TRUE,
  NOT_KNOWN
} decision;

decision premises_decide (const premises *known, ir_node *test);

/* VALUE, seen through the selects and branches that KNOWN decides.  The
   answer may stand inside such a branch.  */
ir_node *premises_resolve (const premises *known, ir_node *value);

/* Whether BRANCH stands in a `while' that ends if its second arm runs.  */
bool decides_loop (const ir_node *branch);

/* Whether TEST holds only for a NaN, and so hardly ever.  */
bool is_seldom_true (const ir_node *test);

/* An integer comparison, which need not be a node.  */
typedef struct comparison
{
  ir_op op;
  ir_node *left, *right;
} comparison;

static inline bool
is_comparison (const ir_node *node)
{
  return ir_ops[node->op].shape == IR_SHAPE_INT_COMPARE;
}

/* What holds when the integer comparison TEST has TRUTH.  */
comparison comparison_of (const ir_node *test, bool truth);

/* The bool that NODE negates, or null.  */
ir_node *negated_test (const ir_node *node);

/* What arm number ARM yields for RESULT, a result of an `if'.  */
static inline ir_node *
arm_value (const ir_node *result, unsigned arm)
{
  return ir_operand (result->owner->blocks[arm]->last, (unsigned)result->imm);
}

/* A value that is one of two: a `select', or a result of an `if'.  */
typedef struct choice
{
  ir_node *test;
  ir_node *values[2]; /* If true, and if false.  */
} choice;

bool match_choice (const ir_node *value, choice *);

#endif
