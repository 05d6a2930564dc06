/* Running the rows of a wavefront in the lanes of vectors.
   SPDX-License-Identifier: GPL-3.0-or-later

       . . . . a 0         Each lane has a row, and trails the lane above.
       . . . a 1           So what it needs from its left is its own last
       . . a 2             result, and what it needs from above is that
       . a 3               lane's: both are still in registers.

   The band is first written as a scalar loop over the lanes, around one over
   the steps that carries those results.  Widening that does the rest, and
   transposes the stores into rows.  Only the top lane loads from above.  */

#include "map/cpu/diagonal.h"

#include "analysis/edit.h"
#include "loop/analysis/dependence.h"
#include "map/vector/lanes.h"
#include "map/vector/vectorise.h"
#include "scalar/opt.h"

enum
{
  MOST_LANES = 16,
  FURTHEST = 2, /* Of a neighbour, in rows or columns.  */
  MAX_NODES = 250
};

/* The part number of the loads from a table that are left in the band.  None
   is of an element that the band has stored, so the stores can wait.  */
#define NEIGHBOUR_SCOPE (CHOSEN_SCOPE - 1)

/* The steps since the lane that makes a neighbour did so.  If that is not
   positive, the neighbour is still in memory as it was.  */
static int
age_of (const diagonal *d, const neighbour *near)
{
  return -(near->columns + near->rows * d->lag);
}

/* Planning.  */

/* Whether STORE meets OTHER only ROWS and COLUMNS iterations on from it.  */
static bool
meets_only_at (nest *n, const diagonal *d, const memory_access *other,
               const memory_access *store, int rows, int columns)
{
  const distance elsewhere[] = { { d->rows, -UNLIMITED, rows - 1 },
                                 { d->rows, rows + 1, UNLIMITED },
                                 { d->columns, -UNLIMITED, columns - 1 },
                                 { d->columns, columns + 1, UNLIMITED } };
  for (unsigned i = 0; i < 4; i++)
    if (may_depend (
            n, other, store,
            (dependence_query){ d->rows, .distances = { elsewhere[i] } }))
      return false;
  return true;
}

/* Whether A's element is STORE's of ROWS rows further on, in some column.  If
   so, gives that.  */
static bool
find_column (nest *n, const diagonal *d, const memory_access *a,
             const memory_access *store, int rows, int *columns)
{
  algebra *al = &n->algebra;
  const memory_access *picks_row = first_on_path (store);
  const poly *down = poly_scale (al, stride_in (n, picks_row, d->rows), rows);
  const poly *gap = poly_subtract (al, a->offset, store->offset);
  if (!store->via)
    gap = poly_subtract (al, gap, down);
  else if (store->via->via
           || !poly_equal (poly_add (al, store->via->offset, down),
                           a->via->offset)
           || poly_factor (al, store->offset, ir_counter (d->rows), NULL)
                  ->count)
    return false;
  int64_t bytes, step = (int64_t)walk_direction (n, store) * store->bytes;
  if (!poly_is_constant (gap, &bytes) || bytes % step
      || bytes / step < -FURTHEST || bytes / step > FURTHEST)
    return false;
  *columns = (int)(bytes / step);
  return true;
}

static bool
add_neighbour (nest *n, diagonal *d, const memory_access *load,
               const memory_access *store)
{
  neighbour near = { load->node, store->node, -1, 0 };
  if (load->writes || load->array != store->array
      || load->node->type != ir_access_type (store->node))
    return false;
  while (!find_column (n, d, load, store, near.rows, &near.columns))
    if (++near.rows > FURTHEST)
      return false;
  bool is_earlier = near.rows < 0 || (near.rows == 0 && near.columns < 0);
  if (is_earlier != (age_of (d, &near) > 0)
      || (age_of (d, &near) == 0 && load->position > store->position)
      || !meets_only_at (n, d, load, store, near.rows, near.columns))
    return false;
  if (is_earlier && -near.columns > d->left_margin)
    d->left_margin = -near.columns;
  VEC_PUSH (n->arena, d->neighbours, near);
  return true;
}

/* Whether STORE fills a table, an element in each iteration, and all else
   that reaches the table is a neighbour.  */
static bool
add_table (nest *n, diagonal *d, const memory_access *store)
{
  if (!is_rooted (store->array) || ir_parent (store->node) != d->columns
      || store->bytes < 4 || !store->node->alias_scope
      || !walk_direction (n, store)
      || !meets_only_at (n, d, store, store, 0, 0))
    return false;
  VEC_FOR_EACH (a, n->accesses)
    if (*a != store && ir_is_inside ((*a)->node, d->rows)
        && may_share_memory (n, store, *a) && !add_neighbour (n, d, *a, store))
      return false;
  return true;
}

