/* Running a separable integer filter as two.
   SPDX-License-Identifier: GPL-3.0-or-later

     for j                                  for j in a strip, and a few more
       … Σ Σ a[r]·b[c]·x[i + r][j + c]        line[j] = Σ a[r]·x[i + r][j]
                                            for j in the strip
                                              … Σ b[c]·line[j + c]

   The sums are written out, or can be unrolled.  Each weight is a constant
   times some invariants, so that it is plain whether their matrix has rank
   one.  Sums that wrap may be regrouped at will.  */

#include "map/cpu/separable.h"

#include "analysis/slice.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/stride.h"
#include "scalar/opt.h"
#include "scalar/strips.h"

enum
{
  STRIP = 2048,
  WIDEST_WINDOW = 64,
  MOST_NODES = 1024,
  /* In a window.  */
  FEWEST_LOADS = 15,
  MOST_LOADS = 170,
  /* What the line costs, counted in taps.  */
  LINE_TAPS = 6
};

typedef struct term
{
  ir_node *value;
  const poly *weight; /* It has one term.  */
  int64_t column;     /* Of a tap, in iterations.  */
} term;

typedef VEC (term) term_list;

typedef struct filter
{
  nest *nest;
  ir_node *loop, *total;
  node_set parts; /* Of the total.  */
  unsigned nodes; /* That it has been followed through.  */
  int64_t stride;
  VEC (term_list) rows; /* Of taps, from left to right.  */
  term_list others;
} filter;

/* Taking the sum apart.  */

static const memory_access *
access_of (const filter *f, ir_node *value)
{
  ir_node *load = ir_is_extension (value) ? ir_operand (value, 0) : value;
  return load->op == IR_LOAD && ir_parent (load) == f->loop
             ? nest_access (f->nest, load)
             : NULL;
}

static bool
is_tap (filter *f, ir_node *value)
{
  const memory_access *a = access_of (f, value);
  const poly *stride = a ? stride_in (f->nest, a, f->loop) : NULL;
  int64_t bytes;
  if (!stride || !poly_is_constant (stride, &bytes) || bytes <= 0
      || ir_is_inside (a->base, f->loop)
      || is_written_within (f->nest, a, f->loop))
    return false;
  if (!f->rows.count)
    f->stride = bytes;
  return f->stride == bytes;
}

static bool
joins_row (const filter *f, term_list *row, term tap)
{
  const term *first = row->items;
  const memory_access *from = access_of (f, first->value),
                      *to = access_of (f, tap.value);
  int64_t bytes;
  if (first->value->op != tap.value->op || from->bytes != to->bytes
      || !constant_distance (from, to, &bytes) || bytes % f->stride
      || bytes / f->stride > WIDEST_WINDOW
      || bytes / f->stride < -WIDEST_WINDOW)
    return false;
  tap.column = first->column + bytes / f->stride;
  VEC_PUSH (f->nest->arena, *row, tap);
  term *at = &row->items[row->count - 1];
  for (; at > row->items && at[-1].column > tap.column; at--)
    at[0] = at[-1];
  *at = tap;
  return true;
}

static void
add_tap (filter *f, term tap)
{
  VEC_FOR_EACH (row, f->rows)
    if (joins_row (f, row, tap))
      return;
  term_list row = { 0 };
  VEC_PUSH (f->nest->arena, row, tap);
  VEC_PUSH (f->nest->arena, f->rows, row);
}

/* WEIGHT times what NODE scales its operand number INDEX by; or null.  */
static const poly *
scaled_weight (filter *f, const ir_node *node, unsigned index,
               const poly *weight)
{
  algebra *al = &f->nest->algebra;
  ir_node *by = ir_operand (node, !index);
  if (node->op == IR_SHL && !index && by->op == IR_CONST && by->imm >= 0
      && by->imm < 32)
    weight = poly_scale (al, weight, (int64_t)1 << by->imm);
  else if (node->op == IR_MUL && !ir_is_inside (by, f->loop))
    weight = poly_multiply (al, weight, poly_of (al, by));
  else
    return NULL;
  return weight && weight->count == 1 ? weight : NULL;
}

