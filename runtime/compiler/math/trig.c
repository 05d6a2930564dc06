/* The circular functions and their inverses.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "math/build.h"

/* The angle QUARTERS * pi / 2 + REST, where REST is within pi / 4.  Only the
   low two bits of the i32 QUARTERS are right.  */
typedef struct angle
{
  ir_node *quarters, *rest;
} angle;

/* The binary digits of 2 / pi, from 64 places ahead of the point.  */
static const uint64_t two_over_pi[] = {
  0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0,
  0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
  0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
  0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
  0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
  0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea,
  0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};

enum
{
  TABLE_WORDS = sizeof two_over_pi / sizeof *two_over_pi,
  WINDOW_WORDS = 3
};

static ir_node *
has_bit (ir_builder *b, ir_node *value, int bit)
{
  return ir_binary_imm (b, IR_NE, ir_binary_imm (b, IR_AND, value, bit), 0);
}

/* Puts in WORDS the digits from number FIRST on, which is in a word below
   2 * STEP.  Selects move them there, so that no table need be in memory.  */
static void
find_window (ir_builder *b, ir_node *first, unsigned step, ir_node **words)
{
  for (unsigned i = 0; i < TABLE_WORDS; i++)
    words[i] = ir_const (b->fn, IR_I64, two_over_pi[i]);
  for (; step; step /= 2)
    for (unsigned i = 0; i < step + WINDOW_WORDS && i + step < TABLE_WORDS;
         i++)
      words[i] = ir_select (b, has_bit (b, first, 64 * (int)step),
                            words[i + step], words[i]);
  ir_node *shift = ir_binary_imm (b, IR_AND, first, 63);
  for (unsigned i = 0; i < WINDOW_WORDS; i++)
    {
      ir_node *more
          = ir_binary (b, IR_LSHR, ir_binary_imm (b, IR_LSHR, words[i + 1], 1),
                       ir_binary_imm (b, IR_XOR, shift, 63));
      words[i]
          = ir_binary (b, IR_OR, ir_binary (b, IR_SHL, words[i], shift), more);
    }
}

/* X / (2 pi) less its whole part, as 128 bits.  The earlier digits of 2 / pi
   only add whole turns, and the later ones too little to matter: Payne and
   Hanek, "Radian reduction for trigonometric functions" (1983).  */
static ir_node *
part_of_turn (const math *m, ir_node *x)
{
  ir_builder *b = m->b;
  int fraction_bits = m->digits - 1;
  ir_node *bits = ir_resize (b, IR_ZEXT, IR_I64,
                             make_bitcast (b, integer_like (m->type), x));
  ir_int one = (ir_int)1 << fraction_bits;
  ir_node *digits = ir_binary_imm (
      b, IR_OR, ir_binary_imm (b, IR_AND, bits, one - 1), one);
  ir_node *first = ir_binary_imm (
      b, IR_ADD, ir_binary_imm (b, IR_LSHR, bits, fraction_bits),
      64 - 2 - m->max_exponent - fraction_bits);
  ir_node *words[TABLE_WORDS];
  find_window (b, first, m->type == IR_F32 ? 2 : 16, words);

  ir_node *upper = ir_binary_imm (
      b, IR_SHL, ir_convert (b, IR_ZEXT, IR_I128, words[0]), 64);
  upper = ir_binary (b, IR_OR, upper,
                     ir_convert (b, IR_ZEXT, IR_I128, words[1]));
  upper
      = ir_binary (b, IR_MUL, upper, ir_convert (b, IR_ZEXT, IR_I128, digits));
  ir_node *carried = ir_binary (b, IR_UMULH, words[2], digits);
  return ir_binary (b, IR_ADD, upper,
                    ir_convert (b, IR_ZEXT, IR_I128, carried));
}

static angle
reduce_huge (const math *m, ir_node *x)
{
  ir_builder *b = m->b;
  ir_node *turn = part_of_turn (m, x);
  ir_node *rounded = ir_binary_imm (b, IR_ADD, turn, (ir_int)1 << 125);
  ir_node *quarters = ir_convert (b, IR_TRUNC, IR_I32,
                                  ir_binary_imm (b, IR_LSHR, rounded, 126));
  ir_node *rest
      = ir_convert (b, IR_SITOF, m->type, ir_binary_imm (b, IR_SHL, turn, 2));
  /* Zero times an infinity is the NaN that it should give.  */
  rest = FMA (m, MUL (m, rest, 0x1p-64), 0x1p-64, MUL (m, x, 0));
  return (angle){ quarters,
                  FMA (m, rest, math_entry (m, TABLE_HALF_PI, 0),
                       MUL (m, rest, math_entry (m, TABLE_HALF_PI, 1))) };
}

/* The size of X, as an angle.  */
static angle
reduce (const math *m, ir_node *x)
{
  angle near;
  ir_node *size = SIZE (m, x);
  ir_node *whole = math_nearest (m, size, M_2_PI, &near.quarters);
  near.rest = math_subtract_multiple (m, size, whole, TABLE_HALF_PI, 3);

  ir_node *branch
      = ir_if (m->b, LESS (m, m->type == IR_F32 ? 0x1p16 : 0x1p40, size));
  ir_builder seldom = in_arm (m->b, branch, 0);
  math there = math_for (&seldom, m->type);
  angle far = reduce_huge (&there, size);
  near.quarters = ir_merge (m->b->fn, branch, far.quarters, near.quarters);
  near.rest = ir_merge (m->b->fn, branch, far.rest, near.rest);
  return near;
}

