/* Sums of doubles that cannot round, and so may be reordered.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "test.h"

/* { dg-report squared_error threads vectors } */
KERNEL double
squared_error (int n, const unsigned char *a, const unsigned char *b)
{
  double error = 0;
  for (int i = 0; i < n; i++)
    {
      double difference = (double)a[i] - b[i];
      error += difference * difference;
    }
  return error;
}

/* { dg-report moments threads } */
KERNEL double
moments (int height, int width, const unsigned char *image, double sum)
{
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      if (image[y * width + x] > 9)
        sum -= (double)(x - y) * image[y * width + x];
  return sum;
}

/* { dg-report loudness threads vectors } */
KERNEL double
loudness (int n, const short *samples)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += fabsf ((float)samples[i] / 32768);
  return sum;
}

/* It is given starts that would round, or that would lose their sign.  */
/* { dg-report carry_on original reason==float-reduction } */
KERNEL double
carry_on (int n, const short *samples, double sum)
{
  for (int i = 0; i < n; i++)
    sum -= samples[i];
  return sum;
}

/* Each of these terms is rounded.  */
/* { dg-report inexact serial } */
KERNEL double
inexact (int n, const short *samples)
{
  double thirds = 0, squares = 0;
  for (int i = 0; i < n; i++)
    {
      thirds += samples[i] / 3.0;
      squares += (float)samples[i] * (float)samples[i];
    }
  return thirds + squares;
}

/* The terms are whole, but the counters take the sum past 2^53.  */
/* { dg-report too_large original reason==float-reduction } */
KERNEL double
too_large (long from, long to)
{
  double sum = 0;
  for (long i = from; i < to; i++)
    sum += (double)i;
  return sum;
}

int
main (void)
{
  enum
  {
    SIDE = 70,
    N = SIDE * SIDE
  };
  unsigned char *a = TEST_ARRAY (unsigned char, N, 0, 256);
  unsigned char *b = TEST_ARRAY (unsigned char, N, 0, 256);
  short *samples = TEST_ARRAY (short, N, -32768, 32767);
  printf ("%a\n", squared_error (N, a, b));
  printf ("%a\n", moments (SIDE, SIDE, a, -12345));
  printf ("%a\n", loudness (N, samples));
  printf ("%a\n", carry_on (N, samples, 0.1));
  printf ("%a\n", carry_on (N, samples, 0x1p54));
  printf ("%a\n", carry_on (N, TEST_ZEROS (short, N), -0.0));
  printf ("%a\n", inexact (N, samples));
  printf ("%a\n", too_large (2000000000, 2008000000));
}
