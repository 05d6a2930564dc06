/* Adding nodes to a function, and copying them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ir/build.h"

#include <string.h>

ir_builder
ir_before (ir_function *fn, ir_node *node)
{
  return (ir_builder){ fn, node->block, node, node->location };
}

ir_builder
ir_after (ir_function *fn, ir_node *node)
{
  return (ir_builder){ fn, node->block, node->next, node->location };
}

ir_builder
ir_at_end (ir_function *fn, ir_block *block)
{
  bool ended = block->last && block->last->op == IR_YIELD;
  return (ir_builder){ fn, block, ended ? block->last : NULL,
                       block->owner ? block->owner->location : fn->location };
}

ir_node *
ir_emit (ir_builder *b, ir_op op, ir_type type, unsigned count,
         ir_node *const *operands)
{
  ir_node *node = ir_node_new (b->fn, op, type);
  node->location = b->location;
  for (unsigned i = 0; i < count; i++)
    ir_add_operand (b->fn, node, operands[i]);
  ir_insert (b->block, b->before, node);
  return node;
}

ir_node *
ir_i64 (const ir_builder *b, int64_t value)
{
  return ir_const (b->fn, IR_I64, value);
}

ir_node *
ir_bool (const ir_builder *b, bool value)
{
  return ir_const (b->fn, IR_BOOL, value);
}

ir_node *
ir_unary (ir_builder *b, ir_op op, ir_node *value)
{
  return IR_EMIT (b, op, value->type, value);
}

ir_node *
ir_binary (ir_builder *b, ir_op op, ir_node *left, ir_node *right)
{
  ir_shape shape = ir_ops[op].shape;
  ir_type type = left->type;
  if (shape == IR_SHAPE_INT_COMPARE || shape == IR_SHAPE_FLOAT_COMPARE)
    type = ir_vector (IR_BOOL, ir_lanes (type));
  return IR_EMIT (b, op, type, left, right);
}

ir_node *
ir_binary_imm (ir_builder *b, ir_op op, ir_node *left, ir_int constant)
{
  ir_type type = op == IR_PTRADD ? ir_vector (IR_I64, ir_lanes (left->type))
                                 : left->type;
  return ir_binary (b, op, left, ir_const (b->fn, type, constant));
}

ir_node *
ir_not (ir_builder *b, ir_node *value)
{
  return ir_binary_imm (b, IR_XOR, value, -1);
}

ir_node *
ir_select (ir_builder *b, ir_node *condition, ir_node *if_true,
           ir_node *if_false)
{
  return IR_EMIT (b, IR_SELECT, if_true->type, condition, if_true, if_false);
}

ir_node *
ir_convert (ir_builder *b, ir_op op, ir_type type, ir_node *value)
{
  return IR_EMIT (b, op, ir_vector (type, ir_lanes (value->type)), value);
}

ir_node *
ir_resize (ir_builder *b, ir_op extension, ir_type type, ir_node *value)
{
  if (ir_bits (type) == ir_bits (value->type))
    return value;
  bool narrows = ir_bits (type) < ir_bits (value->type);
  return ir_convert (b, narrows ? IR_TRUNC : extension, type, value);
}

ir_node *
ir_splat (ir_builder *b, ir_node *scalar, unsigned lanes)
{
  ir_type type = ir_vector (scalar->type, lanes);
  if (scalar->op == IR_CONST)
    return ir_const (b->fn, type, scalar->imm);
  if (scalar->op == IR_UNDEF)
    return ir_undef (b->fn, type);
  return lanes == 1 ? scalar : IR_EMIT (b, IR_SPLAT, type, scalar);
}

ir_node *
ir_extract (ir_builder *b, ir_node *vector, unsigned first, unsigned lanes)
{
  if (lanes == ir_lanes (vector->type))
    return vector;
  ir_node *part
      = IR_EMIT (b, IR_EXTRACT, ir_vector (vector->type, lanes), vector);
  part->imm = first;
  return part;
}

ir_node *
ir_shuffle (ir_builder *b, unsigned lanes, const int *picks, unsigned count,
            ir_node *const *sources)
{
  ir_node *shuffle = ir_emit (
      b, IR_SHUFFLE, ir_vector (sources[0]->type, lanes), count, sources);
  shuffle->picks = memcpy (ARENA_ARRAY (b->fn->arena, int, lanes), picks,
                           lanes * sizeof *picks);
  return shuffle;
}

ir_node *
ir_load (ir_builder *b, ir_type type, ir_node *pointer)
{
  return IR_EMIT (b, IR_LOAD, type, pointer);
}

ir_node *
ir_store (ir_builder *b, ir_node *pointer, ir_node *value)
{
  return IR_EMIT (b, IR_STORE, IR_VOID, pointer, value);
}

ir_node *
ir_index (ir_builder *b, ir_node *array, ir_node *index, ir_int size)
{
  return ir_binary (b, IR_PTRADD, array,
                    ir_binary_imm (b, IR_MUL, index, size));
}

ir_node *
ir_spill (ir_builder *b, ir_node *value)
{
  ir_node *local
      = IR_EMIT (b, IR_LOCAL, IR_PTR, ir_i64 (b, ir_bytes (value->type)));
  ir_store (b, local, value)->flags = IR_PRIVATE;
  return local;
}

static ir_node *
end_block (ir_function *fn, ir_block *block)
{
  ir_builder b = ir_at_end (fn, block);
  return ir_emit (&b, IR_YIELD, IR_VOID, 0, NULL);
}

ir_node *
ir_if (ir_builder *b, ir_node *condition)
{
  ir_node *branch = IR_EMIT (b, IR_IF, IR_VOID, condition);
  end_block (b->fn, branch->blocks[0]);
  end_block (b->fn, branch->blocks[1]);
  return branch;
}

ir_node *
ir_for (ir_builder *b, ir_node *lower, ir_node *upper, int64_t step)
{
  ir_node *loop = IR_EMIT (b, IR_FOR, IR_VOID, lower, upper);
  loop->imm = step;
  ir_add_arg (b->fn, ir_body (loop), IR_I64);
  ir_add_operand (b->fn, end_block (b->fn, ir_body (loop)), ir_bool (b, true));
  return loop;
}

ir_node *
ir_while (ir_builder *b)
{
  ir_node *loop = ir_emit (b, IR_WHILE, IR_VOID, 0, NULL);
  ir_add_operand (b->fn, end_block (b->fn, ir_body (loop)), ir_bool (b, true));
  return loop;
}

ir_node *
ir_merge (ir_function *fn, ir_node *branch, ir_node *if_true,
          ir_node *if_false)
{
  ir_add_operand (fn, branch->blocks[0]->last, if_true);
  ir_add_operand (fn, branch->blocks[1]->last, if_false);
  return ir_add_result (fn, branch, if_true->type);
}

ir_node *
ir_mapped (const ir_map *map, ir_node *value)
{
  ir_node *copy = ir_map_get (map, value);
  return copy ? copy : value;
}

ir_node *
ir_emit_like (ir_builder *b, const ir_node *model, ir_type type)
{
  ir_node *node = ir_emit (b, model->op, type, 0, NULL);
  node->flags = model->flags;
  node->imm = model->imm;
  node->attribute = model->attribute;
  node->picks = model->picks;
  node->name = model->name;
  node->location = model->location;
  return node;
}

static void
map_leaf (ir_map *map, const ir_node *old, ir_node *copy)
{
  copy->name = old->name;
  copy->location = old->location;
  ir_map_put (map, old, copy);
}

static void
clone_block (ir_function *fn, const ir_block *from, ir_block *to, ir_map *map)
{
  VEC_FOR_EACH (arg, from->args)
    map_leaf (map, *arg, ir_add_arg (fn, to, (*arg)->type));
  ir_builder b = ir_at_end (fn, to);
  IR_FOR_EACH_NODE (node, from)
    ir_clone (&b, node, map);
}

ir_node *
ir_clone (ir_builder *b, const ir_node *node, ir_map *map)
{
  ir_node *copy = ir_emit_like (b, node, node->type);
  VEC_FOR_EACH (operand, node->operands)
    ir_add_operand (b->fn, copy, ir_mapped (map, *operand));
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    clone_block (b->fn, node->blocks[i], copy->blocks[i], map);
  VEC_FOR_EACH (result, node->results)
    map_leaf (map, *result, ir_add_result (b->fn, copy, (*result)->type));
  ir_map_put (map, node, copy);
  return copy;
}

void
ir_clone_contents (ir_builder *b, const ir_block *block, ir_map *map)
{
  IR_FOR_EACH_NODE (node, block)
    if (node->op != IR_YIELD)
      ir_clone (b, node, map);
}

/* Each function has constants and undefs of its own.  */
static void
map_leaves (ir_function *copy, const ir_function *fn, ir_map *map)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    VEC_FOR_EACH (operand, node->operands)
      if ((*operand)->op == IR_CONST)
        ir_map_put (map, *operand,
                    ir_const (copy, (*operand)->type, (*operand)->imm));
      else if ((*operand)->op == IR_UNDEF)
        ir_map_put (map, *operand, ir_undef (copy, (*operand)->type));
}

void
ir_clone_body (ir_builder *b, const ir_function *other, ir_map *map)
{
  map_leaves (b->fn, other, map);
  ir_clone_contents (b, other->body, map);
}

ir_function *
ir_clone_function (ir_function *fn, ir_map *map)
{
  ir_function *copy = ir_function_new (fn->arena, fn->name);
  copy->location = fn->location;
  map_leaves (copy, fn, map);
  clone_block (copy, fn->body, copy->body, map);
  return copy;
}
