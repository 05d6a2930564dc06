/* A small neural network, as a graph.
   SPDX-License-Identifier: MIT

                          +- value -+
       input -> hidden ---+         +-> mixed -> output
                          +- gate --+

   Nothing here says that the two branches may run side by side, or that the
   four arrays in the middle may stay on a GPU.  */

#include <davit.h>

struct layer
{
  int inputs, outputs;
  const float *weights; /* A row for each input.  */
  const float *bias;
};

struct network
{
  struct layer first, value, gate, last;
};

/* A fully connected layer, with ReLU.  */
static DAVIT_KERNEL void
dense (const struct layer *layer, float *out, const float *in, int batch)
{
  int inputs = layer->inputs, outputs = layer->outputs;
  for (int b = 0; b < batch; b++)
    for (int o = 0; o < outputs; o++)
      {
        float sum = layer->bias[o];
        for (int i = 0; i < inputs; i++)
          sum += in[b * inputs + i] * layer->weights[i * outputs + o];
        out[b * outputs + o] = sum > 0 ? sum : 0;
      }
}

static DAVIT_KERNEL DAVIT_CONSTEXPR ("block") void mix (float *out,
                                                        const float *value,
                                                        const float *gate,
                                                        long n, int block)
{
  long base = davit_program_id (0) * block;
  for (int k = 0; k < block; k++)
    if (base + k < n)
      out[base + k] = value[base + k] * gate[base + k] / (1 + gate[base + k]);
}

/* Each run takes a BATCH from INPUT to OUTPUT.  */
static inline davit_graph *
network_graph (const struct network *net, float *output, const float *input,
               int batch)
{
  long n = (long)batch * net->first.outputs;
  davit_graph *graph = davit_graph_new ();
  float *hidden = davit_graph_buffer (graph, n * sizeof (float));
  float *value = davit_graph_buffer (graph, n * sizeof (float));
  float *gate = davit_graph_buffer (graph, n * sizeof (float));
  float *mixed = davit_graph_buffer (graph, n * sizeof (float));

  DAVIT_GRAPH_CALL (graph, dense, &net->first, hidden, input, batch);
  DAVIT_GRAPH_CALL (graph, dense, &net->value, value, hidden, batch);
  DAVIT_GRAPH_CALL (graph, dense, &net->gate, gate, hidden, batch);
  DAVIT_GRAPH_LAUNCH (graph, mix, ((n + 1023) / 1024), mixed, value, gate, n,
                      1024);
  DAVIT_GRAPH_CALL (graph, dense, &net->last, output, mixed, batch);
  return graph;
}