static void
collect (filter *f, ir_node *value, const poly *weight)
{
  if (!weight || ++f->nodes > MOST_NODES)
    {
      f->total = NULL;
      return;
    }
  if (ir_parent (value) == f->loop
      && (value->op == IR_ADD || value->op == IR_SUB))
    {
      set_add (&f->parts, value);
      collect (f, ir_operand (value, 0), weight);
      collect (f, ir_operand (value, 1),
               poly_scale (&f->nest->algebra, weight,
                           value->op == IR_SUB ? -1 : 1));
      return;
    }
  for (unsigned i = 0;
       ir_parent (value) == f->loop && value->operands.count == 2 && i < 2;
       i++)
    if (scaled_weight (f, value, i, weight))
      {
        collect (f, ir_operand (value, i),
                 scaled_weight (f, value, i, weight));
        return;
      }
  if (is_tap (f, value))
    add_tap (f, (term){ value, weight, 0 });
  else
    VEC_PUSH (f->nest->arena, f->others, (term){ value, weight, 0 });
}

/* Factoring the weights.  */

static poly_term
common_factor (const poly_term *one, const poly_term *other)
{
  poly_term common
      = { greatest_common_divisor (one->coefficient, other->coefficient),
          0,
          { 0 } },
      unused;
  for (unsigned i = 0; i < one->degree; i++)
    {
      common.atoms[common.degree++] = one->atoms[i];
      common.degree -= !poly_term_divide (other, &common, &unused);
    }
  return common;
}

/* Null unless it is exact.  */
static const poly *
quotient (algebra *al, const poly *dividend, const poly_term *divisor)
{
  poly_term result;
  if (!poly_term_divide (dividend->terms, divisor, &result)
      || result.coefficient % divisor->coefficient)
    return NULL;
  result.coefficient /= divisor->coefficient;
  return poly_from_term (al, &result);
}

/* The filter DOWN the first column, and the one ACROSS the first row.  */
static bool
factor (const filter *f, term_list *down, term_list *across)
{
  nest *n = f->nest;
  algebra *al = &n->algebra;
  const term_list *top = f->rows.items;
  poly_term common = top->items[0].weight->terms[0];
  VEC_FOR_EACH (row, f->rows)
    common = common_factor (&common, row->items[0].weight->terms);
  VEC_FOR_EACH (row, f->rows)
    VEC_PUSH (n->arena, *down,
              (term){ row->items[0].value,
                      quotient (al, row->items[0].weight, &common), 0 });
  VEC_FOR_EACH (tap, *top)
    VEC_PUSH (n->arena, *across,
              (term){ NULL,
                      quotient (al, tap->weight, down->items[0].weight->terms),
                      tap->column - top->items[0].column });
  for (unsigned r = 0; r < down->count; r++)
    for (unsigned c = 0; c < across->count; c++)
      {
        const term_list *row = &f->rows.items[r];
        const term *wanted = &across->items[c];
        const poly *weight
            = wanted->weight
                  ? poly_multiply (al, down->items[r].weight, wanted->weight)
                  : NULL;
        if (!weight || row->count != across->count
            || row->items[c].column - row->items[0].column != wanted->column
            || !poly_equal (weight, row->items[c].weight))
          return false;
      }
  return true;
}

/* Rewriting.  */

static ir_node *
weigh (const filter *f, ir_builder *b, ir_node *sum, const term *t)
{
  ir_node *weight = edit_resized (b, IR_SEXT, f->total->type,
                                  poly_emit (b, t->weight, NULL)),
          *product = edit_folded (b, IR_MUL, 0, t->value, weight);
  return sum ? ir_binary (b, IR_ADD, sum, product) : product;
}

/* TAP's value so many STEPS into the strip, at B.  AHEAD is before that.  */
static ir_node *
tap_at (const filter *f, ir_builder *ahead, ir_builder *b, ir_node *tap,
        ir_node *steps)
{
  ir_node *load = access_of (f, tap)->node;
  node_set needed = { .arena = f->nest->arena };
  ir_map map = { .arena = f->nest->arena };
  add_slice (&needed, ir_operand (load, 0), f->loop);
  ir_map_put (&map, ir_counter (f->loop), ir_lower (f->loop));
  clone_slice (ahead, ir_body (f->loop), &needed, &map);
  ir_node *address
      = ir_binary (b, IR_PTRADD, ir_mapped (&map, ir_operand (load, 0)),
                   edit_exact (b, IR_MUL, steps, ir_i64 (b, f->stride)));
  return ir_resize (b, tap->op, tap->type,
                    emit_load_like (b, load, load->type, address));
}

