/* The functions of libm that have only one right result.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <limits.h>

#include "math/build.h"

static ir_node *
i32 (const math *m, int value)
{
  return ir_const (m->b->fn, IR_I32, value);
}

/* That of a positive and finite X.  */
static ir_node *
exponent_of (const math *m, ir_node *x)
{
  ir_node *exponent;
  math_significand (m, x, 1, &exponent);
  return exponent;
}

ir_node *
math_ilogb (const math *m, ir_node *x)
{
  ir_node *size = SIZE (m, x);
  ir_node *special
      = CHOOSE (m, EQUAL (m, x, 0), i32 (m, FP_ILOGB0), i32 (m, FP_ILOGBNAN));
  special = CHOOSE (m, EQUAL (m, size, INFINITY), i32 (m, INT_MAX), special);
  return CHOOSE (m, math_is_ordinary (m, size), exponent_of (m, size),
                 special);
}

ir_node *
math_logb (const math *m, ir_node *x)
{
  ir_node *size = SIZE (m, x);
  return CHOOSE (m, math_is_ordinary (m, size),
                 ir_convert (m->b, IR_SITOF, m->type, exponent_of (m, size)),
                 CHOOSE (m, EQUAL (m, x, 0), -INFINITY, size));
}

ir_node *
math_roundeven (const math *m, ir_node *x)
{
  return ir_unary (m->b, IR_RINT, x);
}

/* The integer VALUE as an i32, but no further from zero than LIMIT.  */
static ir_node *
clamped (const math *m, ir_node *value, int limit)
{
  value = ir_binary_imm (m->b, IR_SMAX, value, -limit);
  return ir_resize (m->b, IR_SEXT, IR_I32,
                    ir_binary_imm (m->b, IR_SMIN, value, limit));
}

ir_node *
math_ldexp (const math *m, ir_node *x, ir_node *y)
{
  ir_node *size = SIZE (m, x), *exponent;
  ir_node *significand = math_significand (m, size, 1, &exponent);
  exponent = ir_binary (m->b, IR_ADD, exponent,
                        clamped (m, y, 4 * m->max_exponent));
  ir_node *scaled = math_scale (
      m, significand, clamped (m, exponent, m->max_exponent + m->digits + 1));
  return CHOOSE (m, math_is_ordinary (m, size), WITH_SIGN (m, scaled, x), x);
}

/* Takes from the finite X, which is at least Y, as large a multiple of Y as
   leaves an exact rest.  The rounded quotient is at most 1 too high.  */
static ir_node *
take_multiple (const math *m, ir_node *x, ir_node *y)
{
  ir_builder *b = m->b;
  ir_node *gap = ir_binary (b, IR_SUB, exponent_of (m, x), exponent_of (m, y));
  gap = ir_binary_imm (b, IR_SMAX,
                       ir_binary_imm (b, IR_SUB, gap, m->digits - 3), 0);
  ir_node *unit = math_ldexp (m, y, gap);
  ir_node *count = ir_unary (b, IR_FTRUNC, DIV (m, x, unit));
  ir_node *rest = FMA (m, NEGATED (m, count), unit, x);
  return CHOOSE (m, LESS (m, rest, 0), ADD (m, rest, unit), rest);
}

/* `fmod' of two numbers that have no sign.  */
static ir_node *
positive_rest (const math *m, ir_node *x, ir_node *y)
{
  ir_function *fn = m->b->fn;
  ir_node *is_valid = BOTH (m, LESS (m, x, INFINITY), LESS (m, 0, y));
  x = CHOOSE (m, is_valid, x, NAN);
  ir_node *branch = ir_if (m->b, BINARY (m, IR_FLE, y, x));
  ir_builder then = in_arm (m->b, branch, 0);
  ir_node *loop = ir_while (&then);
  ir_add_carried (fn, loop, x);
  ir_builder body = ir_at_end (fn, ir_body (loop));
  math inside = math_for (&body, m->type);
  *ir_next (loop, 0) = take_multiple (&inside, ir_carried (loop, 0), y);
  set_go_on (loop, ir_binary (&body, IR_FLE, y, *ir_next (loop, 0)));
  return ir_merge (fn, branch, loop->results.items[0], x);
}

ir_node *
math_fmod (const math *m, ir_node *x, ir_node *y)
{
  return WITH_SIGN (m, positive_rest (m, SIZE (m, x), SIZE (m, y)), x);
}

/* After an even number of Ys, a tie at the first half stays and one at the
   second goes on.  */
ir_node *
math_remainder (const math *m, ir_node *x, ir_node *y)
{
  y = SIZE (m, y);
  ir_node *rest = positive_rest (m, SIZE (m, x), MUL (m, y, 2));
  ir_node *less = SUB (m, rest, y);
  less = CHOOSE (m, LESS (m, less, SUB (m, y, less)), less, SUB (m, less, y));
  rest = CHOOSE (m, LESS (m, SUB (m, y, rest), rest), less, rest);
  return MUL (m, rest, WITH_SIGN (m, 1, x));
}

ir_node *
math_fdim (const math *m, ir_node *x, ir_node *y)
{
  return CHOOSE (m, BINARY (m, IR_FLE, x, y), 0, SUB (m, x, y));
}

ir_node *
math_nextafter (const math *m, ir_node *x, ir_node *y)
{
  ir_builder *b = m->b;
  ir_type bits = integer_like (m->type);
  ir_node *shrinks = ir_binary (b, IR_XOR, LESS (m, x, y), LESS (m, 0, x));
  ir_node *step = ir_select (b, shrinks, ir_const (b->fn, bits, -1),
                             ir_const (b->fn, bits, 1));
  ir_node *next = make_bitcast (
      b, m->type, ir_binary (b, IR_ADD, make_bitcast (b, bits, x), step));
  next = CHOOSE (m, EQUAL (m, x, 0),
                 WITH_SIGN (m, ir_const (b->fn, m->type, 1), y), next);
  next = CHOOSE (m, EQUAL (m, x, y), y, next);
  return CHOOSE (m, BINARY (m, IR_FUNORD, x, y), NAN, next);
}
