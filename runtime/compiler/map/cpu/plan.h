/* Choosing what to do with each loop of a nest, and doing it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_PLAN_H
#define DAVIT_MAP_CPU_PLAN_H

#include "loop/analysis/loop-dependences.h"
#include "map/cpu/diagonal.h"
#include "map/cpu/tile.h"
#include "map/cpu/time-tile.h"
#include "map/vector/vectorise.h"

typedef struct loop_plan
{
  ir_node *loop;
  double cycles; /* Of the whole loop, on one thread.  */
  vector_plan vector;
  ir_nodes repeated; /* To be packed once for each vector.  */
  /* With a tile, LOOP is the rows, and this the columns.  */
  ir_node *columns;
  tile_plan tile;
  bool skip_scans;
  bool time_tiles;
  bool threads;
  bool in_pieces; /* They share out the grid's inner axes too.  */
  /* The threads take strips of this inner loop, each through all of LOOP.  */
  ir_node *striped;
  unsigned narrowest_stripe;
  /* LOOP and this inner loop run as a wavefront.  */
  ir_node *diagonal;
  diagonal wave;
  VEC (struct loop_plan *) inner; /* Unless LOOP is vectorised or tiled.  */
} loop_plan;

/* Plans LOOP and all inside it.  */
loop_plan *plan_loop (nest *, ir_node *loop);

/* Whether threads can take the whole of PLAN's loop, or of a stage of it.  */
bool is_shared_out (nest *, const loop_plan *plan);

/* Carries PLAN out, and adds to the nest's gains.  */
void apply_plan (nest *, loop_plan *plan);

#endif
