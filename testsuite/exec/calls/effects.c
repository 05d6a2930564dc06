/* Calls that stay, and whose effects let iterations go to threads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-additional-sources inputs/helpers.c } */

/* { dg-interposed "libc's functions" } */

#include <string.h>

#include "inputs/helpers.h"
#include "test.h"

#define OPAQUE KERNEL __attribute__ ((noipa))

enum
{
  SIDE = 67,
  COUNT = (SIDE + 1) * SIDE
};

/* { dg-report sorts threads calls.cpu==1 calls.original==1 } */
OPAQUE void
sorts (int n, int length, int stride, float *a)
{
  for (long i = 0; i < n; i++)
    qsort (a + i * stride, (size_t)length, sizeof *a, ascending);
}

/* { dg-report recurs threads calls.cpu==1 calls.original==1 } */
OPAQUE void
recurs (int n, int length, int stride, float *to, const float *from)
{
  for (long i = 0; i < n; i++)
    reverse (to + i * stride, from, length);
}

/* { dg-report own_seeds threads } */
KERNEL void
own_seeds (int n, int *draws)
{
  for (int i = 0; i < n; i++)
    {
      unsigned seed = (unsigned)i;
      draws[i] = rand_r (&seed);
      draws[i] ^= rand_r (&seed);
    }
}

/* { dg-report one_seed serial } */
OPAQUE void
one_seed (int n, int *draws, unsigned *seed)
{
  for (int i = 0; i < n; i++)
    draws[i] ^= rand_r (seed);
}

/* { dg-report compares threads } */
KERNEL void
compares (int n, int *is_less, const char *keys)
{
  for (long i = 0; i < n; i++)
    is_less[i] = memcmp (keys + i, keys + i + 1, 40) < 0;
}

/* { dg-report temporaries threads {plan~temporary made private} } */
KERNEL int
temporaries (int n, int m, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    {
      float *t = calloc ((size_t)m, sizeof *t);
      if (!t)
        return -1;
      for (int j = 0; j < m; j += 2)
        t[j] = x[i] * (float)j;
      y[i] = t[i % m];
      free (t);
    }
  return 0;
}

int
main (void)
{
  float *a = TEST_ARRAY (float, COUNT, -1, 1),
                         *b = TEST_ARRAY (float, COUNT, -1, 1);
  for (int overlap = 0; overlap < 2; overlap++)
    {
      recurs (SIDE, SIDE + overlap, SIDE, a, b);
      sorts (SIDE, SIDE + overlap, SIDE, a);
      TEST_PRINT (a, COUNT);
    }

  int *numbers = TEST_ZEROS (int, COUNT);
  own_seeds (COUNT, numbers);
  one_seed (COUNT, numbers, &(unsigned){ 5 });
  TEST_PRINT (numbers, COUNT);
  compares (COUNT, numbers, TEST_ARRAY (char, COUNT + 40, 0, 2));
  TEST_PRINT (numbers, COUNT);

  printf ("%d\n", temporaries (COUNT, SIDE, a, b));
  TEST_PRINT (a, COUNT);
}
