/* Local arrays, globals, tables and variable-length arrays.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

enum
{
  N = 1003,
  M = 37
};

/* { dg-report scoped_array threads } */
KERNEL void
scoped_array (int n, int *out, const int *in)
{
  for (int i = 0; i < n; i++)
    {
      int counts[16] = { 0 };
      char digits[12] = "0123";
      for (int shift = 0; shift < 28; shift += 4)
        counts[in[i] >> shift & 15]++;
      out[i] = counts[i & 15] + digits[i % 12];
    }
}

/* { dg-report array_at_top threads } */
KERNEL void
array_at_top (int n, float *length, const float (*points)[3])
{
  float d[3];
  int i, k;
  for (i = 0; i < n; i++)
    {
      for (k = 0; k < 3; k++)
        d[k] = points[i][k] - 0.5f;
      length[i] = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
    }
}

/* { dg-report array_lives_on threads } */
KERNEL int
array_lives_on (int n, const unsigned char *x)
{
  int counts[256] = { 1, 2, 3 };
  for (int i = 0; i < n; i++)
    counts[x[i]]++;
  return (int)test_hash (counts, sizeof counts);
}

static void
keep_larger (int *largest, int x)
{
  if (x > *largest)
    *largest = x;
}

/* { dg-report address_taken threads vectors } */
KERNEL int
address_taken (int n, const int *x)
{
  int largest = -5;
  for (int i = 0; i < n; i++)
    keep_larger (&largest, x[i]);
  return largest;
}

struct hit
{
  float distance;
  int number;
};

static int
hits (float x, int number, struct hit *hit)
{
  *hit = (struct hit){ x * (float)number, number };
  return hit->distance > 3;
}

/* HIT is read on the way out of the loop that it belongs to.  */
/* { dg-report read_before_break threads } */
KERNEL void
read_before_break (int n, float *x)
{
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 9; k++)
      {
        struct hit hit;
        if (hits (x[i], k, &hit))
          {
            x[i] = hit.distance - (float)hit.number;
            break;
          }
      }
}

/* The loop reaches LIMIT by its name and through a pointer.  */
/* { dg-report address_escapes serial } */
KERNEL int
address_escapes (int n, int *other)
{
  int limit = n, steps = 0;
  int *target = n > 5 ? &limit : other;
  for (int i = 0; i < limit; i++, steps++)
    *target -= 2;
  return steps + limit;
}

float grid[M][M], blurred[M][M];
int size = M;
static float gain;
static _Thread_local int bias;
static const float taps[3] = { 0.25f, 0.5f, 0.25f };

/* { dg-report globals threads vectors } */
KERNEL void
globals (void)
{
  for (int i = 0; i < size; i++)
    for (int j = 1; j < size - 1; j++)
      {
        float sum = (float)bias;
        for (int k = 0; k < 3; k++)
          sum += taps[k] * grid[i][j + k - 1];
        blurred[i][j] = gain * sum;
      }
}

/* { dg-report tables threads } */
KERNEL void
tables (int n, char *text, const unsigned char *x)
{
  static const signed char steps[4][2] = { { -1, 2 }, { 3 }, { -7, 5 } };
  for (int i = 0; i < n; i++)
    text[i] = "0123456789abcdef"[(x[i] + steps[x[i] >> 6][i & 1]) & 15];
}

/* { dg-report variable_length threads vectors } */
KERNEL void
variable_length (int l, int m, int n, float a[l][m][n], const float b[m][n])
{
  for (int i = 0; i < l; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++)
        a[i][j][k] += b[j][k] * (float)i;
}

/* { dg-report variable_scratch threads } */
KERNEL void
variable_scratch (int n, int m, float a[n][m])
{
  for (int i = 0; i < n; i++)
    {
      float row[m];
      for (int j = 0; j < m; j++)
        row[j] = a[i][j];
      for (int j = 0; j < m; j++)
        a[i][j] = row[m - 1 - j];
    }
}

int
main (void)
{
  int *numbers = TEST_ARRAY (int, N, 0, 1e9), *out = TEST_ZEROS (int, N);
  scoped_array (N, out, numbers);
  TEST_PRINT (out, N);
  float *x = TEST_ARRAY (float, 3 * N, 0, 1), *y = TEST_ZEROS (float, N);
  array_at_top (N, y, (const float (*)[3])x);
  read_before_break (N, y);
  TEST_PRINT (y, N);
  unsigned char *bytes = TEST_ARRAY (unsigned char, 50 * N, 0, 256);
  printf ("%d\n", array_lives_on (50 * N, bytes));
  printf ("%d\n", address_taken (N, numbers));
  printf ("%d\n", address_escapes (N, out));

  for (int i = 0; i < M; i++)
    TEST_FILL (grid[i], M, 0, 1);
  gain = (float)test_uniform (1, 2);
  bias = 3;
  globals ();
  TEST_PRINT (blurred, M);
  char *text = TEST_ZEROS (char, N);
  tables (N, text, bytes);
  TEST_PRINT (text, N);

  variable_length (7, 11, M, (void *)x, (void *)y);
  variable_scratch (81, M, (void *)x);
  TEST_PRINT (x, 3 * N);
}
