/* Finding what a recursive function touches.
   SPDX-License-Identifier: GPL-3.0-or-later

     for f: split (out + f·n, in + f·n, n)

   Divide and conquer mostly goes by sizes, and then each call reaches as far
   past its pointers as the first does.  An inspector makes one call ahead of
   the nest, with no data.  Its pointers are counterfeits whose high bits say
   which argument they come from, each access only widens that one's interval,
   and each inner call goes on a list of work.  */

#include "loop/guard/recursion.h"

#include "analysis/alias.h"
#include "analysis/premise.h"
#include "analysis/slice.h"
#include "ir/make.h"
#include "pass/link.h"

enum
{
  WORD = 8,
  MAX_PARAMETERS = 15,
  /* That of the function's own locals.  The others are its parameters'.  */
  LOCAL_TAG = MAX_PARAMETERS,
  TAG_SHIFT = 56,
  CELLS = 2, /* For each tag: the start and the end of what is touched.  */
  LIST_BYTES = 16 << 10
};

typedef struct inspector
{
  nest *nest;
  const jit_link *link;
  ir_node *cells, *list;
  ir_node *length;  /* The cell that has the bytes in use of LIST.  */
  node_set data;    /* What the inspector cannot work out.  */
  unsigned written; /* A bit for each parameter that stores may go through.  */
} inspector;

static ir_node *
counterfeit (ir_builder *b, int64_t tag)
{
  return ir_const (b->fn, IR_PTR, (2 * tag + 1) << (TAG_SHIFT - 1));
}

static ir_node *
private_store (ir_builder *b, ir_node *pointer, ir_node *value)
{
  ir_node *store = ir_store (b, pointer, value);
  store->flags = IR_PRIVATE;
  return store;
}

static void
widen_cell (ir_builder *b, ir_node *cell, ir_op op, ir_node *value)
{
  private_store (b, cell, ir_binary (b, op, ir_load (b, IR_I64, cell), value));
}

static void
note_access (inspector *self, ir_node *access)
{
  ir_builder b = ir_before (self->nest->fn, access);
  ir_node *start = make_bitcast (&b, IR_I64, ir_operand (access, 0));
  ir_node *tag = ir_binary_imm (
      &b, IR_AND, ir_binary_imm (&b, IR_LSHR, start, TAG_SHIFT), LOCAL_TAG);
  ir_node *cell = ir_index (&b, self->cells, tag, (ir_int)CELLS * WORD);
  widen_cell (&b, cell, IR_SMIN, start);
  widen_cell (
      &b, make_offset (&b, cell, WORD), IR_SMAX,
      ir_binary_imm (&b, IR_ADD, start, ir_bytes (ir_access_type (access))));
}

/* A list that is full stays so.  */
static void
push_call (const inspector *self, ir_builder *b, ir_node *const *arguments)
{
  int64_t count = self->link->head.parameter_count;
  ir_node *length = ir_load (b, IR_I64, self->length);
  ir_node *entry = ir_binary (b, IR_PTRADD, self->list,
                              ir_binary_imm (b, IR_SMIN, length, LIST_BYTES));
  for (int64_t i = 0; i < count; i++)
    if (!ir_is_float (arguments[i]->type))
      private_store (b, make_offset (b, entry, i * WORD), arguments[i]);
  private_store (b, self->length,
                 ir_binary_imm (b, IR_ADD, length, (count + 1) * WORD));
}

static bool
is_inner_call (const inspector *self, const ir_node *node)
{
  return node->op == IR_CALL
         && link_behind (self->nest->job, ir_operand (node, 0)) == self->link;
}

static bool
has_effects (const ir_node *node)
{
  return ir_nested_traits (node) & (IR_READS | IR_WRITES | IR_EFFECT);
}

/* Whether NODE looks at an address, which would be a counterfeit.  */
static bool
shows_address (const ir_node *node)
{
  return (is_comparison (node) || node->op == IR_BITCAST)
         && (node->type == IR_PTR || ir_operand (node, 0)->type == IR_PTR);
}

/* Whether each access and call of BODY is made whatever the data, and goes to
   the same place.  */
