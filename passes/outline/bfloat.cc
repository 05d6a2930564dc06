/* GCC's __bf16, as a format for memory.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC does its arithmetic in `float', so a value is mostly converted as soon
   as it is loaded, and stored as soon as it is made.  In between it is an i16.
 */

#include "passes/outline/bfloat.h"

namespace davit
{

namespace
{

bool
is_bfloat (tree operand)
{
  tree type = TREE_TYPE (operand);
  return SCALAR_FLOAT_TYPE_P (type) && TYPE_PRECISION (type) == 16
         && REAL_MODE_FORMAT (TYPE_MODE (type))->p == 8;
}

bool
is_used_only_in (tree name, const_basic_block block)
{
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, name)
    if (!is_gimple_debug (USE_STMT (use))
        && (is_a<gphi *> (USE_STMT (use))
            || gimple_bb (USE_STMT (use)) != block))
      return false;
  return true;
}

/* Null if OPERAND's bits are not to be had.  */
ir_node *
bits_of (activation &body, tree operand)
{
  if (TREE_CODE (operand) == SSA_NAME)
    return body.bfloats[operand];
  if (TREE_CODE (operand) != REAL_CST)
    return memory_load (body.b, IR_I16, address_of (body, operand));
  uint16_t bits;
  native_encode_expr (operand, reinterpret_cast<unsigned char *> (&bits),
                      sizeof bits);
  return ir_const (body.job.fn, IR_I16, bits);
}

ir_node *
widen (ir_builder *b, ir_node *bits)
{
  ir_node *word = ir_convert (b, IR_ZEXT, IR_I32, bits);
  return ir_convert (b, IR_BITCAST, IR_F32,
                     ir_binary_imm (b, IR_SHL, word, 16));
}

/* Whether OPERAND is a part of a value in a register.  */
bool
is_picked (tree operand)
{
  return handled_component_p (operand)
         && (TREE_CODE (operand) == BIT_FIELD_REF
             || is_gimple_val (get_base_address (operand)));
}

} // namespace

ir_node *
bfloat_as_float (activation &body, tree operand)
{
  ir_node *bits = is_bfloat (operand) ? bits_of (body, operand) : nullptr;
  return bits ? widen (body.b, bits) : nullptr;
}

bool
translate_bfloat (activation &body, const gassign *statement)
{
  tree target = gimple_assign_lhs (statement);
  tree source = gimple_assign_rhs1 (statement);
  bool converts = CONVERT_EXPR_CODE_P (gimple_assign_rhs_code (statement));
  if ((!converts && !gimple_assign_single_p (statement))
      || (!is_bfloat (target) && !is_bfloat (source))
      || gimple_clobber_p (statement) || is_picked (source))
    return false;
  ir_node *bits = nullptr;
  if (is_bfloat (source))
    bits = bits_of (body, source);
  else if (scalar_type (TREE_TYPE (source)) == IR_F32)
    bits = ir_convert (body.b, IR_TO_BFLOAT, IR_I16, scalar_of (body, source));
  if (!bits)
    return false;

  if (!is_bfloat (target))
    assign (body, target,
            { convert_scalar (body, widen (body.b, bits), float_type_node,
                              TREE_TYPE (target)) });
  else if (TREE_CODE (target) != SSA_NAME)
    memory_store (body.b, address_of (body, target), bits);
  else if (is_used_only_in (target, gimple_bb (statement)))
    body.bfloats[target] = bits;
  else
    return false;
  return true;
}

} // namespace davit
