/* What attention.c does, as plain loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

RELAXED_KERNEL void
attention (float *out, const float *q, const float *k, const float *v,
           long heads, long n, int width)
{
#pragma omp parallel for
  for (long head = 0; head < heads * n; head += n)
    for (long i = head; i < head + n; i++)
      {
        float scores[n], most = -INFINITY, total = 0;
        for (long j = 0; j < n; j++)
          {
            float sum = 0;
            for (int d = 0; d < width; d++)
              sum += q[i * width + d] * k[(head + j) * width + d];
            scores[j] = sum / sqrtf ((float)width);
            most = scores[j] > most ? scores[j] : most;
          }
        for (long j = 0; j < n; j++)
          total += scores[j] = expf (scores[j] - most);
        for (int d = 0; d < width; d++)
          {
            float sum = 0;
            for (long j = 0; j < n; j++)
              sum += scores[j] * v[(head + j) * width + d];
            out[i * width + d] = sum / total;
          }
      }
}

#include "attention.h"
