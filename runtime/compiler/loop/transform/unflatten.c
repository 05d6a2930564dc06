/* Turning a loop that takes its counter apart into a nest.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [0, h * w)                for y in [0, h)
       out[i] = f (i / w, i % w)          for x in [0, w)
                                            out[y * w + x] = f (y, x)

   The order of the iterations stays.  Bounds and divisors are read as products
   of invariants, under a guard that they do not overflow, so i / (w * d)
   becomes y / d, and the outer loop can be split again.  If the bound is no
   multiple of w, the first and last rows are cut short.  */

#include "analysis/edit.h"
#include "analysis/fold.h"
#include "analysis/slice.h"
#include "loop/transform/partition.h"
#include "loop/transform/reindex.h"
#include "loop/transform/transform.h"

enum
{
  MAX_FACTORS = 6,
  /* A row that is known to be this long is a good loop in itself.  */
  LONG_ROW = 16,
  LARGEST_GROUP = 4,
  MAX_GROUP_NODES = 400
};

/* Its value, if no factor is negative and it does not exceed MOST.  */
typedef struct product
{
  int64_t constant, most;
  unsigned count;
  ir_node *factors[MAX_FACTORS];
} product;

/* A quotient or a remainder of the counter.  */
typedef struct digit
{
  ir_node *node;
  bool is_remainder;
  product divisor;
} digit;

typedef VEC (digit) digit_list;

/* Products.  */

static bool
add_factors (const nest *n, product *p, ir_node *value)
{
  if (ir_bits (value->type) > 64 || !ir_is_int (value->type))
    return false;
  if ((value->op == IR_MUL || value->op == IR_TRUNC)
      && int_type_max (value->type) < p->most)
    p->most = (int64_t)int_type_max (value->type);
  if (value->op == IR_CONST)
    return value->imm > 0
           && !__builtin_mul_overflow (p->constant, value->imm, &p->constant);
  if (value->op == IR_MUL)
    return add_factors (n, p, ir_operand (value, 0))
           && add_factors (n, p, ir_operand (value, 1));
  bool converts = ir_is_extension (value) || value->op == IR_TRUNC;
  if (converts && ir_bits (ir_operand (value, 0)->type) >= 32
      && ir_bits (value->type) >= 32)
    return add_factors (n, p, ir_operand (value, 0));
  if (p->count == MAX_FACTORS || ir_is_inside (value, n->version))
    return false;
  p->factors[p->count++] = value;
  return true;
}

static bool
factorise (const nest *n, ir_node *value, product *p)
{
  *p = (product){ .constant = 1, .most = INT64_MAX };
  return add_factors (n, p, value);
}

/* Whether WHOLE has all of PART, and then in *REST what else it has.  */
static bool
divide_product (product whole, const product *part, product *rest)
{
  if (whole.constant % part->constant)
    return false;
  whole.constant /= part->constant;
  for (unsigned i = 0; i < part->count; i++)
    {
      unsigned at = 0;
      while (at < whole.count && whole.factors[at] != part->factors[i])
        at++;
      if (at == whole.count)
        return false;
      whole.factors[at] = whole.factors[--whole.count];
    }
  *rest = whole;
  return true;
}

static ir_node *
emit_product (ir_builder *b, const product *p)
{
  ir_node *value = ir_i64 (b, 1);
  for (unsigned i = 0; i < p->count; i++)
    value = edit_exact (b, IR_MUL, value,
                        edit_resized (b, IR_SEXT, IR_I64, p->factors[i]));
  return edit_exact (b, IR_MUL, value, ir_i64 (b, p->constant));
}

/* Requires that P is as its type says, and so is any part of it.  */
static void
require_exact (nest *n, const product *p, const ir_node *loop)
{
  ir_builder b = ir_before (n->fn, n->version);
  ir_node *total = ir_i64 (&b, p->constant);
  ir_node *fine = ir_bool (&b, p->constant <= p->most);
  for (unsigned i = 0; i < p->count; i++)
    {
      ir_node *factor = edit_resized (&b, IR_SEXT, IR_I64, p->factors[i]);
      fine = both (&b, fine, ir_binary (&b, IR_SLE, ir_i64 (&b, 0), factor));
      factor = ir_binary_imm (&b, IR_SMAX, factor, 1);
      ir_node *carry = ir_binary (&b, IR_UMULH, total, factor);
      total = ir_binary (&b, IR_MUL, total, factor);
      fine = both (&b, fine, ir_binary_imm (&b, IR_EQ, carry, 0));
    }
  fine = both (&b, fine, ir_binary_imm (&b, IR_ULE, total, p->most));
  nest_require (n, fine, DAVIT_REASON_SUBSCRIPT, loop->location);
}

