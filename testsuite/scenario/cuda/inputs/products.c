/* Products of matrices in each format of the tensor cores.  The floats are
   small whole numbers, so any order gives the same sums.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#ifdef __FLT16_MAX__
typedef _Float16 half;
#else
typedef float half;
#endif

static float
widen (uint16_t bfloat)
{
  union
  {
    uint32_t bits;
    float value;
  } both = { (uint32_t)bfloat << 16 };
  return both.value;
}

#define PRODUCT(name, options, total, left, right, term)                      \
  static __attribute__ ((davit_kernel options)) void name (                   \
      int m, int n, int depth, total *c, const left *x, const right *w)       \
  {                                                                           \
    for (int i = 0; i < m; i++)                                               \
      for (int j = 0; j < n; j++)                                             \
        {                                                                     \
          total sum = c[i * n + j];                                           \
          for (int k = 0; k < depth; k++)                                     \
            sum += term;                                                      \
          c[i * n + j] = sum > 0 ? sum : -sum;                                \
        }                                                                     \
  }

#define X x[i * depth + k]
#define X_DOWN x[k * m + i]
#define W w[j * depth + k]
#define W_DOWN w[k * n + j]

/* clang-format off */
PRODUCT (ss, , int, int8_t, int8_t, X * W)
PRODUCT (su, , int, int8_t, uint8_t, X * W_DOWN)
PRODUCT (us, , int, uint8_t, uint8_t, (W - 128) * X_DOWN)
PRODUCT (uu, , int, uint8_t, uint8_t, X_DOWN * W_DOWN)
PRODUCT (halves, ("relaxed"), float, half, half, (float)X * (float)W_DOWN)
PRODUCT (bfloats, ("relaxed"), float, uint16_t, uint16_t, widen (X) * widen (W))
PRODUCT (doubles, ("relaxed"), double, double, double, X * W_DOWN)
PRODUCT (cut, ("tf32"), float, float, float, X * W)
PRODUCT (singles, ("relaxed"), float, float, float, X * W)
PRODUCT (exact, , float, half, half, (float)X * (float)W)
/* clang-format on */

#define RUN(name, total, left, right, value)                                  \
  do                                                                          \
    {                                                                         \
      total *c = TEST_ZEROS (total, m * n);                                   \
      left *x = TEST_ZEROS (left, m * depth);                                 \
      right *w = TEST_ZEROS (right, n * depth);                               \
      for (int i = 0; i < m * depth; i++)                                     \
        x[i] = (left)value (bytes[i]);                                        \
      for (int i = 0; i < n * depth; i++)                                     \
        w[i] = (right)value (bytes[m * depth + i]);                           \
      name (m, n, depth, c, x, w);                                            \
      TEST_PRINT (c, m *n);                                                   \
    }                                                                         \
  while (0)

#define AS_IT_IS(byte) (byte)
#define AS_BFLOAT(byte) (0x4300 | ((byte)&0x807f))

int
main (int count, char **words)
{
  if (count != 4)
    return 2;
  int m = (int)strtol (words[1], NULL, 10),
      n = (int)strtol (words[2], NULL, 10),
      depth = (int)strtol (words[3], NULL, 10);
  int8_t *bytes = TEST_ARRAY (int8_t, (m + n) * depth, -128, 128);
  RUN (ss, int, int8_t, int8_t, AS_IT_IS);
  RUN (su, int, int8_t, uint8_t, AS_IT_IS);
  RUN (us, int, uint8_t, uint8_t, AS_IT_IS);
  RUN (uu, int, uint8_t, uint8_t, AS_IT_IS);
  RUN (halves, float, half, half, AS_IT_IS);
  RUN (bfloats, float, uint16_t, uint16_t, AS_BFLOAT);
  RUN (doubles, double, double, double, AS_IT_IS);
  RUN (cut, float, float, float, AS_IT_IS);
  RUN (singles, float, float, float, AS_IT_IS);
  RUN (exact, float, half, half, AS_IT_IS);
}
