/* Replacing nodes by rule.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_LEGALISE_REWRITE_H
#define DAVIT_CODEGEN_LEGALISE_REWRITE_H

#include "analysis/range.h"
#include "codegen/cpu/cpu.h"
#include "ir/make.h"

enum
{
  /* The narrowest vector register.  A shorter vector lies in the low lanes of
     one, and the others hold anything.  */
  BLOCK_BYTES = 16,
  MAX_REGISTER_BYTES = 64
};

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
void cpu_rewrite (jit_job *, rewrite_rule *rule);

/* The same for the bodies of OWNERS alone, unless that is null.  */
void cpu_rewrite_in (jit_job *, const ir_nodes *owners, rewrite_rule *rule);

/* Whether USER alone uses VALUE, and stands in its block; so that VALUE may be
   folded into it.  */
bool is_only_for (const rewriter *, const ir_node *value, const ir_node *user);

/* Removes the nodes DROPPED, applies REPLACEMENTS, and clears away what is
   repeated or dead.  */
void cpu_finish_pass (ir_function *, const ir_map *replacements,
                      const ir_nodes *dropped);

/* Moves invariant nodes out of loops.  Unlike opt_hoist_invariants, it makes
   no op that would need expanding.  */
void cpu_hoist (ir_block *body);

static inline bool
is_mask (ir_type type)
{
  return ir_is_vector (type) && ir_element (type) == IR_BOOL;
}

/* Integers with the lanes and the width of TYPE.  */
static inline ir_type
integer_like (ir_type type)
{
  return ir_vector (ir_int_type (ir_bits (type)), ir_lanes (type));
}

/* As many ELEMENTs as fill BYTES.  */
static inline ir_type
vector_of_size (ir_type element, unsigned bytes)
{
  return ir_vector (element, 8 * bytes / ir_bits (element));
}

static inline unsigned
register_bytes (ir_type type)
{
  return ir_bytes (type) < BLOCK_BYTES ? BLOCK_BYTES : ir_bytes (type);
}

/* The sign bit of a lane of TYPE.  */
static inline ir_int
sign_bit (ir_type type)
{
  return (ir_int)((ir_uint)1 << (ir_bits (type) - 1));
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
