/* Exponentials and logarithms, and the functions that come from them.
   SPDX-License-Identifier: GPL-3.0-or-later

   None branches: the threads of a warp would take both ways anyway.  */

#include "math/build.h"

/* Exponentials.  */

/* The number 2^EXPONENT * e^REST, where REST is within log (2) / 2.  */
typedef struct power
{
  ir_node *exponent, *rest;
} power;

/* The whole number nearest to *X * LOG2, but from LEAST to MOST, as a float
   and in *EXPONENT.  *X is raised to match LEAST.  Past MOST it is the rest
   that grows, and that also keeps a NaN.  */
static ir_node *
whole_part (const math *m, ir_node **x, double log2, int least, int most,
            ir_node **exponent)
{
  *x = CHOOSE (m, LESS (m, *x, least / log2), least / log2, *x);
  ir_node *bounded = BINARY (m, IR_FMIN, *x, (most + 0.25) / log2);
  return math_nearest (m, bounded, log2, exponent);
}

/* An exponent at which any rest rounds to zero.  */
static int
vanishing (const math *m)
{
  return -m->max_exponent - m->digits - 1;
}

static power
reduce_from (const math *m, ir_node *x, int least)
{
  power p;
  ir_node *whole
      = whole_part (m, &x, M_LOG2E, least, m->max_exponent + 2, &p.exponent);
  p.rest = math_subtract_multiple (m, x, whole, TABLE_LN_2, 2);
  return p;
}

static power
reduce (const math *m, ir_node *x)
{
  return reduce_from (m, x, vanishing (m));
}

static ir_node *
rest_less_one (const math *m, power p)
{
  ir_node *excess = MUL (m, math_polynomial (m, TABLE_EXPM1, p.rest), p.rest);
  return FMA (m, excess, p.rest, p.rest);
}

static ir_node *
evaluate (const math *m, power p)
{
  ir_node *slope
      = FMA (m, math_polynomial (m, TABLE_EXPM1, p.rest), p.rest, 1);
  return math_scale (m, FMA (m, slope, p.rest, 1), p.exponent);
}

ir_node *
math_exp (const math *m, ir_node *x)
{
  return evaluate (m, reduce (m, x));
}

ir_node *
math_exp2 (const math *m, ir_node *x)
{
  power p;
  ir_node *whole
      = whole_part (m, &x, 1, vanishing (m), m->max_exponent + 2, &p.exponent);
  p.rest = MUL (m, SUB (m, x, whole), M_LN2);
  return evaluate (m, p);
}

ir_node *
math_exp10 (const math *m, ir_node *x)
{
  power p;
  ir_node *whole = whole_part (m, &x, M_LN10 / M_LN2, vanishing (m),
                               m->max_exponent + 2, &p.exponent);
  p.rest = MUL (m, math_subtract_multiple (m, x, whole, TABLE_LOG10_2, 2),
                M_LN10);
  return evaluate (m, p);
}

/* VALUE, but X where that is so small that it is the result itself.  */
static ir_node *
unless_tiny (const math *m, ir_node *x, ir_node *value)
{
  return CHOOSE (m, LESS (m, SIZE (m, x), ldexp (1, -m->digits - 1)), x,
                 value);
}

/* (e^X - 1) / 4, which is finite wherever `sinh' is.  */
static ir_node *
quarter_expm1 (const math *m, ir_node *x)
{
  power p = reduce_from (m, x, -m->digits - 2);
  ir_node *scale
      = math_power_of_two (m, ir_binary_imm (m->b, IR_SUB, p.exponent, 2));
  return FMA (m, rest_less_one (m, p), scale, SUB (m, scale, 0.25));
}

ir_node *
math_expm1 (const math *m, ir_node *x)
{
  return unless_tiny (m, x, MUL (m, quarter_expm1 (m, x), 4));
}

ir_node *
math_sinh (const math *m, ir_node *x)
{
  ir_node *q = quarter_expm1 (m, SIZE (m, x));
  ir_node *ratio = BINARY (m, IR_FMIN, DIV (m, q, FMA (m, q, 2, 0.5)), 0.5);
  return unless_tiny (m, x, WITH_SIGN (m, FMA (m, q, 2, ratio), x));
}

ir_node *
math_cosh (const math *m, ir_node *x)
{
  ir_node *half = FMA (m, quarter_expm1 (m, SIZE (m, x)), 2, 0.5);
  return FMA (m, DIV (m, 1, half), 0.25, half);
}