/* The sine of A, or its negative in the second half of the turn.  */
static ir_node *
folded_sine (const math *m, angle a)
{
  ir_node *square = MUL (m, a.rest, a.rest);
  ir_node *cosine = FMA (m, math_polynomial (m, TABLE_COS, square), square, 1);
  return CHOOSE (m, has_bit (m->b, a.quarters, 1), cosine,
                 math_odd_series (m, TABLE_SIN, a.rest));
}

static angle
quarter_on (const math *m, angle a)
{
  return (angle){ ir_binary_imm (m->b, IR_ADD, a.quarters, 1), a.rest };
}

static ir_node *
negated_if (const math *m, ir_node *condition, ir_node *x)
{
  return CHOOSE (m, condition, NEGATED (m, x), x);
}

static ir_node *
has_sign (const math *m, ir_node *x)
{
  return ir_binary_imm (m->b, IR_SLT,
                        make_bitcast (m->b, integer_like (m->type), x), 0);
}

ir_node *
math_sin (const math *m, ir_node *x)
{
  angle a = reduce (m, x);
  ir_node *flips = ir_binary (m->b, IR_XOR, has_bit (m->b, a.quarters, 2),
                              has_sign (m, x));
  return negated_if (m, flips, folded_sine (m, a));
}

ir_node *
math_cos (const math *m, ir_node *x)
{
  angle a = quarter_on (m, reduce (m, x));
  return negated_if (m, has_bit (m->b, a.quarters, 2), folded_sine (m, a));
}

ir_node *
math_tan (const math *m, ir_node *x)
{
  angle a = reduce (m, x);
  ir_node *flips = ir_binary (m->b, IR_XOR, has_bit (m->b, a.quarters, 1),
                              has_sign (m, x));
  return negated_if (
      m, flips,
      DIV (m, folded_sine (m, a), folded_sine (m, quarter_on (m, a))));
}

/* Inverses.  */

/* QUARTERS * pi / 2 + FACTOR * X.  */
static ir_node *
from_quarters (const math *m, int quarters, double factor, ir_node *x)
{
  ir_node *most
      = FMA (m, x, factor, quarters * math_entry (m, TABLE_HALF_PI, 0));
  return ADD (m, most, quarters * math_entry (m, TABLE_HALF_PI, 1));
}

/* Up to a half, asin (SIZE).  Beyond, where *IS_STEEP, acos (SIZE) / 2.  */
static ir_node *
arc_near_zero (const math *m, ir_node *size, ir_node **is_steep)
{
  *is_steep = LESS (m, 0.5, size);
  ir_node *square
      = CHOOSE (m, *is_steep, FMA (m, size, -0.5, 0.5), MUL (m, size, size));
  /* The GPU's root is slow on zero.  */
  ir_node *sine = CHOOSE (m, *is_steep,
                          ROOT (m, CHOOSE (m, *is_steep, square, 1)), size);
  ir_node *excess = MUL (m, math_polynomial (m, TABLE_ASIN, square), square);
  return FMA (m, excess, sine, sine);
}

ir_node *
math_asin (const math *m, ir_node *x)
{
  ir_node *is_steep, *arc = arc_near_zero (m, SIZE (m, x), &is_steep);
  return WITH_SIGN (
      m, CHOOSE (m, is_steep, from_quarters (m, 1, -2, arc), arc), x);
}

ir_node *
math_acos (const math *m, ir_node *x)
{
  ir_node *is_steep, *arc = arc_near_zero (m, SIZE (m, x), &is_steep);
  ir_node *steep = CHOOSE (m, LESS (m, x, 0), from_quarters (m, 2, -2, arc),
                           MUL (m, arc, 2));
  return CHOOSE (m, is_steep, steep,
                 from_quarters (m, 1, -1, WITH_SIGN (m, arc, x)));
}

/* The angle whose slope is RISE / RUN, neither of which is negative.  */
static ir_node *
arc_of_slope (const math *m, ir_node *rise, ir_node *run)
{
  ir_node *is_steep = LESS (m, run, rise);
  ir_node *ratio = DIV (m, CHOOSE (m, is_steep, run, rise),
                        CHOOSE (m, is_steep, rise, run));
  ir_node *arc = math_odd_series (m, TABLE_ATAN, ratio);
  return CHOOSE (m, is_steep, from_quarters (m, 1, -1, arc), arc);
}

ir_node *
math_atan (const math *m, ir_node *x)
{
  return WITH_SIGN (m, arc_of_slope (m, SIZE (m, x), VALUE (m, 1)), x);
}

ir_node *
math_atan2 (const math *m, ir_node *x, ir_node *y)
{
  ir_node *rise = SIZE (m, x), *run = SIZE (m, y);
  ir_node *diagonal = CHOOSE (m, EQUAL (m, run, 0), 0, M_PI_4);
  ir_node *arc = CHOOSE (m, EQUAL (m, rise, run), diagonal,
                         arc_of_slope (m, rise, run));
  return WITH_SIGN (
      m, CHOOSE (m, has_sign (m, y), from_quarters (m, 2, -1, arc), arc), x);
}
