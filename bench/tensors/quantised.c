/* A linear layer on one row of bytes, with a scale for each group.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

struct quantised
{
  const int8_t *values;
  const float *scales;
};

BENCH_KERNEL void
layer (int ins, int outs, int group, float *y, const struct quantised *x,
       const struct quantised *w)
{
  for (int o = 0; o < outs; o++)
    {
      float sum = 0;
      for (int g = 0; g <= ins - group; g += group)
        {
          int32_t part = 0;
          for (int i = 0; i < group; i++)
            part += x->values[g + i] * w->values[o * ins + g + i];
          sum += (float)part * w->scales[(o * ins + g) / group]
                 * x->scales[g / group];
        }
      y[o] = sum;
    }
}

void
benchmark (void)
{
  int group = bench_value (64), groups = bench_size (64),
      outs = bench_size (2048);
  TENSOR (int8, x, -128, 128, groups, group);
  TENSOR (float32, x_scales, 0, .01, groups);
  TENSOR (int8, w, -128, 128, outs, groups, group);
  TENSOR (float32, w_scales, 0, .01, outs, groups);
  RESULT (float32, outs);
  while (bench_repeat ())
    layer (groups * group, outs, group, out,
           &(struct quantised){ x, x_scales },
           &(struct quantised){ w, w_scales });
}
