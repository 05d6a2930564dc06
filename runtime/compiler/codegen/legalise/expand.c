/* Rewriting ops that the target lacks in terms of ones that it has.  Vectors
   keep their number of lanes.
   SPDX-License-Identifier: GPL-3.0-or-later

     %q = sdiv i32x32 %a, %b      =>    %0 = sitof f64x32 %a
                                        %1 = sitof f64x32 %b
                                        %2 = fdiv f64x32 %0, %1
                                        %q = ftosi i32x32 %2

   What is left of masks is constants, comparisons, `splat', bitwise logic,
   `sext', `any', and their use in `select' and in accesses.  */

#include "codegen/legalise/expand.h"

#include "analysis/edit.h"

/* How wide the lanes that MASK came from were, if that is plain.  */
static unsigned
origin_bits (const ir_node *mask)
{
  while (is_mask (mask->type) && mask->operands.count)
    mask = ir_operand (mask, 0);
  return ir_element (mask->type) == IR_BOOL ? 32 : ir_bits (mask->type);
}

/* Moves the lanes of masks by moving those of integers.  */
static ir_node *
move_mask_lanes (ir_builder *b, const ir_node *node)
{
  ir_type element = ir_int_type (origin_bits (ir_operand (node, 0)));
  ir_node *moved
      = ir_emit_like (b, node, ir_vector (element, ir_lanes (node->type)));
  ir_builder ahead = ir_before (b->fn, moved);
  VEC_FOR_EACH (operand, node->operands)
    {
      ir_type type = ir_vector (element, ir_lanes ((*operand)->type));
      ir_add_operand (b->fn, moved,
                      (*operand)->op == IR_CONST
                          ? ir_const (b->fn, type, -(*operand)->imm)
                          : IR_EMIT (&ahead, IR_SEXT, type, *operand));
    }
  return ir_binary_imm (b, IR_SLT, moved, 0);
}

/* a ? (b ? x : y) : y is (a & b) ? x : y.  Masks cost less than blends, and
   the loops that run until all lanes are done have many such pairs.  */
static ir_node *
merge_selects (rewriter *r, const ir_node *outer)
{
  ir_node *mask = ir_operand (outer, 0), *inner = ir_operand (outer, 1);
  if (!is_mask (mask->type) || inner->op != IR_SELECT
      || ir_operand (inner, 0)->type != mask->type
      || ir_operand (inner, 2) != ir_operand (outer, 2)
      || !is_only_for (r, inner, outer))
    return NULL;
  return ir_select (r->b,
                    ir_binary (r->b, IR_AND, mask, ir_operand (inner, 0)),
                    ir_operand (inner, 1), ir_operand (inner, 2));
}

static ir_node *
expand_select (rewriter *r, const ir_node *node)
{
  ir_builder *b = r->b;
  ir_node *condition = ir_operand (node, 0);
  ir_node *if_true = ir_operand (node, 1), *if_false = ir_operand (node, 2);
  if (negated_operand (condition))
    return ir_select (b, negated_operand (condition), if_false, if_true);
  if (ir_element (node->type) != IR_BOOL)
    return merge_selects (r, node);
  if (condition->type != node->type)
    condition = ir_splat (b, condition, ir_lanes (node->type));
  ir_node *taken = ir_binary (b, IR_AND, condition, if_true);
  return ir_binary (b, IR_OR, taken,
                    ir_binary (b, IR_AND, ir_not (b, condition), if_false));
}

/* A scalar load or store under a mask.  */
static ir_node *
guard_access (ir_builder *b, const ir_node *access)
{
  ir_node *branch = ir_if (b, ir_access_mask (access));
  ir_builder then = in_arm (b, branch, 0);
  ir_node *pointer = ir_operand (access, 0);
  ir_node *plain = access->op == IR_STORE
                       ? ir_store (&then, pointer, ir_operand (access, 1))
                       : ir_load (&then, access->type, pointer);
  plain->flags = access->flags & ~IR_HINTED;
  if (access->op == IR_STORE)
    return plain;
  return ir_merge (b->fn, branch, plain, ir_const (b->fn, access->type, 0));
}

/* Whether VALUE is arithmetic that does not wrap, as FLAG says, on a
   narrowed loop counter.  */
static bool
follows_counter (const ir_node *value, unsigned flag, unsigned depth)
{
  if (!depth || !(value->flags & flag))
    return false;
  if (value->op == IR_TRUNC)
    return ir_operand (value, 0)->type == IR_I64;
  return follows_counter (ir_operand (value, 0), flag, depth - 1)
         || (value->op != IR_SHL
             && follows_counter (ir_operand (value, 1), flag, depth - 1));
}

/* GCC cannot strength-reduce an index that was narrowed on its way from a
   counter, so the arithmetic is done wide.  */
