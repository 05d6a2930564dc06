/* Arrays that each thread can have its own copy of.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_JIT_NEST_PRIVATE_H
#define DAVIT_JIT_NEST_PRIVATE_H

#include "jit/nest/nest.h"

typedef struct private_array
{
  ir_node *base;
  /* The type of its elements if the loop only adds to them, as to a
     histogram.  Void if each iteration fills it before using it.  */
  ir_type sum;
  /* The bytes that each iteration fills.  */
  interval filled;

  /* Set by reserve_copies: where the bytes start from BASE, how many there
     are, the copies, and the distance from one copy to the next.  */
  ir_node *start, *bytes, *copies, *pitch;
} private_array;

typedef VEC (private_array) private_list;

/* Whether private copies of ARR free LOOP of its dependences there.  */
bool can_privatise (nest *, const ir_node *loop, const array *arr,
                    private_array *);

/* The accesses in LOOP from BASE.  */
access_list accesses_in (nest *, const ir_node *loop, const ir_node *base);

/* Finds the bytes that STORE fills without a gap in each run of the body of
   LOOP, which may be the stage.  */
bool find_filled (nest *, const ir_node *loop, const memory_access *store,
                  interval *filled);

/* Lets VALUE, which STORE adds to a histogram, wrap: a partial sum may
   overflow where the whole does not.  */
void let_wrap (ir_node *value, const ir_node *store);

/* Sets START and BYTES, and requires that LOOP keeps to them.  */
void find_private_bytes (nest *, const ir_node *loop, private_array *);

/* Adds the guards and the memory that the copies need.  */
void reserve_copies (nest *, const ir_node *loop, private_list *);

/* The most chunks that are worthwhile for WORK operations, given CHUNKS.  */
ir_node *limit_chunks (ir_builder *, const private_list *, ir_node *chunks,
                       ir_node *work);

/* Makes LOOP, which is one chunk inside PARALLEL, use the copies, and brings
   their contents home.  */
void use_copies (nest *, const private_list *, ir_node *parallel,
                 ir_node *loop);

#endif
