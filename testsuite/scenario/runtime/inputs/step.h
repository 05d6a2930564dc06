/* One kernel that checks itself, for the tests of libdavit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STEP_H
#define STEP_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  LARGE = 1 << 17
};

struct arrays
{
  float x[LARGE], y[LARGE];
};

/* Adds the squares of X to Y.  It is hidden because glibc has one too.  */
__attribute__ ((visibility ("hidden"))) void step (int n, float *y,
                                                   const float *x);

/* Whether a step over N elements updates each exactly once.  */
bool step_is_right (struct arrays *, int n);

/* Whether a file whose name has PART in it is mapped.  */
bool is_mapped (const char *part);

#define REQUIRE(condition)                                                    \
  do                                                                          \
    if (!(condition))                                                         \
      {                                                                       \
        fprintf (stderr, "line %d: %s is false\n", __LINE__, #condition);     \
        _Exit (EXIT_FAILURE);                                                 \
      }                                                                       \
  while (0)

#endif
