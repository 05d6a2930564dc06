/* Loops that only look as if their iterations must run one by one.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report count_words threads vectors } */
KERNEL int
count_words (int n, const char *text)
{
  int count = 0, in_word = 0;
  for (int i = 0; i < n; i++)
    {
      count += text[i] != 0 && !in_word;
      in_word = text[i] != 0;
    }
  return count;
}

/* { dg-report delay_line threads vectors } */
KERNEL float
delay_line (int n, float *y, const float *x, float older)
{
  float old = 2;
  for (int i = 0; i < n; i++)
    {
      y[i] = x[i] - 0.5f * old + 0.25f * older;
      older = old;
      old = x[i];
    }
  return older;
}

/* A negative weight makes each iteration need an earlier one.  */
/* { dg-report knapsack vectors serial } */
KERNEL void
knapsack (int items, int room, int *best, const int *weight)
{
  for (int i = 0; i < items; i++)
    for (int w = room; w >= 40; w--)
      if (best[w - weight[i]] + i > best[w])
        best[w] = best[w - weight[i]] + i;
}

/* { dg-report count_change vectors serial } */
KERNEL void
count_change (int coins, int sum, unsigned *ways)
{
  for (int coin = 1; coin <= coins; coin++)
    for (int s = coin; s <= sum; s++)
      ways[s] += ways[s - coin];
}

/* The element is only ever updated under a condition.  */
/* { dg-report longest_rise vectors } */
KERNEL void
longest_rise (int n, int *length, const float *x)
{
  for (int i = 0; i < n; i++)
    {
      length[i] = 1;
      for (int j = 0; j < i; j++)
        if (x[j] < x[i] && length[j] + 1 > length[i])
          length[i] = length[j] + 1;
    }
}

/* { dg-report median threads vectors } */
KERNEL void
median (int n, unsigned char *out, const unsigned char *in)
{
  for (int x = 0; x < n - 8; x++)
    {
      unsigned char v[9], old;
      for (int i = 0; i < 9; i++)
        v[i] = in[x + i];
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8 - i; j++)
          if (v[j] > v[j + 1])
            old = v[j], v[j] = v[j + 1], v[j + 1] = old;
      out[x] = v[4];
    }
}

/* The lanes' inner loops start and end at different places.  */
/* { dg-report window_sums threads vectors } */
KERNEL void
window_sums (int n, int width, float *sums, const float *x)
{
  for (int i = 0; i < n; i++)
    {
      float sum = 0;
      for (int j = i; j < n - i && j < width; j++)
        sum += x[j] * x[i];
      sums[i] = sum;
    }
}

/* { dg-report largest threads vectors } */
KERNEL int
largest (int n, const float *x)
{
  int best = 0;
  for (int i = 1; i < n; i++)
    if (__builtin_fabsf (x[i]) > __builtin_fabsf (x[best]))
      best = i;
  return best;
}

int
main (void)
{
  static const int sizes[] = { 0, 1, 2, 3, 41, 517 };
  for (int size = 0; size < 6; size++)
    {
      int n = sizes[size];
      float *x = TEST_ARRAY (float, n, -1, 1), *y = TEST_ZEROS (float, n);
      printf ("%a\n", delay_line (n, y, x, 3));
      TEST_PRINT (y, n);
      printf ("%d\n", largest (n, x));
      printf ("%d\n", count_words (n, TEST_ARRAY (char, n, 0, 3)));
    }

  int n = 517, *best = TEST_ARRAY (int, n + 41, 0, 9);
  knapsack (60, n, best, TEST_ARRAY (int, 60, -40, 40));
  TEST_PRINT (best, n + 41);
  unsigned *ways = TEST_ARRAY (unsigned, n + 1, 0, 2);
  count_change (70, n, ways);
  TEST_PRINT (ways, n + 1);

  float *x = TEST_ARRAY (float, n, -1, 1), *y = TEST_ZEROS (float, n);
  longest_rise (n, best, x);
  TEST_PRINT (best, n);
  window_sums (n, 200, y, x);
  TEST_PRINT (y, n);
  unsigned char *out = TEST_ZEROS (unsigned char, n);
  median (n, out, TEST_ARRAY (unsigned char, n, 0, 255));
  TEST_PRINT (out, n);
}
