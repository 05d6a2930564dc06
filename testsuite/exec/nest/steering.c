/* Cheap recurrences that the rest of a loop follows.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "test.h"

enum
{
  COUNT = 1003,
  TAPS = 40,
  PHASES = 7
};

/* It takes more than one strip.  */
/* { dg-cuda integral cpu cuda_reason==uncounted } */
/* { dg-report integral threads vectors {plan~counted ahead} {plan~run ahead} } */
KERNEL double
integral (double from, double to, double step)
{
  double sum = 0;
  for (double x = from; x < to; x += step) /* NOLINT(cert-flp30-c) */
    sum += sqrt (1 + x * x) / (2 + x) * step;
  return sum;
}

/* { dg-cuda plane cpu cuda_reason==uncounted } */
/* { dg-report plane threads vectors {plan~counted ahead} {plan~run ahead} } */
KERNEL int
plane (float *out, float step)
{
  int k = 0;
  for (float y = -1; y < 1; y += step)   /* NOLINT(cert-flp30-c) */
    for (float x = -1; x < 1; x += step) /* NOLINT(cert-flp30-c) */
      out[k++] = x * y / sqrtf (1 + x * x + y * y);
  return k;
}

/* { dg-cuda noise cpu cuda_reason==recurrence } */
/* { dg-report noise threads vectors {plan~run ahead} } */
KERNEL unsigned
noise (int n, double *y, unsigned state)
{
  for (int i = 0; i < n; i++)
    {
      y[i] = sqrt (y[i] * y[i] + 1) / (3 + (state >> 8));
      state ^= state << 13;
      state ^= state >> 17;
      y[i] += 1. / (2 + (state & 255));
    }
  return state;
}

/* { dg-cuda resample cpu cuda_reason==uncounted } */
/* { dg-report resample threads {plan~counted ahead} {plan~run ahead} } */
KERNEL int
resample (int have, int room, float *out, const float *in, const float *bank)
{
  int made = 0, at = 0, phase = 0;
  while (at < have && made < room)
    {
      float sum = 0;
      for (int t = 0; t < TAPS; t++)
        sum += bank[phase * TAPS + t] * in[at + t];
      out[made++] = sum;
      phase += 5;
      if (phase >= PHASES)
        phase -= PHASES, at++;
    }
  return made;
}

/* Only its own stores end it, so it must not be counted for ever.  */
/* { dg-report stops original } */
KERNEL int
stops (double *y, const double *limit, double step)
{
  int k = 0;
  for (double x = 1; x < *limit; x += step) /* NOLINT(cert-flp30-c) */
    y[k++] = 1 / sqrt (x * x + 1);
  return k;
}

int
main (void)
{
  float *in = TEST_ARRAY (float, COUNT + TAPS - 1, -1, 1);
  float *bank = TEST_ARRAY (float, PHASES *TAPS, -1, 1);
  float *out = TEST_ZEROS (float, 2 * COUNT);
  double *y = TEST_ARRAY (double, COUNT, 2, 3);
  printf ("%a %a\n", integral (0, 3, 1e-5), integral (1, 0, 1));
  printf ("%d\n", plane (out, 0.047F));
  TEST_PRINT (out, 2 * COUNT);
  printf ("%d\n", resample (COUNT, 2 * COUNT, out, in, bank));
  printf ("%d\n", resample (COUNT, 99, out + 1, in, bank));
  TEST_PRINT (out, 2 * COUNT);
  printf ("%d\n", stops (y, y + 500, 0));
  printf ("%u\n", noise (COUNT, y, 1));
  TEST_PRINT (y, COUNT);
}
