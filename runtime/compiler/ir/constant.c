/* Constants and undefs, which a function holds once each.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <float.h>
#include <string.h>

#include "ir/ir.h"

enum
{
  BUCKETS = 512,
  /* x87's long double leaves six of its sixteen bytes unused.  */
  LONG_DOUBLE_BYTES = LDBL_MANT_DIG == 64 ? 10 : sizeof (long double)
};

/* Each bucket is chained through NEXT, which a leaf has no other use for.  */
struct ir_leaf_table
{
  ir_node *buckets[BUCKETS];
};

static ir_node *
leaf (ir_function *fn, ir_op op, ir_type type, ir_int imm)
{
  if (!fn->leaves)
    fn->leaves = ARENA_NEW (fn->arena, struct ir_leaf_table);
  uint64_t hash = ((uint64_t)imm + type) * 0x9e3779b97f4a7c15u;
  ir_node **bucket = &fn->leaves->buckets[(hash >> 55) % BUCKETS];
  for (ir_node *node = *bucket; node; node = node->next)
    if (node->op == op && node->type == type && node->imm == imm)
      return node;

  ir_node *node = ir_node_new (fn, op, type);
  node->imm = imm;
  node->next = *bucket;
  return *bucket = node;
}

ir_uint
ir_unsigned (ir_type type, ir_int value)
{
  unsigned spare = 128 - ir_bits (type);
  return (ir_uint)value << spare >> spare;
}

ir_int
ir_wrap (ir_type type, ir_int value)
{
  if (ir_element (type) == IR_BOOL || ir_is_float (type))
    return (ir_int)ir_unsigned (type, value);
  unsigned spare = 128 - ir_bits (type);
  return (ir_int)((ir_uint)value << spare) >> spare;
}

ir_node *
ir_const (ir_function *fn, ir_type type, ir_int value)
{
  return leaf (fn, IR_CONST, type, ir_wrap (type, value));
}

ir_node *
ir_undef (ir_function *fn, ir_type type)
{
  return leaf (fn, IR_UNDEF, type, 0);
}

/* Both supported targets are little-endian.  */
typedef union float_bits
{
  ir_int bits;
  float f32;
  double f64;
} float_bits;

/* Halves are worked out here, because not every compiler has them.  */

enum
{
  HALF_SIGN = 0x8000
};

static unsigned
half_infinity (ir_type type)
{
  return HALF_SIGN - (1u << (ir_info (type)->digits - 1));
}

/* What BITS, which have no sign, would stand for if none were an infinity.  */
static long double
half_magnitude (ir_type type, unsigned bits)
{
  unsigned places = ir_info (type)->digits - 1, one = 1u << places;
  int exponent = (int)(bits >> places),
      bias = (int)(HALF_SIGN >> places) / 2 - 1;
  long double value = bits % one + (exponent ? one : 0);
  for (int scale = (exponent ? exponent : 1) - bias - (int)places; scale;
       scale += scale < 0 ? 1 : -1)
    value *= scale < 0 ? 0.5L : 2;
  return value;
}

static long double
half_value (ir_type type, unsigned bits)
{
  unsigned size = bits & (HALF_SIGN - 1), infinity = half_infinity (type);
  long double magnitude = size < infinity    ? half_magnitude (type, size)
                          : size == infinity ? __builtin_infl ()
                                             : __builtin_nanl ("");
  return bits & HALF_SIGN ? -magnitude : magnitude;
}

/* The half nearest to VALUE, ties to even.  */
static unsigned
half_bits (ir_type type, long double value)
{
  unsigned sign = __builtin_signbit (value) ? HALF_SIGN : 0;
  unsigned infinity = half_infinity (type), below = 0;
  long double magnitude = sign ? -value : value;
  if (magnitude != magnitude)
    return sign | infinity | infinity >> 1;

  for (unsigned bit = HALF_SIGN / 2; bit; bit >>= 1)
    if ((below | bit) < infinity
        && half_magnitude (type, below | bit) <= magnitude)
      below |= bit;
  long double middle
      = (half_magnitude (type, below) + half_magnitude (type, below + 1)) / 2;
  return sign
         | (below
            + (magnitude > middle || (magnitude == middle && below & 1)));
}

ir_node *
ir_const_float (ir_function *fn, ir_type type, long double value)
{
  float_bits image = { 0 };
  if (ir_is_half (type))
    image.bits = half_bits (type, value);
  else if (ir_element (type) == IR_F32)
    image.f32 = (float)value;
  else if (ir_element (type) == IR_F64)
    image.f64 = (double)value;
  else
    memcpy (&image, &value, LONG_DOUBLE_BYTES);
  return ir_const (fn, type, image.bits);
}

long double
ir_float_value (const ir_node *constant)
{
  float_bits image = { constant->imm };
  if (ir_is_half (constant->type))
    return half_value (constant->type, (unsigned)image.bits);
  if (ir_element (constant->type) == IR_F32)
    return image.f32;
  if (ir_element (constant->type) == IR_F64)
    return image.f64;
  long double value = 0;
  memcpy (&value, &image, LONG_DOUBLE_BYTES);
  return value;
}
