/* A product of bfloat16s, which are kept as integers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

static float
widen (uint16_t half)
{
  uint32_t bits = (uint32_t)half << 16;
  float value;
  memcpy (&value, &bits, sizeof value);
  return value;
}

static uint16_t
narrow (float value)
{
  uint32_t bits;
  memcpy (&bits, &value, sizeof bits);
  return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

BENCH_KERNEL void
product (int n, uint16_t *c, const uint16_t *a, const uint16_t *b)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        float sum = 0;
        for (int k = 0; k < n; k++)
          sum += widen (a[i * n + k]) * widen (b[j * n + k]);
        c[i * n + j] = narrow (sum);
      }
}

void
benchmark (void)
{
  int n = bench_size (768);
  /* The bits of 0.125 and of 1.  */
  TENSOR (bfloat16, a, 0x3e00, 0x3f80, n, n);
  TENSOR (bfloat16, b, 0x3e00, 0x3f80, n, n);
  RESULT (bfloat16, n, n);
  while (bench_repeat ())
    product (n, out, a, b);
}
