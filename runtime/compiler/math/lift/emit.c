/* From terms to IR.
   SPDX-License-Identifier: GPL-3.0-or-later

   Neighbouring arguments often take one path.  So whatever only one arm of a
   select needs stands under a test that some lane takes that arm, if it is
   dear.  */

#include "ir/make.h"
#include "math/lift/routine.h"
#include "math/lift/term.h"

enum
{
  WORTH_SKIPPING = 16
};

/* Its arrays go by the terms' numbers.  */
typedef struct emitter
{
  ir_builder *b;
  const graph *graph;
  ir_node *constants, *const *arguments;
  unsigned lanes, small_table;
  ir_node **nodes;
  unsigned *users;
  ir_node *needed; /* The lanes that the current block is for; null if all. */
} emitter;

static ir_node *emit (emitter *, term *);

/* Takes one user from VALUE.  Returns the cost of all that is then unused, and
   adds to BORDER what those terms use.  */
static unsigned
release (emitter *e, term *value, terms *border)
{
  VEC_PUSH (e->graph->arena, *border, value);
  if (--e->users[value->id] || e->nodes[value->id])
    return 0;
  unsigned cost = term_cost (value);
  for (unsigned i = 0; i < value->count; i++)
    cost += release (e, value->operands[i], border);
  return cost;
}

/* VALUE, in the lanes where CONDITION is TRUTH.  */
static ir_node *
emit_arm (emitter *e, term *value, ir_node *condition, bool truth)
{
  terms reached = { 0 }, shared = { 0 };
  unsigned cost = release (e, value, &reached);
  VEC_FOR_EACH (each, reached)
    if (e->users[(*each)->id])
      VEC_PUSH (e->graph->arena, shared, *each);
  VEC_FOR_EACH (each, reached)
    e->users[(*each)->id]++;
  if (cost < WORTH_SKIPPING)
    return emit (e, value);

  VEC_FOR_EACH (each, shared)
    emit (e, *each);
  ir_builder *outside = e->b;
  ir_node *outer = e->needed;
  e->needed = truth ? condition : ir_not (outside, condition);
  if (outer)
    e->needed = ir_binary (outside, IR_AND, outer, e->needed);
  ir_node *branch = ir_if (outside, make_any (outside, e->needed));
  ir_builder inside = in_arm (outside, branch, 0);
  e->b = &inside;
  ir_node *node = emit (e, value);
  e->b = outside, e->needed = outer;
  return ir_merge (outside->fn, branch, node,
                   ir_const (outside->fn, node->type, 0));
}

static ir_node *
emit_select (emitter *e, const term *select)
{
  ir_node *condition = emit (e, select->operands[0]);
  ir_node *if_true = emit_arm (e, select->operands[1], condition, true);
  ir_node *if_false = emit_arm (e, select->operands[2], condition, false);
  return ir_select (e->b, condition, if_true, if_false);
}

/* Tables.  */

/* A number that INDEX is never above.  */
static uint64_t
upper_bound (const term *index)
{
  term *const *parts = index->operands;
  if (index->op == IR_AND && term_is_constant (parts[1]))
    return parts[1]->bits;
  if (index->op == IR_SHL && term_is_constant (parts[1]) && parts[1]->bits < 8)
    return upper_bound (parts[0]) << parts[1]->bits;
  if (index->op == IR_ADD && parts[0] == parts[1])
    return 2 * upper_bound (parts[0]);
  return UINT32_MAX;
}

/* The elements that a load may reach.  */
typedef struct table
{
  ir_node *start, *index;
  uint64_t bytes;
} table;

/* A lane that is on another path may have any index.  */
static table
find_table (emitter *e, ir_type type, term *index)
{
  uint32_t first = 0;
  term *rest = strip_offset (index, &first);
  uint64_t last = last_index (e->graph, type), size = ir_bytes (type);
  if (first + upper_bound (rest) > last)
    return (table){ e->constants,
                    ir_binary_imm (e->b, IR_UMIN, emit (e, index), last),
                    last * size };
  return (table){ make_offset (e->b, e->constants, (int64_t)(first * size)),
                  emit (e, rest), upper_bound (rest) * size };
}

