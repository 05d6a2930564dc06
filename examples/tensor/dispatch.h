/* One loop for each dtype, and the switch that chooses among them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DISPATCH_H
#define DISPATCH_H

#include "tensor.h"

#define FOR_EACH_DTYPE(X, ...)                                                \
  X (Int, int, __VA_ARGS__)                                                   \
  X (Long, long, __VA_ARGS__)                                                 \
  X (Float, float, __VA_ARGS__)                                               \
  X (Double, double, __VA_ARGS__)

/* The test stands inside the case, so a trace has only the dtypes that ran. */
#define DISPATCH_CASE(Name, T, loop, ...)                                     \
  case TENSOR_##Name:                                                         \
    if (!davit_dtype_selected (#loop, #Name))                                 \
      break;                                                                  \
    loop##_##Name (__VA_ARGS__);                                              \
    return 0;

/* Calls LOOP_Float, or whichever fits OUT, and returns from the operator.  The
   loop's name is the tag.  */
#define DISPATCH(out, loop, ...)                                              \
  switch ((out)->type)                                                        \
    {                                                                         \
      FOR_EACH_DTYPE (DISPATCH_CASE, loop, __VA_ARGS__)                       \
    }                                                                         \
  return -1

#define BINARY_LOOP(Name, T, loop, expression)                                \
  DAVIT_KERNEL static void loop##_##Name (long n, T *out, const T *xs,        \
                                          const T *ys)                        \
  {                                                                           \
    for (long i = 0; i < n; i++)                                              \
      {                                                                       \
        T x = xs[i], y = ys[i];                                               \
        out[i] = (expression);                                                \
      }                                                                       \
  }

/* Defines an operator that gives each element the value of an EXPRESSION in x
   and y.  The arguments of DAVIT_OPERATOR follow.  */
#define BINARY_OPERATOR(loop, expression, ...)                                \
  FOR_EACH_DTYPE (BINARY_LOOP, loop, expression)                              \
  DAVIT_OPERATOR (__VA_ARGS__)                                                \
  int tensor_##loop (tensor *out, const tensor *x, const tensor *y)           \
  {                                                                           \
    DISPATCH (out, loop, out->rows * out->columns, out->data, x->data,        \
              y->data);                                                       \
  }

#endif
