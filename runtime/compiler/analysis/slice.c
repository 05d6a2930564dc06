/* Slices: what depends on a value, and what a value depends on.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "analysis/slice.h"

static void
spread_through_branch (node_set *tainted, ir_node *branch)
{
  spread_taint (tainted, branch->blocks[0]);
  spread_taint (tainted, branch->blocks[1]);
  if (set_has (tainted, ir_operand (branch, 0)))
    set_add (tainted, branch);
  for (unsigned i = 0; i < branch->results.count; i++)
    if (set_has (tainted, branch)
        || set_has (tainted, ir_operand (branch->blocks[0]->last, i))
        || set_has (tainted, ir_operand (branch->blocks[1]->last, i)))
      set_add (tainted, branch->results.items[i]);
}

/* Returns whether a carried value became tainted.  */
static bool
taint_carried (node_set *tainted, ir_node *loop)
{
  if (set_has (tainted, ir_go_on (loop))
      || (loop->op == IR_FOR
          && (set_has (tainted, ir_lower (loop))
              || set_has (tainted, ir_upper (loop)))))
    set_add (tainted, loop);

  bool changed = false;
  for (unsigned i = 0; i < loop->results.count; i++)
    if (!set_has (tainted, ir_carried (loop, i))
        && (set_has (tainted, loop) || set_has (tainted, *ir_initial (loop, i))
            || set_has (tainted, *ir_next (loop, i))))
      {
        set_add (tainted, ir_carried (loop, i));
        set_add (tainted, loop->results.items[i]);
        changed = true;
      }
  return changed;
}

void
spread_taint (node_set *tainted, const ir_block *block)
{
  IR_FOR_EACH_NODE (node, block)
    if (node->op == IR_IF)
      spread_through_branch (tainted, node);
    else if (ir_is_loop (node))
      {
        taint_carried (tainted, node);
        do
          spread_taint (tainted, ir_body (node));
        while (taint_carried (tainted, node));
      }
    else if (node->op != IR_YIELD)
      VEC_FOR_EACH (operand, node->operands)
        if (set_has (tainted, *operand))
          set_add (tainted, node);
}

bool
leads_to_address (arena *memory, unsigned count, ir_node *const *values,
                  const ir_node *loop)
{
  node_set tainted = { .arena = memory };
  for (unsigned i = 0; i < count; i++)
    set_add (&tainted, values[i]);
  spread_taint (&tainted, ir_body (loop));
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (ir_is_load_or_store (node) && set_has (&tainted, ir_operand (node, 0)))
      return true;
  return false;
}

node_set
varying_in (arena *memory, const ir_node *loop)
{
  node_set varying = { .arena = memory };
  VEC_FOR_EACH (arg, ir_body (loop)->args)
    set_add (&varying, *arg);
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (node->op == IR_LOCAL)
      set_add (&varying, node);
  spread_taint (&varying, ir_body (loop));
  return varying;
}

static void
add_carried_slice (node_set *needed, ir_node *loop, unsigned index,
                   const ir_node *scope)
{
  add_slice (needed, ir_carried (loop, index), scope);
  add_slice (needed, *ir_initial (loop, index), scope);
  add_slice (needed, *ir_next (loop, index), scope);
}

void
add_slice (node_set *needed, ir_node *value, const ir_node *scope)
{
  if (set_has (needed, value) || !ir_is_inside (value, scope))
    return;
  set_add (needed, value);
  add_slice (needed, ir_parent (value), scope);

  unsigned index = (unsigned)value->imm;
  if (value->op == IR_RESULT)
    {
      add_slice (needed, value->owner, scope);
      if (ir_is_loop (value->owner))
        add_carried_slice (needed, value->owner, index, scope);
      else
        for (unsigned arm = 0; arm < 2; arm++)
          add_slice (needed,
                     ir_operand (value->owner->blocks[arm]->last, index),
                     scope);
    }
  else if (value->op == IR_ARG)
    {
      ir_node *loop = value->block->owner;
      if (ir_is_loop (loop) && !ir_counted_loop (value))
        add_carried_slice (needed, loop, index - (loop->op == IR_FOR), scope);
    }
  else if (ir_is_loop (value))
    {
      add_slice (needed, ir_go_on (value), scope);
      for (unsigned i = 0; value->op == IR_FOR && i < 2; i++)
        add_slice (needed, ir_operand (value, i), scope);
    }
  else
    VEC_FOR_EACH (operand, value->operands)
      add_slice (needed, *operand, scope);
}

