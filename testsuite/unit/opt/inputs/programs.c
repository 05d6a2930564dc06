/* Random functions for the interpreter.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "programs.h"

#include "ir/build.h"

enum
{
  FIRST_POINTER = 2,
  FIRST_INTEGER = 5,
  INTEGERS = 5,
  VARIABLES = 7,
  FIRST_OUTPUT = FIRST_INTEGER + INTEGERS
};

typedef struct variable
{
  ir_node *local;
  ir_type type;
} variable;

typedef struct writer
{
  dice *rng;
  ir_builder b;
  ir_node *pointers[3], *integers[INTEGERS];
  variable variables[VARIABLES], walker;
  ir_node *record;   /* A local that is accessed at several widths.  */
  ir_node *going_on; /* The flag of the innermost loop, or null.  */
  ir_node *counter;  /* Of the vector loop.  */
  ir_nodes reusable; /* Vectors that are made already.  */
  unsigned lanes;
} writer;

static bool
one_in (writer *self, unsigned count)
{
  return dice_one_in (self->rng, count);
}

static ir_type
some_type (writer *self)
{
  return DICE_PICK (self->rng, IR_I8, IR_I16, IR_I32, IR_I32, IR_I64, IR_I64);
}

static ir_node *
some_constant (writer *self, ir_type type)
{
  return ir_const (self->b.fn, type,
                   one_in (self, 4) ? dice_edge (self->rng, ir_element (type))
                                    : (ir_int)dice_below (self->rng, 12) - 2);
}

static ir_node *
as_type (writer *self, ir_type type, ir_node *value)
{
  return ir_resize (&self->b, one_in (self, 2) ? IR_SEXT : IR_ZEXT, type,
                    value);
}

static ir_node *
promising (writer *self, ir_op op, ir_node *left, ir_node *right)
{
  ir_node *node = ir_binary (&self->b, op, left, right);
  if ((op == IR_ADD || op == IR_SUB || op == IR_MUL) && !self->lanes
      && ir_bits (node->type) >= 32 && one_in (self, 2))
    node->flags = IR_NSW;
  return node;
}

static ir_node *
read_variable (writer *self, variable from)
{
  return ir_load (&self->b, from.type, from.local);
}

static variable
some_variable (writer *self)
{
  return self->variables[dice_below (self->rng, VARIABLES)];
}

/* Expressions.  */

static ir_node *expression (writer *, ir_type, unsigned depth);

static ir_node *
some_address (writer *self)
{
  if (!self->lanes && one_in (self, 3))
    return read_variable (self, self->walker);
  ir_node *index = one_in (self, 2) || self->lanes
                       ? ir_i64 (&self->b, dice_below (self->rng, 9))
                       : expression (self, IR_I64, 1);
  index = ir_binary_imm (&self->b, IR_AND, index, 15);
  return ir_binary (&self->b, IR_PTRADD, self->pointers[one_in (self, 2)],
                    ir_binary_imm (&self->b, IR_MUL, index, 4));
}

static ir_node *
field (writer *self, ir_node *base, ir_type type)
{
  unsigned offset = dice_below (self->rng, 16 / ir_bytes (type));
  return ir_binary_imm (&self->b, IR_PTRADD, base, offset * ir_bytes (type));
}

static ir_node *
invariant (writer *self, ir_type type)
{
  if (one_in (self, 3))
    return some_constant (self, type);
  if (one_in (self, 6))
    return as_type (
        self, type,
        ir_load (&self->b, IR_I8, field (self, self->pointers[2], IR_I32)));
  return as_type (self, type,
                  self->integers[dice_below (self->rng, INTEGERS)]);
}

static ir_node *
scalar_leaf (writer *self, ir_type type)
{
  ir_type loaded = some_type (self);
  switch (dice_below (self->rng, 10))
    {
    case 0:
      return as_type (self, type,
                      ir_load (&self->b, loaded, some_address (self)));
    case 1:
      return ir_load (&self->b, type, field (self, self->record, type));
    case 2:
    case 3:
    case 4:
      return invariant (self, type);
    default:
      return as_type (self, type, read_variable (self, some_variable (self)));
    }
}

static ir_node *
lane_numbers (writer *self, ir_type type)
{
  ir_node *lanes[MACHINE_LANES];
  for (unsigned i = 0; i < self->lanes; i++)
    lanes[i] = ir_const (self->b.fn, ir_element (type), i);
  return ir_emit (&self->b, IR_BUILD, type, self->lanes, lanes);
}

