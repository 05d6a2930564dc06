/* Contractions: sums whose operands are reused by the loops around them.
   SPDX-License-Identifier: GPL-3.0-or-later

     for b, i, k, j                            batch b; rows i; columns j;
       c[b][i][j] += x[b][i][k] * y[b][k][j]   sums k; operands x and y

   The loops may come in any order.  A sum is whatever a loop carries, or keeps
   in one place in memory, by any arithmetic.  Only the flow of values is read,
   so the nest's accesses need not be current.  Nothing here says that loops
   may be reordered: that is for each client to ask.  */

#ifndef DAVIT_LOOP_ANALYSIS_CONTRACTION_H
#define DAVIT_LOOP_ANALYSIS_CONTRACTION_H

#include "analysis/slice.h"
#include "loop/analysis/nest.h"

typedef enum loop_role
{
  ROLE_BATCH,  /* Each iteration has operands of its own.  */
  ROLE_ROW,    /* The iterations share an operand.  */
  ROLE_COLUMN, /* Likewise: the innermost such, and any that share the same. */
  ROLE_SUM,
  LOOP_ROLES
} loop_role;

/* A load that the sums need, inside the outermost of their loops.  */
typedef struct contraction_operand
{
  ir_node *load;
  node_set moves_with; /* Loops.  */
  bool is_index;       /* Only the addresses of others need it.  */
} contraction_operand;

typedef struct contraction
{
  ir_node *root;   /* The outermost loop that carries the sums, or a store. */
  ir_nodes totals; /* Its results, or what it stores.  */
  ir_nodes loops[LOOP_ROLES];
  VEC (contraction_operand) operands; /* In the order of the text.  */
} contraction;

typedef VEC (contraction) contraction_list;

/* Those inside the loop SCOPE that have a column.  Loops around SCOPE have no
   role.  */
contraction_list find_contractions (nest *, const ir_node *scope);

/* The one among them that has ROOT, or null.  */
const contraction *contraction_at (nest *, ir_node *root,
                                   const ir_node *scope);

/* Whether the iterations of OUTER share an operand that moves with INNER, from
   a loop further in.  A tile loads that once for all its rows.  */
bool shares_an_operand (nest *, const ir_node *outer, const ir_node *inner);

/* Whether at most one bound of COLUMNS moves with ROWS, and that evenly.  The
   ranges of neighbouring rows then leave no gap.  */
bool columns_are_gapless (nest *, const ir_node *rows, const ir_node *columns);

/* Whether neither does.  */
bool is_rectangle (nest *, const ir_node *rows, const ir_node *columns);

#endif
