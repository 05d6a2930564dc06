/* Replacing nodes by rule, and the builders that the rules share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "jit/cpu/rewrite.h"

#include <string.h>

#include "opt/edit.h"
#include "opt/opt.h"
#include "opt/recompute.h"

typedef struct rewrite_walk
{
  rewriter rewriter;
  rewrite_rule *rule;
  ir_map replacements;
  ir_nodes replaced; /* They stay until the end, so that the IR is whole.  */
} rewrite_walk;

static void
rewrite_block (rewrite_walk *walk, ir_block *block)
{
  ir_function *fn = walk->rewriter.job->fn;
  for (ir_node *node = block->last; node; node = node->prev)
    {
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        rewrite_block (walk, node->blocks[i]);
      *walk->rewriter.b = ir_before (fn, node);
      ir_node *replacement = walk->rule (&walk->rewriter, node);
      if (replacement)
        {
          ir_map_put (&walk->replacements, node, replacement);
          VEC_PUSH (fn->arena, walk->replaced, node);
        }
    }
}

void
cpu_rewrite (jit_job *job, rewrite_rule *rule)
{
  cpu_rewrite_in (job, NULL, rule);
}

void
cpu_rewrite_in (jit_job *job, const ir_nodes *owners, rewrite_rule *rule)
{
  ir_builder b;
  rewrite_walk walk = { .rewriter = { &b, &job->target, job,
                                      .ranges = range_analysis_new (job->fn) },
                        .rule = rule,
                        .replacements = { .arena = job->fn->arena } };
  ir_map *users = &walk.rewriter.users;
  users->arena = job->fn->arena;
  IR_FOR_EACH_NESTED (node, job->fn->body)
    VEC_FOR_EACH (operand, node->operands)
      ir_map_put (users, *operand,
                  ir_map_get (users, *operand) ? *operand : node);
  if (owners)
    VEC_FOR_EACH (owner, *owners)
      rewrite_block (&walk, ir_body (*owner));
  else
    rewrite_block (&walk, job->fn->body);
  cpu_finish_pass (job->fn, &walk.replacements, &walk.replaced);
}

bool
is_only_for (const rewriter *r, const ir_node *value, const ir_node *user)
{
  return ir_map_get (&r->users, value) == user && value->block == user->block;
}

void
cpu_finish_pass (ir_function *fn, const ir_map *replacements,
                 const ir_nodes *dropped)
{
  VEC_FOR_EACH (node, *dropped)
    ir_remove (*node);
  edit_update_block (replacements, fn->body);
  opt_share_values (fn, fn->body);
  opt_remove_dead (fn, fn->body);
}

void
cpu_hoist (ir_block *body)
{
  for (ir_node *node = body->first, *next; node; node = next)
    {
      next = ir_next_nested (node, body);
      ir_node *loop = ir_can_speculate (node)
                          ? outermost_loop_after (node, node->operands, body)
                          : NULL;
      if (loop)
        ir_move_before (node, loop);
    }
}

ir_node *
negated_operand (const ir_node *node)
{
  if (node->op != IR_XOR)
    return NULL;
  for (unsigned i = 0; i < 2; i++)
    if (ir_is_const (ir_operand (node, i), ir_wrap (node->type, -1)))
      return ir_operand (node, 1 - i);
  return NULL;
}

ir_node *
make_bitcast (ir_builder *b, ir_type type, ir_node *value)
{
  if (value->op == IR_BITCAST)
    value = ir_operand (value, 0);
  if (value->op == IR_CONST && ir_lanes (type) == ir_lanes (value->type))
    return ir_const (b->fn, type, value->imm);
  return value->type == type ? value : IR_EMIT (b, IR_BITCAST, type, value);
}

ir_node *
make_recast (ir_builder *b, ir_type type, ir_node *value)
{
  return value->type == type ? value : IR_EMIT (b, IR_RECAST, type, value);
}

ir_node *
make_splat (ir_builder *b, unsigned lanes, ir_node *scalar)
{
  ir_type type = ir_vector (scalar->type, lanes);
  if (scalar->op == IR_CONST)
    return ir_const (b->fn, type, scalar->imm);
  return lanes == 1 ? scalar : IR_EMIT (b, IR_SPLAT, type, scalar);
}

ir_node *
make_extract (ir_builder *b, ir_node *vector, unsigned first, unsigned lanes)
{
  if (lanes == ir_lanes (vector->type))
    return vector;
  ir_node *part
      = IR_EMIT (b, IR_EXTRACT, ir_vector (vector->type, lanes), vector);
  part->imm = first;
  return part;
}

ir_node *
make_lane (ir_builder *b, ir_node *value, unsigned lane)
{
  ir_type element = ir_element (value->type);
  switch (value->op)
    {
    case IR_CONST:
      return ir_const (b->fn, element, value->imm);
    case IR_UNDEF:
      return ir_undef (b->fn, element);
    case IR_SPLAT:
      return ir_operand (value, 0);
    case IR_BUILD:
      return ir_operand (value, lane);
    default:
      return make_extract (b, value, lane, 1);
    }
}

ir_node *
make_shuffle (ir_builder *b, unsigned lanes, unsigned count,
              ir_node *const *sources, const int *picks)
{
  ir_node *shuffle = ir_emit (
      b, IR_SHUFFLE, ir_vector (sources[0]->type, lanes), count, sources);
  shuffle->picks = memcpy (ARENA_ARRAY (b->fn->arena, int, lanes), picks,
                           lanes * sizeof *picks);
  return shuffle;
}

ir_node *
make_constants (ir_builder *b, ir_type type, const int *values)
{
  ir_node *vector = ir_emit (b, IR_BUILD, type, 0, NULL);
  for (unsigned lane = 0; lane < ir_lanes (type); lane++)
    ir_add_operand (b->fn, vector,
                    ir_const (b->fn, ir_element (type), values[lane]));
  return vector;
}

ir_node *
make_offset (ir_builder *b, ir_node *pointer, int64_t bytes)
{
  return bytes ? ir_binary_imm (b, IR_PTRADD, pointer, bytes) : pointer;
}

ir_builder
in_arm (const ir_builder *b, ir_node *branch, unsigned arm)
{
  return ir_at_end (b->fn, branch->blocks[arm]);
}

ir_node *
make_lanewise (ir_builder *b, const ir_node *node)
{
  ir_node *vector = ir_emit (b, IR_BUILD, node->type, 0, NULL);
  ir_builder lanes = ir_before (b->fn, vector);
  for (unsigned lane = 0; lane < ir_lanes (node->type); lane++)
    {
      ir_node *scalar = ir_emit_like (&lanes, node, ir_element (node->type));
      ir_builder operands = ir_before (b->fn, scalar);
      VEC_FOR_EACH (operand, node->operands)
        ir_add_operand (b->fn, scalar, make_lane (&operands, *operand, lane));
      ir_add_operand (b->fn, vector, scalar);
    }
  return vector;
}
