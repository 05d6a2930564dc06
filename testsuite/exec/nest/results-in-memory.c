/* Reductions that are kept behind pointers, and only sometimes stored.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <sys/mman.h>

#include "test.h"

/* { dg-report summarise threads vectors } */
KERNEL void
summarise (int n, const float *x, float *least, float *most, long *clipped)
{
  *clipped = 0;
  for (int i = 0; i < n; i++)
    {
      if (x[i] < *least)
        *least = x[i];
      if (x[i] > *most)
        *most = x[i];
      if (x[i] > 0.9f)
        ++*clipped;
    }
}

/* { dg-report enclose threads vectors } */
KERNEL void
enclose (int n, const float *x, int *span)
{
  for (int i = 0; i < n; i++)
    if (x[i] > 0.99f)
      {
        if (i < span[0])
          span[0] = i;
        if (i > span[1])
          span[1] = i;
      }
}

int
main (void)
{
  enum
  {
    N = 5003,
    PAGE = 4096
  };
  /* Nothing beats this one, so it must not be written.  */
  float *most = mmap (NULL, PAGE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *most = 2;
  mprotect (most, PAGE, PROT_READ);
  float least = 0;
  long clipped;
  int span[] = { N, -1 };
  enclose (N, TEST_ARRAY (float, N, -1, 1), span);
  TEST_PRINT (span, 2);
  summarise (N, TEST_ARRAY (float, N, -1, 1), &least, most, &clipped);
  printf ("%a %a %ld\n", least, *most, clipped);
}
