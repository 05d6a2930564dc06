/* Builders for lanes and arms, which the back ends share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_IR_MAKE_H
#define DAVIT_IR_MAKE_H

#include "ir/build.h"

/* These return VALUE if it has that TYPE.  */
ir_node *make_bitcast (ir_builder *, ir_type type, ir_node *value);
ir_node *make_recast (ir_builder *, ir_type type, ir_node *value);

/* Lane number LANE of VALUE, with no `extract' if VALUE was made of scalars.
   A scalar is every lane of itself.  */
ir_node *make_lane (ir_builder *, ir_node *value, unsigned lane);

/* PART, and then zeros up to the lanes of TYPE.  */
ir_node *make_padded (ir_builder *, ir_type type, ir_node *part);

/* A vector of TYPE with the constants VALUES.  */
ir_node *make_constants (ir_builder *, ir_type type, const int *values);

/* POINTER, BYTES further on.  */
ir_node *make_offset (ir_builder *, ir_node *pointer, int64_t bytes);

/* A builder at the end of an arm of BRANCH; 0 is `then'.  */
ir_builder in_arm (const ir_builder *, ir_node *branch, unsigned arm);

/* Whether TEST, a bool or a mask, holds in some lane.  */
ir_node *make_any (ir_builder *, ir_node *test);

/* NODE's op, done on each lane apart.  */
ir_node *make_lanewise (ir_builder *, const ir_node *node);

/* Integers with the lanes and the width of TYPE.  */
static inline ir_type
integer_like (ir_type type)
{
  return ir_vector (ir_int_type (ir_bits (type)), ir_lanes (type));
}

/* The sign bit of a lane of TYPE.  */
static inline ir_int
sign_bit (ir_type type)
{
  return (ir_int)((ir_uint)1 << (ir_bits (type) - 1));
}

/* Says whether LOOP goes on.  */
static inline void
set_go_on (ir_node *loop, ir_node *condition)
{
  ir_body (loop)->last->operands.items[0] = condition;
}

#endif
