/* How often the test of a `while' succeeds.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SCALAR_TRIP_COUNT_H
#define DAVIT_SCALAR_TRIP_COUNT_H

#include "scalar/induction.h"

typedef struct loop_shape
{
  bool ends_by_test; /* In no other way; it is then taken to end.  */
  bool tests_last;   /* The iteration whose test fails counts too.  */
} loop_shape;

/* There is one iteration for each i64 in [LOWER, UPPER).  */
typedef struct trip_count
{
  ir_node *lower, *upper;
  ir_node *condition; /* A bool: whether that is so.  */
  /* The carried value that is tested, or null; and the flags that its stride
     has earned, up to the iteration that fails.  */
  const ir_node *tested;
  unsigned flags;
} trip_count;

/* Builds, ahead of the loop, the count of TEST.  */
bool count_trips (inductions *, comparison test, loop_shape, trip_count *);

#endif
