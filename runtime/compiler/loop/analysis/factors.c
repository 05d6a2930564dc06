/* The factors of a contraction's terms, and the narrow formats that hold them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/analysis/factors.h"

#include "ir/make.h"
#include "loop/analysis/stride.h"

sides
find_sides (nest *n, const ir_node *rows, const ir_node *columns)
{
  return (sides){ { varying_in (n->arena, rows),
                    varying_in (n->arena, columns) } };
}

ir_node *
term_of (const ir_node *sum, unsigned index)
{
  const ir_node *next = *ir_next (sum, index),
                *total = ir_carried (sum, index);
  if (!(next->op == IR_ADD && next->type == IR_I32)
      && !(next->op == IR_FADD && next->flags & IR_RELAXED))
    return NULL;
  unsigned side = ir_operand (next, 0) == total;
  return ir_operand (next, !side) == total ? ir_operand (next, side) : NULL;
}

bool
find_factors (const sides *s, const ir_node *sum, unsigned index,
              ir_node *factors[2])
{
  const ir_node *product = term_of (sum, index);
  if (!product || (product->op != IR_MUL && product->op != IR_FMUL))
    return false;
  bool is_swapped = set_has (&s->varying[0], ir_operand (product, 1));
  node_set needed = { .arena = s->varying[0].arena };
  for (unsigned side = 0; side < 2; side++)
    {
      factors[side] = ir_operand (product, side != is_swapped);
      if (!set_has (&s->varying[side], factors[side])
          || set_has (&s->varying[!side], factors[side]))
        return false;
      add_slice (&needed, factors[side], sum);
    }
  for (unsigned i = 0; i < sum->results.count; i++)
    if (set_has (&needed, ir_carried (sum, i)))
      return false;
  return true;
}

static ir_node *
if_within (nest *n, ir_node *factor, ir_int least, ir_int most)
{
  return ir_is_int (factor->type)
                 && range_within (range_of (n->algebra.ranges, factor), least,
                                  most)
             ? factor
             : NULL;
}

static ir_node *
upper_half (const ir_node *word)
{
  return (word->op == IR_SHL && ir_is_const (ir_operand (word, 1), 16))
                 || (word->op == IR_MUL
                     && ir_is_const (ir_operand (word, 1), 1 << 16))
             ? ir_operand (word, 0)
             : NULL;
}

ir_node *
factor_as (nest *n, ir_node *factor, enum davit_factor format)
{
  bool is_single = factor->type == IR_F32;
  switch (format)
    {
    case DAVIT_FACTOR_S8:
      return if_within (n, factor, INT8_MIN, INT8_MAX);
    case DAVIT_FACTOR_U8:
      return if_within (n, factor, 0, UINT8_MAX);
    case DAVIT_FACTOR_S16:
      return if_within (n, factor, INT16_MIN, INT16_MAX);
    case DAVIT_FACTOR_F16:
      return is_single && factor->op == IR_FCONVERT
                     && ir_operand (factor, 0)->type == IR_F16
                 ? ir_operand (factor, 0)
                 : NULL;
    case DAVIT_FACTOR_BF16:
      return is_single && factor->op == IR_BITCAST
                 ? upper_half (ir_operand (factor, 0))
                 : NULL;
    case DAVIT_FACTOR_F32:
      return is_single ? factor : NULL;
    default:
      return factor->type == IR_F64 ? factor : NULL;
    }
}

ir_node *
forward_load (nest *n, ir_node *value)
{
  ir_node *load = ir_is_extension (value) ? ir_operand (value, 0) : value;
  if (load->op != IR_LOAD)
    return NULL;
  memory_access a = describe_access (&n->algebra, load);
  return walk_direction (n, &a) == 1 ? load : NULL;
}

ir_node *
join_parts (ir_builder *b, ir_node *const *parts, unsigned count)
{
  unsigned bits = 32 / count;
  ir_node *word = NULL;
  for (unsigned i = 0; i < count; i++)
    {
      ir_node *part
          = make_bitcast (b, ir_int_type (ir_bits (parts[i]->type)), parts[i]);
      part = ir_binary_imm (b, IR_AND, ir_resize (b, IR_ZEXT, IR_I32, part),
                            ((ir_int)1 << bits) - 1);
      part = ir_binary_imm (b, IR_SHL, part, (ir_int)i * bits);
      word = word ? ir_binary (b, IR_OR, word, part) : part;
    }
  return word;
}
