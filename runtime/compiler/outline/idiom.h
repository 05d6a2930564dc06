/* What C has an operator or a built-in function for, and the IR has no op.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_IDIOM_H
#define DAVIT_OUTLINE_IDIOM_H

#include "ir/build.h"

/* COUNT has VALUE's type, and is taken modulo the width.  */
ir_node *idiom_rotate_left (ir_builder *, ir_node *value, ir_node *count);

/* As the built-in functions of these names.  The result has the type of an
   integer operand, and is a bool or a float for a float.  */
ir_node *idiom_parity (ir_builder *, ir_node *);
ir_node *idiom_ffs (ir_builder *, ir_node *);
ir_node *idiom_clrsb (ir_builder *, ir_node *);
ir_node *idiom_isnan (ir_builder *, ir_node *);
ir_node *idiom_isinf (ir_builder *, ir_node *);
ir_node *idiom_isfinite (ir_builder *, ir_node *);
ir_node *idiom_signbit (ir_builder *, ir_node *);

/* What modf returns.  */
ir_node *idiom_fraction (ir_builder *, ir_node *);

/* The float VALUE as an unsigned i64, by a conversion that has a sign.  */
ir_node *idiom_unsigned_long (ir_builder *, ir_node *value);

/* BASE multiplied by itself EXPONENT times, by repeated squaring.  */
ir_node *idiom_power (ir_builder *, ir_node *base, int exponent);

typedef struct complex_value
{
  ir_node *real, *imaginary;
} complex_value;

/* The textbook product of two complex integers or floats.  */
complex_value idiom_complex_product (ir_builder *, complex_value,
                                     complex_value);

/* The product of floats that C's Annex G asks for: an infinite operand gives
   an infinite result where the textbook's is not a number.  */
complex_value idiom_careful_product (ir_builder *, complex_value,
                                     complex_value);

#endif
