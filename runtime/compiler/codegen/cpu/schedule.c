/* Ordering instructions so that their vectors fit the registers.
   SPDX-License-Identifier: GPL-3.0-or-later

     a0 = load; a1 = load                a0 = load; b0 = load; c0 = a0 + b0
     b0 = load; b1 = load          =>    a1 = load; b1 = load; c1 = a1 + b1
     c0 = a0 + b0; c1 = a1 + b1

   Splitting leaves all parts of one op together.  That hides latency best,
   and stays unless it needs too many registers, for GCC does not reorder to
   save them.  Only runs of nodes with no write among them are reordered.  */

#include "codegen/cpu/cpu.h"
#include "codegen/legalise/rewrite.h"

typedef struct node_state
{
  ir_nodes users;   /* Once for each use.  */
  unsigned waiting; /* Uses that the order in hand has not reached.  */
  unsigned run;     /* The number of the last run that it was seen in.  */
  bool member, placed;
} node_state;

typedef struct scheduler
{
  ir_function *fn;
  arena *arena;
  node_state *states; /* By id.  */
  unsigned registers, run;
  bool can_pin;
  const ir_block *block;
  ir_nodes order;
  /* Whether a node comes as soon as it can, even if it frees no register.
     That finishes with a value that has many users.  */
  bool eager;
} scheduler;

static node_state *
state_of (const scheduler *self, const ir_node *node)
{
  return &self->states[node->id];
}

static bool
needs_register (const ir_node *value)
{
  return ir_is_vector (value->type) && !is_mask (value->type);
}

/* Whether VALUE's register is free after its last use in the block.  */
static bool
is_transient (const scheduler *self, const ir_node *value)
{
  return needs_register (value) && ir_block_of (value) == self->block;
}

/* Readies the counts for a walk through RUN in some order.  Returns how many
   registers are in use at its start.  */
static unsigned
rewind_run (scheduler *self, const ir_nodes *run)
{
  unsigned live = 0;
  self->run++;
  VEC_FOR_EACH (node, *run)
    {
      node_state *state = state_of (self, *node);
      *state = (node_state){ state->users, state->users.count, self->run,
                             .member = true };
    }
  VEC_FOR_EACH (node, *run)
    VEC_FOR_EACH (operand, (*node)->operands)
      {
        node_state *state = state_of (self, *operand);
        if (state->run == self->run)
          continue;
        *state = (node_state){ state->users, state->users.count, self->run,
                               .placed = true };
        live += needs_register (*operand);
      }
  return live;
}

/* Counts NODE's uses as made.  Returns how many registers that frees.  */
static unsigned
consume (scheduler *self, const ir_node *node)
{
  unsigned freed = 0;
  VEC_FOR_EACH (operand, node->operands)
    freed += --state_of (self, *operand)->waiting == 0
             && is_transient (self, *operand);
  return freed;
}

/* The most registers that ORDER needs at once.  */
static unsigned
pressure (scheduler *self, const ir_nodes *order)
{
  unsigned live = rewind_run (self, order), most = live;
  VEC_FOR_EACH (node, *order)
    {
      live += needs_register (*node) - consume (self, *node);
      most = live > most ? live : most;
    }
  return most;
}

/* Whether NODE can come next, and is worth it.  */
static bool
is_due (const scheduler *self, const ir_node *node)
{
  const node_state *state = state_of (self, node);
  if (state->run != self->run || !state->member || state->placed)
    return false;
  bool frees = self->eager;
  VEC_FOR_EACH (operand, node->operands)
    {
      const node_state *source = state_of (self, *operand);
      if (!source->placed && needs_register (*operand))
        return false;
      frees |= source->waiting == 1 && is_transient (self, *operand);
    }
  return frees;
}

static void place (scheduler *, ir_node *);

static void
place_due_users (scheduler *self, const ir_node *value)
{
  if (is_transient (self, value))
    VEC_FOR_EACH (user, state_of (self, value)->users)
      if (is_due (self, *user))
        place (self, *user);
}

