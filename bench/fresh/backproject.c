/* Tomography: smears each projection back over the image.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
backproject (int size, int angles, int bins, float image[size][size],
             float sinogram[angles][bins], const float *cosine,
             const float *sine)
{
  for (int a = 0; a < angles; a++)
    {
#pragma omp parallel for
      for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++)
          {
            float t = (float)(x - size / 2) * cosine[a]
                      + (float)(y - size / 2) * sine[a] + 0.5f * (float)bins;
            int bin = (int)t;
            if (bin >= 0 && bin < bins - 1)
              image[y][x] += sinogram[a][bin]
                             + (t - (float)bin)
                                   * (sinogram[a][bin + 1] - sinogram[a][bin]);
          }
    }
}

void
benchmark (void)
{
  int size = bench_size (301), angles = bench_size (180),
      bins = bench_size (367);
  void *image = OUTPUT (float, size * size),
                        *sinogram = INPUT (float, angles * bins, 0, 1);
  float *cosine = INPUT (float, angles, -0.8, 0.8),
                         *sine = INPUT (float, angles, -0.8, 0.8);
  while (bench_repeat ())
    backproject (size, angles, bins, image, sinogram, cosine, sine);
}
