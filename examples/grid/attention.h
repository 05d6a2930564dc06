/* Fused attention, as a grid kernel.  A program takes a block of one head's
   queries through the keys, a block at a time, and corrects its softmax as the
   largest score grows.  So the matrix of all scores never exists.
   SPDX-License-Identifier: MIT  */

#include <math.h>

#include <davit.h>

DAVIT_KERNEL_WITH ("relaxed")
DAVIT_CONSTEXPR ("width", "block")
static void
attention_block (float *out, const float *q, const float *k, const float *v,
                 long n, int width, int block)
{
  long head = davit_program_id (1) * n, top = davit_program_id (0) * block;
  float queries[block * width], sums[block * width], scores[block * block];
  float most[block], totals[block], latest[block],
      factor = 1 / sqrtf ((float)width);
  davit_load (queries, block, width, q + (head + top) * width, width, n - top,
              width, 0);
  for (int i = 0; i < block; i++)
    most[i] = -INFINITY, totals[i] = 0;
  for (int i = 0; i < block * width; i++)
    sums[i] = 0;

  for (long first = 0; first < n; first += block)
    {
      float keys[block * width], values[block * width];
      davit_load (keys, block, width, k + (head + first) * width, width,
                  n - first, width, 0);
      davit_load (values, block, width, v + (head + first) * width, width,
                  n - first, width, 0);
      for (int i = 0; i < block; i++)
        for (int j = 0; j < block; j++)
          scores[i * block + j] = first + j < n ? 0 : -INFINITY;
      davit_dot_transposed (scores, block, queries, width, keys, width, block,
                            block, width);
      davit_max_along (latest, scores, block, block, 1);
      for (int i = 0; i < block; i++)
        {
          float peak = latest[i] > most[i] ? latest[i] : most[i], total = 0;
          float correction = expf ((most[i] - peak) * factor);
          for (int j = 0; j < block; j++)
            total += scores[i * block + j]
                = expf ((scores[i * block + j] - peak) * factor);
          for (int d = 0; d < width; d++)
            sums[i * width + d] *= correction;
          totals[i] = totals[i] * correction + total;
          most[i] = peak;
        }
      davit_dot (sums, width, scores, block, values, width, block, width,
                 block);
    }
  for (int i = 0; i < block; i++)
    for (int d = 0; d < width; d++)
      sums[i * width + d] /= totals[i];
  davit_store (sums, block, width, out + (head + top) * width, width, n - top,
               width);
}

/* Each array has HEADS matrices of N rows by WIDTH.  */
static void
attention (float *out, const float *q, const float *k, const float *v,
           long heads, long n, int width)
{
  DAVIT_LAUNCH (attention_block, ((n + 63) / 64, heads), out, q, k, v, n,
                width, 64);
}
