/* The notation that the math functions are written in.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each function is written once, for floats and doubles.  An operand of these
   macros is a node or a number.  */

#ifndef DAVIT_MATH_BUILD_H
#define DAVIT_MATH_BUILD_H

#include <math.h>

#include "ir/make.h"

typedef struct math
{
  ir_builder *b;
  ir_type type;
  int digits;       /* Of the significand, the leading one included.  */
  int max_exponent; /* That of the greatest number.  */
} math;

typedef enum math_table
{
#define MATH_TABLE(name, floats, doubles) TABLE_##name,
#include "math/tables.def"
#undef MATH_TABLE
} math_table;

math math_for (ir_builder *, ir_type);

ir_node *math_number (const math *, double value);

static inline ir_node *
math_node (const math *m, ir_node *value)
{
  (void)m;
  return value;
}

#define VALUE(m, x)                                                           \
  _Generic((x), ir_node * : math_node, default : math_number) (m, x)
#define BINARY(m, op, x, y) ir_binary ((m)->b, op, VALUE (m, x), VALUE (m, y))

#define ADD(m, x, y) BINARY (m, IR_FADD, x, y)
#define SUB(m, x, y) BINARY (m, IR_FSUB, x, y)
#define MUL(m, x, y) BINARY (m, IR_FMUL, x, y)
#define DIV(m, x, y) BINARY (m, IR_FDIV, x, y)
#define LESS(m, x, y) BINARY (m, IR_FLT, x, y)
#define EQUAL(m, x, y) BINARY (m, IR_FEQ, x, y)
#define WITH_SIGN(m, x, y) BINARY (m, IR_COPYSIGN, x, y)
#define BOTH(m, p, q) ir_binary ((m)->b, IR_AND, p, q)
#define EITHER(m, p, q) ir_binary ((m)->b, IR_OR, p, q)
#define NEGATED(m, x) ir_unary ((m)->b, IR_FNEG, x)
#define SIZE(m, x) ir_unary ((m)->b, IR_FABS, x)
#define ROOT(m, x) ir_unary ((m)->b, IR_SQRT, x)
#define CHOOSE(m, p, x, y) ir_select ((m)->b, p, VALUE (m, x), VALUE (m, y))
/* X * Y + Z, rounded once.  */
#define FMA(m, x, y, z)                                                       \
  IR_EMIT ((m)->b, IR_FMA, (m)->type, VALUE (m, x), VALUE (m, y), VALUE (m, z))

/* A number that has twice the digits.  */
typedef struct math_pair
{
  ir_node *high, *low;
} math_pair;

/* Entry INDEX of TABLE.  */
double math_entry (const math *, math_table table, unsigned index);

ir_node *math_polynomial (const math *, math_table, ir_node *x);

/* X + X^3 P (X^2), for the polynomial P in TABLE.  */
ir_node *math_odd_series (const math *, math_table table, ir_node *x);

math_pair math_product (const math *, ir_node *x, ir_node *y);

/* X * FACTOR, rounded to a whole number under 2^22: the float, and the low 32
   bits in *BITS.  */
ir_node *math_nearest (const math *, ir_node *x, double factor,
                       ir_node **bits);

/* X - WHOLE * the constant in TABLE, to so many of its PIECES.  */
ir_node *math_subtract_multiple (const math *, ir_node *x, ir_node *whole,
                                 math_table table, unsigned pieces);

/* Exponents are i32s.  */

/* 2^EXPONENT, which is a normal number.  */
ir_node *math_power_of_two (const math *, ir_node *exponent);

/* X * 2^EXPONENT, rounded once.  X is near 1, and EXPONENT within twice the
   normal range.  */
ir_node *math_scale (const math *, ir_node *x, ir_node *exponent);

/* The significand of the positive and finite X, from LEAST up to twice that,
   with its exponent in *EXPONENT.  */
ir_node *math_significand (const math *, ir_node *x, double least,
                           ir_node **exponent);

/* Whether X is above zero, and finite.  */
ir_node *math_is_ordinary (const math *, ir_node *x);

/* The functions.  */
#define MATH_UNARY(name, accuracy)                                            \
  ir_node *math_##name (const math *, ir_node *x);
#define MATH_BINARY(name, accuracy)                                           \
  ir_node *math_##name (const math *, ir_node *x, ir_node *y);
#include "math/math.def"
#undef MATH_UNARY
#undef MATH_BINARY

#endif
