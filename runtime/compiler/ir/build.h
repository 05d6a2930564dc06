/* Adding nodes to a function, and copying them.
   SPDX-License-Identifier: GPL-3.0-or-later

   Nothing here simplifies what it builds.  */

#ifndef DAVIT_IR_BUILD_H
#define DAVIT_IR_BUILD_H

#include "ir/ir.h"

/* A place to add nodes: in BLOCK ahead of BEFORE, or last if that is null.  */
typedef struct ir_builder
{
  ir_function *fn;
  ir_block *block;
  ir_node *before;
  ir_location location;
} ir_builder;

ir_builder ir_before (ir_function *, ir_node *node);
ir_builder ir_after (ir_function *, ir_node *node);

/* At the end of BLOCK, but ahead of its yield if it has one.  */
ir_builder ir_at_end (ir_function *, ir_block *block);

/* Adds a node with COUNT OPERANDS.  */
ir_node *ir_emit (ir_builder *, ir_op, ir_type, unsigned count,
                  ir_node *const *operands);

/* The same with one or more operands written out.  */
#define IR_EMIT(builder, op, type, ...)                                       \
  ir_emit (builder, op, type,                                                 \
           sizeof ((ir_node *[]){ __VA_ARGS__ }) / sizeof (ir_node *),        \
           (ir_node *[]){ __VA_ARGS__ })

ir_node *ir_i64 (const ir_builder *, int64_t value);
ir_node *ir_bool (const ir_builder *, bool value);

/* These work out the result's type.  ir_binary takes comparisons and
   `ptradd' too.  */
ir_node *ir_unary (ir_builder *, ir_op, ir_node *);
ir_node *ir_binary (ir_builder *, ir_op, ir_node *, ir_node *);
ir_node *ir_binary_imm (ir_builder *, ir_op, ir_node *, ir_int constant);
ir_node *ir_not (ir_builder *, ir_node *);
ir_node *ir_select (ir_builder *, ir_node *condition, ir_node *if_true,
                    ir_node *if_false);

/* Converts each lane of VALUE to the element of TYPE.  */
ir_node *ir_convert (ir_builder *, ir_op, ir_type type, ir_node *value);

/* VALUE at the width of TYPE's element: itself, truncated, or extended by
   EXTENSION, which is IR_SEXT or IR_ZEXT.  */
ir_node *ir_resize (ir_builder *, ir_op extension, ir_type type,
                    ir_node *value);

/* SCALAR in each of LANES lanes; a constant or undef gives another.  */
ir_node *ir_splat (ir_builder *, ir_node *scalar, unsigned lanes);

/* LANES lanes of VECTOR from number FIRST on; itself if that is all.  */
ir_node *ir_extract (ir_builder *, ir_node *vector, unsigned first,
                     unsigned lanes);

/* LANES lanes of the COUNT SOURCES, as ops.def says.  PICKS is copied.  */
ir_node *ir_shuffle (ir_builder *, unsigned lanes, const int *picks,
                     unsigned count, ir_node *const *sources);

ir_node *ir_load (ir_builder *, ir_type, ir_node *pointer);
ir_node *ir_store (ir_builder *, ir_node *pointer, ir_node *value);

/* The address of element INDEX, an i64, of an array of SIZE-byte elements.  */
ir_node *ir_index (ir_builder *, ir_node *array, ir_node *index, ir_int size);

/* A new `local' that holds VALUE.  */
ir_node *ir_spill (ir_builder *, ir_node *value);

/* Control nodes.  Each block starts with its yield, so that it can be filled
   from ir_at_end.  A loop's yield goes on; see ir_add_carried and ir_next.  */
ir_node *ir_if (ir_builder *, ir_node *condition);
ir_node *ir_for (ir_builder *, ir_node *lower, ir_node *upper, int64_t step);
ir_node *ir_while (ir_builder *);

/* Gives the `if' BRANCH one more result.  */
ir_node *ir_merge (ir_function *, ir_node *branch, ir_node *if_true,
                   ir_node *if_false);

/* Copying.  MAP takes old values to new ones, and learns each copy; a value
   that it does not have stands for itself.  */

ir_node *ir_mapped (const ir_map *map, ir_node *value);

/* Adds a node like MODEL but for its TYPE, with no operands and empty
   blocks.  */
ir_node *ir_emit_like (ir_builder *, const ir_node *model, ir_type type);

/* Adds a copy of NODE with all that is inside it.  */
ir_node *ir_clone (ir_builder *, const ir_node *node, ir_map *map);

/* Adds copies of BLOCK's nodes but for its yield.  The caller has mapped the
   block's arguments.  */
void ir_clone_contents (ir_builder *, const ir_block *block, ir_map *map);

/* The same for the body of an OTHER function.  */
void ir_clone_body (ir_builder *, const ir_function *other, ir_map *map);

/* A copy of FN in the same arena.  */
ir_function *ir_clone_function (ir_function *fn, ir_map *map);

#endif
