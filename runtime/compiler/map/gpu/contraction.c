/* Tiles in shared memory and in registers, for contractions.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i, j                     each block: 128 by 128 of i and j
       s = c[i][j]                  each thread: 8 by 8 values of s
       for k                        for each slab of 16 values of k
         s += a[i][k] * b[k][j]       load the next slab of a and of b
       c[i][j] = s                    for k: add to all 64, from shared memory
                                      put the next slab there; barrier

   Each sum keeps its order.  Nothing is loaded or stored that the loops would
   not; elements past their bounds compute with zeros.  One bound of j may move
   with i.

   Tensor cores take a slab's terms in any order, and several to a word.  */

#include "map/gpu/contraction.h"

#include "analysis/slice.h"
#include "ir/make.h"
#include "loop/analysis/factors.h"
#include "map/gpu/access.h"
#include "map/gpu/tensor-cores.h"
#include "map/gpu/tiling.h"

/* Bounds.  */

static void
give_counter (const tiling *t, ir_builder *b, ir_map *map, const ir_node *loop,
              ir_node *value)
{
  value_range range = range_of (t->nest->algebra.ranges, ir_counter (loop));
  ir_map_put (map, ir_counter (loop),
              value ? known_within (b, value, range.lower, range.upper)
                    : ir_undef (b->fn, IR_I64));
}

/* VALUE for counters that the loops reach, any of which may be null.  */
static ir_node *
value_at (const tiling *t, ir_builder *b, ir_node *value, ir_node *row,
          ir_node *column, ir_node *depth)
{
  arena *memory = t->nest->arena;
  node_set needed = { .arena = memory };
  add_slice (&needed, value, t->loops[ROWS]);
  ir_map map = { .arena = memory };
  give_counter (t, b, &map, t->loops[ROWS], row);
  give_counter (t, b, &map, t->loops[COLUMNS], column);
  give_counter (t, b, &map, t->sum, depth);
  IR_FOR_EACH_NESTED (node, ir_body (t->loops[ROWS]))
    if (set_has (&needed, node) && !ir_is_loop (node))
      ir_clone (b, node, &map);
  return ir_mapped (&map, value);
}

/* The lower or UPPER bound of the columns in ROW.  */
static ir_node *
column_bound (const tiling *t, ir_builder *b, ir_node *row, bool upper)
{
  return value_at (t, b, ir_operand (t->loops[COLUMNS], upper), row, NULL,
                   NULL);
}

/* The widest that the bound is from the row FIRST to LAST.  */
static ir_node *
widest_bound (const tiling *t, ir_builder *b, ir_node *first, ir_node *last,
              bool upper)
{
  return ir_binary (b, upper ? IR_SMAX : IR_SMIN,
                    column_bound (t, b, first, upper),
                    column_bound (t, b, last, upper));
}

static ir_node *
overlaps (ir_builder *b, ir_node *first, ir_node *last, ir_node *lower,
          ir_node *upper)
{
  return ir_binary (
      b, IR_AND, ir_binary (b, IR_SLE, lower, last),
      ir_binary (b, IR_SLT, ir_binary (b, IR_SMAX, first, lower), upper));
}

/* Whether the loops reach ROW and COLUMN.  With one of them null, whether they
   reach the other anywhere in the tile's rows, or in any column.  */
static ir_node *
is_reached (const tiling *t, ir_builder *b, ir_node *row, ir_node *column)
{
  if (!row)
    return overlaps (b, column, column,
                     widest_bound (t, b, t->corner[ROWS], t->last_row, false),
                     widest_bound (t, b, t->corner[ROWS], t->last_row, true));
  ir_node *is_row = ir_binary (b, IR_SLE, row, t->last_row);
  row = ir_binary (b, IR_SMIN, row, t->last_row);
  ir_node *lower = column_bound (t, b, row, false);
  column = column ? column : lower;
  return ir_binary (
      b, IR_AND, is_row,
      overlaps (b, column, column, lower, column_bound (t, b, row, true)));
}

static ir_node *
plus (ir_builder *b, ir_node *value, int64_t constant)
{
  return edit_exact (b, IR_ADD, value, ir_i64 (b, constant));
}

/* Slabs.  A thread moves runs of neighbouring elements.  */