static ir_node *
splat (writer *self, ir_type type, ir_node *scalar)
{
  return IR_EMIT (&self->b, IR_SPLAT, type, as_type (self, type, scalar));
}

static ir_node *
gather (writer *self)
{
  ir_type type = ir_vector (IR_I64, self->lanes);
  ir_node *offsets
      = ir_binary_imm (&self->b, IR_AND, expression (self, type, 1), 31);
  offsets = ir_binary (&self->b, DICE_PICK (self->rng, IR_ADD, IR_MUL),
                       offsets, ir_const (self->b.fn, type, 2));
  ir_node *node
      = IR_EMIT (&self->b, IR_GATHER, ir_vector (IR_I16, self->lanes),
                 self->pointers[0], offsets);
  node->imm = 2;
  return node;
}

static ir_node *
vector_leaf (writer *self, ir_type type)
{
  ir_type loaded
      = ir_vector (DICE_PICK (self->rng, IR_I8, IR_I8, IR_I16), self->lanes);
  switch (dice_below (self->rng, 10))
    {
    case 0:
      return ir_binary (&self->b, IR_ADD, splat (self, type, self->counter),
                        lane_numbers (self, type));
    case 1:
      return splat (self, type, invariant (self, some_type (self)));
    case 2:
      return as_type (self, type, gather (self));
    case 3:
    case 4:
      if (self->reusable.count)
        return as_type (
            self, type,
            self->reusable
                .items[dice_below (self->rng, self->reusable.count)]);
      return some_constant (self, type);
    default:
      return as_type (self, type,
                      ir_load (&self->b, loaded, some_address (self)));
    }
}

/* VALUE with its halves or lanes moved about.  */
static ir_node *
rearranged (writer *self, ir_node *value)
{
  if (one_in (self, 2))
    {
      int *picks = ARENA_ARRAY (self->b.fn->arena, int, self->lanes);
      unsigned flip = dice_below (self->rng, 3);
      for (unsigned i = 0; i < self->lanes; i++)
        picks[i] = (int)(i ^ flip);
      ir_node *shuffle = IR_EMIT (&self->b, IR_SHUFFLE, value->type, value);
      shuffle->picks = picks;
      return shuffle;
    }
  ir_node *halves[2];
  for (unsigned i = 0; i < 2; i++)
    {
      halves[i] = IR_EMIT (&self->b, IR_EXTRACT,
                           ir_vector (value->type, self->lanes / 2), value);
      halves[i]->imm = i != one_in (self, 4) ? self->lanes / 2 : 0;
    }
  return ir_emit (&self->b, IR_CONCAT, value->type, 2, halves);
}

static ir_node *
compare (writer *self, ir_node *left, ir_node *right)
{
  ir_op op = DICE_PICK (self->rng, IR_EQ, IR_NE, IR_SLT, IR_SLT, IR_SLE,
                        IR_ULT, IR_ULE);
  return one_in (self, 2) ? ir_binary (&self->b, op, left, right)
                          : ir_binary (&self->b, op, right, left);
}

static ir_node *
condition (writer *self, unsigned depth)
{
  if (depth && one_in (self, 6))
    return ir_not (&self->b, condition (self, depth - 1));
  if (depth && one_in (self, 4))
    {
      ir_node *first = condition (self, depth - 1);
      return ir_binary (&self->b, DICE_PICK (self->rng, IR_AND, IR_OR), first,
                        condition (self, depth - 1));
    }
  ir_type type = ir_vector (some_type (self), self->lanes ? self->lanes : 1);
  ir_node *left = expression (self, type, depth);
  return compare (self, left,
                  one_in (self, 2) ? some_constant (self, type)
                                   : expression (self, type, 0));
}

static ir_node *
second_operand (writer *self, ir_op op, ir_type type, unsigned depth)
{
  bool shifts = op == IR_SHL || op == IR_LSHR || op == IR_ASHR;
  if (shifts && !one_in (self, 4))
    return ir_const (self->b.fn, type, dice_below (self->rng, 8));
  if (!shifts && one_in (self, 3))
    return some_constant (self, type);
  if (self->lanes && ir_ops[op].traits & IR_TRAPS)
    return splat (self, type, invariant (self, ir_element (type)));
  ir_node *value = expression (self, type, depth);
  return shifts ? ir_binary_imm (&self->b, IR_AND, value, 7) : value;
}

