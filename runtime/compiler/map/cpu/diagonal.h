/* Running the rows of a wavefront in the lanes of vectors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_DIAGONAL_H
#define DAVIT_MAP_CPU_DIAGONAL_H

#include "loop/analysis/nest.h"

/* A load of what STORE wrote, or will write, so many iterations away.  */
typedef struct neighbour
{
  const ir_node *load, *store;
  int rows, columns;
} neighbour;

typedef struct diagonal
{
  const ir_node *rows, *columns;
  int lag;        /* The columns by which each row trails the one above.  */
  unsigned lanes; /* 1 if the rows are to run as scalar code.  */
  VEC (neighbour) neighbours;
  /* Vectors keep this many columns away from the two ends of a row.  */
  int left_margin, right_margin;
} diagonal;

enum
{
  /* The steps of a vector band are a multiple of this.  */
  DIAGONAL_STEPS = 4
};

/* COLUMNS is the perfect inner loop of ROWS.  */
diagonal plan_diagonal (nest *, const ir_node *rows, const ir_node *columns,
                        int lag);

/* Runs D's lanes of rows from TOP, which is not the first, for STEPS columns.
   The top one starts at column START.  Both are counted from zero.  */
void emit_diagonal (nest *, ir_builder, const diagonal *d, ir_node *top,
                    ir_node *start, ir_node *steps);

#endif