typedef struct run
{
  const operand *operand;
  unsigned length;
  ir_node *across, *down; /* Where it starts in the slab.  */
  ir_node *values[WIDEST_ACCESS];
} run;

typedef VEC (run) run_list;

static run_list
plan_runs (const tiling *t, ir_builder *b)
{
  run_list runs = { 0 };
  for (const operand *o = t->operands; o < t->operands + t->operand_count; o++)
    {
      unsigned width = SIDE_THREADS * t->side[o->side],
               each = width * t->depth / THREADS,
               length = WIDEST_ACCESS / ir_bytes (o->type);
      length = length < each ? length : each;
      unsigned in_line = (o->along_depth ? t->depth : width) / length;
      ir_node *thread = t->thread;
      ir_node *along = plus_times (
          b, ir_i64 (b, 0), ir_binary_imm (b, IR_AND, thread, in_line - 1),
          length);
      ir_node *line
          = ir_binary_imm (b, IR_LSHR, thread, __builtin_ctz (in_line));
      for (unsigned i = 0; i < each / length; i++)
        {
          ir_node *at = plus (b, line, i * THREADS / in_line);
          VEC_PUSH (t->nest->arena, runs,
                    (run){ o, length, .across = o->along_depth ? at : along,
                           .down = o->along_depth ? along : at });
        }
    }
  return runs;
}

/* The counters of element I of R, in the slab from DEPTH on.  */
typedef struct point
{
  ir_node *at[SIDES], *depth;
} point;

static point
point_in_run (const tiling *t, ir_builder *b, const run *r, unsigned i,
              ir_node *depth)
{
  const operand *o = r->operand;
  point p = { .depth = plus (b, plus_times (b, depth, r->down, t->parts),
                             o->along_depth ? i * t->parts : 0) };
  p.at[o->side] = plus (b, plus_times (b, t->corner[o->side], r->across, 1),
                        o->along_depth ? 0 : i);
  return p;
}

static ir_node *
is_loaded (const tiling *t, ir_builder *b, point p, bool is_whole_slab)
{
  ir_node *reached = is_reached (t, b, p.at[ROWS], p.at[COLUMNS]);
  return is_whole_slab
             ? reached
             : ir_binary (b, IR_AND, reached,
                          ir_binary (b, IR_SLT, p.depth, ir_upper (t->sum)));
}

static ir_node *
load_at (const tiling *t, ir_builder *b, const run *r, point p)
{
  return value_at (t, b, r->operand->load, p.at[ROWS], p.at[COLUMNS], p.depth);
}

static ir_node *
load_if_reached (const tiling *t, ir_builder *b, const run *r, point p,
                 bool is_whole_slab)
{
  ir_node *guard = ir_if (b, is_loaded (t, b, p, is_whole_slab));
  ir_builder in = ir_at_end (b->fn, guard->blocks[0]);
  ir_node *value = load_at (t, &in, r, p);
  return ir_merge (b->fn, guard, value, ir_const (b->fn, value->type, 0));
}

typedef enum certainty
{
  IS_REACHED,
  IS_IN_WHOLE_SLAB,
  MAY_BE_PAST_END
} certainty;

/* The word at P, if its terms are neighbours in memory; else null.  */
static ir_node *
load_word (const tiling *t, ir_builder *b, const run *r, point p)
{
  ir_node *load = forward_load (t->nest, r->operand->load);
  if (t->parts == 1 || !load || ir_bytes (load->type) * t->parts != 4)
    return NULL;
  ir_node *word
      = emit_load_like (b, load, IR_I32,
                        value_at (t, b, ir_operand (load, 0), p.at[ROWS],
                                  p.at[COLUMNS], p.depth));
  word->flags |= IR_UNALIGNED;
  return word;
}

static ir_node *
load_element (const tiling *t, ir_builder *b, const run *r, point p,
              certainty known)
{
  ir_node *parts[4],
      *word = known == IS_REACHED ? load_word (t, b, r, p) : NULL;
  if (word)
    return word;
  for (unsigned i = 0; i < t->parts; i++, p.depth = plus (b, p.depth, 1))
    parts[i] = known == IS_REACHED
                   ? load_at (t, b, r, p)
                   : load_if_reached (t, b, r, p, known == IS_IN_WHOLE_SLAB);
  return t->parts == 1 ? make_bitcast (b, r->operand->type, parts[0])
                       : join_parts (b, parts, t->parts);
}

