/* The data for either form of the network in examples/graph.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "../../examples/graph/network.h"

#include "bench.h"

struct problem
{
  struct network net;
  float *input, *output;
  int batch;
};

static struct layer
make_layer (int inputs, int outputs)
{
  struct layer layer
      = { inputs, outputs, INPUT (float, inputs * outputs, -0.1, 0.1), NULL };
  layer.bias = INPUT (float, outputs, -0.1, 0.1);
  return layer;
}

static void
make_problem (struct problem *it)
{
  int inputs = bench_size (784), hidden = bench_size (256),
      outputs = bench_size (64);
  it->batch = bench_size (128);
  it->net.first = make_layer (inputs, hidden);
  it->net.value = make_layer (hidden, hidden);
  it->net.gate = make_layer (hidden, hidden);
  it->net.last = make_layer (hidden, outputs);
  it->input = INPUT (float, it->batch * inputs, 0, 1);
  it->output = OUTPUT (float, it->batch * outputs);
}

BENCH_KERNEL void
mix_loop (float *out, const float *value, const float *gate, long n)
{
  for (long i = 0; i < n; i++)
    out[i] = value[i] * gate[i] / (1 + gate[i]);
}

static inline void
time_calls (const struct problem *it)
{
  long n = (long)it->batch * it->net.first.outputs;
  float *hidden = bench_allocate (n * sizeof (float));
  float *value = bench_allocate (n * sizeof (float));
  float *gate = bench_allocate (n * sizeof (float));
  float *mixed = bench_allocate (n * sizeof (float));
  while (bench_repeat ())
    {
      dense (&it->net.first, hidden, it->input, it->batch);
      dense (&it->net.value, value, hidden, it->batch);
      dense (&it->net.gate, gate, hidden, it->batch);
      mix_loop (mixed, value, gate, n);
      dense (&it->net.last, it->output, mixed, it->batch);
    }
}