static ir_node *
place_in (ir_builder *b, ir_node *line, ir_node *index, ir_type type)
{
  return ir_binary (
      b, IR_PTRADD, line,
      edit_exact (b, IR_MUL, index, ir_i64 (b, ir_bytes (type))));
}

static void
separate (const filter *f, const term_list *down, const term_list *across)
{
  nest *n = f->nest;
  ir_builder b = ir_before (n->fn, f->loop);
  int64_t reach = across->items[across->count - 1].column;
  ir_node *line = IR_EMIT (&b, IR_LOCAL, IR_PTR,
                           ir_i64 (&b, (int64_t)(STRIP + 2 * WIDEST_WINDOW)
                                           * ir_bytes (f->total->type)));
  ir_node *count = edit_exact (
      &b, IR_ADD,
      edit_exact (&b, IR_SUB, ir_upper (f->loop), ir_lower (f->loop)),
      ir_i64 (&b, reach));
  ir_node *filler = ir_for (&b, ir_i64 (&b, 0), count, 1), *sum = NULL;
  declare_independent (n, filler);
  ir_builder ahead = ir_before (n->fn, filler);
  b = ir_at_end (n->fn, ir_body (filler));
  VEC_FOR_EACH (t, *down)
    sum = weigh (
        f, &b, sum,
        &(term){ tap_at (f, &ahead, &b, t->value, ir_counter (filler)),
                 t->weight, 0 });
  value_range range = range_of (n->algebra.ranges, sum);
  ir_op extension = range.lower < 0 ? IR_SEXT : IR_ZEXT;
  ir_type type = range_within (range, INT16_MIN, INT16_MAX)
                         || range_within (range, 0, UINT16_MAX)
                     ? IR_I16
                     : sum->type;
  ir_store (&b, place_in (&b, line, ir_counter (filler), type),
            ir_resize (&b, extension, type, sum));

  b = ir_before (n->fn, f->total);
  ir_node *index
      = edit_exact (&b, IR_SUB, ir_counter (f->loop), ir_lower (f->loop));
  sum = NULL;
  VEC_FOR_EACH (t, *across)
    {
      ir_node *at = edit_exact (&b, IR_ADD, index, ir_i64 (&b, t->column)),
              *kept = ir_load (&b, type, place_in (&b, line, at, type));
      sum = weigh (f, &b, sum,
                   &(term){ ir_resize (&b, extension, f->total->type, kept),
                            t->weight, 0 });
    }
  VEC_FOR_EACH (t, f->others)
    sum = weigh (f, &b, sum, t);
  range = range_of (n->algebra.ranges, f->total);
  ir_replace (f->total, IR_EMIT (&b, IR_ASSUME, sum->type, sum,
                                 ir_const (n->fn, sum->type, range.lower),
                                 ir_const (n->fn, sum->type, range.upper)));
  nest_record (n, DAVIT_STEP_SEPARABLE, f->loop, "filtered down, then across");
}

static bool
is_worth_it (const filter *f)
{
  unsigned rows = f->rows.count, columns = rows ? f->rows.items[0].count : 0;
  return f->total && rows * columns >= rows + columns + LINE_TAPS
         && f->rows.items[0].items[columns - 1].column
                    - f->rows.items[0].items[0].column
                <= WIDEST_WINDOW;
}

/* Separates at most one sum.  */
static bool
separate_in (nest *n, ir_node *loop)
{
  node_set parts = { .arena = n->arena };
  IR_FOR_EACH_NODE_REVERSE (node, ir_body (loop))
    if ((node->op == IR_ADD || node->op == IR_SUB) && node->type == IR_I32
        && !set_has (&parts, node))
      {
        filter f = { n, loop, node, .parts = parts };
        term_list down = { 0 }, across = { 0 };
        collect (&f, node, poly_constant (&n->algebra, 1));
        parts = f.parts;
        if (is_worth_it (&f) && factor (&f, &down, &across))
          {
            separate (&f, &down, &across);
            return true;
          }
      }
  return false;
}

