/* A loop over time whose steps update each element from its neighbours.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_STENCIL_H
#define DAVIT_MAP_GPU_STENCIL_H

#include "analysis/slice.h"
#include "map/gpu/buffers.h"

/* In one dimension, all elements are in row zero.  */
enum
{
  DOWN,
  ACROSS,
  AXES,

  FURTHEST_NEIGHBOUR = 4
};

/* Elements from LOWER up to just before UPPER, in terms of invariants.  */
typedef struct box
{
  interval along[AXES];
} box;

/* An array that the steps write.  */
typedef struct field
{
  const memory_access *model;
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

typedef struct stencil
{
  nest *nest;
  ir_node *loop;
  bool has_rows;
  VEC (field) fields;
  VEC (pass *) passes;
  /* The nodes of a step that all points share; and its branches around whole
     passes.  */
  node_set common, branches;
  ir_node *is_valid; /* A bool that the boxes depend on.  */
} stencil;

/* Whether LOOP is one.  The buffers have not been mapped yet.  */
bool find_stencil (nest *, ir_node *loop, stencil *);

/* Once they have, takes in the nodes that find device addresses.  */
void refresh_stencil (stencil *);

/* Whether P goes through the grid, and not only along a boundary.  */
static inline bool
is_sweep (const stencil *s, const pass *p)
{
  return p->loops[ACROSS] && (p->loops[DOWN] || !s->has_rows);
}

/* The elements that P updates.  */
box box_of_pass (nest *, const pass *p);

#endif
