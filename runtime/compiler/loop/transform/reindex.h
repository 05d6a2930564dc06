/* Running the body of a nest under other loops.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [0, m)          for d in [0, m + n − 1)
       for j in [0, n)   =>     for r in [max (0, d + 1 − n), min (m, d + 1))
         f (i, j)                 f (r, d − r)

   First build the new loops ahead of the old, with enter_image or enter_loop;
   then reindex_loops moves the body.  The caller answers for the new order,
   and for no counter or bound overflowing.  */

#ifndef DAVIT_LOOP_TRANSFORM_REINDEX_H
#define DAVIT_LOOP_TRANSFORM_REINDEX_H

#include "ir/build.h"

enum
{
  /* With more, finding an image's bounds could need divisions.  */
  MAX_INDICES = 3
};

/* Adds a loop, moves B into it, and returns its counter.  */
ir_node *enter_loop (ir_builder *b, ir_node *lower, ir_node *upper);

typedef struct grid
{
  ir_node *outer, *inner;
  ir_node *width;
  ir_node *row_start; /* The old counter at the inner one's zero.  */
} grid;

/* Adds two loops that go through [LOWER, UPPER) in rows of WIDTH, the first
   and the last of which are cut short, and moves B into the inner one.  LOWER
   is not negative.  */
grid enter_rows (ir_builder *b, ir_node *lower, ir_node *upper,
                 ir_node *width);

/* One row of an affine map: an old index, which lies in [LOWER, UPPER), is the
   sum of the new counters, outermost first, times FACTORS.  */
typedef struct affine_index
{
  int factors[MAX_INDICES];
  ir_node *lower, *upper;
} affine_index;

/* Adds COUNT nested loops that go through the box of the COUNT indices of MAP,
   each point once, and moves B into the last.  VALUES gets the indices.  MAP
   must be invertible and totally unimodular, as skews by one, reversals and
   permutations are.  */
void enter_image (ir_builder *b, unsigned count, const affine_index *map,
                  ir_node **values);

/* Moves to B what is in the COUNT perfectly nested loops that end with INNER,
   and removes them.  VALUES, outermost first, stand for their counters.  If
   one loop carries values, COUNT must be 1 and only loops may lie around B;
   they then carry those.  */
void reindex_loops (ir_builder *b, ir_node *inner, unsigned count,
                    ir_node *const *values);

/* The case of one loop for one, in the same order: LOOP, with its flags and
   any early exit, counts t from zero up to TRIPS, and FIRST + STEP · t stands
   for its old counter.  */
void count_from_zero (ir_function *, ir_node *loop, ir_node *first,
                      int64_t step, ir_node *trips);

#endif
