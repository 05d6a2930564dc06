/* A kernel for a library, or for the program itself.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <davit.h>

DAVIT_KERNEL void
scale (int n, float *x)
{
  for (int i = 0; i < n; i++)
    x[i] = 2 * x[i] + 1;
}
