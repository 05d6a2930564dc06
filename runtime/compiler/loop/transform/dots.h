/* Taking the terms of a contraction a word at a time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_TRANSFORM_DOTS_H
#define DAVIT_LOOP_TRANSFORM_DOTS_H

#include "analysis/slice.h"
#include "loop/analysis/nest.h"

/* How one sum of products becomes a sum of dots.  */
typedef struct dot_form
{
  ir_op op;
  ir_node *factors[2]; /* In the order of the op's operands.  */
  unsigned of_rows;    /* Which of them the rows decide.  */
  bool is_biased;      /* That one has bytes of the other signedness.  */
} dot_form;

/* A loop that does nothing but sum products, each of a narrow value from the
   rows and one from the columns.  */
typedef struct dot_loop
{
  ir_node *loop;
  const ir_node *rows;
  VEC (dot_form) forms; /* For each of its results.  */
  unsigned parts;       /* The terms in a word.  */
} dot_loop;

typedef VEC (dot_loop) dot_loops;

/* Whether a target has the dot OP.  */
typedef bool dot_test (const nest *, ir_op op);

/* Those in COLUMNS, a loop in ROWS, for which the target HAS dots.  */
dot_loops find_dot_loops (nest *, const ir_node *rows, const ir_node *columns,
                          dot_test *has);

/* Puts a loop over whole words ahead of the given one, which keeps the last
   few iterations.  The new loop is returned.  Its first results add the dots
   of the forms; any others need nothing from the rows.  */
ir_node *sum_in_dots (nest *, const dot_loop *);

/* The dot that such a LOOP adds to its result number INDEX.  */
ir_node *dot_added_to (const ir_node *loop, unsigned index);

#endif
