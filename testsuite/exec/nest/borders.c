/* Clamps, edge tests and wrap-arounds leave the interior of a loop.  The
   arrays end at guard pages, so a stray load faults.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report clamped threads vectors plan~borders } */
KERNEL void
clamped (int n, int radius, float *out, const float *in)
{
  for (int x = 0; x < n; x++)
    {
      float sum = 0;
      for (int d = -radius; d <= radius; d++)
        sum += in[x + d < 0 ? 0 : x + d >= n ? n - 1 : x + d];
      out[x] = sum;
    }
}

/* { dg-report tested threads vectors plan~borders } */
KERNEL void
tested (int w, int h, unsigned char *out, const unsigned char *in)
{
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      if (x == 0 || y == 0 || x == w - 1 || y == h - 1)
        out[y * w + x] = 0;
      else
        out[y * w + x] = in[(y + 1) * w + x + 1] - in[(y - 1) * w + x - 1];
}

/* { dg-report wrapped threads vectors plan~borders } */
KERNEL void
wrapped (int n, float *out, const float *in)
{
  for (int x = 0; x < n; x++)
    out[x] = in[(x + 1) % n] - in[(x + n - 1) % n];
}

struct site
{
  float place, height;
};

/* { dg-report nearest_height threads vectors } */
KERNEL void
nearest_height (int n, float *x, const struct site *sites, int count)
{
  for (int i = 0; i < n; i++)
    {
      const struct site *found = NULL;
      for (const struct site *s = sites; s < sites + count; s++)
        if (s->place < x[i])
          found = s;
      x[i] = found ? found->height : 0;
    }
}

/* The borders must not make vectors down the columns look cheaper.  */
/* { dg-report mirrored threads vectors {plan~borders.*threads; } } */
KERNEL void
mirrored (int w, int h, float *out, const float *in)
{
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      out[y * w + x] = in[abs (y - 1) * w + x] + in[y * w + abs (x - 2)];
}

/* { dg-report trailing_sum threads vectors } */
KERNEL void
trailing_sum (int n, int width, float *out, const float *in)
{
  for (int i = 0; i < n; i++)
    {
      float sum = 0;
      for (int j = i < width ? 0 : i - width; j <= i; j++)
        sum += in[j];
      out[i] = sum;
    }
}

/* It goes in pairs, between ends that may each be half of one.  */
/* { dg-report interpolate threads vectors } */
KERNEL void
interpolate (unsigned short from, int to, float *out, const float *in)
{
  for (int i = from; i < to; i++)
    out[i] += i % 2 ? (in[i / 2] + in[i / 2 + 1]) / 2 : in[i / 2];
}

int
main (void)
{
  enum
  {
    W = 83,
    H = 41,
    CELLS = W * H
  };
  float *in = TEST_ARRAY (float, CELLS, -1, 1),
                          *out = TEST_ZEROS (float, CELLS);
  unsigned char *edges = TEST_ZEROS (unsigned char, CELLS);
  clamped (CELLS, 40, out, in);
  TEST_PRINT (out, CELLS);
  /* All border, and no interior.  */
  clamped (50, 40, out, in + CELLS - 50);
  TEST_PRINT (out, CELLS);
  tested (W, H, edges, TEST_ARRAY (unsigned char, CELLS, 0, 256));
  TEST_PRINT (edges, CELLS);
  mirrored (W, H, out, in);
  TEST_PRINT (out, CELLS);
  trailing_sum (CELLS, 70, out, in);
  for (unsigned short from = 101; from < 103; from++)
    interpolate (from, CELLS - 2 * from, out, in);
  TEST_PRINT (out, CELLS);
  wrapped (CELLS, out, in);
  nearest_height (CELLS, out, (void *)in, 50);
  TEST_PRINT (out, CELLS);
}