/* The plans for other loops count on the shape of what they hold.  */
static bool
is_in_free_rows (nest *n, const ir_node *loop)
{
  const ir_node *rows = ir_loop_around (loop);
  if (!rows || !ir_is_inside (rows, n->version)
      || !is_freely_parallel (n, rows))
    return false;
  for (; rows && ir_is_inside (rows, n->version); rows = ir_loop_around (rows))
    if (loop_dependences (n, rows)->stencil)
      return false;
  return true;
}

/* The loads in BLOCK, were its loops unrolled; zero unless those are all short
   integer sums.  */
static unsigned
unrolled_loads (const ir_block *block)
{
  unsigned count = 0;
  IR_FOR_EACH_NODE (node, block)
    if (node->op == IR_FOR && is_counted (node) && node->results.count == 1
        && node->results.items[0]->type == IR_I32
        && ir_lower (node)->op == IR_CONST && ir_upper (node)->op == IR_CONST)
      {
        ir_int trips = ir_upper (node)->imm - ir_lower (node)->imm;
        unsigned inside = unrolled_loads (ir_body (node));
        if (trips < 1 || !inside || trips * inside > MOST_LOADS)
          return 0;
        count += (unsigned)trips * inside;
      }
    else if (node->blocks[0])
      return 0;
    else
      count += node->op == IR_LOAD && ir_is_int (node->type);
  return count;
}

static void
unroll_all (nest *n, const ir_node *loop)
{
  ir_nodes inner = loops_in (n->arena, ir_body (loop));
  VEC_FOR_EACH (sum, inner)
    {
      unroll_all (n, *sum);
      opt_unroll_loop (n->fn, *sum);
    }
}

/* LOOP runs at least once, so even loads can go ahead of it.  */
static void
hoist_weights (nest *n, ir_node *loop)
{
  IR_FOR_EACH_NODE_SAFE (node, ir_body (loop))
    {
      bool can_move = node->op == IR_LOAD
                          ? !is_written_within (n, nest_access (n, node), loop)
                          : ir_traits (node) & IR_PURE;
      VEC_FOR_EACH (operand, node->operands)
        can_move &= !ir_is_inside (*operand, loop);
      if (can_move)
        ir_move_before (node, loop);
    }
}

/* Works on a copy, which takes LOOP's place if it can be separated.  */
static void
try_separating (nest *n, ir_node *loop)
{
  unsigned loads = unrolled_loads (ir_body (loop));
  if (loads < FEWEST_LOADS || n->accesses.count + 2 * loads > MAX_ACCESSES)
    return;
  ir_builder b = ir_before (n->fn, loop);
  ir_node *copy = clone_between (&b, loop, ir_lower (loop), ir_upper (loop)),
          *strips = strip_mine (n->fn, copy, ir_i64 (&b, STRIP));
  unroll_all (n, copy);
  opt_simplify (n->fn, ir_body (copy));
  nest_refresh (n);
  hoist_weights (n, copy);
  nest_refresh (n);
  bool succeeds = separate_in (n, copy);
  if (succeeds)
    {
      declare_independent (n, copy);
      opt_remove_dead (n->fn, ir_body (copy));
    }
  ir_remove (succeeds ? loop : strips);
  nest_refresh (n);
}

void
separate_filters (nest *n)
{
  ir_nodes lines = { 0 };
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    if (loop->op == IR_FOR && !n->in_parallel && is_counted (loop)
        && is_freely_parallel (n, loop) && most_trips (n, loop) > WIDEST_WINDOW
        && is_in_free_rows (n, loop))
      VEC_PUSH (n->arena, lines, loop);
  VEC_FOR_EACH (loop, lines)
    try_separating (n, *loop);
  if (nest_has_record (n, DAVIT_STEP_SEPARABLE))
    nest_prepare (n);
}
