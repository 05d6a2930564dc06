/* Bounds on an integer over a whole loop nest, computed ahead of it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_BOUNDS_H
#define DAVIT_ANALYSIS_BOUNDS_H

#include "analysis/domain.h"

typedef struct bounder
{
  algebra *algebra;
  /* A bound has no atom from inside SCOPE, and is computed at B.  */
  const ir_node *scope;
  ir_builder b;
  /* Takes an atom to an `interval' that an inspection found; may be null.  */
  const ir_map *inspected;

  /* A bool that must be true for the bounds to be right.  */
  ir_node *valid;
  /* After a failure, an atom whose bounds would have helped, or null.  */
  ir_node *culprit;
  unsigned steps_left;
  const struct search *search; /* See bounds.c.  */
} bounder;

/* Both ends are included.  */
typedef struct interval
{
  const poly *lower, *upper;
} interval;

/* A bounder that computes just ahead of SCOPE.  */
bounder bounder_for (algebra *, ir_node *scope);

/* No less, or no more, than any value that P takes where KNOWN holds.  Null
   if none is found.  If P never runs, the bound can be anything.  */
const poly *upper_bound (bounder *, const poly *p, const domain *known);
const poly *lower_bound (bounder *, const poly *p, const domain *known);

/* Both bounds.  False unless both are found.  */
bool find_interval (bounder *, const poly *p, const domain *known, interval *);

/* The least interval around *HULL and MORE.  A null LOWER is the empty one. */
void widen_interval (bounder *, interval *hull, interval more);

/* Computes the bound P.  VALID then covers overflow.  */
ir_node *bound_value (bounder *, const poly *p);

/* A bool for P ≥ 0, which is a constant if the ranges decide it.  */
ir_node *bound_is_nonnegative (bounder *, const poly *p);

/* A && B, folded where one is a constant.  */
ir_node *both (ir_builder *, ir_node *a, ir_node *b);

#endif