static bool
suits_lanes (const ir_node *loop)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (node->op == IR_CALL || node->op == IR_LOCAL
        || node->op == IR_SPECULATIVE_LOAD
        || node->flags & (IR_ERRNO | IR_RAISES)
        || !has_vector_form (node->type)
        || (node->operands.count
            && !has_vector_form (
                ir_operand (node, node->op == IR_STORE)->type)))
      return false;
  return node_count (loop) <= MAX_NODES;
}

diagonal
plan_diagonal (nest *n, const ir_node *rows, const ir_node *columns, int lag)
{
  const diagonal scalar = { rows, columns, lag, .lanes = 1 };
  if (!jit_enabled (n->job, DAVIT_STEP_VECTORISE)
      || !jit_enabled (n->job, DAVIT_STEP_DIAGONALS) || !suits_lanes (rows))
    return scalar;
  diagonal d = scalar;
  d.left_margin = 1;
  d.right_margin = lag - 1;
  unsigned widest = 4;
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_is_inside ((*a)->node, rows))
      {
        if (!add_table (n, &d, *a))
          return scalar;
        widest = (*a)->bytes > widest ? (*a)->bytes : widest;
      }
  d.lanes = 2 * n->job->target.vector_bytes / widest;
  d.lanes = d.lanes < MOST_LANES ? d.lanes : MOST_LANES;
  return d;
}

/* Writing the band.  */

typedef struct band
{
  const diagonal *plan;
  ir_node *top, *start;   /* Counted from zero.  */
  ir_node *lanes, *steps; /* The two loops.  */
  ir_map copies;
} band;

/* The counter of LOOP in its iteration number DONE, which is at least
   MARGIN.  Saying so lets tests for the table's edges fold.  */
static ir_node *
counter_at (nest *n, ir_builder *b, const ir_node *loop, ir_node *done,
            int margin)
{
  value_range range = range_of (n->algebra.ranges, ir_counter (loop));
  ir_node *counter = edit_flagged (b, IR_ADD, IR_NSW, ir_lower (loop), done);
  ir_int least = range.lower + margin < range.upper ? range.lower + margin
                                                    : range.upper;
  return IR_EMIT (b, IR_ASSUME, IR_I64, counter,
                  ir_const (n->fn, IR_I64, least),
                  ir_const (n->fn, IR_I64, range.upper));
}

static ir_node *
plus (ir_builder *b, ir_node *value, ir_node *factor, int scale)
{
  return edit_flagged (
      b, IR_ADD, IR_NSW, value,
      edit_flagged (b, IR_MUL, IR_NSW, factor, ir_i64 (b, scale)));
}

/* Loads what STORE wrote in ROW and COLUMN.  */
static ir_node *
load_element (nest *n, ir_builder *b, const diagonal *d, const ir_node *store,
              ir_node *row, ir_node *column)
{
  node_set needed = { .arena = n->arena };
  set_add (&needed, (ir_node *)d->columns);
  add_slice (&needed, ir_operand (store, 0), d->rows);
  ir_map map = { .arena = n->arena };
  ir_map_put (&map, ir_counter (d->rows), counter_at (n, b, d->rows, row, 0));
  ir_map_put (&map, ir_counter (d->columns),
              counter_at (n, b, d->columns, column, 0));
  ir_map_put (&needed, d->columns, NULL);
  clone_slice (b, ir_body (d->rows), &needed, &map);
  clone_slice (b, ir_body (d->columns), &needed, &map);
  ir_node *load = emit_load_like (b, store, ir_access_type (store),
                                  ir_mapped (&map, ir_operand (store, 0)));
  load->alias_scope = NEIGHBOUR_SCOPE;
  return load;
}

