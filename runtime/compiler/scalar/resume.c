/* Starting a function between two iterations of one of its outermost loops.
   SPDX-License-Identifier: GPL-3.0-or-later

     sum = while ...                        sum = input
     if sum > 0                             scale = fdiv 1, sum
       scale = fdiv 1, sum           =>     while (i = assume (input, 0, max))
       while (i = 0)                          ...
         checkpoint sum, i
         ...

   This is the entry of an on-stack replacement.  It starts from a state that
   the whole function would have been in, so all that is known about a value
   there still holds.

   1. The branches around the loop give way to the arms that it is in.
   2. What the rest needs from the past is computed again, or becomes an input.
   3. The past goes.  */

#include "scalar/resume.h"

#include "analysis/edit.h"
#include "analysis/range.h"

typedef struct resumer
{
  ir_function *fn;
  ir_node *loop;
  ir_nodes state;
  value_range *ranges; /* Of each of STATE.  */
  ir_node **inputs;
  ir_map is_past, can_have, successor;
} resumer;

/* Returns the number of VALUE in the state, or else its size.  */
static unsigned
find_in_state (const resumer *self, const ir_node *value)
{
  unsigned index = 0;
  while (index < self->state.count && self->state.items[index] != value)
    index++;
  return index;
}

static void
replace_everywhere (resumer *self, const ir_node *old, ir_node *replacement)
{
  if (ir_block_of (old))
    ir_replace_in (self->fn->body, old, replacement);
}

static void
leave_branches (resumer *self)
{
  for (ir_node *branch; (branch = ir_parent (self->loop));)
    {
      ir_block *arm = self->loop->block;
      edit_move_contents (arm, branch);
      VEC_FOR_EACH (result, branch->results)
        replace_everywhere (self, *result,
                            ir_operand (arm->last, (unsigned)(*result)->imm));
      replace_everywhere (
          self, ir_operand (branch, 0),
          ir_const (self->fn, IR_BOOL, arm == branch->blocks[0]));
      ir_remove (branch);
    }
}

/* Values from the past.  */

static bool
is_past (const resumer *self, const ir_node *value)
{
  return ir_map_get (&self->is_past, ir_statement_of (value));
}

static bool can_have (resumer *, ir_node *value);

static bool
can_compute (resumer *self, const ir_node *value)
{
  if (!(ir_traits (value) & IR_PURE) || value->op == IR_CALL
      || value->flags & IR_ERRNO)
    return false;
  VEC_FOR_EACH (operand, value->operands)
    if (!can_have (self, *operand))
      return false;
  return true;
}

static bool
can_have (resumer *self, ir_node *value)
{
  if (!is_past (self, value)
      || find_in_state (self, value) < self->state.count)
    return true;
  if (!ir_map_get (&self->can_have, value))
    ir_map_put (&self->can_have, value,
                ir_const (self->fn, IR_BOOL, can_compute (self, value)));
  return ir_is_const (ir_map_get (&self->can_have, value), true);
}

static ir_node *
within (ir_builder *b, ir_node *value, value_range range)
{
  ir_type type = value->type;
  if (range.zero_bits && range.zero_bits < ir_bits (type))
    value = ir_binary_imm (b, IR_AND, value, -((ir_int)1 << range.zero_bits));
  return IR_EMIT (b, IR_ASSUME, type, value,
                  ir_const (b->fn, type, range.lower),
                  ir_const (b->fn, type, range.upper));
}

static bool
has_range (const ir_node *value)
{
  return ir_is_int (value->type) && ir_bits (value->type) <= 64;
}

/* Adds a `local' like MODEL, with the bytes that lie at SOURCE.  */
static ir_node *
copy_of_local (ir_builder *b, const ir_node *model, ir_node *source)
{
  ir_node *bytes = ir_operand (model, 0);
  ir_node *local = IR_EMIT (b, IR_LOCAL, IR_PTR, bytes);
  local->name = model->name;
  ir_node *copy = ir_for (b, ir_i64 (b, 0), bytes, 1), *at = ir_counter (copy);
  copy->flags |= IR_RARE;
  ir_builder each = ir_at_end (b->fn, ir_body (copy));
  ir_node *byte
      = ir_load (&each, IR_I8, ir_binary (&each, IR_PTRADD, source, at));
  ir_store (&each, ir_binary (&each, IR_PTRADD, local, at), byte);
  return local;
}

/* What stands for value number INDEX of the state.  */
static ir_node *
supplied (resumer *self, unsigned index)
{
  const ir_node *value = self->state.items[index];
  ir_builder b = ir_before (self->fn, self->fn->body->first);
  ir_node *input = ir_emit (&b, IR_INPUT, value->type, 0, NULL);
  input->name = value->name;
  self->inputs[index] = input;
  if (value->op == IR_LOCAL)
    return copy_of_local (&b, value, input);
  return has_range (value) ? within (&b, input, self->ranges[index]) : input;
}