/* The size of X, or LIMIT if it is more.  */
static ir_node *
size_up_to (const math *m, ir_node *x, double limit)
{
  ir_node *size = SIZE (m, x);
  return CHOOSE (m, LESS (m, limit, size), limit, size);
}

ir_node *
math_tanh (const math *m, ir_node *x)
{
  ir_node *q = quarter_expm1 (m, MUL (m, size_up_to (m, x, 20), 2));
  return unless_tiny (m, x, WITH_SIGN (m, DIV (m, q, ADD (m, q, 0.5)), x));
}

ir_node *
math_erf (const math *m, ir_node *x)
{
  ir_node *size = size_up_to (m, x, m->type == IR_F32 ? 4 : 6);
  ir_node *decay = FMA (m, math_polynomial (m, TABLE_ERF, size), size, size);
  return WITH_SIGN (m, math_expm1 (m, NEGATED (m, decay)), x);
}

/* e^(X^2) erfc (X).  The quotient is corrected by its remainder.  */
static ir_node *
scaled_erfc (const math *m, ir_node *x)
{
  ir_node *t = FMA (m, DIV (m, x, ADD (m, x, 4)), 2, -1);
  ir_node *excess = math_polynomial (m, TABLE_ERFC, t);
  ir_node *inverse = DIV (m, 1, FMA (m, x, 2, 1));
  ir_node *guess = FMA (m, excess, inverse, inverse);
  ir_node *missed
      = ADD (m, FMA (m, MUL (m, x, -2), guess, 1), SUB (m, excess, guess));
  return FMA (m, missed, inverse, guess);
}

ir_node *
math_erfc (const math *m, ir_node *x)
{
  ir_node *size = size_up_to (m, x, m->type == IR_F32 ? 10.25 : 27.5);
  math_pair square = math_product (m, NEGATED (m, size), size);
  power p = reduce_from (m, square.high, vanishing (m) - 20);
  p.rest = ADD (m, p.rest, square.low);
  ir_node *scaled = scaled_erfc (m, size);
  ir_node *tail = math_scale (m, FMA (m, scaled, rest_less_one (m, p), scaled),
                              p.exponent);
  return CHOOSE (m, LESS (m, x, 0), SUB (m, 2, tail), tail);
}

/* Logarithms.  */

/* The number 2^EXPONENT * (1 + FRACTION), within a factor of sqrt (2).  */
typedef struct factored
{
  ir_node *exponent, *fraction;
  ir_node *steps; /* The exponent as an integer.  */
} factored;

static factored
factor (const math *m, ir_node *x)
{
  factored f;
  f.fraction = SUB (m, math_significand (m, x, M_SQRT1_2, &f.steps), 1);
  f.exponent = ir_convert (m->b, IR_SITOF, m->type, f.steps);
  return f;
}

/* log1p (FRACTION) / FRACTION - 1.  */
static ir_node *
log_excess (const math *m, ir_node *fraction)
{
  return MUL (m, math_polynomial (m, TABLE_LOG1P, fraction), fraction);
}

static ir_node *
log_of_fraction (const math *m, ir_node *fraction)
{
  return FMA (m, log_excess (m, fraction), fraction, fraction);
}

/* VALUE, or what any logarithm gives if X is not ordinary.  */
static ir_node *
or_special_log (const math *m, ir_node *x, ir_node *value)
{
  ir_node *special = CHOOSE (m, LESS (m, x, 0), NAN, x);
  special = CHOOSE (m, EQUAL (m, x, 0), -INFINITY, special);
  return CHOOSE (m, math_is_ordinary (m, x), value, special);
}

static ir_node *
natural_log (const math *m, ir_node *x, factored f)
{
  return or_special_log (
      m, x, FMA (m, f.exponent, M_LN2, log_of_fraction (m, f.fraction)));
}

ir_node *
math_log (const math *m, ir_node *x)
{
  return natural_log (m, x, factor (m, x));
}

ir_node *
math_log2 (const math *m, ir_node *x)
{
  factored f = factor (m, x);
  return or_special_log (
      m, x, FMA (m, log_of_fraction (m, f.fraction), M_LOG2E, f.exponent));
}

