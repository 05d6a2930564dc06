/* Writing the vector form of a loop's body.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_VECTOR_WIDEN_H
#define DAVIT_MAP_VECTOR_WIDEN_H

#include "map/vector/lanes.h"

typedef struct widener
{
  const lane_view *view;
  ir_builder b;
  unsigned lanes;
  /* Unless it is 0, the iterations are dealt to the lanes as lane_of says, in
     registers of so many.  */
  unsigned dealt;
  /* No iteration touches what another writes, so stores may be delayed.  */
  bool independent;

  /* The new form of each uniform value, with the first lane's counter; and of
     each varying one.  */
  ir_map scalars, vectors;
  ir_map words;   /* By their leaders; see find_word.  */
  ir_map blocked; /* Accesses made in a block; for a load, its vector.  */

  /* The lanes that run, or null for all.  Whatever is uniform runs as if one
     did, so an empty mask is branched around unless that does no harm.  */
  ir_node *mask;

  /* In a strip: what MASK is outside all branches, and a bool for whether that
     has every lane.  */
  ir_node *strip_mask, *is_full;
  node_set unmasked; /* The accesses that every lane has just made.  */
  /* Stores that wait for the other fields of their element.  */
  access_list delayed;
} widener;

/* A widener for the iterations from FIRST on, which writes at B.  */
widener widener_for (const lane_view *, ir_builder b, unsigned lanes,
                     ir_node *first);

/* Lets W, which has written nothing, run the iterations in any of its lanes.
 */
void deal_iterations (widener *);

/* The lane that runs ITERATION, counted from the first.  */
int lane_of (const widener *, unsigned iteration);

/* Writes the nodes from FIRST up to END.  */
void widen_nodes (widener *, const ir_node *first, const ir_node *end);

/* Writes BLOCK, but for its yield.  */
void widen_block (widener *, const ir_block *block);

/* The new form of the old VALUE, as a vector.  */
ir_node *widened (widener *, ir_node *value);

/* Records VALUE as the new form of OLD.  */
void define (widener *, const ir_node *old, ir_node *value);

/* The new forms of what LOOP, whose body has been written, carries on.  */
ir_node **next_values (widener *, const ir_node *loop);

/* The vector 0, STEP, 2·STEP ... of the integer ELEMENT.  */
ir_node *ramp (ir_builder *, ir_type element, unsigned lanes, int64_t step);

/* CONDITION, in the lanes that run.  */
ir_node *masked (widener *, ir_node *condition);

/* Writes a BRANCH for which is_border_test holds.  */
void widen_border_test (widener *, const ir_node *branch);

/* Scalar code for each lane that runs; see widen-lanes.c.  */

void call_by_lane (widener *, const ir_node *call);
void run_serial_part (widener *);
bool can_run_by_lane (const lane_view *, const ir_block *arm);

/* Gives vectors for what ARM yields.  */
ir_node **run_by_lane (widener *, const ir_block *arm);

/* Loads and stores; see widen-memory.c.  */

void widen_access (widener *, const memory_access *);

/* Loads SIZE elements from each lane's address in STARTS, and gives a vector
   for each of those in COLUMNS.  */
void load_columns (widener *, ir_type element, unsigned size,
                   ir_node *const *starts, ir_node **columns);

/* Blocks of transposable accesses; see widen-transpose.c.  */

/* The accesses in LOOP that are best made in blocks, all of one size.  */
access_list transposable_accesses (const widener *, const ir_node *loop);

/* Writes the iterations of LOOP from AT on that one block of ACCESSES covers,
   and returns what the last of them carries on.  */
ir_node **widen_transposed (widener *, const ir_node *loop,
                            const access_list *accesses, ir_node *at);

#endif
