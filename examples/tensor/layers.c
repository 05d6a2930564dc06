/* Layers, which call operators of other files, and their gradients.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdlib.h>

#include "dispatch.h"

DAVIT_OPERATOR ("nn::linear")
int
tensor_linear (tensor *out, const tensor *x, const tensor *weights,
               const tensor *bias)
{
  if (davit_feature_selected ("shape_checks")
      && (x->columns != weights->rows || bias->columns != out->columns))
    return -1;
  return tensor_mm (out, x, weights) ? -1 : tensor_add_row (out, out, bias);
}

/* The gradient of the weights, from the layer's input and its gradient.  */
DAVIT_OPERATOR ("nn::linear.backward", "training")
int
tensor_linear_backward (tensor *out, const tensor *x, const tensor *gradient)
{
  tensor turned = { x->type, x->columns, x->rows,
                    calloc (x->rows * x->columns, sizeof (double)) };
  int failed = !turned.data || tensor_transpose (&turned, x)
               || tensor_mm (out, &turned, gradient);
  free (turned.data);
  return -failed;
}

/* In these, x is the input and y the gradient or the target.  */
BINARY_OPERATOR (relu_backward, x > 0 ? y : 0, "nn::relu.backward", "training")
BINARY_OPERATOR (square_backward, (2 * x * y), "nn::square.backward",
                 "training")
BINARY_OPERATOR (mse_backward, 2 * (x - y), "nn::mse_loss.backward",
                 "training")
BINARY_OPERATOR (sgd, x - y / 64, "nn::sgd_step", "training")