/* It takes more care, so that the powers of ten give whole numbers.  */
ir_node *
math_log10 (const math *m, ir_node *x)
{
  factored f = factor (m, x);
  double log10_e = math_entry (m, TABLE_LOG10_E, 0);
  ir_node *small = FMA (m, log_excess (m, f.fraction), log10_e,
                        math_entry (m, TABLE_LOG10_E, 1));
  ir_node *sum = MUL (m, f.exponent, math_entry (m, TABLE_LOG10_2, 1));
  sum = FMA (m, f.fraction, log10_e, FMA (m, f.fraction, small, sum));
  return or_special_log (
      m, x, FMA (m, f.exponent, math_entry (m, TABLE_LOG10_2, 0), sum));
}

/* The fraction comes from X itself, as 1 + X has lost some of its digits.  */
ir_node *
math_log1p (const math *m, ir_node *x)
{
  ir_node *sum = ADD (m, x, 1);
  factored f = factor (m, sum);
  ir_node *two = ir_const (m->b->fn, IR_I32, 2);
  ir_node *scale
      = math_power_of_two (m, ir_binary (m->b, IR_SUB, two, f.steps));
  f.fraction = FMA (m, MUL (m, x, 0.25), scale, FMA (m, scale, 0.25, -1));
  return unless_tiny (m, x, natural_log (m, sum, f));
}

/* log1p (NEAR), or log (2 X) once X is so large that they are the same.  */
static ir_node *
inverse_hyperbolic (const math *m, ir_node *x, ir_node *near)
{
  ir_node *is_large = LESS (m, ldexp (1, m->digits), x);
  return ADD (m, math_log1p (m, CHOOSE (m, is_large, x, near)),
              CHOOSE (m, is_large, M_LN2, 0));
}

ir_node *
math_asinh (const math *m, ir_node *x)
{
  ir_node *size = SIZE (m, x);
  ir_node *share = DIV (m, size, ADD (m, ROOT (m, FMA (m, x, x, 1)), 1));
  return WITH_SIGN (
      m, inverse_hyperbolic (m, size, FMA (m, share, size, size)), x);
}

ir_node *
math_acosh (const math *m, ir_node *x)
{
  ir_node *near = ADD (m, SUB (m, x, 1), ROOT (m, FMA (m, x, x, -1)));
  return CHOOSE (m, LESS (m, x, 1), NAN, inverse_hyperbolic (m, x, near));
}

ir_node *
math_atanh (const math *m, ir_node *x)
{
  ir_node *size = SIZE (m, x);
  ir_node *ratio = DIV (m, ADD (m, size, size), SUB (m, 1, size));
  return WITH_SIGN (m, MUL (m, math_log1p (m, ratio), 0.5), x);
}

/* Powers.  */

/* LARGE + SMALL + TINY.  LARGE is zero, or no smaller than SMALL.  */
static math_pair
ordered_sum (const math *m, ir_node *large, ir_node *small, ir_node *tiny)
{
  ir_node *high = ADD (m, large, small);
  ir_node *lost = ADD (m, SUB (m, large, high), small);
  return (math_pair){ high, tiny ? ADD (m, lost, tiny) : lost };
}

/* log1p (F) / 2, which is atanh (F / (2 + F)).  */
static math_pair
precise_half_log1p (const math *m, ir_node *f)
{
  ir_node *inverse = DIV (m, 1, ADD (m, f, 2));
  ir_node *s = MUL (m, f, inverse);
  ir_node *s_low
      = MUL (m, FMA (m, NEGATED (m, s), f, FMA (m, s, -2, f)), inverse);
  math_pair square = math_product (m, s, s);
  math_pair cube = math_product (m, square.high, s);
  cube.low = FMA (m, square.low, s, cube.low);

  ir_node *q = square.high, *third = VALUE (m, math_entry (m, TABLE_THIRD, 0));
  math_pair term = math_product (m, cube.high, third);
  ir_node *low = FMA (m, cube.low, third, term.low);
  low = ADD (m, low, FMA (m, FMA (m, q, q, q), s_low, s_low));
  ir_node *series = FMA (m, math_polynomial (m, TABLE_ATANH, q), q,
                         math_entry (m, TABLE_THIRD, 1));
  return ordered_sum (m, s, term.high, FMA (m, cube.high, series, low));
}

/* log (X), with a dozen more digits than the type has.  */
static math_pair
precise_log (const math *m, ir_node *x)
{
  factored f = factor (m, x);
  math_pair half = precise_half_log1p (m, f.fraction);
  math_pair whole
      = math_product (m, f.exponent, VALUE (m, math_entry (m, TABLE_LN_2, 0)));
  whole.low = FMA (m, f.exponent, math_entry (m, TABLE_LN_2, 1), whole.low);
  math_pair sum = ordered_sum (m, whole.high, MUL (m, half.high, 2),
                               FMA (m, half.low, 2, whole.low));
  sum = ordered_sum (m, sum.high, sum.low, NULL);
  return (math_pair){ or_special_log (m, x, sum.high), sum.low };
}