/* Adds NODE to the order, after what it needs and before what it frees.  */
static void
place (scheduler *self, ir_node *node)
{
  node_state *state = state_of (self, node);
  for (unsigned i = 0; i < node->operands.count && !state->placed; i++)
    place (self, ir_operand (node, i));
  if (state->placed)
    return;
  state->placed = true;
  VEC_PUSH (self->arena, self->order, node);
  consume (self, node);
  place_due_users (self, node);
  VEC_FOR_EACH (operand, node->operands)
    place_due_users (self, *operand);
}

static bool
is_used_later (const scheduler *self, const ir_node *node)
{
  VEC_FOR_EACH (user, state_of (self, node)->users)
    if (state_of (self, *user)->run != self->run
        || !state_of (self, *user)->member)
      return true;
  return false;
}

/* RUN in an order that follows each result back to its sources.  */
static ir_nodes
depth_first (scheduler *self, const ir_nodes *run, bool eager)
{
  self->order = (ir_nodes){ 0 };
  self->eager = eager;
  rewind_run (self, run);
  VEC_FOR_EACH (node, *run)
    if (is_used_later (self, *node))
      place (self, *node);
  return self->order;
}

/* Whether other work lies between VALUE and its USER.  */
static bool
is_far_from (const ir_node *value, const ir_node *user)
{
  const ir_node *next = value->next;
  while (next != user && !needs_register (next))
    next = next->next;
  return next != user;
}

/* GCC puts off arithmetic that has one user until that user, while asms stay,
 * and their results pile up.  An empty asm holds it in place.  A product is
 * left to fuse.  */
static void
pin (scheduler *self, ir_node *value)
{
  const ir_nodes *users = &state_of (self, value)->users;
  if (!needs_register (value) || ir_ops[value->op].shape == IR_SHAPE_SPECIAL
      || value->op == IR_FMUL || value->op == IR_BITCAST || users->count != 1
      || is_used_later (self, value) || !is_far_from (value, users->items[0]))
    return;
  ir_builder b = ir_after (self->fn, value);
  ir_node *pinned = IR_EMIT (&b, IR_MACHINE, value->type, value);
  pinned->name = "=v 0:";
  VEC_FOR_EACH (operand, users->items[0]->operands)
    if (*operand == value)
      *operand = pinned;
}

/* Reorders RUN, which ends just before END.  */
static void
schedule_run (scheduler *self, const ir_nodes *run, ir_node *end)
{
  unsigned least = pressure (self, run);
  unsigned asms = 0;
  VEC_FOR_EACH (node, *run)
    asms += (*node)->op >= IR_MACHINE;
  bool is_tight = least >= self->registers || 2 * asms >= self->registers;
  for (int eager = 0; eager < 2 && least >= self->registers; eager++)
    {
      ir_nodes order = depth_first (self, run, eager);
      unsigned needed = pressure (self, &order);
      if (needed >= least)
        continue;
      least = needed;
      VEC_FOR_EACH (node, order)
        ir_move_before (*node, end);
    }
  if (self->can_pin && is_tight)
    VEC_FOR_EACH (node, *run)
      pin (self, *node);
}

static void
schedule_block (scheduler *self, ir_block *block)
{
  ir_nodes run = { 0 };
  IR_FOR_EACH_NODE (node, block)
    {
      if (node->op != IR_CALL
          && !(ir_traits (node) & (IR_WRITES | IR_EFFECT | IR_CONTROL)))
        {
          VEC_PUSH (self->arena, run, node);
          continue;
        }
      self->block = block;
      schedule_run (self, &run, node);
      run.count = 0;
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        schedule_block (self, node->blocks[i]);
    }
}

void
cpu_schedule (jit_job *job)
{
  arena *memory = arena_new ();
  scheduler self
      = { .fn = job->fn,
          .arena = memory,
          .can_pin = cpu_is_x86 (&job->target),
          .states = ARENA_ARRAY (memory, node_state, job->fn->id_limit),
          .registers = job->target.vector_registers };
  IR_FOR_EACH_NESTED (node, job->fn->body)
    VEC_FOR_EACH (operand, node->operands)
      VEC_PUSH (memory, state_of (&self, *operand)->users, node);
  schedule_block (&self, job->fn->body);
  arena_free (memory);
}
