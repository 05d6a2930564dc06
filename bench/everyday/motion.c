/* Block matching: the shift with the least absolute difference, for each
   block.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

#include <stdlib.h>

struct vector
{
  short dx, dy;
};

BENCH_KERNEL void
motion (struct vector *best, const uint8_t *frame, const uint8_t *previous,
        int w, int h, int block, int reach)
{
  int across = (w - 2 * reach) / block, down = (h - 2 * reach) / block;
#pragma omp parallel for
  for (int by = 0; by < down; by++)
    for (int bx = 0; bx < across; bx++)
      {
        int corner = (reach + by * block) * w + reach + bx * block;
        int least = INT32_MAX;
        for (int dy = -reach; dy <= reach; dy++)
          for (int dx = -reach; dx <= reach; dx++)
            {
              int sum = 0;
              for (int y = 0; y < block; y++)
                for (int x = 0; x < block; x++)
                  sum += abs (frame[corner + y * w + x]
                              - previous[corner + (y + dy) * w + x + dx]);
              if (sum < least)
                {
                  least = sum;
                  best[by * across + bx] = (struct vector){ dx, dy };
                }
            }
      }
}

void
benchmark (void)
{
  int w = bench_size (960), h = bench_size (540);
  uint8_t *frame = INPUT (uint8_t, w * h, 0, 256);
  uint8_t *previous = INPUT (uint8_t, w * h, 0, 256);
  struct vector *best = OUTPUT (struct vector, (w / 16 + 1) * (h / 16 + 1));
  while (bench_repeat ())
    motion (best, frame, previous, w, h, bench_value (16), bench_value (7));
}
