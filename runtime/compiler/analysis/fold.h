/* What ops give on constants.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_FOLD_H
#define DAVIT_ANALYSIS_FOLD_H

#include "ir/ir.h"

/* An op on one lane of one or two integers, bools or pointers.  */
typedef struct int_operation
{
  ir_op op;
  unsigned flags;
  ir_type type, operand_type;
} int_operation;

/* Whether NODE is such an op, on each lane.  */
bool is_int_operation (const ir_node *node);
int_operation int_operation_of (const ir_node *node);

/* Puts in *RESULT what OPERATION gives on LEFT and, if it has two operands,
   RIGHT.  Fails if that traps, is unspecified, or breaks a flag's promise.  */
bool fold_int (int_operation operation, ir_int left, ir_int right,
               ir_int *result);

/* The constant that NODE gives in one lane whose operands are the constants
   OPERANDS; or null if that is not certain on every machine and in every
   flush-to-zero mode.  */
ir_node *fold_lane (ir_function *, const ir_node *node,
                    ir_node *const *operands);

/* What fadd, fsub, fmul or fdiv gives on doubles.  */
double fold_double (ir_op, double left, double right);

/* The least and the greatest constant of an integer or bool TYPE.  */
ir_int int_type_min (ir_type type);
ir_int int_type_max (ir_type type);

/* The number of zeros that VALUE ends in; 128 for zero.  */
unsigned int_trailing_zeros (ir_int value);

/* The number of bits up to the highest one of VALUE.  */
unsigned int_bit_length (ir_uint value);

static inline bool
int_is_power_of_two (ir_int value)
{
  return value > 0 && (value & (value - 1)) == 0;
}

#endif
