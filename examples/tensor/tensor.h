/* A small library of operators on matrices.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TENSOR_H
#define TENSOR_H

#include <davit.h>

/* The codes are those of kernel keys.  */
typedef enum dtype
{
  TENSOR_Int = 3,
  TENSOR_Long = 4,
  TENSOR_Float = 6,
  TENSOR_Double = 7
} dtype;

typedef struct tensor
{
  dtype type;
  long rows, columns;
  void *data;
} tensor;

/* An operator's tensors have one dtype, and OUT has the shape of the result.
   It returns 0, or -1 if it was built without that dtype.  */
typedef int unary_operator (tensor *out, const tensor *x);
typedef int binary_operator (tensor *out, const tensor *x, const tensor *y);
typedef int ternary_operator (tensor *out, const tensor *x, const tensor *y,
                              const tensor *z);

/* The class "nn.Ramp", which makes tensors of repeatable values.  */
typedef struct initializer
{
  int (*fill) (tensor *out, int seed);
} initializer;

/* Operators that others call.  The rest are only looked up.  */
DAVIT_OPERATOR ("nn::add.row") binary_operator tensor_add_row;
DAVIT_OPERATOR ("nn::mm") binary_operator tensor_mm;
DAVIT_OPERATOR ("nn::transpose") unary_operator tensor_transpose;

#endif
