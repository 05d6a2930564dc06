/* A loop's steering, and counting a loop by running that alone.
   SPDX-License-Identifier: GPL-3.0-or-later

     for (x = a; x < b; x += h)       for (x = a, n = 0; x < b; x += h) n++;
       work (x);                 =>   for (x = a, i = 0; i < n; i++, x += h)
                                        work (x);  */

#include "scalar/steering.h"

#include "analysis/edit.h"
#include "analysis/work.h"

enum
{
  /* The work of an iteration that pays for a pass through memory.  */
  WORTHWHILE_WORK = 12
};

/* That of the nodes of BLOCK that are in SLICE, or of the others.  */
static double
work_of_part (const ir_block *block, const node_set *slice, bool is_inside)
{
  double work = 0;
  IR_FOR_EACH_NODE (node, block)
    {
      work += set_has (slice, node) == is_inside ? (double)work_of (node) : 0;
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        work += (ir_is_loop (node) ? GUESSED_TRIPS : 1)
                * work_of_part (node->blocks[i], slice, is_inside);
    }
  return work;
}

static void
note_input (steering *self, ir_node *value)
{
  if (!ir_is_inside (value, self->loop))
    VEC_PUSH (self->slice.arena, self->inputs, value);
}

/* Notes what NODE, a part of the slice, gives its results or goes on with.  */
static void
note_yields (steering *self, const ir_node *node)
{
  for (unsigned i = 0; i < node->results.count; i++)
    if (node->op == IR_IF && set_has (&self->slice, node->results.items[i]))
      for (unsigned arm = 0; arm < 2; arm++)
        note_input (self, ir_operand (node->blocks[arm]->last, i));
    else if (ir_is_loop (node) && set_has (&self->slice, ir_carried (node, i)))
      {
        note_input (self, *ir_initial (node, i));
        note_input (self, *ir_next (node, i));
      }
}

bool
find_steering (arena *memory, ir_node *loop, unsigned count,
               ir_node *const *values, steering *self)
{
  *self = (steering){ loop, .slice.arena = memory };
  for (unsigned i = 0; i < count; i++)
    add_slice (&self->slice, values[i], loop);
  set_add (&self->slice, loop);
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      if (!set_has (&self->slice, node))
        continue;
      if (node->op == IR_LOAD)
        VEC_PUSH (memory, self->loads, node);
      else if (node->op == IR_CALL
               || !(ir_can_speculate (node) || node->op == IR_IF
                    || ir_is_loop (node) || node->op == IR_ASSUME))
        return false;
      VEC_FOR_EACH (operand, node->operands)
        note_input (self, *operand);
      note_yields (self, node);
      if (ir_is_loop (node))
        note_input (self, ir_go_on (node));
    }
  note_yields (self, loop);
  note_input (self, ir_go_on (loop));
  for (unsigned i = 0; loop->op == IR_FOR && i < 2; i++)
    note_input (self, ir_operand (loop, i));
  self->work = work_of_part (ir_body (loop), &self->slice, true);
  self->other_work = work_of_part (ir_body (loop), &self->slice, false);
  return true;
}

bool
leaves_enough (const steering *self, bool repeats)
{
  return self->other_work >= WORTHWHILE_WORK
         && (repeats || self->other_work >= 2 * self->work);
}

ir_node *
emit_steering (ir_builder *b, const steering *self, ir_map *map)
{
  return clone_loop_slice (b, self->loop, &self->slice, map);
}

/* Counting.  */

/* Whether NODE may take a value to its bound in a few dozen steps.  */
static bool
is_geometric (const ir_node *node)
{
  return node->op == IR_MUL || node->op == IR_SHL || node->op == IR_LSHR
         || node->op == IR_ASHR || node->op == IR_AND || is_division (node)
         || node->op == IR_FMUL || node->op == IR_FDIV
         || (node->op == IR_ADD
             && ir_operand (node, 0) == ir_operand (node, 1));
}

bool
find_exit_steering (arena *memory, ir_node *loop, steering *self)
{
  ir_node *go_on = ir_go_on (loop);
  if (!ir_is_inside (go_on, loop) || go_on->op == IR_ARG
      || (loop->op == IR_FOR && loop->imm != 1)
      || !find_steering (memory, loop, 1, &go_on, self) || self->loads.count
      || !leaves_enough (self, false))
    return false;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (set_has (&self->slice, node) && node->type != IR_BOOL
        && (is_geometric (node) || ir_is_loop (node)))
      return false;
  return true;
}

ir_node *
emit_count (ir_builder *b, const steering *self, int64_t limit)
{
  ir_map map = { .arena = b->fn->arena };
  ir_node *run = emit_steering (b, self, &map);
  unsigned index = ir_add_carried (b->fn, run, ir_i64 (b, 0));
  ir_builder end = ir_at_end (b->fn, ir_body (run));
  ir_node *count = *ir_next (run, index)
      = edit_exact (&end, IR_ADD, ir_carried (run, index),
                    ir_convert (&end, IR_ZEXT, IR_I64, ir_go_on (run)));
  if (limit)
    ir_body (run)->last->operands.items[0]
        = ir_binary (&end, IR_AND, ir_go_on (run),
                     ir_binary_imm (&end, IR_SLT, count, limit));
  return IR_EMIT (b, IR_ASSUME, IR_I64, run->results.items[index],
                  ir_i64 (b, 0), ir_i64 (b, limit ? limit : INT64_MAX));
}

ir_node *
peel_counted (ir_function *fn, ir_node *loop, ir_node *count)
{
  ir_builder b = ir_before (fn, loop);
  ir_node *lower = loop->op == IR_FOR ? ir_lower (loop) : ir_i64 (&b, 0),
          *upper = edit_exact (&b, IR_ADD, lower, count);
  ir_node *counted = ir_for (&b, lower, upper, 1);
  ir_map map = { .arena = fn->arena };
  counted->location = loop->location;
  if (loop->op == IR_FOR)
    {
      ir_map_put (&map, ir_counter (loop), ir_counter (counted));
      loop->operands.items[0] = upper;
    }
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_add_carried (fn, counted, *ir_initial (loop, i));
      ir_map_put (&map, ir_carried (loop, i), ir_carried (counted, i));
      *ir_initial (loop, i) = counted->results.items[i];
    }
  b = ir_at_end (fn, ir_body (counted));
  ir_clone_contents (&b, ir_body (loop), &map);
  for (unsigned i = 0; i < loop->results.count; i++)
    *ir_next (counted, i) = ir_mapped (&map, *ir_next (loop, i));
  ir_replace (ir_mapped (&map, ir_go_on (loop)), ir_bool (&b, true));
  ir_replace (ir_go_on (loop), ir_bool (&b, false));
  return counted;
}