static ir_node *
expression (writer *self, ir_type type, unsigned depth)
{
  if (!depth || one_in (self, 6))
    return self->lanes ? vector_leaf (self, type) : scalar_leaf (self, type);
  ir_type other_type = ir_vector (some_type (self), ir_lanes (type));
  if (one_in (self, 6))
    return as_type (self, type, expression (self, other_type, depth));
  ir_node *left = expression (self, type, depth - 1);
  if (one_in (self, 20))
    return ir_unary (&self->b, IR_ABS, left);
  if (self->lanes && one_in (self, 12))
    return rearranged (self, left);
  ir_op op
      = DICE_PICK (self->rng, IR_ADD, IR_ADD, IR_ADD, IR_ADD, IR_SUB, IR_SUB,
                   IR_SUB, IR_MUL, IR_MUL, IR_AND, IR_OR, IR_XOR, IR_SHL,
                   IR_LSHR, IR_ASHR, IR_SMIN, IR_SMAX, IR_UMIN, IR_UMAX,
                   IR_SDIV, IR_UDIV, IR_SREM, IR_UREM, IR_SELECT, IR_SELECT);
  ir_node *right = second_operand (self, op, type, depth - 1);
  if (op != IR_SELECT)
    return promising (self, op, left, right);
  ir_node *test = one_in (self, 2) ? compare (self, left, right)
                                   : condition (self, depth - 1);
  return ir_select (&self->b, test, left, right);
}

/* Statements.  */

static void statements (writer *, unsigned depth);

static void
advance (writer *self, variable moved, ir_node *amount)
{
  ir_node *old = read_variable (self, moved);
  ir_store (&self->b, moved.local,
            moved.type == IR_PTR ? ir_binary (&self->b, IR_PTRADD, old, amount)
                                 : promising (self, IR_ADD, old, amount));
}

/* Goes on inside `if (TEST)'.  Returns the place after that.  */
static ir_builder
enter_branch (writer *self, ir_node *test)
{
  ir_builder after = self->b;
  self->b = ir_at_end (after.fn, ir_if (&after, test)->blocks[0]);
  return after;
}

static void
branch (writer *self, unsigned depth)
{
  ir_node *test = condition (self, 1);
  for (unsigned repeats = 1 + one_in (self, 3); repeats; repeats--)
    {
      ir_builder after = enter_branch (self, test);
      statements (self, depth);
      self->b = ir_at_end (after.fn, self->b.block->owner->blocks[1]);
      if (one_in (self, 2))
        statements (self, depth);
      self->b = after;
    }
}

typedef struct loop_control
{
  variable counter;
  ir_node *step, *bound;
  ir_op test;
  ir_op extension;
  bool downward;
  int lead; /* What is added to the counter for the test.  */
} loop_control;

static loop_control
some_control (writer *self)
{
  dice *rng = self->rng;
  loop_control it
      = { .counter = one_in (self, 5) ? self->walker : some_variable (self),
          .test
          = DICE_PICK (rng, IR_SLT, IR_SLT, IR_SLE, IR_ULT, IR_ULE, IR_NE),
          .extension = DICE_PICK (rng, IR_SEXT, IR_ZEXT),
          .downward = one_in (self, 4),
          .lead = (int)DICE_PICK (rng, 0, 0, 0, 0, 1, 3, -1) };
  ir_type type = it.counter.type == IR_PTR ? IR_I64 : it.counter.type;
  ir_int size = DICE_PICK (rng, 1, 1, 1, 1, 2, 3, 4, 12, 100);
  it.step = one_in (self, 6)
                ? invariant (self, type)
                : ir_const (self->b.fn, type, it.downward ? -size : size);
  it.bound
      = expression (self, type != IR_I64 && one_in (self, 4) ? IR_I64 : type,
                    one_in (self, 3));
  if (it.counter.type != IR_PTR)
    {
      if (!one_in (self, 5))
        ir_store (&self->b, it.counter.local, expression (self, type, 0));
      return it;
    }
  it.bound = as_type (self, IR_I64, as_type (self, IR_I8, it.bound));
  it.step
      = ir_resize (&self->b, IR_SEXT, IR_I64, as_type (self, IR_I8, it.step));
  it.bound = ir_binary (&self->b, IR_PTRADD, read_variable (self, it.counter),
                        ir_binary_imm (&self->b, IR_MUL, it.bound, size));
  it.test = DICE_PICK (rng, IR_ULT, IR_ULE, IR_NE);
  it.lead = 0;
  return it;
}

