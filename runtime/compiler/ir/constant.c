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

/* The value of an IEEE half, worked out here because not every compiler has
   _Float16.  */
static long double
half_value (unsigned bits)
{
  unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
  long double magnitude;
  if (exponent == 31)
    magnitude = fraction ? __builtin_nanl ("") : __builtin_infl ();
  else if (exponent == 0)
    magnitude = fraction * 0x1p-24L;
  else
    magnitude = (1024 + fraction) * 0x1p-25L * (1u << exponent);
  return bits >> 15 ? -magnitude : magnitude;
}

/* The half nearest to VALUE, ties to even.  */
static unsigned
half_bits (long double value)
{
  enum
  {
    INFINITE = 0x7c00,
    QUIET_NAN = 0x7e00
  };
  unsigned sign = __builtin_signbit (value) ? 0x8000 : 0;
  long double magnitude = sign ? -value : value;
  if (magnitude != magnitude)
    return sign | QUIET_NAN;

  unsigned below = 0;
  for (unsigned bit = 0x4000; bit; bit >>= 1)
    if ((below | bit) < INFINITE && half_value (below | bit) <= magnitude)
      below |= bit;
  long double above = below + 1 == INFINITE ? 0x1p16L : half_value (below + 1);
  long double middle = (half_value (below) + above) / 2;
  return sign
         | (below
            + (magnitude > middle || (magnitude == middle && below & 1)));
}

ir_node *
ir_const_float (ir_function *fn, ir_type type, long double value)
{
  float_bits image = { 0 };
  if (ir_element (type) == IR_F16)
    image.bits = half_bits (value);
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
  if (ir_element (constant->type) == IR_F16)
    return half_value ((unsigned)image.bits);
  if (ir_element (constant->type) == IR_F32)
    return image.f32;
  if (ir_element (constant->type) == IR_F64)
    return image.f64;
  long double value = 0;
  memcpy (&value, &image, LONG_DOUBLE_BYTES);
  return value;
}
