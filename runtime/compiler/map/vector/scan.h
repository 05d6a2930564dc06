/* Recurrences that the lanes of a vector can work out together.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_VECTOR_SCAN_H
#define DAVIT_MAP_VECTOR_SCAN_H

#include "map/vector/widen.h"

enum
{
  MAX_SCAN_LANES = 64
};

/* A carried value x whose next is KEEPS ? (x ± STEP) OP OWN : OWN, where
   neither KEEPS nor OWN depends on x.  */
typedef struct scan
{
  unsigned index;
  ir_op op;       /* IR_UNDEF if x is never kept.  */
  ir_node *step;  /* Invariant, or null.  OP is then a minimum or maximum.  */
  bool subtracts; /* It is x − STEP.  */
  bool may_wrap;  /* Nothing promises that x + STEP fits.  */
  bool restarts;  /* KEEPS may be false.  */
  /* Unless it is zero, the next value is (x · FACTOR + OWN) & MASK instead. */
  ir_int factor, mask;

  bool is_steady; /* OWN is invariant, so composing costs the loop nothing.  */

  /* Set by prepare_scans.  Both values are known once LAST has run, or from
     the start of the body if that is null.  */
  ir_node *keeps, *own;
  const ir_node *last;
} scan;

/* In an order where each depends only on those before it.  */
typedef VEC (scan) scan_list;

/* A scan for each value that orders the iterations of LOOP.  Empty if there is
   none such, or if one is no scan.  */
scan_list find_scans (nest *, const ir_node *loop);

/* What SCANS add to an iteration of LANES lanes.  */
double scan_cycles (const nest *, const ir_node *loop, const scan_list *scans,
                    unsigned lanes);

/* Makes LOOP compute what its SCANS need first.  Returns a bool for whether
   they can run in vectors.  It does not refresh.  */
ir_node *prepare_scans (nest *, ir_node *loop, scan_list *scans);

/* Given X, which has in every lane what the first starts from, defines the
   carried value for each.  Returns the same for the next vector.  */
ir_node *widen_scan (widener *, const scan *, ir_node *x);

#endif
