/* The types of the kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_IR_TYPE_H
#define DAVIT_IR_TYPE_H

#include <stdbool.h>

/* A scalar, or a vector of one that ir_vector makes.  Types compare with
   ==.  Objects store the scalars' numbers.  */
typedef unsigned ir_type;

enum
{
  IR_VOID,
  IR_BOOL,
  IR_I8,
  IR_I16,
  IR_I32,
  IR_I64,
  IR_I128,
  IR_PTR,
  IR_F16,
  IR_F32,
  IR_F64,
  IR_FLONG, /* The target's long double, in 16 bytes.  */
  IR_SCALAR_COUNT
};

enum
{
  IR_LANE_SHIFT = 8
};

static inline ir_type
ir_element (ir_type type)
{
  return type & ((1u << IR_LANE_SHIFT) - 1);
}

static inline unsigned
ir_lanes (ir_type type)
{
  return (type >> IR_LANE_SHIFT) + 1;
}

/* LANES, a power of two, of TYPE's element.  One lane is the scalar.  */
static inline ir_type
ir_vector (ir_type type, unsigned lanes)
{
  return ir_element (type) | (lanes - 1) << IR_LANE_SHIFT;
}

static inline bool
ir_is_vector (ir_type type)
{
  return ir_lanes (type) > 1;
}

/* Whether the element is an integer; a bool is not.  */
static inline bool
ir_is_int (ir_type type)
{
  return ir_element (type) >= IR_I8 && ir_element (type) <= IR_I128;
}

static inline bool
ir_is_float (ir_type type)
{
  return ir_element (type) >= IR_F16;
}

/* The width of one lane.  */
static inline unsigned
ir_bits (ir_type type)
{
  static const unsigned char bits[IR_SCALAR_COUNT]
      = { 0, 1, 8, 16, 32, 64, 128, 64, 16, 32, 64, 128 };
  return bits[ir_element (type)];
}

/* The size of all lanes.  */
static inline unsigned
ir_bytes (ir_type type)
{
  return (ir_bits (type) + 7) / 8 * ir_lanes (type);
}

/* The integer of BITS, a power of two from 8 to 128.  */
static inline ir_type
ir_int_type (unsigned bits)
{
  return IR_I8 + (unsigned)__builtin_ctz (bits / 8);
}

#endif
