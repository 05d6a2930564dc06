/* A network of two layers, which finds its operators by name.
   SPDX-License-Identifier: GPL-3.0-or-later

   It computes in floats or, given any argument, in doubles.  */

#include <stdio.h>
#include <stdlib.h>

#include "tensor.h"

enum
{
  BATCH = 8,
  WIDTH = 256,
  LAYERS = 2
};

static void
require (int holds, const char *cause)
{
  if (holds)
    return;
  fprintf (stderr, "model: %s\n", cause);
  exit (EXIT_FAILURE);
}

static void
run (int status)
{
  require (status == 0, "this build lacks the dtype");
}

static tensor
make_tensor (dtype type, long rows, long columns, int seed)
{
  const initializer *ramp = davit_class_find ("nn.Ramp");
  require (ramp != NULL, davit_operator_error ());
  tensor made
      = { type, rows, columns, calloc (rows * columns, sizeof (double)) };
  require (made.data != NULL, "out of memory");
  run (ramp->fill (&made, seed));
  return made;
}

static void
apply_layer (tensor *x, int seed)
{
  ternary_operator *linear
      = DAVIT_OPERATOR_FIND (ternary_operator, "nn::linear");
  require (linear != NULL, davit_operator_error ());
  unary_operator *relu = DAVIT_OPERATOR_FIND (unary_operator, "nn::relu");
  require (relu != NULL, davit_operator_error ());

  tensor weights = make_tensor (x->type, WIDTH, WIDTH, seed);
  tensor bias = make_tensor (x->type, 1, WIDTH, seed + 1);
  tensor sums = make_tensor (x->type, BATCH, WIDTH, 0);
  run (linear (&sums, x, &weights, &bias));
  run (relu (x, &sums));
  free (weights.data);
  free (bias.data);
  free (sums.data);
}

int
main (int argc, char **argv)
{
  (void)argv;
  dtype type = argc > 1 ? TENSOR_Double : TENSOR_Float;
  tensor x = make_tensor (type, BATCH, WIDTH, 5);
  for (int layer = 0; layer < LAYERS; layer++)
    apply_layer (&x, 7 + 2 * layer);

  unary_operator *amax = DAVIT_OPERATOR_FIND (unary_operator, "nn::amax");
  require (amax != NULL, davit_operator_error ());
  tensor best = make_tensor (type, BATCH, 1, 0);
  run (amax (&best, &x));
  for (int i = 0; i < BATCH; i++)
    printf ("%.9g\n", type == TENSOR_Float ? ((float *)best.data)[i]
                                           : ((double *)best.data)[i]);
  free (x.data);
  free (best.data);
}
