/* The sum of two vectors, as a grid kernel.
   SPDX-License-Identifier: MIT  */

#include <davit.h>

DAVIT_CONSTEXPR ("block")
static DAVIT_KERNEL void
add_blocks (float *z, const float *x, const float *y, long n, int block)
{
  long base = davit_program_id (0) * block;
  for (int k = 0; k < block; k++)
    if (base + k < n)
      z[base + k] = x[base + k] + y[base + k];
}

static void
add (float *z, const float *x, const float *y, long n)
{
  DAVIT_LAUNCH (add_blocks, ((n + 1023) / 1024), z, x, y, n, 1024);
}