/* Choosing the row.  */

static bool
is_counter_value (const ir_node *value, const ir_node *loop)
{
  return value == ir_counter (loop)
         || (value->op == IR_TRUNC && value->flags & (IR_NSW | IR_NUW)
             && ir_operand (value, 0) == ir_counter (loop));
}

static bool
as_digit (const nest *n, ir_node *node, const ir_node *loop, digit *found)
{
  if (node->operands.count != 2 || !ir_is_int (node->type)
      || !is_counter_value (ir_operand (node, 0), loop))
    return false;
  const ir_node *dividend = ir_operand (node, 0);
  ir_node *by = ir_operand (node, 1);
  *found = (digit){ .node = node,
                    .is_remainder = node->op == IR_UREM || node->op == IR_SREM
                                    || node->op == IR_AND };
  if (node->op == IR_LSHR && by->op == IR_CONST && by->imm > 0 && by->imm < 31)
    by = ir_const (n->fn, by->type, (ir_int)1 << by->imm);
  else if (node->op == IR_AND && by->op == IR_CONST && by->imm < 1 << 30
           && int_is_power_of_two (by->imm + 1))
    by = ir_const (n->fn, by->type, by->imm + 1);
  else if (!is_division (node)
           || ((node->op == IR_SDIV || node->op == IR_SREM)
               && dividend->op == IR_TRUNC && !(dividend->flags & IR_NSW)))
    return false;
  return factorise (n, by, &found->divisor)
         && (found->divisor.count || found->divisor.constant > 1);
}

static digit_list
find_digits (const nest *n, const ir_node *loop)
{
  digit_list digits = { 0 };
  digit found;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (as_digit (n, node, loop, &found))
      VEC_PUSH (n->arena, digits, found);
  return digits;
}

/* A divisor that no other one divides.  */
static const product *
finest_divisor (const digit_list *digits)
{
  const product *finest = &digits->items[0].divisor;
  product rest;
  VEC_FOR_EACH (it, *digits)
    if (divide_product (*finest, &it->divisor, &rest))
      finest = &it->divisor;
  return finest;
}

static bool
are_subscripts (nest *n, const ir_node *loop, const digit_list *digits)
{
  ir_nodes values = { 0 };
  VEC_FOR_EACH (it, *digits)
    VEC_PUSH (n->arena, values, it->node);
  return leads_to_address (n->arena, values.count, values.items, loop);
}

static bool
has_long_rows (nest *n, const product *row)
{
  ir_int least = row->constant;
  for (unsigned i = 0; i < row->count && least > 0; i++)
    least = (least < LONG_ROW ? least : LONG_ROW)
            * range_of (n->algebra.ranges, row->factors[i]).lower;
  return least >= LONG_ROW;
}

/* A ring buffer's i % size alone says nothing of how many rows there are.  */
static bool
has_row_and_column (const digit_list *digits)
{
  bool seen[2] = { false, false };
  VEC_FOR_EACH (it, *digits)
    seen[it->is_remainder] = true;
  return seen[0] && seen[1];
}

/* Rewriting.  */

/* Loops to stand for LOOP.  ROWS is null if that may end inside one.  */
static grid
make_grid (nest *n, ir_node *loop, const product *row, const product *rows)
{
  ir_builder b = ir_before (n->fn, loop);
  grid g = { .width = emit_product (&b, row) };
  if (rows)
    {
      g.outer = ir_for (&b, ir_i64 (&b, 0), emit_product (&b, rows), 1);
      b = ir_at_end (n->fn, ir_body (g.outer));
      g.row_start = edit_exact (&b, IR_MUL, ir_counter (g.outer), g.width);
      g.inner = ir_for (&b, ir_i64 (&b, 0), g.width, 1);
    }
  else
    g = enter_rows (&b, ir_lower (loop), ir_upper (loop), g.width);
  g.outer->flags = g.inner->flags = loop->flags;
  return g;
}

/* IT in terms of the grid, where its divisor is ROWS whole rows.  */
static ir_node *
digit_in_grid (nest *n, const grid *g, const digit *it, const product *rows)
{
  ir_builder b = ir_before (n->fn, it->node);
  ir_node *value = ir_counter (g->outer), *count = emit_product (&b, rows);
  if (!it->is_remainder)
    value = edit_folded (&b, IR_UDIV, 0, value, count);
  else
    value = edit_exact (&b, IR_ADD, ir_counter (g->inner),
                        edit_exact (&b, IR_MUL,
                                    ir_binary (&b, IR_UREM, value, count),
                                    g->width));
  if (it->node->type == IR_I64)
    return value;
  value = ir_convert (&b, IR_TRUNC, it->node->type, value);
  value->flags = ir_operand (it->node, 0)->flags;
  return value;
}

