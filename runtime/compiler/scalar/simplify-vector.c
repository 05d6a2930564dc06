/* Rules for constants in every lane, and for ops that move lanes.
   SPDX-License-Identifier: GPL-3.0-or-later

     add (splat a), (splat b)                =>   splat (add a, b)
     concat (extract v, 0), (extract v, 4)   =>   v  */

#include "scalar/simplify.h"

static bool
is_uniform (const ir_node *value)
{
  return value->op == IR_CONST || value->op == IR_SPLAT
         || value->op == IR_UNDEF;
}

/* Lane number LANE of VALUE if that is at hand as a scalar, or null.  */
static ir_node *
known_lane (simplifier *self, ir_node *value, unsigned lane)
{
  ir_type element = ir_element (value->type);
  if (!ir_is_vector (value->type))
    return value;
  switch (value->op)
    {
    case IR_CONST:
      return ir_const (self->fn, element, value->imm);
    case IR_UNDEF:
      return ir_undef (self->fn, element);
    case IR_SPLAT:
      return ir_operand (value, 0);
    case IR_BUILD:
      return ir_operand (value, lane);
    default:
      return NULL;
    }
}

static ir_node **
new_lanes (simplifier *self, ir_type type)
{
  return ARENA_ARRAY (self->scratch, ir_node *, ir_lanes (type));
}

static ir_node *
make_vector (simplifier *self, ir_type type, ir_node **lanes)
{
  if (!ir_is_vector (type))
    return lanes[0];
  return simplify_new (
      self, ir_emit (&self->at, IR_BUILD, type, ir_lanes (type), lanes));
}

static ir_node *
make_extract (simplifier *self, ir_type type, ir_node *from, unsigned first)
{
  if (type == from->type)
    return from;
  ir_node *node = IR_EMIT (&self->at, IR_EXTRACT, type, from);
  node->imm = first;
  return simplify_new (self, node);
}

static bool
all_operands (const ir_node *node, bool (*test) (const ir_node *))
{
  VEC_FOR_EACH (operand, node->operands)
    if (!test (*operand))
      return false;
  return true;
}

/* Ops that work lane by lane.  */

static ir_node *
fold_one_lane (simplifier *self, const ir_node *node, unsigned lane)
{
  ir_node *operands[3];
  for (unsigned i = 0; i < node->operands.count; i++)
    operands[i] = known_lane (self, ir_operand (node, i), lane);
  return fold_lane (self->fn, node, operands);
}

static ir_node *
fold_all_lanes (simplifier *self, const ir_node *node)
{
  ir_node **lanes = new_lanes (self, node->type);
  for (unsigned lane = 0; lane < ir_lanes (node->type); lane++)
    if (!(lanes[lane] = fold_one_lane (self, node, lane)))
      return NULL;
  return make_vector (self, node->type, lanes);
}

static ir_node *
compute_once (simplifier *self, const ir_node *node)
{
  ir_node *scalar = ir_emit_like (&self->at, node, ir_element (node->type));
  VEC_FOR_EACH (operand, node->operands)
    ir_add_operand (self->fn, scalar, known_lane (self, *operand, 0));
  return make_unary (self, IR_SPLAT, node->type, simplify_new (self, scalar));
}

ir_node *
simplify_lanewise (simplifier *self, ir_node *node)
{
  if (ir_is_vector (node->type) && all_operands (node, is_uniform))
    return compute_once (self, node);
  return all_operands (node, is_constant) ? fold_all_lanes (self, node) : NULL;
}

/* Ops that move lanes.  */

/* A lane of a value.  VALUE is null if any will do.  */
typedef struct lane_source
{
  ir_node *value;
  unsigned lane;
} lane_source;

static bool
moves_lanes (const ir_node *node)
{
  return node->op == IR_EXTRACT || node->op == IR_CONCAT
         || node->op == IR_SHUFFLE || node->op == IR_BUILD;
}