static ir_node *
widen_index (ir_builder *b, const ir_node *extension)
{
  ir_node *value = ir_operand (extension, 0);
  unsigned flag = extension->op == IR_SEXT ? IR_NSW : IR_NUW;
  if (extension->type != IR_I64 || !follows_counter (value, flag, 6))
    return NULL;
  if (value->op == IR_TRUNC)
    return ir_operand (value, 0);
  ir_node *left = ir_convert (b, extension->op, IR_I64, ir_operand (value, 0));
  return edit_flagged (
      b, value->op, IR_NSW, left,
      ir_convert (b, extension->op, IR_I64, ir_operand (value, 1)));
}

static ir_node *
expand_resize (ir_builder *b, const ir_node *node)
{
  ir_node *value = ir_operand (node, 0);
  if (ir_element (node->type) == IR_BOOL)
    return ir_binary_imm (b, IR_NE, ir_binary_imm (b, IR_AND, value, 1), 0);
  if (node->op == IR_ZEXT && is_mask (value->type))
    return ir_binary (b, IR_SUB, ir_const (b->fn, node->type, 0),
                      ir_convert (b, IR_SEXT, node->type, value));
  if (node->op == IR_SEXT && value->type == IR_BOOL)
    return ir_binary (b, IR_SUB, ir_const (b->fn, node->type, 0),
                      ir_convert (b, IR_ZEXT, node->type, value));
  return widen_index (b, node);
}

static ir_node *
expand_special (rewriter *r, ir_node *node)
{
  switch (node->op)
    {
    case IR_ASSUME:
      return ir_operand (node, 0);
    case IR_SELECT:
      return expand_select (r, node);
    case IR_LOAD:
    case IR_STORE:
      return ir_access_mask (node) && ir_access_mask (node)->type == IR_BOOL
                 ? guard_access (r->b, node)
                 : NULL;
    case IR_BUILD:
    case IR_EXTRACT:
    case IR_CONCAT:
    case IR_SHUFFLE:
      return ir_element (node->type) == IR_BOOL && !is_constant (node)
                 ? move_mask_lanes (r->b, node)
                 : NULL;
    case IR_ANY:
      return ir_operand (node, 0)->type == IR_BOOL ? ir_operand (node, 0)
                                                   : NULL;
    case IR_ATOMIC:
      return expand_atomic (r->b, node);
    case IR_GATHER:
    case IR_SCATTER:
      return expand_indexed (r, node);
    default:
      return NULL;
    }
}

/* The part of DOT's operand number INDEX that starts at bit AT.  */
static ir_node *
dot_part (ir_builder *b, const ir_node *dot, unsigned index, unsigned at)
{
  unsigned unused = 32 - 32 / ir_dot_parts (dot->op);
  ir_node *top
      = ir_binary_imm (b, IR_SHL, ir_operand (dot, index), unused - at);
  if (dot->op == IR_BFDOT2)
    return make_bitcast (b, dot->type, ir_binary_imm (b, IR_AND, top, -65536));
  return ir_binary_imm (
      b, ir_dot_is_signed (dot->op, index) ? IR_ASHR : IR_LSHR, top, unused);
}

static ir_node *
expand_dot (rewriter *r, const ir_node *dot)
{
  if (ir_is_vector (dot->type) && cpu_has_dot (r->target, dot->op))
    return NULL;
  bool is_float = ir_is_float (dot->type);
  ir_node *sum = NULL;
  for (unsigned at = 0; at < 32; at += 32 / ir_dot_parts (dot->op))
    {
      ir_node *left = dot_part (r->b, dot, 0, at);
      ir_node *term = ir_binary (r->b, is_float ? IR_FMUL : IR_MUL, left,
                                 dot_part (r->b, dot, 1, at));
      sum = sum ? ir_binary (r->b, is_float ? IR_FADD : IR_ADD, sum, term)
                : term;
    }
  return sum;
}

ir_node *
expand_rule (rewriter *r, ir_node *node)
{
  ir_shape shape = ir_ops[node->op].shape;
  if (shape == IR_SHAPE_SPECIAL)
    return expand_special (r, node);
  if (node->op == IR_BITCAST)
    return NULL;
  if (ir_is_dot (node->op))
    return expand_dot (r, node);
  if (ir_is_half (node->type) || ir_is_half (ir_operand (node, 0)->type)
      || node->op == IR_FROM_HALF || node->op == IR_TO_HALF)
    return expand_half (r, node);
  if (node->op == IR_TRUNC && ir_bits (node->type) == 32
      && ir_operand (node, 0)->op == IR_FTOSI)
    return convert_modulo (r, node);
  if (node->op == IR_TRUNC && ir_is_int (node->type))
    return NULL;
  if (ir_is_extension (node) || node->op == IR_TRUNC)
    return expand_resize (r->b, node);
  if (shape == IR_SHAPE_CONVERT)
    return expand_conversion (r, node);
  return ir_is_float (ir_operand (node, 0)->type) ? expand_float (r, node)
                                                  : expand_integer (r, node);
}
