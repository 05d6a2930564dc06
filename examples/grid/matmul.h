/* The product of an M by K matrix and a K by N one, as a grid kernel.  Each
   program makes one tile, whose size is tuned.  The size does not change the
   order of any sum.
   SPDX-License-Identifier: MIT  */

#include <davit.h>

DAVIT_CONSTEXPR ("block")
static DAVIT_KERNEL void
matmul_tile (float *c, const float *a, const float *b, long m, long n, long k,
             int block)
{
  davit_static_assert (block % 16 == 0);
  long top = davit_program_id (1) * block, left = davit_program_id (0) * block;
  long rows = m - top < block ? m - top : block;
  long columns = n - left < block ? n - left : block;
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < columns; j++)
      c[(top + i) * n + left + j] = 0;
  davit_dot (c + top * n + left, n, a + top * k, k, b + left, n, rows, columns,
             k);
}

static void
matmul (float *c, const float *a, const float *b, long m, long n, long k)
{
  DAVIT_AUTOTUNE (
      block, (64, 32, 128), (m, n, k),
      DAVIT_LAUNCH (matmul_tile,
                    ((n + block - 1) / block, (m + block - 1) / block), c, a,
                    b, m, n, k, block));
}