/* The operand's lane that NODE has as number LANE.  */
static lane_source
source_of (const ir_node *node, unsigned lane)
{
  int pick = node->op == IR_SHUFFLE   ? node->picks[lane]
             : node->op == IR_EXTRACT ? (int)(lane + node->imm)
                                      : (int)lane;
  if (pick < 0)
    return (lane_source){ NULL, 0 };
  unsigned width = ir_lanes (ir_operand (node, 0)->type);
  return (lane_source){ ir_operand (node, (unsigned)pick / width),
                        (unsigned)pick % width };
}

/* The same, DEPTH ops back or as far as lanes are only moved.  */
static lane_source
origin_of (ir_node *node, unsigned lane, unsigned depth)
{
  lane_source source = { node, lane };
  while (depth-- && source.value && moves_lanes (source.value))
    source = source_of (source.value, source.lane);
  return source;
}

/* NODE as one aligned run of lanes of a value DEPTH ops back, or null.  */
static ir_node *
as_slice (simplifier *self, ir_node *node, unsigned depth)
{
  unsigned count = ir_lanes (node->type);
  lane_source start = origin_of (node, 0, depth);
  if (!start.value || start.lane % count
      || (node->op == IR_EXTRACT && start.value == ir_operand (node, 0)
          && start.value->type != node->type))
    return NULL;
  for (unsigned lane = 1; lane < count; lane++)
    {
      lane_source source = origin_of (node, lane, depth);
      if (source.value != start.value || source.lane != start.lane + lane)
        return NULL;
    }
  return make_extract (self, node->type, start.value, start.lane);
}

/* NODE from scalars, if its lanes are at hand and that saves work.  */
static ir_node *
from_known_lanes (simplifier *self, ir_node *node)
{
  ir_node **lanes = new_lanes (self, node->type);
  bool constant = true, uniform = true;
  for (unsigned lane = 0; lane < ir_lanes (node->type); lane++)
    {
      lane_source source = source_of (node, lane);
      lanes[lane] = source.value ? known_lane (self, source.value, source.lane)
                                 : lanes[0];
      if (!lanes[lane])
        return NULL;
      constant &= lanes[lane]->op == IR_CONST;
      uniform &= lanes[lane] == lanes[0];
    }
  if (uniform && ir_is_vector (node->type))
    return make_unary (self, IR_SPLAT, node->type, lanes[0]);
  if (node->op == IR_EXTRACT || (constant && node->op != IR_BUILD))
    return make_vector (self, node->type, lanes);
  return NULL;
}

static ir_node *
simplify_movement (simplifier *self, ir_node *node)
{
  ir_node *simpler = from_known_lanes (self, node);
  for (unsigned depth = 1; depth <= 3 && !simpler; depth++)
    simpler = as_slice (self, node, depth);
  return simpler;
}

static ir_node *
simplify_any (simplifier *self, ir_node *mask)
{
  if (is_uniform (mask))
    return known_lane (self, mask, 0);
  if (!is_constant (mask))
    return NULL;
  return ir_bool (&self->at, range_here (self, mask).upper);
}

ir_node *
simplify_lanes (simplifier *self, ir_node *node)
{
  if (moves_lanes (node))
    return simplify_movement (self, node);
  if (node->op == IR_ANY)
    return simplify_any (self, ir_operand (node, 0));
  if (node->op == IR_SELECT && ir_is_vector (node->type)
      && !ir_is_vector (ir_operand (node, 0)->type)
      && is_uniform (ir_operand (node, 1))
      && is_uniform (ir_operand (node, 2)))
    return compute_once (self, node);
  if (node->op != IR_SPLAT)
    return NULL;
  ir_node *scalar = ir_operand (node, 0);
  if (scalar->op == IR_UNDEF)
    return ir_undef (self->fn, node->type);
  return scalar->op == IR_CONST ? make_const (self, node, scalar->imm) : NULL;
}