static ir_node *
positive_power (const math *m, ir_node *x, ir_node *y)
{
  math_pair log = precise_log (m, x);
  math_pair z = math_product (m, y, log.high);
  power p = reduce (m, z.high);
  ir_node *matters = LESS (m, SIZE (m, z.high), 2 * m->max_exponent);
  p.rest = ADD (m, p.rest, CHOOSE (m, matters, FMA (m, y, log.low, z.low), 0));
  ir_node *value
      = math_scale (m, ADD (m, rest_less_one (m, p), 1), p.exponent);
  return CHOOSE (m, EITHER (m, EQUAL (m, x, 1), EQUAL (m, y, 0)), 1, value);
}

ir_node *
math_pow (const math *m, ir_node *x, ir_node *y)
{
  ir_node *value = positive_power (m, SIZE (m, x), y);
  ir_node *even = MUL (m, ir_unary (m->b, IR_FTRUNC, MUL (m, y, 0.5)), 2);
  ir_node *is_odd = EQUAL (m, SIZE (m, SUB (m, y, even)), 1);
  ir_node *is_whole = EITHER (m, is_odd, EQUAL (m, y, even));
  value = CHOOSE (m, is_odd, WITH_SIGN (m, value, x), value);
  ir_node *is_complex = BOTH (m, math_is_ordinary (m, NEGATED (m, x)),
                              ir_not (m->b, is_whole));
  return CHOOSE (m, is_complex, NAN, value);
}

/* Newton's method, for 1 / cbrt and last for the root itself.  V lies between
   sqrt (2) / 4 and 2 sqrt (2).  */
static ir_node *
cube_root_near_one (const math *m, ir_node *v)
{
  ir_node *inverse = math_polynomial (m, TABLE_RCBRT, v);
  for (int digits = 15; digits < m->digits; digits *= 2)
    {
      ir_node *square = MUL (m, inverse, inverse);
      ir_node *error = FMA (m, MUL (m, NEGATED (m, v), inverse), square, 1);
      inverse = FMA (m, MUL (m, inverse, 1.0 / 3), error, inverse);
    }
  ir_node *square = MUL (m, inverse, inverse), *root = MUL (m, v, square);
  ir_node *error = FMA (m, MUL (m, root, root), NEGATED (m, root), v);
  return FMA (m, error, MUL (m, square, 1.0 / 3), root);
}

ir_node *
math_cbrt (const math *m, ir_node *x)
{
  ir_builder *b = m->b;
  ir_node *size = SIZE (m, x), *steps, *thirds;
  ir_node *v = math_significand (m, size, M_SQRT1_2, &steps);
  math_nearest (m, ir_convert (b, IR_SITOF, m->type, steps), 1.0 / 3, &thirds);
  ir_node *left
      = ir_binary (b, IR_SUB, steps, ir_binary_imm (b, IR_MUL, thirds, 3));
  ir_node *root
      = cube_root_near_one (m, MUL (m, v, math_power_of_two (m, left)));
  root = MUL (m, root, math_power_of_two (m, thirds));
  return CHOOSE (m, math_is_ordinary (m, size), WITH_SIGN (m, root, x), x);
}

ir_node *
math_hypot (const math *m, ir_node *x, ir_node *y)
{
  x = SIZE (m, x);
  y = SIZE (m, y);
  ir_node *larger = CHOOSE (m, LESS (m, x, y), y, x);
  double limit = ldexp (1, 3 * m->max_exponent / 8);
  double far = ldexp (1, 3 * m->max_exponent / 4);
  ir_node *is_large = LESS (m, limit, larger);
  ir_node *is_small = LESS (m, larger, 1 / limit);
  ir_node *in = CHOOSE (m, is_large, 1 / far, CHOOSE (m, is_small, far, 1));
  ir_node *out = CHOOSE (m, is_large, far, CHOOSE (m, is_small, 1 / far, 1));
  ir_node *u = MUL (m, x, in), *v = MUL (m, y, in);
  ir_node *length = MUL (m, ROOT (m, FMA (m, u, u, MUL (m, v, v))), out);
  return CHOOSE (m, EITHER (m, EQUAL (m, x, INFINITY), EQUAL (m, y, INFINITY)),
                 INFINITY, length);
}
