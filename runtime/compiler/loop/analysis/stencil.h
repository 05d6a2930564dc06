/* A loop over time whose steps update each element from its neighbours.
   SPDX-License-Identifier: GPL-3.0-or-later

     for t
       for i, j: b[i][j] = a[i − 1][j] + k[i][j]     a sweep
       for j: b[0][j] = b[1][j]                      one pinned to row 0
       for i, j: a[i][j] = b[i][j]

   Here a and b are fields; k is only read, and so may be reached in any way
   that does not depend on them.  find_stencil finds the fields and the
   statements.  How far those reach can then be asked in two ways:

   - find_row_reach bounds it along the outermost axis, by dependence tests.
     A row may hold anything.  That is enough to tile the loops as they are.
   - find_taps gives each access's offset on each of up to two axes, which is
     what it takes to keep the fields somewhere else.  */

#ifndef DAVIT_LOOP_ANALYSIS_STENCIL_H
#define DAVIT_LOOP_ANALYSIS_STENCIL_H

#include "analysis/slice.h"
#include "loop/analysis/nest.h"

/* In one dimension, all elements are in row zero.  */
enum
{
  DOWN,
  ACROSS,
  AXES,

  FURTHEST_NEIGHBOUR = 4,
  /* A loop with fewer iterations is not worth taking for one over time.  */
  FEWEST_STEPS = 3
};

/* Elements from LOWER up to just before UPPER, in terms of invariants.  */
typedef struct box
{
  interval along[AXES];
} box;

/* An array that the steps write.  All but MODEL is from find_taps.  */
typedef struct field
{
  const memory_access *model; /* A store to it.  */
  ir_type type;
  const poly *pitch; /* The bytes of a row; zero if it is not flat.  */
  box reached, written;
  /* The pass that overwrites it before the step has read any, or null; and an
     invariant bool for whether it does.  */
  const struct pass *filler;
  ir_node *is_filled;
} field;

/* An access to a field, so far from the element that its pass updates.  */
typedef struct tap
{
  const memory_access *access;
  unsigned field;
  /* Where it is clamped, say, the GAP differs from point to point.  */
  const poly *gap[AXES];
  int least[AXES], most[AXES];
} tap;

/* Stores to one element of each of some fields, and the loops around them.
   Its points are independent.  */
typedef struct pass
{
  ir_node *statement;      /* Its last node in the step.  */
  ir_node *loops[AXES];    /* Null where it stays at one place.  */
  const poly *shift[AXES]; /* Its element, less the loop's counter.  */
  VEC (tap) taps;
  node_set slice; /* What one point runs.  */
} pass;

/* A statement, seen by rows.  */
typedef struct sweep
{
  ir_node *node;
  /* The row that it works on: its counter if NODE is a loop over rows, else an
     invariant, as for a boundary condition.  */
  const poly *row;
  bool is_pinned;
} sweep;

typedef struct stencil
{
  nest *nest;
  ir_node *loop;
  VEC (field) fields;
  /* A step's nodes: those that have to do with a field, in order; those that
     all points share; and the branches around whole statements.  */
  ir_nodes statements;
  node_set common, branches;

  /* From find_row_reach.  No sweep meets one more than REACH rows away.  */
  VEC (sweep) sweeps;
  int64_t reach;

  /* From find_taps.  */
  bool has_rows;
  VEC (pass *) passes;
  ir_node *is_valid; /* A bool that the boxes depend on.  */
} stencil;

/* Whether LOOP, which may then be one, is counted, carries no value, and has
   no effect but on some fields.  */
bool find_stencil (nest *, ir_node *loop, stencil *);

/* The field that A may touch, or null.  */
field *field_of (const stencil *, const memory_access *a);

/* Whether NODE itself may touch a field.  */
bool touches_field (const stencil *, const ir_node *node);

/* Takes in the nodes that have been added to the steps since.  */
void sort_statements (stencil *);

/* Whether the loop still has the same statements.  */
bool is_current (const stencil *);

/* By rows.  */

/* False unless each statement is a sweep, and their reach is short.  */
bool find_row_reach (stencil *);

/* The sweep that A is in, or null.  */
const sweep *sweep_of (const stencil *, const memory_access *a);

/* By elements.  */

/* False unless each access to a field is a tap of some pass.  */
bool find_taps (stencil *);

/* Brings the statements and the passes' slices up to date, once the taps'
   addresses are computed in another way.  */
void refresh_taps (stencil *);

/* How far STEPS steps carry a value away from one END of AXIS: the low one if
   that is 0, the high one if 1.  */
unsigned reach_of_steps (const stencil *, unsigned steps, unsigned axis,
                         unsigned end);

/* Whether P goes through the grid, and not only along a boundary.  */
static inline bool
is_sweep (const stencil *s, const pass *p)
{
  return p->loops[ACROSS] && (p->loops[DOWN] || !s->has_rows);
}

/* The elements that P updates.  */
box box_of_pass (nest *, const pass *p);

#endif