/* Loads R from a whole slab, in one piece if it can.  */
static void
load_run (const tiling *t, ir_builder *b, run *r, ir_node *depth)
{
  point points[WIDEST_ACCESS];
  for (unsigned i = 0; i < r->length; i++)
    points[i] = point_in_run (t, b, r, i, depth);
  ir_node *whole
      = ir_if (b, ir_binary (b, IR_AND, is_loaded (t, b, points[0], true),
                             is_loaded (t, b, points[r->length - 1], true)));
  ir_builder all = ir_at_end (b->fn, whole->blocks[0]),
             some = ir_at_end (b->fn, whole->blocks[1]);
  for (unsigned i = 0; i < r->length; i++)
    r->values[i] = ir_merge (
        b->fn, whole, load_element (t, &all, r, points[i], IS_REACHED),
        r->operand->along_depth
            ? ir_const (b->fn, r->operand->type, 0)
            : load_element (t, &some, r, points[i], IS_IN_WHOLE_SLAB));
}

/* Where the order is free, the threads that store runs along the depth are
   given neighbouring lines, and so different banks.  */
static ir_node *
line_in_slab (const tiling *t, ir_builder *b, ir_node *down)
{
  if (!t->has_tensor_cores)
    return down;
  unsigned length = WIDEST_ACCESS / t->widest;
  return plus_times (
      b, ir_binary_imm (b, IR_LSHR, down, __builtin_ctz (length)),
      ir_binary_imm (b, IR_AND, down, length - 1), t->depth / length);
}

static void
store_run (const tiling *t, ir_builder *b, const run *r, ir_node *which)
{
  const operand *o = r->operand;
  bool is_vector = !o->along_depth && r->length > 1;
  for (unsigned i = 0; i < (is_vector ? 1 : r->length); i++)
    {
      ir_node *value
          = is_vector ? ir_emit (b, IR_BUILD, ir_vector (o->type, r->length),
                                 r->length, r->values)
                      : r->values[i];
      ir_node *line
          = plus (b, line_in_slab (t, b, r->down),
                  t->has_tensor_cores ? i * t->depth / r->length : i);
      ir_store (b, in_slab (t, b, o, which, line, r->across), value)->flags
          = IR_PRIVATE;
    }
}

/* A thread's elements.  */

typedef struct element
{
  unsigned index[SIDES];
  ir_node *is_reached;
  ir_map values;
} element;

typedef VEC (element) element_list;

/* Where a thread's line number I lies in the tile.  Its lines come in short
   runs, so that neighbouring threads read neighbouring vectors.  */
static ir_node *
line_in_tile (const tiling *t, ir_builder *b, unsigned side, unsigned i)
{
  unsigned length = t->run[side];
  if (t->has_tensor_cores)
    return plus (b, t->position[side], i / length * 8 + i % length);
  return plus_times (
      b, ir_i64 (b, i / length * length * SIDE_THREADS + i % length),
      t->position[side], length);
}

/* Copies NODE, and keeps it from running for an element out of bounds.  */
static void
copy_guarded (ir_builder *b, element *e, ir_node *node)
{
  if (node->op == IR_ASSUME)
    ir_map_put (&e->values, node,
                ir_mapped (&e->values, ir_operand (node, 0)));
  else if (ir_can_speculate (node))
    ir_clone (b, node, &e->values);
  if (node->op == IR_ASSUME || ir_can_speculate (node))
    return;
  ir_node *guard = ir_if (b, e->is_reached);
  ir_builder in = ir_at_end (b->fn, guard->blocks[0]);
  ir_clone (&in, node, &e->values);
  for (unsigned i = 0; i < node->results.count + (node->type != IR_VOID); i++)
    {
      ir_node *value = node->results.count ? node->results.items[i] : node;
      ir_map_put (&e->values, value,
                  ir_merge (b->fn, guard, ir_mapped (&e->values, value),
                            ir_const (b->fn, value->type, 0)));
    }
}

/* Copies what comes ahead of the serial loop; or, AGAIN, only its
   arithmetic.  */
