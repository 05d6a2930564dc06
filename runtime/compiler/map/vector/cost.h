/* Guessing how long loops take, with and without vectors.
   SPDX-License-Identifier: GPL-3.0-or-later

   The unit is about a cycle.  Only comparisons matter.  */

#ifndef DAVIT_MAP_VECTOR_COST_H
#define DAVIT_MAP_VECTOR_COST_H

#include "map/vector/lanes.h"
#include "target/cycles.h"

/* One iteration of LOOP as scalar code, where the loops inside take what
   INNER maps them to: a pointer to their cycles.  */
double scalar_iteration_cycles (nest *, const ir_node *loop,
                                const ir_map *inner);

/* How one vector iteration would be run.  */
typedef struct vector_shape
{
  unsigned lanes;
  bool masked;
  /* In a tile: how many run together, and the values that come from panels. */
  unsigned rows;
  const ir_nodes *packed;
} vector_shape;

double vector_iteration_cycles (const lane_view *, vector_shape);

/* The sizes of the narrowest and the widest elements that vary.  */
void find_element_sizes (const lane_view *, unsigned *narrowest,
                         unsigned *widest);

/* The bytes of each lane that one of the inner loops carries, at most.  */
unsigned accumulator_bytes (const lane_view *);

#endif
