/* Rules for conversions.
   SPDX-License-Identifier: GPL-3.0-or-later

   A 32-bit index that is not negative is extended by `sext', which a sum with
   IR_NSW can be seen through.  */

#include "scalar/simplify.h"

static ir_node *
make_trunc (simplifier *self, unsigned flags, ir_type type, ir_node *value)
{
  ir_node *node = ir_convert (&self->at, IR_TRUNC, type, value);
  node->flags = flags;
  return simplify_new (self, node);
}

/* The extension NODE of a `trunc' that lost nothing.  */
static ir_node *
undo_trunc (simplifier *self, ir_node *node, ir_node *trunc)
{
  ir_node *wide = ir_operand (trunc, 0);
  bool is_signed = node->op == IR_SEXT;
  unsigned flag = is_signed ? IR_NSW : IR_NUW;
  ir_int most = int_type_max (trunc->type);
  if (!ir_is_int (trunc->type)
      || !(trunc->flags & flag
           || range_within (range_here (self, wide), is_signed ? -most - 1 : 0,
                            is_signed ? most : 2 * most + 1)))
    return NULL;
  if (ir_bits (wide->type) > ir_bits (node->type))
    return make_trunc (self, flag | IR_NSW, node->type, wide);
  return make_resize (self, node->op, node->type, wide);
}

static ir_node *
simplify_extension (simplifier *self, ir_node *node)
{
  ir_node *from = ir_operand (node, 0);
  if (from->op == IR_ZEXT || from->op == node->op)
    return make_unary (self, from->op, node->type, ir_operand (from, 0));
  ir_node *wide = from->op == IR_TRUNC ? undo_trunc (self, node, from) : NULL;
  if (!wide && node->op == IR_ZEXT && ir_bits (from->type) >= 32
      && never_negative (self, from))
    return make_unary (self, IR_SEXT, node->type, from);
  return wide;
}

/* Whether VALUE is a constant of TYPE, or EXTENSION of a value of it.  */
static bool
comes_from (const ir_node *value, ir_type type, ir_op extension)
{
  if (value->op == IR_CONST)
    return extension == IR_ZEXT || ir_wrap (type, value->imm) == value->imm;
  return value->op == extension && ir_operand (value, 0)->type == type;
}

/* The `trunc' NODE of an op whose operands were just extended, as C's
   promotions leave it.  */
static ir_node *
demote (simplifier *self, ir_node *node, ir_node *wide)
{
  bool wraps = wide->op == IR_ADD || wide->op == IR_SUB || wide->op == IR_MUL;
  if (!wraps && ir_ops[wide->op].shape != IR_SHAPE_BITWISE)
    return NULL;
  unsigned flags = wraps ? node->flags & wide->flags & IR_NSW : 0;
  VEC_FOR_EACH (operand, wide->operands)
    if (!comes_from (*operand, node->type, IR_SEXT))
      {
        if (!comes_from (*operand, node->type, IR_ZEXT))
          return NULL;
        flags = 0;
      }
  return make_flagged (self, wide->op, flags,
                       make_trunc (self, 0, node->type, ir_operand (wide, 0)),
                       make_trunc (self, 0, node->type, ir_operand (wide, 1)));
}

/* The `trunc' NODE of a SUM, one of whose terms was truncated no further and
   extended again: an `unsigned' that runs through a nest.  */
static ir_node *
truncate_once (simplifier *self, ir_node *node, ir_node *sum)
{
  for (unsigned i = 0; i < 2 && sum->op == IR_ADD; i++)
    {
      ir_node *term = ir_operand (sum, i);
      ir_node *trunc = ir_is_extension (term) ? ir_operand (term, 0) : term;
      if (trunc != term && trunc->op == IR_TRUNC && trunc->type == node->type
          && ir_operand (trunc, 0)->type == sum->type
          && !(node->flags && sum->flags))
        return make_trunc (self, 0, node->type,
                           make_binary (self, IR_ADD, ir_operand (trunc, 0),
                                        ir_operand (sum, !i)));
    }
  return NULL;
}

static ir_node *
simplify_trunc (simplifier *self, ir_node *node)
{
  ir_node *from = ir_operand (node, 0);
  if (from->op == IR_TRUNC)
    return make_trunc (self, node->flags & from->flags, node->type,
                       ir_operand (from, 0));
  if (ir_is_extension (from))
    {
      ir_node *source = ir_operand (from, 0);
      if (ir_bits (source->type) <= ir_bits (node->type))
        return make_resize (self, from->op, node->type, source);
      return make_trunc (self, node->flags, node->type, source);
    }
  for (unsigned i = 0; i < 2 && from->op == IR_OR; i++)
    if (range_here (self, ir_operand (from, i)).zero_bits
        >= ir_bits (node->type))
      return make_trunc (self, 0, node->type, ir_operand (from, !i));
  if (!ir_is_int (node->type))
    return NULL;
  ir_node *simpler = truncate_once (self, node, from);
  return simpler ? simpler : demote (self, node, from);
}

static ir_node *
simplify_bitcast (simplifier *self, ir_node *node)
{
  ir_node *from = ir_operand (node, 0);
  if (from->type == node->type)
    return from;
  if (from->op == IR_UNDEF)
    return ir_undef (self->fn, node->type);
  if (from->op == IR_BITCAST && ir_element (from->type) != IR_FLONG)
    return make_unary (self, IR_BITCAST, node->type, ir_operand (from, 0));
  return NULL;
}

ir_node *
simplify_conversion (simplifier *self, ir_node *node)
{
  ir_node *from = ir_operand (node, 0);
  switch (node->op)
    {
    case IR_SEXT:
    case IR_ZEXT:
      return simplify_extension (self, node);
    case IR_TRUNC:
      return simplify_trunc (self, node);
    case IR_BITCAST:
      return simplify_bitcast (self, node);
    case IR_UITOF:
      return never_negative (self, from)
                 ? make_unary (self, IR_SITOF, node->type, from)
                 : NULL;
    default:
      return NULL;
    }
}
