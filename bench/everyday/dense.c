/* A fully connected layer with ReLU, on a batch.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct layer
{
  int inputs, outputs;
  float *weights, *bias;
};

BENCH_KERNEL void
dense (const struct layer *layer, float *out, const float *in, int batch)
{
#pragma omp parallel for
  for (int b = 0; b < batch; b++)
    {
      const float *x = in + b * layer->inputs;
      for (int o = 0; o < layer->outputs; o++)
        {
          const float *row = layer->weights + o * layer->inputs;
          float sum = layer->bias[o];
          for (int i = 0; i < layer->inputs; i++)
            sum += row[i] * x[i];
          out[b * layer->outputs + o] = sum > 0 ? sum : 0;
        }
    }
}

void
benchmark (void)
{
  int inputs = bench_size (784), outputs = bench_size (500),
      batch = bench_size (250);
  struct layer layer
      = { inputs, outputs, INPUT (float, inputs * outputs, -1, 1), NULL };
  layer.bias = INPUT (float, outputs, -1, 1);
  float *in = INPUT (float, batch * inputs, 0, 1);
  float *out = OUTPUT (float, batch * outputs);
  while (bench_repeat ())
    dense (&layer, out, in, batch);
}