static void
move_into_grid (nest *n, ir_node *loop, const grid *g, const ir_map *replaced)
{
  ir_builder b = ir_at_end (n->fn, ir_body (g->inner));
  ir_node *flat = edit_exact (&b, IR_ADD, g->row_start, ir_counter (g->inner));
  reindex_loops (&b, loop, 1, &flat);
  edit_update_block (replaced, ir_body (g->inner));
}

/* Whether LOOP, which is innermost and long, is better off in groups of ROW
   iterations: a few, as for j / 2 or j % 2, which can then be unrolled.  */
static bool
wants_groups (nest *n, const ir_node *loop, const product *row,
              const digit_list *digits)
{
  return !row->count && row->constant <= LARGEST_GROUP
         && !loops_in (n->arena, ir_body (loop)).count
         && most_trips (n, loop) > (ir_int)LONG_ROW * row->constant
         && row->constant * node_count (loop) <= MAX_GROUP_NODES
         && are_subscripts (n, loop, digits) && n->device->has_vectors;
}

/* Leaves LOOP with whole groups of SIZE, and gives its ends to copies.  */
static grid
make_groups (nest *n, ir_node *loop, int64_t size)
{
  ir_builder b = ir_before (n->fn, loop);
  ir_node *lower = ir_lower (loop),
          *upper = ir_binary (&b, IR_SMAX, ir_upper (loop), lower);
  grid g = { .width = ir_i64 (&b, size) };
  ir_node *first = ceiling_quotient (&b, lower, g.width),
          *end = ir_binary (&b, IR_UDIV, upper, g.width);
  ir_node *start = edit_exact (&b, IR_MUL, first, g.width);
  ir_node *head_end = ir_binary (&b, IR_SMIN, start, upper),
          *stop = edit_exact (&b, IR_MUL, end, g.width);
  cut ends[] = { { head_end, start },
                 { stop, ir_binary (&b, IR_SMAX, start, stop) } };
  loop->operands.items[1] = upper;
  const loop_part *parts = partition_loop (n->fn, loop, 2, ends, 1);
  parts[0].loop->flags |= IR_RARE;
  parts[2].loop->flags |= IR_RARE;

  g.outer = ir_for (&b, first, end, 1);
  b = ir_at_end (n->fn, ir_body (g.outer));
  g.row_start = edit_exact (&b, IR_MUL, ir_counter (g.outer), g.width);
  g.inner = ir_for (&b, ir_i64 (&b, 0), g.width, 1);
  g.inner->unroll_limit = (uint64_t)size;
  return g;
}

static bool
unflatten (nest *n, ir_node *loop)
{
  digit_list digits = find_digits (n, loop);
  if (!digits.count
      || range_in (n->algebra.ranges, ir_lower (loop), loop->block).lower < 0)
    return false;
  const product *row = finest_divisor (&digits);
  product total, rows;
  bool is_whole = ir_is_const (ir_lower (loop), 0)
                  && factorise (n, ir_upper (loop), &total)
                  && divide_product (total, row, &rows);
  bool in_groups = !is_whole && wants_groups (n, loop, row, &digits);
  if (!(has_long_rows (n, row) && has_row_and_column (&digits))
      && !(is_whole && are_subscripts (n, loop, &digits)) && !in_groups)
    return false;

  if (is_whole)
    require_exact (n, &total, loop);
  grid g = in_groups ? make_groups (n, loop, row->constant)
                     : make_grid (n, loop, row, is_whole ? &rows : NULL);
  ir_map replaced = { .arena = n->arena };
  VEC_FOR_EACH (it, digits)
    if (divide_product (it->divisor, row, &rows))
      {
        require_exact (n, &it->divisor, loop);
        edit_replace (&replaced, it->node, digit_in_grid (n, &g, it, &rows));
      }
  move_into_grid (n, loop, &g, &replaced);
  nest_record (n, DAVIT_STEP_UNFLATTEN, loop, "unflattened");
  return true;
}

static bool
unflatten_one (nest *n)
{
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (is_counted (node) && !(node->flags & IR_RARE) && unflatten (n, node))
      return true;
  return false;
}

void
unflatten_loops (nest *n)
{
  for (unsigned done = 0; done < 2 * MAX_DIMENSIONS && unflatten_one (n);
       done++)
    nest_tidy (n);
}
