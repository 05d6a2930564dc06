/* What the loops and branches around a block say about its integers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_DOMAIN_H
#define DAVIT_ANALYSIS_DOMAIN_H

#include "analysis/poly.h"

/* A list of polynomials that are each at least zero.  Lists share their
   tails; null is the empty one.  */
typedef struct domain
{
  const poly *nonnegative;
  const struct domain *next;
} domain;

/* What holds wherever BLOCK runs.  */
const domain *domain_of (algebra *, const ir_block *block);

/* KNOWN, and what follows from CONDITION being TRUTH.  */
const domain *domain_assuming (algebra *, const domain *known,
                               ir_node *condition, bool truth);

/* KNOWN, and the bounds of the counter of LOOP.  */
const domain *domain_within (algebra *, const domain *known,
                             const ir_node *loop);

/* The number of times that LOOP, a `for' with step 1, runs, unless that is
   negative.  */
const poly *trip_count (algebra *, const ir_node *loop);

/* No less than any value of P.  It sees that min (x + 2, w) − max (x − 1, 0)
   is at most 3.  */
ir_int greatest_value (algebra *, const poly *p);

/* Computes the trip count, or zero.  */
ir_node *emit_trip_count (ir_builder *, const ir_node *loop);

/* For a DIVIDEND that is not negative, and a positive DIVISOR.  */
ir_node *ceiling_quotient (ir_builder *, ir_node *dividend, ir_node *divisor);

/* The i64 VALUE, which is known to lie from LOWER to UPPER.  */
ir_node *known_within (ir_builder *, ir_node *value, ir_int lower,
                       ir_int upper);

#endif