/* What stands for VALUE, which can be had.  To compute it again keeps its
   relation to other values.  */
static ir_node *
take (resumer *self, ir_node *value)
{
  ir_node *successor = ir_map_get (&self->successor, value);
  if (successor || !is_past (self, value))
    return successor ? successor : value;
  successor = can_compute (self, value)
                  ? value
                  : supplied (self, find_in_state (self, value));
  ir_map_put (&self->successor, value, successor);
  if (successor == value)
    VEC_FOR_EACH (operand, value->operands)
      *operand = take (self, *operand);
  return successor;
}

/* Whether an input that is new may be based on one that is `restrict'.  */
static bool
may_bring_pointer (const resumer *self)
{
  bool has_cast = false;
  IR_FOR_EACH_NESTED (node, self->fn->body)
    has_cast |= node->op == IR_BITCAST && node->type == IR_PTR;
  for (unsigned i = 0; i < self->state.count; i++)
    if (self->inputs[i] && self->state.items[i]->op != IR_LOCAL
        && (self->inputs[i]->type == IR_PTR || has_cast))
      return true;
  return false;
}

static bool
bring_state (resumer *self)
{
  ir_node *loop = self->loop;
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      unsigned index = find_in_state (self, ir_carried (loop, i));
      if (index < self->state.count)
        *ir_initial (loop, i) = supplied (self, index);
    }
  for (ir_node *node = loop; node; node = ir_next_nested (node, loop->block))
    VEC_FOR_EACH (operand, node->operands)
      if (can_have (self, *operand))
        *operand = take (self, *operand);
      else
        return false;
  return true;
}

ir_node **
resume_loop (ir_function *fn, ir_node *loop, ir_nodes state)
{
  arena *memory = fn->arena;
  resumer self = { fn,
                   loop,
                   state,
                   ARENA_ARRAY (memory, value_range, state.count + 1),
                   ARENA_ARRAY (memory, ir_node *, state.count + 1),
                   .is_past.arena = memory,
                   .can_have.arena = memory,
                   .successor.arena = memory };
  range_analysis *ranges = range_analysis_new (fn);
  for (unsigned i = 0; i < state.count; i++)
    if (has_range (state.items[i]))
      self.ranges[i] = range_in (ranges, state.items[i], ir_body (loop));

  leave_branches (&self);
  for (ir_node *node = fn->body->first; node != loop; node = node->next)
    ir_map_put (&self.is_past, node, node);
  if (!bring_state (&self))
    return NULL;

  unsigned lost_flags
      = may_bring_pointer (&self) ? IR_RESTRICT | IR_PRIVATE : 0;
  IR_FOR_EACH_NODE_SAFE (node, fn->body)
    if (is_past (&self, node) && ir_map_get (&self.successor, node) != node)
      ir_remove (node);
    else if (node->op == IR_INPUT)
      node->flags &= ~lost_flags;
  return self.inputs;
}

/* Checkpoints.  */

ir_nodes
checkpoint_state (ir_function *fn, const ir_node *checkpoint)
{
  ir_nodes state = { 0 };
  for (unsigned i = 0; i < checkpoint->operands.count; i += 2)
    VEC_PUSH (fn->arena, state, ir_operand (checkpoint, i));
  return state;
}

void
checkpoint_add (ir_function *fn, ir_node *checkpoint, ir_node *value,
                unsigned slot)
{
  ir_add_operand (fn, checkpoint, value);
  ir_add_operand (fn, checkpoint, ir_const (fn, IR_I32, slot));
}

void
checkpoint_forget (ir_function *fn, ir_node *checkpoint, unsigned index)
{
  ir_node **value = &checkpoint->operands.items[2 * (size_t)index];
  *value = ir_undef (fn, (*value)->type);
}

bool
resume_at_checkpoint (ir_function *fn, unsigned number)
{
  ir_node *chosen = NULL, *loop = NULL;
  for (ir_node *node = fn->body->first, *next; node; node = next)
    {
      next = ir_next_nested (node, fn->body);
      if (node->op != IR_CHECKPOINT)
        continue;
      if (node->imm == number)
        chosen = node, loop = ir_parent (node);
      ir_remove (node);
    }
  if (!number || !loop || loop->op != IR_WHILE || ir_loop_around (loop))
    return !number;

  ir_nodes state = checkpoint_state (fn, chosen);
  ir_node **inputs = resume_loop (fn, loop, state);
  for (unsigned i = 0; inputs && i < state.count; i++)
    if (inputs[i])
      inputs[i]->imm = checkpoint_slot (chosen, i);
  return inputs;
}