static void
copy_body (nest *n, ir_builder b, band *self, ir_node *steps)
{
  const diagonal *d = self->plan;
  self->lanes = ir_for (&b, ir_i64 (&b, 0), ir_i64 (&b, d->lanes), 1);
  b = ir_at_end (n->fn, ir_body (self->lanes));
  ir_node *lane = ir_counter (self->lanes);
  ir_map_put (&self->copies, ir_counter (d->rows),
              counter_at (n, &b, d->rows, plus (&b, self->top, lane, 1), 1));
  for (const ir_node *node = ir_body (d->rows)->first; node != d->columns;
       node = node->next)
    ir_clone (&b, node, &self->copies);
  ir_node *first = plus (&b, self->start, lane, -d->lag);
  self->steps = ir_for (&b, ir_i64 (&b, 0), steps, 1);
  b = ir_at_end (n->fn, ir_body (self->steps));
  ir_map_put (&self->copies, ir_counter (d->columns),
              counter_at (n, &b, d->columns,
                          plus (&b, first, ir_counter (self->steps), 1),
                          d->left_margin));
  ir_clone_contents (&b, ir_body (d->columns), &self->copies);
}

/* A new carried value that is NEWER one step later.  It starts as what STORE
   wrote ROWS and COLUMNS from the lane's first element.  */
static ir_node *
delayed (nest *n, const band *self, const ir_node *store, ir_node *newer,
         int rows, int columns)
{
  ir_builder b = ir_before (n->fn, self->steps);
  ir_node *lane = ir_counter (self->lanes), *one = ir_i64 (&b, 1);
  ir_node *row = plus (&b, plus (&b, self->top, lane, 1), one, rows);
  ir_node *column = plus (&b, plus (&b, self->start, lane, -self->plan->lag),
                          one, columns);
  unsigned index
      = ir_add_carried (n->fn, self->steps,
                        load_element (n, &b, self->plan, store, row, column));
  *ir_next (self->steps, index) = newer;
  return ir_carried (self->steps, index);
}

/* The last result of the lane above, which gave STORE the value OWN.  */
static ir_node *
from_above (nest *n, const band *self, const ir_node *store, ir_node *own,
            int columns)
{
  ir_builder b = ir_before (n->fn, ir_body (self->steps)->first);
  ir_node *lane = ir_counter (self->lanes), *one = ir_i64 (&b, 1);
  ir_node *column = plus (
      &b, plus (&b, self->start, ir_counter (self->steps), 1), one, columns);
  ir_node *loaded = load_element (n, &b, self->plan, store,
                                  plus (&b, self->top, one, -1), column);
  ir_node *above = ir_convert (&b, IR_TRUNC, IR_I32, plus (&b, lane, one, -1));
  return ir_select (&b, ir_binary_imm (&b, IR_EQ, lane, 0), loaded,
                    IR_EMIT (&b, IR_EXCHANGE, own->type, own, above));
}

/* Replaces the loads of STORE's earlier results by carried values.  */
static void
keep_in_registers (nest *n, band *self, const ir_node *store)
{
  const diagonal *d = self->plan;
  /* Both go by column, from FURTHEST to the left.  */
  ir_node *own[FURTHEST + 1], *above[2 * FURTHEST + 1];
  own[FURTHEST] = ir_operand (ir_map_get (&self->copies, store), 1);
  for (int at = FURTHEST - 1; at >= 0; at--)
    own[at] = delayed (n, self, store, own[at + 1], 0, at - FURTHEST);
  int newest = d->lag - 1;
  above[FURTHEST + newest]
      = from_above (n, self, store, own[FURTHEST - 1], newest);
  for (int at = FURTHEST + newest - 1; at >= 0; at--)
    above[at] = delayed (n, self, store, above[at + 1], -1, at - FURTHEST);

  VEC_FOR_EACH (near, d->neighbours)
    {
      ir_node *load = ir_map_get (&self->copies, near->load);
      if (near->store == store && age_of (d, near) > 0)
        ir_replace (load,
                    (near->rows ? above : own)[FURTHEST + near->columns]);
      else if (near->store == store)
        load->alias_scope = NEIGHBOUR_SCOPE;
    }
}

void
emit_diagonal (nest *n, ir_builder b, const diagonal *d, ir_node *top,
               ir_node *start, ir_node *steps)
{
  band self = { d, top, start, .copies.arena = n->arena };
  copy_body (n, b, &self, steps);
  IR_FOR_EACH_NODE (node, ir_body (d->columns))
    if (node->op == IR_STORE)
      keep_in_registers (n, &self, node);
  opt_remove_dead (n->fn, ir_body (self.lanes));
  opt_simplify (n->fn, ir_body (self.lanes));
  opt_hoist_invariants (n->fn, ir_body (self.lanes));
  nest_refresh (n);
  lane_view view = view_as_lanes (n, self.lanes);
  vectorise_strip (&view, ir_lower (self.lanes), d->lanes, false);
}
