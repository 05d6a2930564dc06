/* What the generated programs use.
   SPDX-License-Identifier: GPL-3.0-or-later

   A type is one letter: b, h, i and l are signed integers of 1, 2, 4 and 8
   bytes, capitals are unsigned, f is float and d is double.  A string of them
   is a struct.  */

#ifndef DAVIT_NEST_SUPPORT_H
#define DAVIT_NEST_SUPPORT_H

#include <math.h>
#include <stdbool.h>

#include "test.h"

#define CALLER static __attribute__ ((optimize ("O0", "fp-contract=off")))

enum nest_data
{
  PLAIN_DATA,
  TIED_DATA,   /* Few different values.  */
  EXTREME_DATA /* Some are infinite, NaN, or at the end of their type.  */
};

/* Each program has a list of these, which ends with a null CALL.  */
struct nest_caller
{
  unsigned seed;
  void (*call) (void);
};

extern const struct nest_caller nest_callers[];

/* Between these, arrays are made and the kernel is called once.  The second
   prints a hash of each array.  */
void nest_begin (enum nest_data);
void nest_end (void);

/* Each array starts or ends at a guard page.  */
void *nest_array (const char *fields, long count);
/* If IS_TANGLED, two of the rows overlap.  */
void *nest_rows (const char *fields, long rows, long length, int is_tangled);
/* Element I is SLOPE * I, plus something below SPREAD.  */
void *nest_indices (char type, long count, int spread, int slope);

static inline int
clamp (int x, int low, int high)
{
  return x < low ? low : x > high ? high : x;
}

static inline int
to_int_f (float x)
{
  return x > -4 && x < 4 ? (int)(x * 30) : 1;
}

static inline int
to_int_d (double x)
{
  if (!(fabs (x) < 4))
    return 2;
  return (int)(x * 30);
}

#endif
