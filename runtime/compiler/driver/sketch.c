/* The schedule of optimised IR, for people.
   SPDX-License-Identifier: GPL-3.0-or-later

   That of a matrix multiply is like

     threads
       for, line 14
         for, 32 lanes, line 18
         for, step 8, line 14
           for, 32 lanes, line 18  */

#include "driver/sketch.h"

#include <string.h>

typedef struct sketch_item
{
  const char *text; /* With the lines of the loops inside.  */
  unsigned copies;
} sketch_item;

typedef VEC (sketch_item) sketch_items;

static bool
has_own_line (const ir_node *node)
{
  return ir_is_loop (node) || ir_is_concurrent (node);
}

/* Of the widest vector in LOOP, if it is innermost; else 1.  */
static unsigned
innermost_lanes (const ir_node *loop)
{
  unsigned lanes = 1;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (has_own_line (node))
      return 1;
    else if (ir_lanes (node->type) > lanes)
      lanes = ir_lanes (node->type);
  return lanes;
}

static const char *
describe_for (arena *memory, const ir_node *loop)
{
  const char *text = "for";
  if (ir_lower (loop)->op == IR_CONST && ir_upper (loop)->op == IR_CONST)
    text = arena_printf (memory, "for %lld to %lld",
                         (long long)ir_lower (loop)->imm,
                         (long long)ir_upper (loop)->imm);
  if (loop->imm != 1)
    text = arena_printf (memory, "%s, step %lld", text, (long long)loop->imm);
  return text;
}

static const char *
describe (arena *memory, const ir_node *node)
{
  if (node->op == IR_PARALLEL)
    return "threads";
  if (node->op == IR_LAUNCH)
    return arena_printf (memory, "GPU blocks of %d threads", (int)node->imm);
  if (node->flags & IR_RARE)
    return arena_printf (memory, "slow path, line %u", node->location.line);
  const char *text
      = node->op == IR_FOR ? describe_for (memory, node) : "while";
  unsigned lanes = innermost_lanes (node);
  if (lanes > 1)
    text = arena_printf (memory, "%s, %u lanes", text, lanes);
  return node->location.line
             ? arena_printf (memory, "%s, line %u", text, node->location.line)
             : text;
}

static const char *sketch_block (arena *, const ir_block *, int indent);

/* Unrolling leaves equal loops side by side, which become one item.  */
static void
add_item (arena *memory, sketch_items *items, const ir_node *node, int indent)
{
  const char *text
      = arena_printf (memory, "%s\n%s", describe (memory, node),
                      node->flags & IR_RARE
                          ? ""
                          : sketch_block (memory, ir_body (node), indent + 2));
  if (items->count && strcmp (items->items[items->count - 1].text, text) == 0)
    items->items[items->count - 1].copies++;
  else
    VEC_PUSH (memory, *items, (sketch_item){ text, 1 });
}

static void
collect (arena *memory, sketch_items *items, const ir_block *block, int indent)
{
  IR_FOR_EACH_NODE (node, block)
    if (has_own_line (node))
      add_item (memory, items, node, indent);
    else
      for (int i = 0; i < 2 && node->blocks[i]; i++)
        collect (memory, items, node->blocks[i], indent);
}

static const char *
sketch_block (arena *memory, const ir_block *block, int indent)
{
  sketch_items items = { 0 };
  collect (memory, &items, block, indent);
  const char *text = "";
  VEC_FOR_EACH (item, items)
    text = arena_printf (
        memory, "%s%*s%s%s", text, indent, "",
        item->copies > 1 ? arena_printf (memory, "%u of: ", item->copies) : "",
        item->text);
  return text;
}

const char *
sketch_schedule (const ir_function *fn)
{
  return sketch_block (fn->arena, fn->body, 0);
}