static ir_node *
loop_test (writer *self, const loop_control *it)
{
  ir_node *value = read_variable (self, it->counter), *bound = it->bound;
  if (it->lead)
    value = promising (self, IR_ADD, value,
                       ir_const (self->b.fn, value->type, it->lead));
  value = ir_resize (&self->b, it->extension, bound->type, value);
  if (bound->type != IR_PTR && one_in (self, 12))
    {
      variable other = some_variable (self);
      advance (self, other, ir_const (self->b.fn, other.type, -1));
      bound = as_type (self, bound->type, read_variable (self, other));
    }
  return ir_binary (&self->b, it->test, it->downward ? bound : value,
                    it->downward ? value : bound);
}

static void
while_going_on (writer *self, const loop_control *it, unsigned step,
                unsigned depth)
{
  ir_builder after
      = enter_branch (self, ir_load (&self->b, IR_BOOL, self->going_on));
  if (step == 0)
    {
      ir_node *test = loop_test (self, it);
      loop_control second = *it;
      if (it->counter.type != IR_PTR && one_in (self, 4))
        {
          second.bound = invariant (self, it->bound->type);
          second.test = DICE_PICK (self->rng, IR_SLT, IR_SLE, IR_ULT, IR_NE);
          test = ir_binary (&self->b, IR_AND, test, loop_test (self, &second));
        }
      ir_store (&self->b, self->going_on, test);
    }
  else if (step == 1)
    statements (self, depth);
  else
    advance (self, it->counter, it->step);
  self->b = after;
}

static ir_node *
new_local (writer *self, unsigned bytes)
{
  ir_builder top = ir_before (self->b.fn, self->b.fn->body->first);
  return IR_EMIT (&top, IR_LOCAL, IR_PTR, ir_i64 (&top, bytes));
}

/* The test, the body and the step come in any order.  */
static void
loop (writer *self, unsigned depth)
{
  loop_control it = some_control (self);
  ir_builder after = self->b;
  ir_node *outer_flag = self->going_on, *node = ir_while (&after);
  self->b = ir_at_end (after.fn, ir_body (node));
  self->going_on = new_local (self, 1);
  ir_store (&self->b, self->going_on, ir_bool (&self->b, true));
  int64_t order
      = DICE_PICK (self->rng, 0210, 0210, 0210, 0021, 0201, 0120, 0102);
  for (unsigned i = 0; i < 3; i++)
    while_going_on (self, &it, order >> 3 * i & 7, depth);
  ir_body (node)->last->operands.items[0]
      = ir_load (&self->b, IR_BOOL, self->going_on);
  self->going_on = outer_flag;
  self->b = after;
}

static void
statement (writer *self, unsigned depth)
{
  variable target = some_variable (self);
  ir_type type = some_type (self);
  unsigned kind = dice_below (self->rng, depth ? 12 : 7);
  ir_node *value = kind < 4 ? expression (self, kind < 2 ? target.type : type,
                                          dice_below (self->rng, 4))
                            : NULL;
  if (kind < 2)
    ir_store (&self->b, target.local, value);
  else if (kind < 4)
    ir_store (&self->b,
              one_in (self, 4) ? field (self, self->record, type)
                               : some_address (self),
              value);
  else if (kind == 4)
    advance (self, target, invariant (self, target.type));
  else if (kind == 5)
    advance (self, self->walker, ir_i64 (&self->b, 1));
  else if (kind == 6 && self->going_on && one_in (self, 2))
    {
      ir_node *test = one_in (self, 2)
                          ? condition (self, 0)
                          : compare (self, read_variable (self, target),
                                     invariant (self, target.type));
      ir_builder after = enter_branch (self, test);
      ir_store (&self->b, self->going_on, ir_bool (&self->b, false));
      self->b = after;
    }
  else if (kind > 6)
    (kind < 9 ? branch : loop) (self, depth - 1);
}

static void
statements (writer *self, unsigned depth)
{
  for (unsigned count = 1 + dice_below (self->rng, 3); count; count--)
    statement (self, depth);
}

/* Functions.  */

static ir_node *
input (writer *self, ir_type type, unsigned slot)
{
  ir_node *node = ir_emit (&self->b, IR_INPUT, type, 0, NULL);
  node->imm = slot;
  return node;
}

