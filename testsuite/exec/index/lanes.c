/* Byte arithmetic that fits 16-bit lanes, and some that only just does not.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#define PIXELS(name, expression)                                              \
  KERNEL void name (int n, uint8_t *out, const uint8_t *p, const uint8_t *q)  \
  {                                                                           \
    for (int i = 0; i < n; i++)                                               \
      {                                                                       \
        int a = p[i], b = q[i], v = (expression);                             \
        out[i] = v < 0 ? 0 : v > 255 ? 255 : v;                               \
      }                                                                       \
  }

/* { dg-report mean threads vectors } */
PIXELS (mean, (a + b + 1) >> 1)
/* { dg-report blend threads vectors {plan~narrowed} } */
PIXELS (blend, (a * 77 + b * 179 + 128) >> 8)
/* { dg-report too_bright threads vectors } */
PIXELS (too_bright, (a * 78 + b * 180) >> 9)
/* { dg-report product threads vectors } */
PIXELS (product, a *b / 255)
/* { dg-report sharpen threads vectors } */
PIXELS (sharpen, (129 * a - 128 * b) / 3)
/* { dg-report distance threads vectors } */
PIXELS (distance, 2 * abs (a - b))

int
main (void)
{
  enum
  {
    N = 256 * 256
  };
  uint8_t *p = TEST_ZEROS (uint8_t, N), *q = TEST_ZEROS (uint8_t, N);
  uint8_t *out = TEST_ZEROS (uint8_t, N);
  for (int i = 0; i < N; i++)
    p[i] = i, q[i] = i >> 8;
  __typeof__ (mean) *kernels[]
      = { mean, blend, too_bright, product, sharpen, distance };
  for (unsigned i = 0; i < sizeof kernels / sizeof *kernels; i++)
    {
      kernels[i](N, out, p, q);
      TEST_PRINT (out, N);
    }
}
