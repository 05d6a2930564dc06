/* Which values of a contraction are worth packing.
   SPDX-License-Identifier: GPL-3.0-or-later

   An operand is the last value that one side decides alone.  So whatever
   converts or scales it is done once, in the packing:

     sum += (float) a[i][k] * (q[j][k] * scale[j][k / 32])
            `-- by columns     `-- by rows

   So is a sum that one side decides, such as a norm.  */

#include "map/cpu/operands.h"

#include "loop/analysis/contraction.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/perfect.h"
#include "map/cpu/pack.h"

enum
{
  FEWEST_REPEATS = 4
};

static bool
has_fixed_loops (const lane_view *view, const ir_node *value,
                 const ir_node *rows)
{
  nest *n = view->nest;
  bool has_loop = false;
  for (const ir_node *up
       = value->op == IR_RESULT ? value->owner : ir_parent (value);
       up != view->loop; up = ir_parent (up))
    if (ir_is_loop (up))
      {
        bounder bd = nest_bounder (n);
        if (!is_counted (up) || ir_is_inside (ir_lower (up), rows)
            || ir_is_inside (ir_upper (up), rows)
            || !upper_bound (&bd, trip_count (&n->algebra, up),
                             domain_of (&n->algebra, rows->block)))
          return false;
        has_loop = true;
      }
  return has_loop;
}

/* Whether VALUE comes from loads that can be made ahead of time, once for all
   of SHARERS, which is ROWS, VIEW's loop or null.  */
static bool
can_make_early (const lane_view *view, ir_node *value, const ir_node *rows,
                const ir_node *sharers)
{
  nest *n = view->nest;
  node_set slice = slice_to_pack (n, value, view->loop, rows);
  if (sharers && set_has (&slice, ir_counter (sharers)))
    return false;
  for (unsigned i = 0; i < view->loop->results.count; i++)
    if (set_has (&slice, ir_carried (view->loop, i)))
      return false;
  bool has_load = false;
  IR_FOR_EACH_NESTED (node, ir_body (rows))
    if (set_has (&slice, node))
      {
        bool is_inside = ir_is_inside (node, view->loop);
        if (node->op == IR_CALL || node->op == IR_LOCAL
            || (!is_inside && sharers != view->loop)
            || (node->op == IR_LOAD
                && is_written_within (n, nest_access (n, node), rows)))
          return false;
        for (unsigned i = 0; ir_is_loop (node) && i < node->results.count; i++)
          if (value->op != IR_LOAD && node != ir_statement_of (value)
              && set_has (&slice, ir_carried (node, i)))
            return false;
        has_load |= is_inside && node->op == IR_LOAD;
      }
  return has_load && has_fixed_loops (view, value, rows);
}

typedef struct finder
{
  const lane_view *view;
  const ir_node *rows, *sharers;
  bool packs_loads;
  node_set used, paired; /* By what is not packed; by a dot of those.  */
  ir_nodes found;
  node_set packed_sums;
} finder;

/* Other integers stay as they were loaded, and keep their ranges.  */
static bool
is_operand (const finder *f, ir_node *node)
{
  bool by_rows = f->sharers == f->rows;
  bool is_made
      = node->op == IR_RESULT
        || (ir_can_speculate (node)
            && (ir_is_float (node->type) || set_has (&f->paired, node)));
  return varies (f->view, node) == by_rows
         && (node->op == IR_LOAD ? f->packs_loads : is_made)
         && can_make_early (f->view, node, f->rows, f->sharers);
}

static void
find_sums (finder *f, const ir_node *loop)
{
  VEC_FOR_EACH (sum, loop->results)
    if (set_has (&f->used, *sum) && (*sum)->type != IR_BOOL
        && is_operand (f, *sum))
      {
        VEC_PUSH (f->used.arena, f->found, *sum);
        set_add (&f->packed_sums, *sum);
      }
}

/* Whether the operand number INDEX of NODE only goes on with such a sum.  */
static bool
feeds_packed_sum (const finder *f, const ir_node *node, unsigned index)
{
  const ir_node *loop = ir_parent (node);
  return node->op == IR_YIELD && loop->op == IR_FOR && index
         && set_has (&f->packed_sums, loop->results.items[index - 1]);
}

static void
find_operands (finder *f, const ir_block *block)
{
  IR_FOR_EACH_NODE_REVERSE (node, block)
    {
      if (node->op == IR_FOR)
        find_sums (f, node);
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        find_operands (f, node->blocks[i]);
      bool is_value = node->op == IR_LOAD || ir_traits (node) & IR_PURE;
      if (is_value && !set_has (&f->used, node))
        continue;
      if (is_value && is_operand (f, node))
        VEC_PUSH (f->used.arena, f->found, node);
      else
        for (unsigned i = 0; i < node->operands.count; i++)
          {
            if (!feeds_packed_sum (f, node, i))
              set_add (&f->used, ir_operand (node, i));
            if (ir_is_dot (node->op))
              set_add (&f->paired, ir_operand (node, i));
          }
    }
}

static ir_nodes
shared_by (const lane_view *view, const ir_node *rows, const ir_node *sharers,
           bool packs_loads)
{
  finder f = { view,
               rows,
               sharers,
               packs_loads,
               .used.arena = view->nest->arena,
               .paired.arena = view->nest->arena,
               .packed_sums.arena = view->nest->arena };
  find_operands (&f, ir_body (view->loop));
  return f.found;
}

bool
can_tile (const lane_view *view, const ir_node *rows)
{
  nest *n = view->nest;
  return !n->in_parallel && jit_enabled (n->job, DAVIT_STEP_TILE)
         && perfect_inner (n, rows) == view->loop
         && is_freely_parallel (n, rows) && is_freely_parallel (n, view->loop)
         && columns_are_gapless (n, rows, view->loop)
         && shares_an_operand (n, rows, view->loop);
}

ir_nodes
shared_by_rows (const lane_view *view, const ir_node *rows)
{
  return shared_by (view, rows, rows, true);
}

ir_nodes
shared_by_columns (const lane_view *view, const ir_node *rows, bool loads_too)
{
  return is_rectangle (view->nest, rows, view->loop)
             ? shared_by (view, rows, view->loop, loads_too)
             : (ir_nodes){ 0 };
}

static bool
is_repeated (const lane_view *view, ir_node *load)
{
  nest *n = view->nest;
  node_set slice = slice_to_pack (n, load, view->loop, view->loop);
  double repeats = 1;
  for (ir_node *up = ir_parent (load); up != view->loop; up = ir_parent (up))
    if (up->op == IR_FOR && !walks_with (&slice, up))
      repeats *= expected_trips (n, up);
  return repeats >= FEWEST_REPEATS;
}

ir_nodes
repeated_loads (const lane_view *view)
{
  nest *n = view->nest;
  ir_nodes loads = { 0 };
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->node->op == IR_LOAD && ir_is_inside ((*a)->node, view->loop)
        && !n->in_parallel && layout_of (view, *a) >= LAYOUT_INTERLEAVED
        && layout_of (view, *a) != LAYOUT_LOCAL
        && is_repeated (view, (*a)->node)
        && can_make_early (view, (*a)->node, view->loop, NULL)
        && jit_enabled (n->job, DAVIT_STEP_TILE))
      VEC_PUSH (n->arena, loads, (*a)->node);
  return loads;
}
