/* The simplifier's driver, and its walk over values.
   SPDX-License-Identifier: GPL-3.0-or-later

     a = add x, 0
     b = mul a, 4                       b = mul x, 4
     c = mul 4, x                =>     output (add b, b)
     output (add b, c)

   A round takes about linear time, and rounds repeat until one changes
   nothing.  Its steps are:

   1. Values (here): each node in turn meets the rules of simplify-*.c, and
      then the table of the nodes that dominate it.
   2. Memory: repeated loads and overwritten stores go.
   3. Dead code goes.
   4. Branches are merged, or become selects.

   Step 1 uses all that is known where a node stands, and so must never move a
   node out of its block.  Step 4 does that, and uses no ranges.  */

#include "scalar/simplify.h"

#include "analysis/range-rules.h"
#include "scalar/opt.h"

enum
{
  /* A guard against rules that undo each other.  Real code needs a few.  */
  MAX_ROUNDS = 48,
  MAX_ROUNDED_LOCAL = 16 << 10
};

/* The pure nodes that dominate the one in hand.  Those of a block are dropped
   when it ends, latest first.  */

typedef struct table_entry
{
  ir_node *node;
  unsigned bucket, older; /* Entries are numbered from 1.  */
} table_entry;

typedef struct value_table
{
  unsigned *buckets, mask;
  VEC (table_entry) entries;
} value_table;

static value_table *
table_new (arena *memory, const ir_block *scope)
{
  unsigned count = 64;
  IR_FOR_EACH_NESTED (node, scope)
    count++;
  value_table *table = ARENA_NEW (memory, value_table);
  table->mask = (1u << int_bit_length (count)) - 1;
  table->buckets = ARENA_ARRAY (memory, unsigned, table->mask + 1);
  return table;
}

static unsigned
hash_node (const ir_node *node)
{
  const uint64_t odd = 0x9e3779b97f4a7c15u;
  bool commutes = ir_ops[node->op].traits & IR_COMMUTES;
  uint64_t hash = ((uint64_t)node->imm << 32) + (node->type << 8) + node->op;
  VEC_FOR_EACH (operand, node->operands)
    {
      uint64_t mixed = (*operand)->id * odd;
      hash = (commutes ? hash : hash * 31) + (mixed ^ mixed >> 29);
    }
  return (unsigned)(hash * odd >> 32);
}

/* An earlier node like NODE; or NODE, which is then entered.  */
static ir_node *
share (simplifier *self, ir_node *node)
{
  value_table *table = self->available;
  unsigned bucket = hash_node (node) & table->mask;
  for (unsigned at = table->buckets[bucket]; at;
       at = table->entries.items[at - 1].older)
    {
      ir_node *earlier = table->entries.items[at - 1].node;
      if (!edit_same_operation (earlier, node))
        continue;
      if (edit_share_flags (earlier, node))
        range_forget (self->ranges);
      return earlier;
    }
  VEC_PUSH (self->scratch, table->entries,
            (table_entry){ node, bucket, table->buckets[bucket] });
  table->buckets[bucket] = table->entries.count;
  return node;
}

static void
table_truncate (value_table *table, unsigned count)
{
  while (table->entries.count > count)
    {
      table_entry dropped = table->entries.items[--table->entries.count];
      table->buckets[dropped.bucket] = dropped.older;
    }
}

/* Pure nodes.  */

static void
put_constant_right (ir_node *node)
{
  if (!(ir_ops[node->op].traits & IR_COMMUTES))
    return;
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  if (is_constant (left) && !is_constant (right))
    node->operands.items[0] = right, node->operands.items[1] = left;
}

/* An undef may as well be zero, which the rules know about.  */
static void
define_operands (simplifier *self, ir_node *node)
{
  VEC_FOR_EACH (operand, node->operands)
    if ((*operand)->op == IR_UNDEF)
      *operand = make_const (self, *operand, 0);
}

/* These flags hold anywhere, so twins of NODE get them too.  */
static void
infer_flags (simplifier *self, ir_node *node)
{
  node->flags |= range_proved_flags (
      int_operation_of (node), range_of (self->ranges, ir_operand (node, 0)),
      range_of (self->ranges, ir_operand (node, node->operands.count - 1)));
}

/* In `for (i = 0; i < 1; i++)' the sum is always 1, but counting needs it.  */
static bool
steps_while (const ir_node *node)
{
  const ir_node *from = node->op == IR_ADD ? ir_operand (node, 0) : NULL;
  return from && from->op == IR_ARG && ir_parent (from)->op == IR_WHILE;
}

