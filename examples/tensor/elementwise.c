/* Operators that treat each element alone.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "dispatch.h"

#define UNARY_LOOP(Name, T, loop, expression)                                 \
  DAVIT_KERNEL static void loop##_##Name (long n, T *out, const T *xs)        \
  {                                                                           \
    for (long i = 0; i < n; i++)                                              \
      {                                                                       \
        T x = xs[i];                                                          \
        out[i] = (expression);                                                \
      }                                                                       \
  }

#define UNARY_OPERATOR(loop, expression, name)                                \
  FOR_EACH_DTYPE (UNARY_LOOP, loop, expression)                               \
  DAVIT_OPERATOR (name) int tensor_##loop (tensor *out, const tensor *x)      \
  {                                                                           \
    DISPATCH (out, loop, out->rows * out->columns, out->data, x->data);       \
  }

UNARY_OPERATOR (abs, x < 0 ? -x : x, "nn::abs")
UNARY_OPERATOR (clone, x, "nn::clone")
UNARY_OPERATOR (hardtanh, x < -1 ? -1 : (x > 1 ? 1 : x), "nn::hardtanh")
UNARY_OPERATOR (neg, -x, "nn::neg")
UNARY_OPERATOR (relu, x > 0 ? x : 0, "nn::relu")
UNARY_OPERATOR (sign, (x > 0) - (x < 0), "nn::sign")
UNARY_OPERATOR (square, (x * x), "nn::square")

BINARY_OPERATOR (add, x + y, "nn::add.out")
BINARY_OPERATOR (gt, x > y, "nn::gt")
BINARY_OPERATOR (maximum, x > y ? x : y, "nn::maximum")
BINARY_OPERATOR (minimum, x < y ? x : y, "nn::minimum")
BINARY_OPERATOR (mul, (x * y), "nn::mul")
BINARY_OPERATOR (sub, x - y, "nn::sub")
