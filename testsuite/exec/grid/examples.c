/* The kernels of examples/grid, at sizes that leave a part of a block over.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#include "../../../examples/grid/add.h"
#include "../../../examples/grid/attention.h"
#include "../../../examples/grid/layernorm.h"
#include "../../../examples/grid/matmul.h"
#include "../../../examples/grid/softmax.h"

/* { dg-report add_blocks threads vectors index_bits==32 } */
/* { dg-report attention_block threads vectors {plan~tiles} } */
/* { dg-report layernorm_row threads vectors } */
/* { dg-report matmul_tile threads vectors calls.original==0 {plan~tiles} } */
/* { dg-report softmax_row threads vectors } */

enum
{
  ROWS = 137,
  WIDTH = 301,
  DEPTH = 45,
  COUNT = ROWS * WIDTH
};

/* It is relaxed, so it is compared with the same sums in double.  */
static int
softmax_errors (const float *y, const float *x)
{
  int errors = 0;
  for (int base = 0; base < COUNT; base += WIDTH)
    {
      double total = 0;
      for (int k = 0; k < WIDTH; k++)
        total += exp (x[base + k]);
      for (int k = 0; k < WIDTH; k++)
        errors += !(fabs (y[base + k] * total / exp (x[base + k]) - 1) < 1e-5);
    }
  return errors;
}

/* Likewise, for one head whose queries, keys and values are all X.  */
static int
attention_errors (const float *out, const float *x)
{
  int errors = 0;
  for (int i = 0; i < ROWS; i++)
    {
      double total = 0, sums[DEPTH] = { 0 };
      for (int j = 0; j < ROWS; j++)
        {
          double score = 0;
          for (int d = 0; d < DEPTH; d++)
            score += x[i * DEPTH + d] * x[j * DEPTH + d];
          double weight = exp (score / sqrt (DEPTH));
          total += weight;
          for (int d = 0; d < DEPTH; d++)
            sums[d] += weight * x[j * DEPTH + d];
        }
      for (int d = 0; d < DEPTH; d++)
        errors += !(fabs (out[i * DEPTH + d] - sums[d] / total) < 1e-5);
    }
  return errors;
}

static int
product_errors (const float *c, const float *a, const float *b)
{
  int errors = 0;
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < WIDTH; j++)
      {
        float sum = 0;
        for (int k = 0; k < DEPTH; k++)
          sum += a[i * DEPTH + k] * b[k * WIDTH + j];
        errors += c[i * WIDTH + j] != sum;
      }
  return errors;
}

int
main (void)
{
  float *x = TEST_ARRAY (float, COUNT, -3, 3);
  float *y = TEST_ARRAY (float, COUNT, -3, 3), *z = TEST_ZEROS (float, COUNT);
  add (z, x, y, COUNT);
  TEST_PRINT (z, COUNT);

  float *gain = TEST_ARRAY (float, WIDTH, 0, 2);
  layernorm (z, x, gain, TEST_ARRAY (float, WIDTH, -1, 1), ROWS, WIDTH);
  TEST_PRINT (z, COUNT);

  softmax (z, x, ROWS, WIDTH);
  int errors = softmax_errors (z, x);

  /* The fourth call has the second size of tile.  */
  float *a = TEST_ARRAY (float, ROWS * DEPTH, -1, 1);
  float *b = TEST_ARRAY (float, DEPTH * WIDTH, -1, 1);
  attention (z, a, a, a, 1, ROWS, DEPTH);
  errors += attention_errors (z, a);
  for (int call = 0; call < 4; call++)
    {
      matmul (z, a, b, ROWS, WIDTH, DEPTH);
      errors += product_errors (z, a, b);
    }
  /* { dg-output "\n0 errors" } */
  printf ("%d errors\n", errors);
}
