/* Taking the terms of a contraction a word at a time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_DOTS_H
#define DAVIT_MAP_CPU_DOTS_H

#include "loop/analysis/factors.h"

/* How one sum of products becomes a sum of dots.  */
typedef struct dot_form
{
  ir_op op;
  ir_node *factors[2]; /* Their bits, as the op's operands come.  */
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

/* Those in COLUMNS, a loop in ROWS, for which the target has dots.  */
dot_loops find_dot_loops (nest *, const ir_node *rows, const ir_node *columns);

/* Puts a loop over whole words ahead of the given one, which keeps the last
   few iterations.  The new loop is returned.  Its first results add the dots
   of the forms; any others need nothing from the rows.  */
ir_node *sum_in_dots (nest *, const dot_loop *);

#endif