static void
open_element (const tiling *t, ir_builder *b, element *e, bool again)
{
  ir_node *at[SIDES];
  for (unsigned side = 0; side < SIDES; side++)
    {
      at[side] = plus_times (b, t->corner[side],
                             line_in_tile (t, b, side, e->index[side]), 1);
      ir_map_put (&e->values, ir_counter (t->loops[side]), at[side]);
    }
  e->is_reached = is_reached (t, b, at[ROWS], at[COLUMNS]);
  for (unsigned side = 0; side < SIDES; side++)
    for (ir_node *node = ir_body (t->loops[side])->first; !ir_is_loop (node);
         node = node->next)
      if (!again || ir_can_speculate (node) || node->op == IR_ASSUME)
        copy_guarded (b, e, node);
}

static element
start_element (const tiling *t, ir_builder *b, unsigned row, unsigned column)
{
  element e = { { row, column }, .values.arena = t->nest->arena };
  open_element (t, b, &e, false);
  for (unsigned i = 0; i < t->sum->results.count; i++)
    ir_map_put (&e.values, t->sum->results.items[i],
                ir_mapped (&e.values, *ir_initial (t->sum, i)));
  return e;
}

static void
copy_ending (const tiling *t, ir_block *block, element *e)
{
  ir_builder b = ir_at_end (t->nest->fn, block);
  for (ir_node *node = t->sum->next; node->next; node = node->next)
    ir_clone (&b, node, &e->values);
}

/* Finishes the neighbours from FIRST on, under one test if it can.  */
static void
finish_run (const tiling *t, ir_builder *b, element *first)
{
  element *last = first + t->run[COLUMNS] - 1;
  for (element *e = first; e <= last; e++)
    open_element (t, b, e, true);
  ir_node *whole
      = ir_if (b, ir_binary (b, IR_AND, first->is_reached, last->is_reached));
  ir_builder some = ir_at_end (b->fn, whole->blocks[1]);
  for (element *e = first; e <= last; e++)
    {
      copy_ending (t, whole->blocks[0], e);
      copy_ending (t, ir_if (&some, e->is_reached)->blocks[0], e);
    }
}

/* The sums.  Each element keeps its own as the results of the serial loop.  */

/* Makes LOOP carry them, as it is entered or LEFT.  */
static void
carry_sums (const tiling *t, element_list *elements, ir_node *loop, bool left)
{
  unsigned index = 0;
  VEC_FOR_EACH (e, *elements)
    VEC_FOR_EACH (result, t->sum->results)
      {
        ir_node *sum = ir_mapped (&e->values, *result);
        if (left)
          *ir_next (loop, index) = sum;
        else
          ir_add_carried (t->nest->fn, loop, sum);
        ir_map_put (&e->values, *result,
                    left ? loop->results.items[index]
                         : ir_carried (loop, index));
        index++;
      }
}

static void
read_lines (const tiling *t, ir_builder *b, const operand *o, ir_node *which,
            ir_node *down, ir_node **lines)
{
  unsigned length = t->run[o->side];
  ir_node *vector = NULL;
  for (unsigned i = 0; i < t->side[o->side]; i++)
    {
      if (i % length == 0)
        {
          vector = ir_load (
              b, ir_vector (o->load->type, length),
              in_slab (t, b, o, which, down, line_in_tile (t, b, o->side, i)));
          vector->flags = IR_PRIVATE;
        }
      lines[i] = ir_extract (b, vector, i % length, 1);
    }
}

static void
advance_element (const tiling *t, ir_builder *b, element *e)
{
  const ir_node *sum = t->sum;
  for (unsigned i = 0; i < sum->results.count; i++)
    ir_map_put (&e->values, ir_carried (sum, i),
                ir_mapped (&e->values, sum->results.items[i]));
  IR_FOR_EACH_NODE (node, ir_body (sum))
    if (node->op == IR_LOAD && !ir_map_get (&e->values, node))
      ir_map_put (&e->values, node, ir_undef (b->fn, node->type));
    else if (node->op != IR_LOAD && node->op != IR_YIELD)
      copy_guarded (b, e, node);
  for (unsigned i = 0; i < sum->results.count; i++)
    ir_map_put (&e->values, sum->results.items[i],
                ir_mapped (&e->values, *ir_next (sum, i)));
}

/* Tensor cores take all of slab WHICH at once, if COUNT terms are any.  Zeros
   fill it up.  */
