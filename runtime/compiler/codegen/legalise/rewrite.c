/* Replacing nodes by rule.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/legalise/rewrite.h"

#include "analysis/edit.h"
#include "analysis/recompute.h"
#include "scalar/opt.h"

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
rewrite_function (jit_job *job, rewrite_rule *rule)
{
  rewrite_inside (job, NULL, rule);
}

void
rewrite_inside (jit_job *job, const ir_nodes *owners, rewrite_rule *rule)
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
  finish_rewriting (job->fn, &walk.replacements, &walk.replaced);
}

bool
is_only_for (const rewriter *r, const ir_node *value, const ir_node *user)
{
  return ir_map_get (&r->users, value) == user && value->block == user->block;
}

void
finish_rewriting (ir_function *fn, const ir_map *replacements,
                  const ir_nodes *dropped)
{
  VEC_FOR_EACH (node, *dropped)
    ir_remove (*node);
  edit_update_block (replacements, fn->body);
  opt_share_values (fn, fn->body);
  opt_remove_dead (fn, fn->body);
}

void
hoist_legal (ir_block *body)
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
