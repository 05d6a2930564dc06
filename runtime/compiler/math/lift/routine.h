/* Routines that give the very bits of this process's libm, in any number of
   lanes.
   SPDX-License-Identifier: GPL-3.0-or-later

   They are lifted from its machine code, so they follow it through every
   release, and through each of the builds that it has for different CPUs.  A
   routine knows only the common paths.  It says which lanes it has *lost*, and
   those need the function itself.  */

#ifndef DAVIT_MATH_LIFT_ROUTINE_H
#define DAVIT_MATH_LIFT_ROUTINE_H

#include "abi/libm.h"
#include "ir/build.h"

typedef struct routine
{
  const char *name;
  struct graph *graph; /* Null if the function cannot be lifted.  */
  uint64_t offset;     /* Of the function, from libm's base.  */
  struct davit_segment constants;
  ir_type type;
  /* About how many instructions it takes for a register of each size: of
     4-byte lanes or narrower, and of 8-byte lanes.  */
  unsigned narrow_cost, wide_cost;
  int lost_samples; /* Of a batch of typical arguments.  */
  /* One that knows only the commonest paths, if that saves much.  */
  const struct routine *shortcut;
} routine;

/* That of abi/libm.h; zero if no routine can be had.  */
uint64_t routine_libm_identity (void);

/* Where this process's libm has the function NAME, from its base.  */
uint64_t libm_offset_of (const char *name);

/* Lifts the function NAME, and compares the result with it.  */
routine routine_lift (arena *, const char *name);

typedef struct routine_result
{
  ir_node *value, *is_lost;
} routine_result;

/* Adds the code for ARGUMENTS, which are scalars or vectors.  It reads libm's
   tables from its CONSTANTS, or a copy of them.  Those of up to SMALL_TABLE
   bytes are quick to gather from.  */
routine_result routine_emit (ir_builder *, const routine *, ir_node *constants,
                             ir_node *const *arguments, unsigned small_table);

#endif
