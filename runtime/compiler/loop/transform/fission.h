/* Making two loops of one, between components of its dependence graph.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                            for i: t[i] = long_computation (i)
       total += long_computation (i)  for i: total += t[i]

   A cut says what only the first loop does, and what only the second.  No
   dependence may run back across it.  Whatever it leaves out, each loop works
   out for itself.  A value that crosses is passed through an array, and the
   loop is then strip-mined, so that the array does not grow with the count.

   The statements keep their order, so a component is a stretch of them: all
   that a backward dependence spans.  Stores that no dependence joins to the
   rest can be cut out from any depth.  */

#ifndef DAVIT_LOOP_TRANSFORM_FISSION_H
#define DAVIT_LOOP_TRANSFORM_FISSION_H

#include "analysis/slice.h"
#include "loop/analysis/nest.h"

/* A node directly in the loop's body.  */
typedef struct statement
{
  ir_node *node;
  bool repeatable; /* It may be computed again after a cut.  */
  bool serial;     /* Its component orders the iterations.  */
  bool tied;       /* It is in the component of the one before.  */
} statement;

typedef struct body
{
  nest *nest;
  ir_node *loop;
  VEC (statement) statements;
  ir_map statement_of;
  ir_map carried_in; /* For each carried value, its first statement.  */
} body;

/* Those of the counted LOOP.  A very long body gets no statements.  */
body find_components (nest *, ir_node *loop);

/* The statement that defines or holds VALUE, or null.  */
statement *statement_of (const body *, const ir_node *value);

typedef struct loop_cut
{
  body body;
  node_set first, second; /* Nodes and carried values.  */
  ir_node *rows; /* Unless null, buffers last through this loop around.  */
} loop_cut;

/* The cut just ahead of START, which is not tied.  */
loop_cut cut_before (const body *, const statement *start);

/* Sets *CUT to one that puts LOOP's stores to ARR first.  False if they depend
   on its other work, or that on them, or both need something long.  */
bool cut_out_array (nest *, ir_node *loop, const array *arr, loop_cut *cut);

/* Whether some value would have to cross through a new array.  */
bool needs_buffer (const loop_cut *);

/* The loop becomes the first of the two.  Call nest_tidy afterwards.  */
void apply_cut (const loop_cut *);

#endif