static bool
is_oblivious (inspector *self, const ir_block *body)
{
  IR_FOR_EACH_NESTED (node, body)
    {
      if (node->op == IR_LOAD || node->op == IR_CALL || shows_address (node)
          || ir_is_float (node->type))
        set_add (&self->data, node);
      /* The address of a variable has no tag.  */
      for (unsigned i = node->op == IR_CALL; i < node->operands.count; i++)
        if (ir_operand (node, i)->type == IR_PTR
            && (!ir_block_of (ir_operand (node, i))
                || link_behind (self->nest->job, ir_operand (node, i))))
          set_add (&self->data, ir_operand (node, i));
    }
  spread_taint (&self->data, body);

  IR_FOR_EACH_NESTED (node, body)
    if (is_inner_call (self, node))
      {
        if (node->operands.count != 1U + self->link->head.parameter_count)
          return false;
        for (unsigned i = 1; i < node->operands.count; i++)
          if (set_has (&self->data, ir_operand (node, i))
              && !ir_is_float (ir_operand (node, i)->type))
            return false;
      }
    else if (ir_is_load_or_store (node)
                 ? set_has (&self->data, ir_operand (node, 0))
                 : node->op != IR_YIELD && has_effects (node)
                       && (!node->blocks[0] || set_has (&self->data, node)))
      return false;
  return true;
}

/* A bit for each of the COUNT ARGUMENTS that POINTER may come from.  SEEN has
   the carried values on the way.  */
static unsigned
origins_of (ir_node *pointer, ir_node *const *arguments, unsigned count,
            node_set *seen)
{
  unsigned index;
  ir_node *base = pointer_base (pointer);
  const ir_node *loop = carrying_loop (base, &index);
  for (unsigned i = 0; i < count; i++)
    if (base == arguments[i])
      return 1U << i;
  if (base->op == IR_LOCAL || set_has (seen, base))
    return 0;
  set_add (seen, base);
  choice either;
  if (loop)
    either = (choice){ .values = { *ir_initial (loop, index),
                                   *ir_next (loop, index) } };
  else if (!match_choice (base, &either))
    return ~0U;
  return origins_of (either.values[0], arguments, count, seen)
         | origins_of (either.values[1], arguments, count, seen);
}

static void
find_written (inspector *self, const ir_block *body, ir_node *const *arguments)
{
  unsigned count = self->link->head.parameter_count;
  for (unsigned round = 0; round <= count; round++)
    IR_FOR_EACH_NESTED (node, body)
      for (unsigned i = 0; i < node->operands.count; i++)
        if (ir_operand (node, i)->type == IR_PTR
            && (i == 0 ? node->op == IR_STORE
                       : is_inner_call (self, node)
                             && self->written >> (i - 1) & 1))
          self->written
              |= origins_of (ir_operand (node, i), arguments, count,
                             &(node_set){ .arena = self->nest->arena });
}

static void
strip_data (inspector *self, const ir_block *block)
{
  ir_function *fn = self->nest->fn;
  IR_FOR_EACH_NODE_SAFE (node, block)
    {
      ir_builder b = ir_before (fn, node);
      if (ir_is_load_or_store (node))
        note_access (self, node);
      else if (is_inner_call (self, node))
        push_call (self, &b, node->operands.items + 1);
      else if (node->op == IR_YIELD
               || (node->op != IR_LOCAL && !set_has (&self->data, node)))
        {
          for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
            strip_data (self, node->blocks[i]);
          continue;
        }
      VEC_FOR_EACH (result, node->results)
        ir_replace (*result, ir_undef (fn, (*result)->type));
      if (node->type != IR_VOID)
        ir_replace (node, node->op == IR_LOCAL ? counterfeit (&b, LOCAL_TAG)
                                               : ir_undef (fn, node->type));
      ir_remove (node);
    }
}

/* Adds the loop that empties the list.  MODELS have the parameters' types.  */
static bool
emit_work (inspector *self, ir_builder *outside, ir_node *const *models)
{
  int64_t count = self->link->head.parameter_count;
  ir_node *loop = ir_while (outside), *arguments[MAX_PARAMETERS];
  ir_builder b = ir_at_end (outside->fn, ir_body (loop));
  ir_node *length = ir_binary_imm (
      &b, IR_SUB, ir_load (&b, IR_I64, self->length), (count + 1) * WORD);
  private_store (&b, self->length, length);
  ir_node *entry = ir_binary (&b, IR_PTRADD, self->list, length);
  for (int64_t i = 0; i < count; i++)
    arguments[i]
        = ir_load (&b, models[i]->type, make_offset (&b, entry, i * WORD));

  ir_node *scope = ir_if (&b, ir_bool (&b, true));
  ir_builder in = in_arm (&b, scope, 0);
  emit_linked_body (self->nest->job, &in, self->link, arguments);
  if (!is_oblivious (self, scope->blocks[0]))
    return false;
  find_written (self, scope->blocks[0], arguments);
  strip_data (self, scope->blocks[0]);

  length = ir_load (&b, IR_I64, self->length);
  ir_body (loop)->last->operands.items[0] = ir_binary_imm (
      &b, IR_ULT, ir_binary_imm (&b, IR_SUB, length, 1), LIST_BYTES);
  return true;
}

