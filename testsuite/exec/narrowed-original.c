/* The narrowed loops in the object give what the wide ones did.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=off } */
/* { dg-options "-fplugin-arg-davit-remarks" } */

#include "test.h"

/* { dg-report edges original } */
/* { dg-final { scan-dump-times messages "is narrowed" 5 } } */
KERNEL void
edges (int n, double (*y)[4], const int32_t *x, const uint32_t *u)
{
  for (int i = 0; i < n; i++)
    {
      int64_t low = x[i] > INT32_MIN ? x[i] : 0, value = x[i];
      uint64_t high = u[i];
      y[i][0] = (double)(value / -1 + high / 3 + high % 4000000001u);
      if (low > INT32_MIN)
        y[i][1] = (float)(low / -7);
      y[i][2] = (double)(high >> 1);
      y[i][3] = (float)high;
    }
}

int
main (void)
{
  int32_t x[] = { INT32_MIN, INT32_MIN + 1, -8, -1, 0, 13, INT32_MAX };
  uint32_t u[] = { 0, 1, INT32_MAX, 1u << 31, 4000000001, 5, UINT32_MAX };
  double y[7][4] = { 0 };
  edges (7, y, x, u);
  TEST_PRINT (y, 7);
}
