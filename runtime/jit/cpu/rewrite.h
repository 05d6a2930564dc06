/* Replacing nodes by rule, and the builders that the rules share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_JIT_CPU_REWRITE_H
#define DAVIT_JIT_CPU_REWRITE_H

#include "ir/build.h"
#include "jit/cpu/cpu.h"
#include "opt/range.h"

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

/* Builders.  Those that take a TYPE return VALUE if it has that type.  */

ir_node *make_bitcast (ir_builder *, ir_type type, ir_node *value);
ir_node *make_recast (ir_builder *, ir_type type, ir_node *value);
ir_node *make_splat (ir_builder *, unsigned lanes, ir_node *scalar);

/* LANES lanes of VECTOR, from number FIRST on.  */
ir_node *make_extract (ir_builder *, ir_node *vector, unsigned first,
                       unsigned lanes);

/* Lane number LANE of VALUE, with no `extract' if VALUE was made of scalars.
   A scalar is every lane of itself.  */
ir_node *make_lane (ir_builder *, ir_node *value, unsigned lane);

/* PICKS is copied.  */
ir_node *make_shuffle (ir_builder *, unsigned lanes, unsigned count,
                       ir_node *const *sources, const int *picks);

/* A vector of TYPE with the constants VALUES.  */
ir_node *make_constants (ir_builder *, ir_type type, const int *values);

/* POINTER, BYTES further on.  */
ir_node *make_offset (ir_builder *, ir_node *pointer, int64_t bytes);

/* A builder at the end of an arm of BRANCH; 0 is `then'.  */
ir_builder in_arm (const ir_builder *, ir_node *branch, unsigned arm);

/* NODE's op, done on each lane apart.  */
ir_node *make_lanewise (ir_builder *, const ir_node *node);

#endif
