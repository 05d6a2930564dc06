/* Carried values that parts of a loop can compute on their own.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_ANALYSIS_REDUCTION_H
#define DAVIT_LOOP_ANALYSIS_REDUCTION_H

#include "loop/analysis/nest.h"

typedef enum carry_kind
{
  CARRY_RECURRENCE,  /* None of the others: it orders the iterations.  */
  CARRY_ORDERED_SUM, /* A float sum or product, which does so unless relaxed.
                      */
  CARRY_REDUCTION,
  CARRY_LAST,    /* Replaced now and then, and never read.  */
  CARRY_BEST,    /* Replaced by each value that beats it.  */
  CARRY_PAYLOAD, /* Replaced along with a best value: its index, say.  */
  CARRY_WHEN,    /* The iteration that last replaced another value.  */
  CARRY_SCAN     /* A recurrence that every lane has in full; see scan.h.  */
} carry_kind;

/* When a new value beats the best so far.  */
typedef struct contest
{
  ir_op compare;
  bool best_on_left;
  bool negated;
  bool nan_loses; /* As in fmin and fmax.  */
} contest;

typedef struct carry
{
  carry_kind kind;
  ir_op op;        /* Of a reduction.  */
  contest contest; /* Of a best value.  */
  /* For a payload or a `when', the value that it follows.  */
  unsigned leader;
  unsigned when; /* For a last or best value, after prepare_carried.  */
} carry;

/* One for each carried value of a loop.  */
typedef VEC (carry) carry_list;

carry_list classify_carried (ir_function *, const ir_node *loop);

/* Why CARRIED orders the iterations, or DAVIT_REASON_NONE.  */
davit_reason carry_obstacle (const carry *carried);

static inline ir_int
largest_signed (ir_type type)
{
  return ((ir_int)1 << (ir_bits (type) - 1)) - 1;
}

/* What changes nothing under OP: a sum, an extreme or a bitwise op.  */
ir_node *neutral_value (ir_function *, ir_op op, ir_type);

/* What a part of the loop starts from, given what the whole does.  */
ir_node *partial_start (ir_function *, const carry *, ir_node *initial);

/* Combines MORE into TOTAL, both with a value for each of CARRIED.  They may
   be vectors.  */
void combine_partials (ir_builder *, const carry_list *carried,
                       ir_node **total, ir_node *const *more);

/* Classifies what LOOP carries, and makes it fit to run in parts: it records
   when it replaces each last or best value, and its sums may wrap.  */
carry_list prepare_carried (nest *, ir_node *loop);

#endif
