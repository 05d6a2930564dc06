/* A continuation is optimised as its region is.  */
/* { dg-env DAVIT_FORCE=resume DAVIT_DEVICE=cpu } */

#include "test.h"

/* { dg-report product#1 resumed==1 } */
/* { dg-report product#2 threads vectors {plan~tile} } */
KERNEL void
product (int n, float *c, const float *a, const float *b)
{
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

/* { dg-report walked_rows#1 resumed==1 } */
/* { dg-report walked_rows#2 threads vectors } */
KERNEL void
walked_rows (size_t rows, size_t columns, float *restrict y,
             const float *restrict x)
{
  for (size_t row = 0; row != rows; row++, x += columns, y += columns)
    for (size_t j = 0; j < columns; j++)
      y[j] = x[j] * (float)row;
}

/* { dg-report swapped#1 resumed==1 } */
/* { dg-report swapped#2 threads vectors } */
KERNEL float *
swapped (int n, int steps, float *restrict u, float *restrict v)
{
  float *now = u, *next = v;
  for (int t = 0; t < steps; t++)
    {
      for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
          next[y * n + x] = .25f
                            * (now[y * n + x - 1] + now[y * n + x + 1]
                               + now[(y - 1) * n + x] + now[(y + 1) * n + x]);
      float *old = now;
      now = next, next = old;
    }
  return now;
}

struct image
{
  int width, height;
  float *pixels;
};

static float
row_sum (const float *row, int width)
{
  float sum = 0;
  for (int x = 0; x < width; x++)
    sum += row[x];
  return sum;
}

/* { dg-report in_struct#1 resumed==1 } */
/* { dg-report in_struct#2 threads } */
KERNEL void
in_struct (const struct image *image, float *sums)
{
  for (int y = 0; y < image->height; y++)
    sums[y] = row_sum (image->pixels + y * image->width, image->width);
}

/* { dg-report scratch#1 resumed==1 } */
/* { dg-report scratch#2 threads } */
KERNEL void
scratch (int n, float *y, const float *x)
{
  float line[64];
  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j < 64; j++)
        line[j] = 3 * x[i * 64 + j];
      for (int j = 0; j < 64; j++)
        y[i * 64 + j] = line[63 - j] - line[j];
    }
}

int
main (void)
{
  enum
  {
    N = 203
  };
  float *a = TEST_ARRAY (float, N * N, -1, 1);
  float *b = TEST_ARRAY (float, N * N, -1, 1), *c = TEST_ZEROS (float, N * N);
  product (N, c, a, b);
  TEST_PRINT (c, N * N);
  walked_rows (N, N, c, a);
  TEST_PRINT (c, N * N);
  TEST_PRINT (swapped (N, 11, a, b), N * N);
  in_struct (&(struct image){ N, N, a }, c);
  TEST_PRINT (c, N);
  scratch (N * N / 64, c, a);
  TEST_PRINT (c, N * N);
}
