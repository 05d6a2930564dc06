/* Finding the code for a call of libm, and the parts that it is built from.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "math/math.h"

#include <float.h>
#include <string.h>

#include "math/build.h"

/* Functions.  */

static const struct function
{
  const char *name;
  math_accuracy accuracy;
  ir_node *(*unary) (const math *, ir_node *);
  ir_node *(*binary) (const math *, ir_node *, ir_node *);
} functions[] = {
#define MATH_UNARY(name, how) { #name, MATH_##how, .unary = math_##name },
#define MATH_BINARY(name, how) { #name, MATH_##how, .binary = math_##name },
#include "math/math.def"
  { "scalbn", MATH_EXACT, .binary = math_ldexp },
  { "scalbln", MATH_EXACT, .binary = math_ldexp },
  { "drem", MATH_EXACT, .binary = math_remainder },
};

static const struct function *
function_of (const ir_node *call)
{
  ir_type type = call->operands.count > 1
                     ? ir_element (ir_operand (call, 1)->type)
                     : IR_VOID;
  if (type != IR_F32 && type != IR_F64)
    return NULL;
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    {
      size_t length = strlen (functions[i].name);
      if (strncmp (call->name, functions[i].name, length) == 0
          && strcmp (call->name + length, type == IR_F32 ? "f" : "") == 0
          && call->operands.count == (functions[i].unary ? 2 : 3))
        return &functions[i];
    }
  return NULL;
}

math_accuracy
math_accuracy_of (const ir_node *call)
{
  const struct function *function = function_of (call);
  return function ? function->accuracy : MATH_MISSING;
}

ir_node *
math_expand (ir_builder *b, const ir_node *call)
{
  const struct function *function = function_of (call);
  ir_node *x = ir_operand (call, 1);
  math m = math_for (b, x->type);
  return function->unary ? function->unary (&m, x)
                         : function->binary (&m, x, ir_operand (call, 2));
}

/* Constants.  */

typedef struct table
{
  const double *entries;
  unsigned count;
} table;

#define TABLE(...)                                                            \
  {                                                                           \
    (const double[]){ __VA_ARGS__ },                                          \
        sizeof ((const double[]){ __VA_ARGS__ }) / sizeof (double)            \
  }

static const table tables[][2] = {
#define MATH_TABLE(name, floats, doubles) { TABLE floats, TABLE doubles },
#include "math/tables.def"
};

math
math_for (ir_builder *b, ir_type type)
{
  return type == IR_F32 ? (math){ b, type, FLT_MANT_DIG, FLT_MAX_EXP - 1 }
                        : (math){ b, type, DBL_MANT_DIG, DBL_MAX_EXP - 1 };
}

ir_node *
math_number (const math *m, double value)
{
  return ir_const_float (m->b->fn, m->type, value);
}

double
math_entry (const math *m, math_table which, unsigned index)
{
  return tables[which][m->type == IR_F64].entries[index];
}

/* Arithmetic.  */

ir_node *
math_polynomial (const math *m, math_table which, ir_node *x)
{
  unsigned index = tables[which][m->type == IR_F64].count - 1;
  ir_node *sum = math_number (m, math_entry (m, which, index));
  while (index--)
    sum = FMA (m, sum, x, math_entry (m, which, index));
  return sum;
}

ir_node *
math_odd_series (const math *m, math_table which, ir_node *x)
{
  ir_node *square = MUL (m, x, x);
  ir_node *excess = MUL (m, math_polynomial (m, which, square), square);
  return FMA (m, excess, x, x);
}

math_pair
math_product (const math *m, ir_node *x, ir_node *y)
{
  ir_node *high = MUL (m, x, y);
  return (math_pair){ high, FMA (m, x, y, NEGATED (m, high)) };
}

static ir_node *
bits_of (const math *m, ir_node *x)
{
  return make_bitcast (m->b, integer_like (m->type), x);
}

/* Numbers as large as SHIFTER are 1 apart, so adding it rounds.  That is
   quicker than the GPU's conversions.  */
ir_node *
math_nearest (const math *m, ir_node *x, double factor, ir_node **bits)
{
  double shifter = ldexp (1.5, m->digits - 1);
  ir_node *shifted = FMA (m, x, factor, shifter);
  ir_node *whole = ir_binary (m->b, IR_SUB, bits_of (m, shifted),
                              bits_of (m, math_number (m, shifter)));
  *bits = ir_resize (m->b, IR_SEXT, IR_I32, whole);
  return SUB (m, shifted, shifter);
}

ir_node *
math_subtract_multiple (const math *m, ir_node *x, ir_node *whole,
                        math_table which, unsigned pieces)
{
  for (unsigned i = 0; i < pieces; i++)
    x = FMA (m, whole, -math_entry (m, which, i), x);
  return x;
}

/* Exponents.  */

static ir_node *
in_exponent_field (const math *m, ir_node *exponent)
{
  return ir_binary_imm (
      m->b, IR_SHL,
      ir_resize (m->b, IR_ZEXT, integer_like (m->type), exponent),
      m->digits - 1);
}

ir_node *
math_power_of_two (const math *m, ir_node *exponent)
{
  ir_node *biased = ir_binary_imm (m->b, IR_ADD, exponent, m->max_exponent);
  return make_bitcast (m->b, m->type, in_exponent_field (m, biased));
}

ir_node *
math_scale (const math *m, ir_node *x, ir_node *exponent)
{
  ir_node *half = ir_binary_imm (m->b, IR_ASHR, exponent, 1);
  x = MUL (m, x, math_power_of_two (m, half));
  return MUL (m, x,
              math_power_of_two (m, ir_binary (m->b, IR_SUB, exponent, half)));
}

ir_node *
math_significand (const math *m, ir_node *x, double least, ir_node **exponent)
{
  ir_builder *b = m->b;
  ir_node *is_tiny = LESS (m, x, ldexp (1, 1 - m->max_exponent));
  ir_node *bits
      = bits_of (m, CHOOSE (m, is_tiny, MUL (m, x, ldexp (1, m->digits)), x));
  ir_node *above = ir_binary (b, IR_SUB, bits, bits_of (m, VALUE (m, least)));
  ir_node *steps = ir_resize (
      b, IR_SEXT, IR_I32, ir_binary_imm (b, IR_ASHR, above, m->digits - 1));
  *exponent = ir_select (b, is_tiny,
                         ir_binary_imm (b, IR_SUB, steps, m->digits), steps);
  return make_bitcast (
      b, m->type, ir_binary (b, IR_SUB, bits, in_exponent_field (m, steps)));
}

ir_node *
math_is_ordinary (const math *m, ir_node *x)
{
  return BOTH (m, LESS (m, 0, x), LESS (m, x, INFINITY));
}
