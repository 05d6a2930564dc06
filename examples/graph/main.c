/* Runs the network of this folder on a few batches, or draws it.
   SPDX-License-Identifier: MIT

   gcc -O2 main.c $(pkg-config --cflags --libs davit)
   ./a.out 3
   ./a.out dot | dot -Tsvg >network.svg  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "network.h"

enum
{
  BATCH = 24,
  INPUTS = 40,
  HIDDEN = 64,
  OUTPUTS = 10
};

static float parameters[(INPUTS + 1) * HIDDEN + 2 * (HIDDEN + 1) * HIDDEN
                        + (HIDDEN + 1) * OUTPUTS];
static float input[BATCH * INPUTS], output[BATCH * OUTPUTS];

static void
randomise (float *array, size_t count, unsigned seed)
{
  for (size_t i = 0; i < count; i++)
    array[i] = davit_random_uniform (seed, i) - 0.5f;
}

/* Takes its parameters from *NEXT.  */
static struct layer
make_layer (int inputs, int outputs, const float **next)
{
  struct layer layer = { inputs, outputs, *next, *next + inputs * outputs };
  *next = layer.bias + outputs;
  return layer;
}

static int
run_batches (davit_graph *graph, int count)
{
  for (int batch = 1; batch <= count; batch++)
    {
      randomise (input, BATCH * INPUTS, batch);
      if (davit_graph_run (graph) != 0)
        return -1;
      double sum = 0;
      for (int i = 0; i < BATCH * OUTPUTS; i++)
        sum += output[i];
      printf ("batch %d: the outputs add up to %.17g\n", batch, sum);
    }
  return 0;
}

static int
draw (davit_graph *graph)
{
  const char *text = davit_graph_dot (graph);
  return text ? fputs (text, stdout) : -1;
}

int
main (int argc, char **argv)
{
  const char *task = argc > 1 ? argv[1] : "3";
  const float *next = parameters;
  struct network net;
  net.first = make_layer (INPUTS, HIDDEN, &next);
  net.value = make_layer (HIDDEN, HIDDEN, &next);
  net.gate = make_layer (HIDDEN, HIDDEN, &next);
  net.last = make_layer (HIDDEN, OUTPUTS, &next);
  randomise (parameters, next - parameters, 0);

  /* If there is a GPU, the parameters live there, and so the graph runs there.
   */
  davit_enter_data (parameters, sizeof parameters);
  davit_graph *graph = network_graph (&net, output, input, BATCH);
  int result = strcmp (task, "dot") == 0
                   ? draw (graph)
                   : run_batches (graph, (int)strtol (task, NULL, 10));
  if (result < 0 && davit_graph_error (graph))
    fprintf (stderr, "%s: %s\n", argv[0], davit_graph_error (graph));
  davit_graph_free (graph);
  davit_exit_data (parameters, sizeof parameters);
  return result < 0;
}