static void
clone_branch_slice (ir_builder *b, ir_node *branch, const node_set *needed,
                    ir_map *map)
{
  ir_node *copy = ir_if (b, ir_mapped (map, ir_operand (branch, 0)));
  ir_map_put (map, branch, copy);
  for (unsigned arm = 0; arm < 2; arm++)
    {
      ir_builder inside = ir_at_end (b->fn, copy->blocks[arm]);
      clone_slice (&inside, branch->blocks[arm], needed, map);
    }
  for (unsigned i = 0; i < branch->results.count; i++)
    if (set_has (needed, branch->results.items[i]))
      ir_map_put (
          map, branch->results.items[i],
          ir_merge (b->fn, copy,
                    ir_mapped (map, ir_operand (branch->blocks[0]->last, i)),
                    ir_mapped (map, ir_operand (branch->blocks[1]->last, i))));
}

ir_node *
clone_loop_slice (ir_builder *b, ir_node *loop, const node_set *needed,
                  ir_map *map)
{
  ir_node *copy
      = loop->op == IR_WHILE
            ? ir_while (b)
            : ir_for (b, ir_mapped (map, ir_lower (loop)),
                      ir_mapped (map, ir_upper (loop)), (int64_t)loop->imm);
  copy->location = loop->location;
  ir_map_put (map, loop, copy);
  if (loop->op == IR_FOR)
    ir_map_put (map, ir_counter (loop), ir_counter (copy));
  for (unsigned i = 0; i < loop->results.count; i++)
    if (set_has (needed, ir_carried (loop, i)))
      {
        unsigned index = ir_add_carried (
            b->fn, copy, ir_mapped (map, *ir_initial (loop, i)));
        ir_map_put (map, ir_carried (loop, i), ir_carried (copy, index));
        ir_map_put (map, loop->results.items[i], copy->results.items[index]);
      }

  ir_builder inside = ir_at_end (b->fn, ir_body (copy));
  clone_slice (&inside, ir_body (loop), needed, map);
  ir_body (copy)->last->operands.items[0] = ir_mapped (map, ir_go_on (loop));
  for (unsigned i = 0, index = 0; i < loop->results.count; i++)
    if (set_has (needed, ir_carried (loop, i)))
      *ir_next (copy, index++) = ir_mapped (map, *ir_next (loop, i));
  return copy;
}

void
clone_slice (ir_builder *b, const ir_block *block, const node_set *needed,
             ir_map *map)
{
  IR_FOR_EACH_NODE (node, block)
    if (!set_has (needed, node))
      continue;
    else if (node->op == IR_IF)
      clone_branch_slice (b, node, needed, map);
    else if (ir_is_loop (node))
      clone_loop_slice (b, node, needed, map);
    else
      ir_clone (b, node, map);
}

void
run_at_most_once (ir_function *fn, ir_node *loop)
{
  ir_builder b = ir_before (fn, loop);
  loop->operands.items[1]
      = ir_binary (&b, IR_SMIN, ir_upper (loop),
                   ir_binary_imm (&b, IR_ADD, ir_lower (loop), 1));
}

static void
add_sources (ir_node *value, const ir_node *scope, node_set *copies,
             ir_nodes *sources)
{
  if (set_has (copies, value) || value->op == IR_UNDEF)
    return;
  choice pick;
  unsigned index;
  ir_node *loop = carrying_loop (value, &index);
  if (loop)
    pick = (choice){ NULL,
                     { *ir_initial (loop, index), *ir_next (loop, index) } };
  if (!ir_is_inside (value, scope) || (!loop && !match_choice (value, &pick)))
    {
      VEC_PUSH (copies->arena, *sources, value);
      return;
    }
  set_add (copies, value);
  add_sources (pick.values[0], scope, copies, sources);
  add_sources (pick.values[1], scope, copies, sources);
}

ir_nodes
find_sources (ir_node *value, const ir_node *scope, node_set *copies)
{
  ir_nodes sources = { 0 };
  add_sources (value, scope, copies, &sources);
  return sources;
}

ir_node *
clone_between (ir_builder *b, const ir_node *loop, ir_node *lower,
               ir_node *upper)
{
  ir_map map = { .arena = b->fn->arena };
  ir_node *copy = ir_clone (b, loop, &map);
  copy->operands.items[0] = lower;
  copy->operands.items[1] = upper;
  return copy;
}

ir_node *
version_loop (ir_function *fn, ir_node *loop, ir_node *condition)
{
  ir_builder b = ir_before (fn, loop);
  ir_node *branch = ir_if (&b, condition);
  ir_move_before (loop, branch->blocks[1]->last);
  b = ir_at_end (fn, branch->blocks[0]);
  ir_node *copy = ir_clone (&b, loop, &(ir_map){ .arena = fn->arena });
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_node *result = loop->results.items[i],
              *other = copy->results.items[i];
      ir_replace_in (branch->block, result,
                     ir_merge (fn, branch, other, other));
      branch->blocks[1]->last->operands.items[i] = result;
    }
  return copy;
}