static writer
begin (arena *memory, dice *rng)
{
  ir_function *fn = ir_function_new (memory, "random");
  writer self = { .rng = rng, .b = ir_at_end (fn, fn->body) };
  ir_emit (&self.b, IR_YIELD, IR_VOID, 0, NULL);
  self.b = ir_at_end (fn, fn->body);
  for (unsigned i = 0; i < 3; i++)
    self.pointers[i] = input (&self, IR_PTR, FIRST_POINTER + i);
  for (unsigned i = 0; i < INTEGERS; i++)
    {
      ir_type type = some_type (&self);
      self.integers[i] = input (&self, type, FIRST_INTEGER + i);
      if (one_in (&self, 2))
        self.integers[i] = IR_EMIT (
            &self.b, IR_ASSUME, type, self.integers[i],
            ir_const (fn, type, DICE_PICK (rng, -5, 0, 0, 1)),
            ir_const (fn, type,
                      int_type_max (type) >> DICE_PICK (rng, 0, 1, 3)));
    }
  return self;
}

ir_function *
scalar_program (arena *memory, dice *rng)
{
  writer self = begin (memory, rng);
  self.walker = (variable){ new_local (&self, 8), IR_PTR };
  ir_store (&self.b, self.walker.local, self.pointers[0]);
  self.record = new_local (&self, 16);
  ir_store (&self.b, self.record, invariant (&self, IR_I128));
  for (variable *it = self.variables; it < self.variables + VARIABLES; it++)
    {
      *it = (variable){ new_local (&self, 8), some_type (&self) };
      ir_store (&self.b, it->local, invariant (&self, it->type));
    }
  loop (&self, dice_below (rng, 3));
  if (one_in (&self, 2))
    statement (&self, 2);
  for (unsigned i = 0; i <= VARIABLES; i++)
    {
      variable last = i < VARIABLES ? self.variables[i] : self.walker;
      IR_EMIT (&self.b, IR_OUTPUT, IR_VOID, read_variable (&self, last))->imm
          = FIRST_OUTPUT + i;
    }
  return self.b.fn;
}

ir_function *
vector_program (arena *memory, dice *rng)
{
  writer self = begin (memory, rng);
  ir_node *node
      = ir_for (&self.b, ir_i64 (&self.b, 0), ir_i64 (&self.b, 40), 16);
  self.b = ir_at_end (self.b.fn, ir_body (node));
  self.counter = ir_counter (node);
  self.lanes = DICE_PICK (rng, 4, 16, 16);
  for (unsigned i = 0; i < 3; i++)
    {
      ir_type type
          = ir_vector (DICE_PICK (rng, IR_I32, IR_I32, IR_I64), self.lanes);
      ir_node *value = expression (&self, type, 1 + dice_below (rng, 3));
      VEC_PUSH (memory, self.reusable, value);
      ir_store (&self.b,
                ir_binary_imm (&self.b, IR_PTRADD, self.pointers[0], 128 * i),
                as_type (&self, some_type (&self), value));
    }
  return self.b.fn;
}

void
prepare_machine (const ir_function *fn, dice *rng, machine *state)
{
  *state = (machine){ 0 };
  for (unsigned i = 0; i < MACHINE_BYTES; i++)
    state->memory[i] = (unsigned char)(dice_bits (rng) >> (i % 3 ? 56 : 61));
  state->slots[FIRST_POINTER] = MACHINE_BASE + MACHINE_BYTES / 2;
  state->slots[FIRST_POINTER + 1]
      = state->slots[FIRST_POINTER] + DICE_PICK (rng, 0, 2, 4, 200);
  state->slots[FIRST_POINTER + 2] = dice_one_in (rng, 8) ? 0 : MACHINE_BASE;
  ir_int near = dice_one_in (rng, 2) ? 0 : dice_edge (rng, IR_I64);
  IR_FOR_EACH_NODE (node, fn->body)
    if (node->op == IR_INPUT && node->type != IR_PTR)
      state->slots[node->imm] = ir_wrap (
          node->type, dice_one_in (rng, 4) ? dice_edge (rng, node->type)
                                           : near + dice_below (rng, 24) - 4);
    else if (node->op == IR_ASSUME)
      {
        ir_int *slot = &state->slots[ir_operand (node, 0)->imm];
        if (*slot < ir_operand (node, 1)->imm
            || *slot > ir_operand (node, 2)->imm)
          *slot = ir_operand (node, 1)->imm + dice_below (rng, 9);
      }
}