static ir_node *
cell_at (const inspector *self, ir_builder *b, int64_t tag, int64_t cell)
{
  return make_offset (b, self->cells, (tag * CELLS + cell) * WORD);
}

static reach
read_reach (const inspector *self, ir_builder *b, ir_node *pointer,
            int64_t tag)
{
  ir_node *ends[2], *origin = make_bitcast (b, IR_I64, counterfeit (b, tag));
  for (int64_t i = 0; i < 2; i++)
    ends[i] = ir_load (b, IR_I64, cell_at (self, b, tag, i));
  ir_node *is_empty = ir_binary (b, IR_SLE, ends[1], ends[0]);
  for (int64_t i = 0; i < 2; i++)
    ends[i] = ir_select (b, is_empty, ir_i64 (b, 0),
                         ir_binary (b, IR_SUB, ends[i], origin));
  return (reach){ pointer, ends[0], ends[1], self->written >> tag & 1 };
}

/* Whether the function computes from its arguments alone.  */
static bool
touches_nothing (const nest *n, const jit_link *link)
{
  IR_FOR_EACH_NESTED (node, link->fn->body)
    if (ir_is_load_or_store (node)
            ? pointer_base (ir_operand (node, 0))->op != IR_LOCAL
            : node->op == IR_CALL && has_effects (node)
                  && link_of_symbol (n->job, link, ir_operand (node, 0))
                         != link)
      return false;
    else if (node->op == IR_ATOMIC)
      return false;
  return true;
}

bool
inspect_recursion (nest *n, ir_node *call, reaches *found)
{
  inspector self = { n, link_behind (n->job, ir_operand (call, 0)),
                     .data.arena = n->arena };
  int64_t count = call->operands.count - 1;
  ir_node *const *actual = call->operands.items + 1, *first[MAX_PARAMETERS];
  *found = (reaches){ 0 };
  if (!self.link || count > MAX_PARAMETERS)
    return false;
  if (touches_nothing (n, self.link))
    return true;

  ir_builder b = ir_before (n->fn, n->version);
  for (int64_t i = 0; i < count; i++)
    if (ir_bits (actual[i]->type) > 64
        || (ir_is_int (actual[i]->type)
            && ir_is_inside (actual[i], n->version)))
      return false;
    else
      first[i] = actual[i]->type == IR_PTR ? counterfeit (&b, i) : actual[i];
  self.cells = IR_EMIT (&b, IR_LOCAL, IR_PTR,
                        ir_i64 (&b, (LOCAL_TAG + 1) * CELLS * WORD));
  self.list = IR_EMIT (&b, IR_LOCAL, IR_PTR,
                       ir_i64 (&b, LIST_BYTES + MAX_PARAMETERS * WORD));
  self.length = ir_spill (&b, ir_i64 (&b, 0));
  for (int64_t tag = 0; tag <= LOCAL_TAG; tag++)
    for (int64_t cell = 0; cell < CELLS; cell++)
      private_store (&b, cell_at (&self, &b, tag, cell),
                     ir_i64 (&b, cell % 2 ? 0 : INT64_MAX));
  push_call (&self, &b, first);
  if (!emit_work (&self, &b, first))
    return false;

  nest_require (
      n, ir_binary_imm (&b, IR_EQ, ir_load (&b, IR_I64, self.length), 0),
      DAVIT_REASON_UNBOUNDED_ACCESS, call->location);
  b = ir_before (n->fn, n->version);
  for (int64_t i = 0; i < count; i++)
    if (actual[i]->type == IR_PTR)
      VEC_PUSH (n->arena, *found, read_reach (&self, &b, actual[i], i));
  return true;
}
