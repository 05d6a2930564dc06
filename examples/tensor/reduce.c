/* Operators that reduce each row to one element.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "dispatch.h"

#define REDUCE_LOOP(Name, T, loop, first, next)                               \
  DAVIT_KERNEL static void loop##_##Name (long rows, long columns, T *out,    \
                                          const T *xs)                        \
  {                                                                           \
    for (long i = 0; i < rows; i++)                                           \
      {                                                                       \
        const T *row = xs + i * columns;                                      \
        T result = (first);                                                   \
        for (long j = 0; j < columns; j++)                                    \
          {                                                                   \
            T x = row[j];                                                     \
            result = (next);                                                  \
          }                                                                   \
        out[i] = result;                                                      \
      }                                                                       \
  }

#define REDUCTION(loop, first, next, name)                                    \
  FOR_EACH_DTYPE (REDUCE_LOOP, loop, first, next)                             \
  DAVIT_OPERATOR (name) int tensor_##loop (tensor *out, const tensor *x)      \
  {                                                                           \
    DISPATCH (out, loop, x->rows, x->columns, out->data, x->data);            \
  }

REDUCTION (amax, row[0], x > result ? x : result, "nn::amax")
REDUCTION (amin, row[0], x < result ? x : result, "nn::amin")
REDUCTION (count_nonzero, 0, result + (x != 0), "nn::count_nonzero")
REDUCTION (prod, 1, (result * x), "nn::prod")
REDUCTION (sum, 0, result + x, "nn::sum")