static ir_node *
use_slab_at_once (const tiling *t, ir_builder b, element_list *elements,
                  ir_node *which, ir_node *count)
{
  ir_node *loop
      = ir_for (&b, ir_i64 (&b, 0),
                edit_folded (&b, IR_SMIN, 0, count, ir_i64 (&b, 1)), 1),
      *result = t->sum->results.items[0], *sums[MAX_SIDE * MAX_SIDE];
  carry_sums (t, elements, loop, false);
  b = ir_at_end (b.fn, ir_body (loop));
  for (unsigned i = 0; i < elements->count; i++)
    sums[i] = ir_mapped (&elements->items[i].values, result);
  multiply_slab (t, &b, which, sums);
  for (unsigned i = 0; i < elements->count; i++)
    ir_map_put (&elements->items[i].values, result, sums[i]);
  carry_sums (t, elements, loop, true);
  return loop;
}

/* Runs the first COUNT iterations from DEPTH on, out of slab WHICH.  */
static ir_node *
use_slab (const tiling *t, ir_builder b, element_list *elements,
          ir_node *which, ir_node *depth, ir_node *count)
{
  if (t->has_tensor_cores)
    return use_slab_at_once (t, b, elements, which, count);
  ir_node *loop = ir_for (&b, ir_i64 (&b, 0), count, 1);
  carry_sums (t, elements, loop, false);
  b = ir_at_end (b.fn, ir_body (loop));
  ir_node *counter = plus_times (&b, depth, ir_counter (loop), 1);
  for (const operand *o = t->operands; o < t->operands + t->operand_count; o++)
    {
      ir_node *lines[MAX_SIDE];
      read_lines (t, &b, o, which, ir_counter (loop), lines);
      VEC_FOR_EACH (e, *elements)
        ir_map_put (&e->values, o->load, lines[e->index[o->side]]);
    }
  VEC_FOR_EACH (e, *elements)
    {
      ir_map_put (&e->values, ir_counter (t->sum), counter);
      advance_element (t, &b, e);
    }
  carry_sums (t, elements, loop, true);
  return loop;
}

static void
store_runs (const tiling *t, ir_builder *b, const run_list *runs,
            ir_node *which)
{
  VEC_FOR_EACH (r, *runs)
    store_run (t, b, r, which);
  emit_barrier (b);
}

static unsigned
slab_terms (const tiling *t)
{
  return t->depth * t->parts;
}

/* While one slab is used, the next is on its way.  The last is loaded twice,
   which spares a test.  */
static void
use_whole_slabs (const tiling *t, ir_builder *b, element_list *elements,
                 ir_node *count)
{
  run_list runs = plan_runs (t, b);
  ir_node *first = ir_lower (t->sum);
  ir_builder in = ir_at_end (
      b->fn, ir_if (b, ir_binary_imm (b, IR_NE, count, 0))->blocks[0]);
  VEC_FOR_EACH (r, runs)
    load_run (t, &in, r, first);
  store_runs (t, &in, &runs, ir_i64 (b, 0));

  ir_node *last = plus (b, count, -1),
          *slabs = ir_for (b, ir_i64 (b, 0), count, 1),
          *slab = ir_counter (slabs);
  carry_sums (t, elements, slabs, false);
  in = ir_at_end (b->fn, ir_body (slabs));
  ir_node *which = ir_binary_imm (&in, IR_AND, slab, 1),
          *next = ir_binary (&in, IR_SMIN, plus (&in, slab, 1), last);
  VEC_FOR_EACH (r, runs)
    load_run (t, &in, r, plus_times (&in, first, next, slab_terms (t)));
  use_slab (t, in, elements, which, plus_times (&in, first, slab, t->depth),
            ir_i64 (b, t->depth))
      ->flags
      = IR_UNROLLED;
  store_runs (t, &in, &runs, ir_binary_imm (&in, IR_XOR, which, 1));
  carry_sums (t, elements, slabs, true);
}

static void
use_last_slab (const tiling *t, ir_builder *b, element_list *elements,
               ir_node *depth, ir_node *count)
{
  ir_builder in = ir_at_end (
      b->fn, ir_if (b, ir_binary_imm (b, IR_NE, count, 0))->blocks[0]);
  run_list runs = plan_runs (t, &in);
  VEC_FOR_EACH (r, runs)
    {
      for (unsigned i = 0; i < r->length; i++)
        r->values[i] = load_element (
            t, &in, r, point_in_run (t, &in, r, i, depth), MAY_BE_PAST_END);
      store_run (t, &in, r, ir_i64 (b, 0));
    }
  emit_barrier (&in);
  use_slab (t, *b, elements, ir_i64 (b, 0), depth, count)->flags = IR_RARE;
}

