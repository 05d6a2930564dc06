/* Small edits and questions that the scalar passes share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_EDIT_H
#define DAVIT_ANALYSIS_EDIT_H

#include "ir/build.h"

/* A pass replaces a value by noting that in a map, and updates each user as
   it gets there.  */

/* What stands for VALUE now, after any number of replacements.  */
ir_node *edit_current (const ir_map *replaced, ir_node *value);

/* Notes the replacement, which inherits OLD's name if it has none.  */
void edit_replace (ir_map *replaced, const ir_node *old, ir_node *replacement);

/* Updates the operands of NODE.  Returns whether any changed.  */
bool edit_update (const ir_map *replaced, ir_node *node);

/* The same for all that is in BLOCK.  */
bool edit_update_block (const ir_map *replaced, ir_block *block);

/* Moves the nodes of BLOCK, but for its yield, ahead of BEFORE.  */
void edit_move_contents (ir_block *block, ir_node *before);

/* Adds a binary op that has FLAGS.  */
ir_node *edit_flagged (ir_builder *, ir_op, unsigned flags, ir_node *left,
                       ir_node *right);

/* The same, but for a constant or an operand if that is plainly the result.
   Passes that look at what they build use these.  */
ir_node *edit_folded (ir_builder *, ir_op, unsigned flags, ir_node *left,
                      ir_node *right);

/* The same, for arithmetic that is known not to overflow.  */
static inline ir_node *
edit_exact (ir_builder *b, ir_op op, ir_node *left, ir_node *right)
{
  return edit_folded (b, op, IR_NSW, left, right);
}

/* ir_resize, likewise.  It also turns a pointer into an integer.  */
ir_node *edit_resized (ir_builder *, ir_op extension, ir_type, ir_node *value);

/* Whether A and B are the same op, wrap flags aside, on as many operands.  */
bool edit_same_op (const ir_node *a, const ir_node *b);

/* Whether those are the same operands, too.  */
bool edit_same_operation (const ir_node *a, const ir_node *b);

/* Whether A and B are worked out in the same way, from the same values or
   from loads of the same addresses.  */
bool edit_same_expression (const ir_node *a, const ir_node *b);

/* Lets KEPT stand for TWIN as well.  Returns whether it lost a flag.  */
bool edit_share_flags (ir_node *kept, const ir_node *twin);

/* Whether NODE, or anything in it, may end the variant or the process.  */
bool may_not_return (const ir_node *node);

/* The loop that VALUE is a carried value or a result of, with its number in
 *INDEX; or null.  */
ir_node *carrying_loop (const ir_node *value, unsigned *index);

/* The outermost loop in SCOPE around NODE, short of a `parallel', ahead of
   which all of VALUES are known; or null.  */
ir_node *outermost_loop_after (const ir_node *node, ir_nodes values,
                               const ir_block *scope);

/* The `launch' around VALUE, or null.  */
ir_node *launch_around (const ir_node *value);

/* Whether VALUE is a constant, or a vector of them.  */
bool is_constant (const ir_node *value);

static inline bool
is_division (const ir_node *node)
{
  return node->op == IR_SDIV || node->op == IR_UDIV || node->op == IR_SREM
         || node->op == IR_UREM;
}

static inline bool
is_empty_block (const ir_block *block)
{
  return block->first == block->last;
}

/* Whether NODE works on each lane by itself, from that of its operands.  */
static inline bool
is_lanewise (const ir_node *node)
{
  ir_shape shape = ir_ops[node->op].shape;
  return shape != IR_SHAPE_LEAF && shape != IR_SHAPE_SPECIAL
         && ir_lanes (node->type) == ir_lanes (ir_operand (node, 0)->type);
}

#endif