static ir_node *
only_value (simplifier *self, const ir_node *value)
{
  if (value->type == IR_VOID || ir_is_float (value->type)
      || steps_while (value))
    return NULL;
  value_range range = range_here (self, value);
  return range.lower == range.upper ? make_const (self, value, range.lower)
                                    : NULL;
}

static ir_node *
simplify_special (simplifier *self, ir_node *node)
{
  switch (node->op)
    {
    case IR_SELECT:
      return simplify_select (self, node);
    case IR_PTRADD:
      return simplify_arithmetic (self, node);
    case IR_ASSUME:
      return range_within (range_of (self->ranges, ir_operand (node, 0)),
                           ir_operand (node, 1)->imm,
                           ir_operand (node, 2)->imm)
                 ? ir_operand (node, 0)
                 : NULL;
    default:
      return simplify_lanes (self, node);
    }
}

static ir_node *
apply_rules (simplifier *self, ir_node *node)
{
  switch (ir_ops[node->op].shape)
    {
    case IR_SHAPE_INT_UNARY:
    case IR_SHAPE_INT_BINARY:
      return simplify_arithmetic (self, node);
    case IR_SHAPE_BITWISE:
      return ir_is_int (node->type) ? simplify_bitwise (self, node)
                                    : simplify_logic (self, node);
    case IR_SHAPE_INT_COMPARE:
      return simplify_comparison (self, node);
    case IR_SHAPE_FLOAT_UNARY:
    case IR_SHAPE_FLOAT_BINARY:
      return simplify_float (self, node);
    case IR_SHAPE_CONVERT:
      return simplify_conversion (self, node);
    case IR_SHAPE_SPECIAL:
      return simplify_special (self, node);
    default:
      return NULL;
    }
}

static ir_node *
best_value (simplifier *self, ir_node *node)
{
  if (is_int_operation (node))
    define_operands (self, node);
  put_constant_right (node);
  if (is_int_operation (node))
    infer_flags (self, node);

  ir_node *better = is_lanewise (node) ? simplify_lanewise (self, node) : NULL;
  if (!better)
    better = only_value (self, node);
  if (!better)
    better = apply_rules (self, node);
  return better ? better : share (self, node);
}

ir_node *
simplify_new (simplifier *self, ir_node *node)
{
  ir_builder outer = self->at;
  self->at.before = node;
  ir_node *best = best_value (self, node);
  self->at = outer;
  if (best != node)
    ir_remove (node);
  return best;
}

/* Accesses.  */

/* Returns whether ACCESS is still needed.  */
static bool
simplify_mask (simplifier *self, ir_node *access)
{
  ir_node *mask = ir_access_mask (access);
  if (!mask || mask->op != IR_CONST)
    return true;
  if (mask->imm)
    access->operands.count--;
  else if (access->type != IR_VOID)
    edit_replace (&self->replaced, access, make_const (self, access, 0));
  self->changed = true;
  return mask->imm;
}

/* The walk.  */

/* VALUE, or the one that it was chosen to be by a test that is now known.  */
static ir_node *
current_value (simplifier *self, ir_node *value)
{
  choice either;
  value = edit_current (&self->replaced, value);
  if (!match_choice (value, &either))
    return value;
  ir_node *test = edit_current (&self->replaced, either.test);
  if (test->op != IR_CONST)
    return value;
  ir_node *chosen = either.values[!test->imm];
  if (value->op == IR_RESULT && ir_is_inside (chosen, value->owner))
    return value;
  return current_value (self, chosen);
}

static void
update_operands (simplifier *self, ir_node *node)
{
  VEC_FOR_EACH (operand, node->operands)
    {
      ir_node *current = current_value (self, *operand);
      self->changed |= current != *operand;
      *operand = current;
    }
}

/* If BLOCK is an arm, takes the tests that lead there for constants, and
   lists them in KNOWN.  */
static void
assume_tests (simplifier *self, const ir_block *block, premises *known)
{
  const ir_node *owner = block->owner;
  premises all = { .count = 0 };
  if (owner && owner->op == IR_IF)
    premises_of_arm (&all, owner, block != owner->blocks[0]);
  known->count = 0;
  for (premise *it = all.items; it < all.items + all.count; it++)
    if (!ir_map_get (&self->replaced, it->test))
      {
        ir_map_put (&self->replaced, it->test, ir_bool (&self->at, it->truth));
        known->items[known->count++] = *it;
      }
}