static ir_node *
emit_load (emitter *e, ir_type type, table t, unsigned field)
{
  ir_node *start
      = make_offset (e->b, t.start, (int64_t)field * ir_bytes (type));
  if (e->lanes == 1)
    return ir_load (e->b, type,
                    ir_index (e->b, start,
                              ir_convert (e->b, IR_ZEXT, IR_I64, t.index),
                              ir_bytes (type)));
  ir_node *gather
      = IR_EMIT (e->b, IR_GATHER, ir_vector (type, e->lanes), start, t.index);
  gather->imm = ir_bytes (type);
  return gather;
}

/* The rows of the even lanes, end to end, and then those of the odd ones.  So
   no field has to leave its 16 bytes of a register.  */
static ir_node *
emit_rows (emitter *e, table t)
{
  ir_builder *b = e->b;
  ir_node *indices = ir_spill (b, t.index);
  ir_node **rows = ARENA_ARRAY (e->graph->arena, ir_node *, e->lanes);
  for (unsigned lane = 0; lane < e->lanes; lane++)
    {
      ir_node *one
          = ir_load (b, IR_I32, make_offset (b, indices, (int64_t)4 * lane));
      rows[lane / 2 + lane % 2 * e->lanes / 2] = ir_load (
          b, ir_vector (IR_I64, 2),
          ir_index (b, t.start, ir_convert (b, IR_ZEXT, IR_I64, one), 8));
    }
  return ir_emit (b, IR_CONCAT, ir_vector (IR_I64, 2 * e->lanes), e->lanes,
                  rows);
}

static ir_node *
emit_field (emitter *e, term *row, unsigned field)
{
  table t = find_table (e, IR_I64, row->operands[0]);
  if (t.bytes < e->small_table || e->lanes == 1)
    return emit_load (e, IR_I64, t, field);
  ir_node *rows = emit (e, row);
  int *picks = ARENA_ARRAY (e->graph->arena, int, e->lanes);
  for (unsigned lane = 0; lane < e->lanes; lane++)
    picks[lane] = (int)(lane % 2 * e->lanes + lane / 2 * 2 + field);
  return ir_shuffle (e->b, e->lanes, picks, 1, &rows);
}

/* The rest.  */

static ir_node *
emit_op (emitter *e, const term *value)
{
  ir_type type = ir_vector (value->type, e->lanes);
  ir_node *operands[3] = { 0 };
  if (value->op == IR_CONST)
    return ir_const (e->b->fn, type, value->bits);
  if (value->op == IR_INPUT)
    return e->arguments[value->bits];
  if (value->op == IR_SELECT)
    return emit_select (e, value);
  if (value->op == IR_LOAD)
    return emit_load (e, value->type,
                      find_table (e, value->type, value->operands[0]), 0);
  if (value->op == IR_GATHER)
    return emit_rows (e, find_table (e, IR_I64, value->operands[0]));
  if (value->op == IR_EXTRACT)
    return emit_field (e, value->operands[0], (unsigned)value->bits);
  for (unsigned i = 0; i < value->count; i++)
    operands[i] = emit (e, value->operands[i]);
  if (value->op == IR_FMA && value->bits & NEGATED_PRODUCT)
    operands[0] = ir_unary (e->b, IR_FNEG, operands[0]);
  if (value->op == IR_FMA && value->bits & NEGATED_ADDEND)
    operands[2] = ir_unary (e->b, IR_FNEG, operands[2]);
  return ir_emit (e->b, value->op, type, value->count, operands);
}

static ir_node *
emit (emitter *e, term *value)
{
  if (!e->nodes[value->id])
    e->nodes[value->id] = emit_op (e, value);
  return e->nodes[value->id];
}

routine_result
routine_emit (ir_builder *b, const routine *it, ir_node *constants,
              ir_node *const *arguments, unsigned small_table)
{
  const graph *g = it->graph;
  emitter e = { b,
                g,
                constants,
                arguments,
                ir_lanes (arguments[0]->type),
                small_table,
                ARENA_ARRAY (g->arena, ir_node *, g->id_limit),
                .users = ARENA_ARRAY (g->arena, unsigned, g->id_limit) };
  terms live = live_terms (g);
  VEC_FOR_EACH (value, live)
    for (unsigned i = 0; i < (*value)->count; i++)
      e.users[(*value)->operands[i]->id]++;
  e.users[g->result->id]++, e.users[g->is_lost->id]++;
  ir_node *is_lost = emit (&e, g->is_lost);
  return (routine_result){ emit (&e, g->result), is_lost };
}
