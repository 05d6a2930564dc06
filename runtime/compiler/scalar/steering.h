/* A loop's steering: a cheap recurrence that the rest of its work follows,
   and that does not follow the rest.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SCALAR_STEERING_H
#define DAVIT_SCALAR_STEERING_H

#include "analysis/slice.h"

typedef struct steering
{
  ir_node *loop;
  node_set slice; /* It has the loop, and the carried values that it needs.  */
  ir_nodes loads;
  ir_nodes inputs; /* What it uses from outside the loop.  */
  /* The work of an iteration that is its own, and that is not.  */
  double work, other_work;
} steering;

/* Sets *FOUND to the slice of the COUNT VALUES in LOOP.  False if that has a
   loop, a call, or anything but loads that could not run earlier.  */
bool find_steering (arena *, ir_node *loop, unsigned count,
                    ir_node *const *values, steering *found);

/* Whether what is left of the loop is worth running side by side, if that
   follows each run of the steering once, or else REPEATS.  */
bool leaves_enough (const steering *, bool repeats);

/* Adds a loop that does only that.  MAP learns the copies.  */
ir_node *emit_steering (ir_builder *, const steering *, ir_map *map);

/* Sets *FOUND to what decides when LOOP ends.  False unless that is a steering
   with no loads, which may well go on for long.  */
bool find_exit_steering (arena *, ir_node *loop, steering *found);

/* Adds a run of such a steering, and returns as an i64 how often it goes on.
   It stops at LIMIT, unless that is zero.  */
ir_node *emit_count (ir_builder *, const steering *, int64_t limit);

/* Gives the COUNT iterations after which LOOP goes on to a counted loop ahead
   of it, which is returned.  LOOP is left with at most one.  */
ir_node *peel_counted (ir_function *, ir_node *loop, ir_node *count);

#endif
