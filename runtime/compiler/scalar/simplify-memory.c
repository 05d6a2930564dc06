/* Dropping loads of what is known, and stores that change nothing.
   SPDX-License-Identifier: GPL-3.0-or-later

     store p, x
     store p + 4, y                     store p + 4, y
     a = load p                  =>     store p, (add x, 1)
     store p, (add a, 1)

   Each access looks back through those that may have run before it, until it
   finds its own bytes or a write that may meet them.  */

#include "analysis/alias.h"
#include "scalar/opt.h"
#include "scalar/simplify.h"

enum
{
  MAX_LOOK_BACK = 192
};

/* The history is a list, latest first, so that two arms share what came
   before them.  */
typedef struct event
{
  ir_node *access; /* Null for the edge of a block, or another effect.  */
  footprint bytes;
  bool writes;
  bool dominates; /* Else it stands in a branch or loop nearby.  */
  struct event *earlier;
} event;

typedef struct memory_pass
{
  ir_function *fn;
  arena *scratch;
  ir_map replaced;
  event *latest;
  bool changed;
  opt_apart_test *are_apart; /* May be null.  */
  const void *context;
} memory_pass;

static bool
may_meet (const memory_pass *self, const event *write, const event *other)
{
  return may_overlap (&write->bytes, &other->bytes)
         && !(
             self->are_apart
             && self->are_apart (self->context, write->access, other->access));
}

static void
record (memory_pass *self, event happened)
{
  happened.earlier = self->latest;
  self->latest = ARENA_NEW (self->scratch, event);
  *self->latest = happened;
}

static event
event_for (ir_node *access, bool dominates)
{
  return (event){ access, footprint_of (access),
                  ir_traits (access) & IR_WRITES, dominates, NULL };
}

static void
record_writes_in (memory_pass *self, const ir_node *control)
{
  for (unsigned i = 0; i < 2 && control->blocks[i]; i++)
    IR_FOR_EACH_NESTED (node, control->blocks[i])
      if (ir_traits (node) & IR_WRITES)
        record (self, event_for (node, false));
}

static ir_node *
value_moved (ir_node *access)
{
  return access->op == IR_STORE ? ir_operand (access, 1) : access;
}

/* Whether EARLIER tells the whole of what LATER finds in memory.  */
static bool
tells_contents (const event *earlier, const event *later)
{
  const ir_node *first = earlier->access, *second = later->access;
  if (!earlier->dominates || !same_footprint (&earlier->bytes, &later->bytes))
    return false;
  if (first->op == IR_SPECULATIVE_LOAD || second->op == IR_SPECULATIVE_LOAD)
    return edit_same_operation (first, second);
  if (first->op == IR_LOAD && ir_access_mask (first))
    return first->type == ir_access_type (second)
           && ir_access_mask (first) == ir_access_mask (second);
  return !ir_access_mask (first)
         && (second->op == IR_STORE || !ir_access_mask (second));
}

/* The value that the bytes of NOW hold, or null.  */
static ir_node *
known_contents (const memory_pass *self, const event *now)
{
  unsigned budget = MAX_LOOK_BACK;
  for (const event *it = self->latest; it && budget--; it = it->earlier)
    if (tells_contents (it, now))
      return value_moved (it->access);
    else if (it->writes && may_meet (self, it, now))
      break;
  return NULL;
}

static bool
has_plain_bits (ir_type type)
{
  return ir_element (type) != IR_BOOL && ir_element (type) != IR_FLONG;
}

static bool
forward_to_load (memory_pass *self, const event *now)
{
  ir_node *load = now->access, *value = known_contents (self, now);
  if (value && value->type != load->type)
    {
      if (!has_plain_bits (value->type) || !has_plain_bits (load->type))
        return false;
      ir_builder b = ir_before (self->fn, load);
      value = IR_EMIT (&b, IR_BITCAST, load->type, value);
    }
  if (value)
    ir_map_put (&self->replaced, load, value);
  return value;
}

/* Drops a store in the same block that NOW overwrites unread.  */
static void
drop_overwritten (memory_pass *self, const event *now)
{
  unsigned budget = MAX_LOOK_BACK;
  for (event *it = self->latest; it && it->access && budget--;
       it = it->earlier)
    if (it->access->op != IR_STORE)
      {
        if (may_meet (self, now, it))
          return;
      }
    else if (it->access->block && same_footprint (&it->bytes, &now->bytes))
      {
        ir_remove (it->access);
        self->changed = true;
        return;
      }
}

/* Returns whether ACCESS is still needed.  */
static bool
visit_access (memory_pass *self, ir_node *access)
{
  event now = event_for (access, true);
  if (access->op == IR_STORE)
    {
      if (known_contents (self, &now) == value_moved (access))
        return false;
      if (!ir_access_mask (access)
          && ir_element (ir_access_type (access)) != IR_FLONG)
        drop_overwritten (self, &now);
    }
  else if (now.bytes.bytes && forward_to_load (self, &now))
    return false;
  record (self, now);
  return true;
}

static void visit_block (memory_pass *, ir_block *);

static void
visit_control (memory_pass *self, ir_node *control)
{
  event *before = self->latest;
  for (unsigned i = 0; i < 2 && control->blocks[i]; i++)
    {
      if (control->op != IR_IF)
        record_writes_in (self, control);
      record (self, (event){ 0 });
      visit_block (self, control->blocks[i]);
      self->latest = before;
    }
  record_writes_in (self, control);
  record (self, (event){ 0 });
}

static void
visit_block (memory_pass *self, ir_block *block)
{
  IR_FOR_EACH_NODE_SAFE (node, block)
    {
      edit_update (&self->replaced, node);
      unsigned traits = ir_traits (node);
      if (traits & IR_CONTROL)
        visit_control (self, node);
      else if (traits & IR_EFFECT)
        record (self, (event){ 0 });
      else if (traits & (IR_READS | IR_WRITES) && !visit_access (self, node))
        {
          ir_remove (node);
          self->changed = true;
        }
    }
}

bool
simplify_memory (ir_function *fn, ir_block *scope, arena *scratch)
{
  memory_pass self
      = { .fn = fn, .scratch = scratch, .replaced = { .arena = scratch } };
  visit_block (&self, scope);
  return self.changed;
}

bool
opt_drop_repeated_accesses (ir_function *fn, ir_block *scope,
                            opt_apart_test *are_apart, const void *context)
{
  arena *scratch = arena_new ();
  memory_pass self = { fn, scratch, .replaced = { .arena = scratch },
                       .are_apart = are_apart, .context = context };
  visit_block (&self, scope);
  arena_free (scratch);
  return self.changed;
}
