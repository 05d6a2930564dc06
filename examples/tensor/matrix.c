/* Operators on whole matrices, and a class.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "dispatch.h"

#define MM_LOOP(Name, T, loop)                                                \
  DAVIT_KERNEL static void loop##_##Name (long m, long n, long depth, T *out, \
                                          const T *x, const T *y)             \
  {                                                                           \
    for (long i = 0; i < m; i++)                                              \
      for (long j = 0; j < n; j++)                                            \
        {                                                                     \
          T sum = 0;                                                          \
          for (long k = 0; k < depth; k++)                                    \
            sum += x[i * depth + k] * y[k * n + j];                           \
          out[i * n + j] = sum;                                               \
        }                                                                     \
  }

#define ROW_LOOP(Name, T, loop, expression)                                   \
  DAVIT_KERNEL static void loop##_##Name (long m, long n, T *out, const T *x, \
                                          const T *row)                       \
  {                                                                           \
    for (long i = 0; i < m; i++)                                              \
      for (long j = 0; j < n; j++)                                            \
        out[i * n + j] = (expression);                                        \
  }

/* These two are plain C: an operator need not be a kernel.  */
#define TRANSPOSE_LOOP(Name, T, loop)                                         \
  static void loop##_##Name (long m, long n, T *out, const T *x)              \
  {                                                                           \
    for (long i = 0; i < m; i++)                                              \
      for (long j = 0; j < n; j++)                                            \
        out[i * n + j] = x[j * m + i];                                        \
  }

#define RAMP_LOOP(Name, T, loop)                                              \
  static void loop##_##Name (long n, T *out, int seed)                        \
  {                                                                           \
    for (long i = 0; i < n; i++)                                              \
      out[i] = (T)((i * seed) % 23 - 11) / 4;                                 \
  }

FOR_EACH_DTYPE (MM_LOOP, mm)
FOR_EACH_DTYPE (ROW_LOOP, add_row, x[i * n + j] + row[j])
FOR_EACH_DTYPE (TRANSPOSE_LOOP, transpose)
FOR_EACH_DTYPE (RAMP_LOOP, ramp)

int
tensor_mm (tensor *out, const tensor *x, const tensor *y)
{
  DISPATCH (out, mm, out->rows, out->columns, x->columns, out->data, x->data,
            y->data);
}

int
tensor_add_row (tensor *out, const tensor *x, const tensor *row)
{
  DISPATCH (out, add_row, out->rows, out->columns, out->data, x->data,
            row->data);
}

int
tensor_transpose (tensor *out, const tensor *x)
{
  DISPATCH (out, transpose, out->rows, out->columns, out->data, x->data);
}

static int
fill_ramp (tensor *out, int seed)
{
  DISPATCH (out, ramp, out->rows * out->columns, out->data, seed);
}

DAVIT_CLASS ("nn.Ramp") const initializer tensor_ramp = { fill_ramp };
