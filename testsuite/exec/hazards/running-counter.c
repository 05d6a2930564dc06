/* A six-deep nest with a running counter, on which isl can run for ever.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report unfold cpu } */
KERNEL void
unfold (int images, int channels, int size, int k, float *v, const float *in)
{
  long off = 0;
  for (int n = 0; n < images; n++)
    for (int y = 0; y + k <= size; y++)
      for (int x = 0; x + k <= size; x++)
        for (int c = 0; c < channels; c++)
          for (int dy = 0; dy < k; dy++)
            for (int dx = 0; dx < k; dx++)
              v[off++]
                  = in[((n * channels + c) * size + y + dy) * size + x + dx];
}

int
main (void)
{
  enum
  {
    COUNT = 3 * 17 * 17 * 5 * 3 * 3
  };
  float *v = TEST_ZEROS (float, COUNT);
  unfold (3, 5, 19, 3, v, TEST_ARRAY (float, 3 * 5 * 19 * 19, -1, 1));
  TEST_PRINT (v, COUNT);
}
