/* Products of narrow types.  Their values would saturate a narrow sum, and
   those of the bfloat16s add up exactly in any order.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#include <signal.h>
#include <string.h>

#define PRODUCT(name, left, right, place)                                     \
  KERNEL void name (int m, int n, int depth, int *c, const left *x,           \
                    const right *w)                                           \
  {                                                                           \
    for (int i = 0; i < m; i++)                                               \
      for (int j = 0; j < n; j++)                                             \
        {                                                                     \
          int sum = c[i * n + j] / 4;                                         \
          for (int k = 0; k < depth; k++)                                     \
            sum += x[i * depth + k] * w[place];                               \
          c[i * n + j] = sum;                                                 \
        }                                                                     \
  }

PRODUCT (us, uint8_t, int8_t, j *depth + k)
PRODUCT (su, int8_t, uint8_t, k *n + j)
PRODUCT (ss, int8_t, int8_t, k *n + j)
PRODUCT (uu, uint8_t, uint8_t, j *depth + k)

static float
widen (uint16_t half)
{
  return (union {
           uint32_t bits;
           float value;
         }){ (uint32_t)half << 16 }
      .value;
}

#define GATED(name, options)                                                  \
  __attribute__ ((davit_kernel options)) void name (                          \
      int m, int n, int depth, float *c, const uint16_t *x,                   \
      const uint16_t *w)                                                      \
  {                                                                           \
    for (int i = 0; i < m; i++)                                               \
      for (int j = 0; j < n; j++)                                             \
        {                                                                     \
          float up = 0, gate = 1;                                             \
          for (int k = 0; k < depth; k++)                                     \
            {                                                                 \
              up += widen (x[i * depth + k]) * widen (w[k * n + j]);          \
              gate += widen (x[i * depth + k]) * widen (w[j * depth + k]);    \
            }                                                                 \
          c[i * n + j] = up - gate;                                           \
        }                                                                     \
  }

GATED (exact, );
GATED (relaxed, ("relaxed"));

static void
run (int m, int n, int depth)
{
  int *c = TEST_ZEROS (int, m *n);
  uint8_t *high = TEST_ARRAY (uint8_t, (m + n) * depth, 0, 256);
  int8_t *low = TEST_ARRAY (int8_t, (m + n) * depth, -128, 128);
  memset (high, 255, 2 * (size_t)depth);
  memset (low, -128, 2 * (size_t)depth);
  us (m, n, depth, c, high, low);
  su (m, n, depth, c, low, high);
  ss (m, n, depth, c, low, low);
  uu (m, n, depth, c, high, high);
  TEST_PRINT (c, m * n);

  float *y = TEST_ZEROS (float, m *n);
  uint16_t *x = TEST_ARRAY (uint16_t, m * depth, 0x3f80, 0x4000),
                            *w
                            = TEST_ARRAY (uint16_t, n * depth, 0xbf80, 0xc000);
  exact (m, n, depth, y, x, w);
  TEST_PRINT (y, m * n);
  relaxed (m, n, depth, y, x, w);
  TEST_PRINT (y, m * n);
}

int
main (void)
{
  run (75, 101, 203);
  run (64, 96, 192);
#ifdef SIGNAL_STACK
  static char room[8192];
  return sigaltstack (&(stack_t){ room, .ss_size = sizeof room }, NULL);
#endif
}