/* The whole.  */

/* A warp takes 4 by 8 of the threads, and so reads little shared memory.  */
static void
place_thread (tiling *t, ir_builder *b, ir_node *thread)
{
  t->thread = thread;
  if (t->has_tensor_cores)
    {
      place_in_warps (t, b);
      return;
    }
  ir_node *low = ir_binary_imm (b, IR_LSHR, thread, 3),
          *high = ir_binary_imm (b, IR_LSHR, thread, 5);
  t->position[COLUMNS] = plus_times (b, ir_binary_imm (b, IR_AND, thread, 7),
                                     ir_binary_imm (b, IR_AND, high, 1), 8);
  t->position[ROWS] = plus_times (b, ir_binary_imm (b, IR_AND, low, 3),
                                  ir_binary_imm (b, IR_LSHR, high, 1), 4);
}

/* The thread's number, in a form that no optimiser knows.  What is worked out
   from it then takes no registers earlier on.  */
static ir_node *
disguised_thread (const kernel *k, ir_builder *b)
{
  ir_node *number = ir_operand (k->thread, 0);
  return number_below (b,
                       IR_EMIT (b, IR_EXCHANGE, IR_I32, number,
                                ir_binary_imm (b, IR_AND, number, WARP - 1)),
                       THREADS);
}

/* Returns a builder for a tile that has some element.  */
static ir_builder
place_tile (tiling *t, const share *rows, const share *columns)
{
  const ir_node *loop = t->loops[ROWS];
  ir_builder b = ir_before (t->nest->fn, t->loops[ROWS]);
  t->corner[ROWS] = plus_times (&b, ir_lower (loop), rows->block, rows->width);
  b = ir_at_end (b.fn, ir_if (&b, ir_binary (&b, IR_SLT, t->corner[ROWS],
                                             ir_upper (loop)))
                           ->blocks[0]);
  ir_node *last = plus (&b, ir_upper (loop), -1);
  t->last_row = ir_binary (&b, IR_SMIN, last,
                           plus (&b, t->corner[ROWS], rows->width - 1));
  t->corner[COLUMNS]
      = plus_times (&b, widest_bound (t, &b, ir_lower (loop), last, false),
                    columns->block, columns->width);
  ir_node *has_any
      = overlaps (&b, t->corner[COLUMNS],
                  plus (&b, t->corner[COLUMNS], columns->width - 1),
                  widest_bound (t, &b, t->corner[ROWS], t->last_row, false),
                  widest_bound (t, &b, t->corner[ROWS], t->last_row, true));
  b = ir_at_end (b.fn, ir_if (&b, has_any)->blocks[0]);
  b.location = t->sum->location;
  return b;
}

void
tile_contraction (kernel *k, const band *it, bool with_tensor_cores)
{
  tiling t = plan_tiling (k, it, with_tensor_cores);
  ir_builder b = place_tile (&t, &it->dimensions[it->count - 2].share,
                             &it->dimensions[it->count - 1].share);
  place_thread (&t, &b, k->thread);

  element_list elements = { 0 };
  for (unsigned row = 0; row < t.side[ROWS]; row++)
    for (unsigned column = 0; column < t.side[COLUMNS]; column++)
      VEC_PUSH (t.nest->arena, elements, start_element (&t, &b, row, column));
  ir_node *trips = emit_trip_count (&b, t.sum),
          *whole = ir_binary_imm (&b, IR_UDIV, trips, slab_terms (&t));
  use_whole_slabs (&t, &b, &elements, whole);

  place_thread (&t, &b, disguised_thread (k, &b));
  use_last_slab (&t, &b, &elements,
                 plus_times (&b, ir_lower (t.sum), whole, slab_terms (&t)),
                 ir_binary_imm (&b, IR_AND, trips, slab_terms (&t) - 1));
  for (unsigned i = 0; i < elements.count; i += t.run[COLUMNS])
    finish_run (&t, &b, &elements.items[i]);
  ir_remove (t.loops[ROWS]);
}
