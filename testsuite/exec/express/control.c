/* break, continue, switch, return and goto.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

enum
{
  N = 1003
};

/* { dg-report skipping threads vectors } */
KERNEL void
skipping (int n, int *y, const int *x)
{
  for (int i = 0; i < n; i++)
    {
      if (x[i] < 0 || (x[i] > 50 && x[i] & 1))
        continue;
      y[i] += x[i];
    }
}

/* { dg-report inner_break threads vectors } */
KERNEL void
inner_break (int n, int *steps, const int *start)
{
  for (int i = 0; i < n; i++)
    {
      int k, x = start[i];
      for (k = 0; k < 40; k++)
        {
          if (x <= 1)
            break;
          x = x & 1 ? 3 * x + 1 : x / 2;
        }
      steps[i] = k;
    }
}

/* { dg-report choosing threads vectors } */
KERNEL void
choosing (int n, int *y, const int *x)
{
  for (int i = 0; i < n; i++)
    {
      switch (x[i] % 10)
        {
        case -3:
        case 1:
          y[i] += 5;
          __attribute__ ((fallthrough));
        case 2:
          y[i] *= 2;
          break;
        case 4 ... 6:
          continue;
        default:
          y[i] = -y[i];
        }
      y[i]++;
    }
}

/* Each exit has values of its own.  The loop around the search is the one
   that gains.  */
/* { dg-report early_return cpu } */
KERNEL long
early_return (int rounds, int n, int *y, const int *x, int wanted)
{
  long sum = 0;
  for (int round = 0; round < rounds; round++)
    {
      for (int i = 0; i < n; i++)
        y[i] += x[i];
      if (y[round] == wanted)
        return -round;
      if (y[round] > 2000)
        {
          printf ("stopped in round %d\n", round);
          break;
        }
      sum += y[round];
    }
  return sum;
}

/* { dg-report jumping threads } */
KERNEL void
jumping (int n, int *y, const int *x)
{
  for (int i = 0; i < n; i++)
    {
      int j = 0, k;
    again:
      for (k = 0; k < 8; k++)
        if (x[j + k] == x[i] % 50)
          goto found;
      if (++j < 20)
        goto again;
      y[i] = -1;
      goto next;
    found:
      y[i] = j * 8 + k;
    next:;
    }
}

/* Only the outer loop is lost.  */
/* { dg-report shrinking threads vectors } */
/* { dg-report shrinking#2 calls.cpu==3 } */
KERNEL void
shrinking (int n, int *y, volatile int *progress)
{
  for (int t = 0; t < 3; t++)
    {
      for (int i = 0; i < n; i++)
        y[i] += t;
      *progress = t;
      printf ("%d\n", y[t]);
      for (int i = 0; i < n; i++)
        y[i] ^= i;
    }
}

int
main (void)
{
  int *x = TEST_ARRAY (int, N, -100, 100), *y = TEST_ZEROS (int, N);
  inner_break (N, y, x);
  skipping (N, y, x);
  choosing (N, y, x);
  TEST_PRINT (y, N);
  printf ("%ld\n", early_return (5, N, y, x, y[2] + 3 * x[2]));
  printf ("%ld\n", early_return (5, N, y, x, 9999));
  printf ("%ld\n", early_return (N, N, y, x, 9999));
  TEST_PRINT (y, N);
  jumping (N, y, x);
  int progress;
  shrinking (N, y, &progress);
  TEST_PRINT (y, N);
}
