/* What the passes of the PTX back end share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_PTX_LAUNCH_H
#define DAVIT_CODEGEN_PTX_LAUNCH_H

#include "analysis/edit.h"
#include "codegen/legalise/rewrite.h"
#include "codegen/ptx/ptx.h"

/* The launches of FN, in the order of the text.  */
ir_nodes launches_of (ir_function *fn);

/* A call of that MEMBER of davit_device earlier in LAUNCH's block; or null. */
ir_node *service_before (ir_node *launch, size_t member);

/* Moves what is invariant out of the loops of each launch, and leaves to the
   host what is the same for every thread.  */
void ptx_hoist (jit_job *);

/* Simplifies each launch, and then does that.  */
void ptx_tidy (jit_job *);

/* Applies RULE inside every launch, as rewrite_function does.  */
void ptx_rewrite (jit_job *, rewrite_rule *rule);

/* In a launch, the NAME of a `machine' node is the opcode of an instruction
   that takes the result and then the operands; or it is a special register. */
ir_node *make_instruction (ir_builder *, const char *opcode, ir_type,
                           unsigned count, ir_node *const *operands);

#define INSTRUCTION(builder, opcode, type, ...)                               \
  make_instruction (builder, opcode, type,                                    \
                    sizeof ((ir_node *[]){ __VA_ARGS__ })                     \
                        / sizeof (ir_node *),                                 \
                    (ir_node *[]){ __VA_ARGS__ })

/* The special register that holds NUMBER, an argument of a launch.  */
static inline const char *
number_register (const ir_node *number)
{
  return number->imm ? "%tid.x" : "%ctaid.x";
}

/* A value takes a register for each of its parts: the lanes of a vector, or
   the halves of an i128.  */

static inline unsigned
part_count (ir_type type)
{
  return type == IR_I128 ? 2 : ir_lanes (type);
}

static inline ir_type
part_type (ir_type type)
{
  return type == IR_I128 ? IR_I64 : ir_element (type);
}

ir_node *make_part (ir_builder *, ir_node *value, unsigned index);

#endif