static void visit_block (simplifier *, ir_block *);

static void
visit_control (simplifier *self, ir_node *control)
{
  if (ir_is_loop (control))
    simplify_carried (self, control);
  for (unsigned i = 0; i < 2 && control->blocks[i]; i++)
    visit_block (self, control->blocks[i]);
  self->at = ir_before (self->fn, control);
  simplify_results (self, control);
}

/* Gives a local array that cannot be large the most room that it may need.  */
static void
fix_size (simplifier *self, ir_node *local)
{
  ir_node **bytes = &local->operands.items[0];
  ir_int most = range_of (self->ranges, *bytes).upper;
  if ((*bytes)->op == IR_CONST || most < 0 || most > MAX_ROUNDED_LOCAL)
    return;
  *bytes = make_const (self, *bytes, most);
  self->changed = true;
}

/* Returns whether NODE is still needed.  */
static bool
visit_plain (simplifier *self, ir_node *node)
{
  if (node->op == IR_LOCAL)
    fix_size (self, node);
  if (ir_is_load_or_store (node) || node->op == IR_GATHER
      || node->op == IR_SCATTER)
    return simplify_mask (self, node);
  if (!(ir_traits (node) & IR_PURE))
    return true;
  ir_node *best = best_value (self, node);
  if (best != node)
    edit_replace (&self->replaced, node, best);
  return best == node;
}

/* Returns the node to go on with.  */
static ir_node *
visit (simplifier *self, ir_node *node)
{
  ir_block *block = node->block;
  ir_node *previous = node->prev, *next = node->next;
  self->at = ir_before (self->fn, node);
  update_operands (self, node);
  if (node->blocks[0] && !dissolve_control (self, node))
    {
      visit_control (self, node);
      return next;
    }
  if (!node->blocks[0] && visit_plain (self, node))
    return next;

  self->changed = true;
  ir_remove (node);
  if (!node->blocks[0])
    return next;
  return previous ? previous->next : block->first;
}

static void
visit_block (simplifier *self, ir_block *block)
{
  unsigned outer_entries = self->available->entries.count;
  premises known;
  assume_tests (self, block, &known);
  for (ir_node *node = block->first; node;)
    node = visit (self, node);
  for (unsigned i = 0; i < known.count; i++)
    ir_map_put (&self->replaced, known.items[i].test, NULL);
  table_truncate (self->available, outer_entries);
}

bool
simplify_values (ir_function *fn, ir_block *scope, arena *scratch)
{
  simplifier self = { .fn = fn,
                      .scratch = scratch,
                      .ranges = range_analysis_in (scratch),
                      .replaced = { .arena = scratch },
                      .available = table_new (scratch, scope),
                      .at = ir_at_end (fn, scope) };
  premises known;
  for (ir_node *up = scope->owner; up; up = ir_parent (up))
    assume_tests (&self, up->block, &known);
  visit_block (&self, scope);
  return self.changed;
}

static void
share_in_block (simplifier *self, ir_block *block)
{
  unsigned outer_entries = self->available->entries.count;
  IR_FOR_EACH_NODE_SAFE (node, block)
    {
      edit_update (&self->replaced, node);
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        share_in_block (self, node->blocks[i]);
      ir_node *twin = ir_traits (node) & IR_PURE ? share (self, node) : node;
      if (twin != node)
        {
          ir_map_put (&self->replaced, node, twin);
          ir_remove (node);
        }
    }
  table_truncate (self->available, outer_entries);
}

void
opt_share_values (ir_function *fn, ir_block *scope)
{
  arena *scratch = arena_new ();
  simplifier self = { .fn = fn,
                      .scratch = scratch,
                      .ranges = range_analysis_in (scratch),
                      .replaced = { .arena = scratch },
                      .available = table_new (scratch, scope) };
  share_in_block (&self, scope);
  arena_free (scratch);
}

void
opt_simplify (ir_function *fn, ir_block *scope)
{
  bool changed = true;
  for (unsigned round = 0; changed && round < MAX_ROUNDS; round++)
    {
      arena *scratch = arena_new ();
      changed = simplify_values (fn, scope, scratch);
      changed |= simplify_memory (fn, scope, scratch);
      opt_remove_dead (fn, scope);
      changed |= simplify_branches (fn, scope, scratch);
      arena_free (scratch);
    }
}
