/* Replacing nodes by rule.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_LEGALISE_REWRITE_H
#define DAVIT_CODEGEN_LEGALISE_REWRITE_H

#include "analysis/range.h"
#include "ir/make.h"
#include "pass/job.h"

/* Where a rule builds: just ahead of the node that it replaces.  */
typedef struct rewriter
{
  ir_builder *b;
  const cpu_target *target;
  jit_job *job;
  range_analysis *ranges;
  ir_map
      users; /* From a value to its one user, or to itself if it has more.  */
} rewriter;

/* Returns what takes NODE's place, or null if it stays.  For a node with no
   value, any other node says that it has been replaced.  */
typedef ir_node *rewrite_rule (rewriter *, ir_node *node);

/* Applies RULE to every node, the ones that it builds too, until none
   changes.  Users come before what they use, so a rule sees operands that
   have not been rewritten yet.  */
void rewrite_function (jit_job *, rewrite_rule *rule);

/* The same for the bodies of OWNERS alone, unless that is null.  */
void rewrite_inside (jit_job *, const ir_nodes *owners, rewrite_rule *rule);

/* Whether USER alone uses VALUE, and stands in its block; so that VALUE may be
   folded into it.  */
bool is_only_for (const rewriter *, const ir_node *value, const ir_node *user);

/* Removes the nodes DROPPED, applies REPLACEMENTS, and clears away what is
   repeated or dead.  */
void finish_rewriting (ir_function *, const ir_map *replacements,
                       const ir_nodes *dropped);

/* Moves invariant nodes out of loops.  Unlike opt_hoist_invariants, it makes
   no op that would need expanding.  */
void hoist_legal (ir_block *body);

static inline bool
is_mask (ir_type type)
{
  return ir_is_vector (type) && ir_element (type) == IR_BOOL;
}

/* The operand of NODE if it is a bitwise `not', else null.  */
ir_node *negated_operand (const ir_node *node);

/* Whether VALUE is known to be the same in every lane.  */
static inline bool
is_uniform (const ir_node *value)
{
  return value->op == IR_CONST || value->op == IR_SPLAT;
}

#endif
