/* The types of the kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_IR_TYPE_H
#define DAVIT_IR_TYPE_H

#include <stdbool.h>

/* A scalar, or a vector of one that ir_vector makes.  Types compare with
   ==.  */
typedef unsigned ir_type;

enum
{
#define IR_TYPE(id, name, kind, bits, digits) IR_##id,
#include "ir/types.def"
#undef IR_TYPE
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

typedef enum ir_kind
{
  IR_KIND_NONE,
  IR_KIND_BOOL,
  IR_KIND_INTEGER,
  IR_KIND_POINTER,
  IR_KIND_FLOAT
} ir_kind;

typedef struct ir_type_info
{
  const char *name;
  ir_kind kind;
  unsigned bits, digits;
} ir_type_info;

/* That of TYPE's element.  */
static inline const ir_type_info *
ir_info (ir_type type)
{
  static const ir_type_info table[IR_SCALAR_COUNT] = {
#define IR_TYPE(id, name, kind, bits, digits)                                 \
  { name, IR_KIND_##kind, bits, digits },
#include "ir/types.def"
#undef IR_TYPE
  };
  return &table[ir_element (type)];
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
  return ir_info (type)->kind == IR_KIND_INTEGER;
}

static inline bool
ir_is_float (ir_type type)
{
  return ir_info (type)->kind == IR_KIND_FLOAT;
}

/* Whether the element is a float that machines only store: they compute with
   it in a wider one.  */
static inline bool
ir_is_half (ir_type type)
{
  return ir_is_float (type) && ir_info (type)->bits == 16;
}

/* The width of one lane.  */
static inline unsigned
ir_bits (ir_type type)
{
  return ir_info (type)->bits;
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
