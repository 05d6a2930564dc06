/* Code is made only for loops that are worth it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <string.h>

#include "test.h"

enum
{
  N = 203
};

#define FOUR(step) step step step step

/* The first loop uses up all that the region may have.  */
/* { dg-report long_body vectors {plan~line 21} {plan!~line 27} } */
KERNEL void
long_body (int steps, int n, float *y, float *z)
{
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++)
      {
        float v = y[i];
        FOUR (FOUR (FOUR (FOUR (v = v * v - 0.5f; v = v * v - 0.25f;))))
        y[i] = v;
      }
  for (int i = 0; i < n; i++)
    z[i] *= 2;
}

/* Nothing but the copy could gain, and libc does that as well.  */
/* { dg-report frames original compiles==1 } */
KERNEL unsigned
frames (int n, int bytes, unsigned state, char **to, const char *header)
{
  for (int i = 0; i < n; i++)
    {
      FOUR (FOUR (state ^= state << 13; state ^= state >> 17;))
      if (state % 1024 == 0)
        memcpy ((*to)++, header, bytes);
    }
  return state;
}

int
main (void)
{
  float *y = TEST_ARRAY (float, N, -1, 1), *z = TEST_ARRAY (float, N, -1, 1);
  long_body (40, N, y, z);
  TEST_PRINT (y, N);
  TEST_PRINT (z, N);
  char *to = TEST_ZEROS (char, N);
  char *header = TEST_ARRAY (char, 40, 1, 100), *end = to;
  printf ("%u\n", frames (9000, 40, 1, &end, header));
  TEST_PRINT (to, N);
}
