/* Copying an operand that is used many times into the order of its use.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i, j in a strip, k         for j in the strip, k
       ... b[j][k] ...                panel[k][j − first] = b[j][k]
                                    for i, j in the strip, k
                                      ... panel[k][j − first] ...

   However the operand lay, it is then contiguous, aligned and padded to whole
   vectors.  The copy is the load's own slice, under its own conditions, so it
   reads nothing that the source does not.  */

#include "loop/analysis/contraction.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/transform/transform.h"
#include "map/cpu/tile.h"
#include "map/vector/cost.h"

enum
{
  FEWEST_REPEATS = 4
};

static bool
has_fixed_loops (const lane_view *view, const ir_node *load,
                 const ir_node *rows)
{
  nest *n = view->nest;
  bool has_loop = false;
  for (const ir_node *up = ir_parent (load); up != view->loop;
       up = ir_parent (up))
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

/* Whether LOAD can be made ahead of time, once for all of ROWS.  */
static bool
can_load_early (const lane_view *view, ir_node *load, const ir_node *rows)
{
  nest *n = view->nest;
  node_set needed = { .arena = n->arena };
  /* The bounds of the columns are not part of it.  */
  set_add (&needed, view->loop);
  add_slice (&needed, load, rows);
  if (rows != view->loop && set_has (&needed, ir_counter (rows)))
    return false;
  for (unsigned i = 0; i < view->loop->results.count; i++)
    if (set_has (&needed, ir_carried (view->loop, i)))
      return false;
  IR_FOR_EACH_NESTED (node, ir_body (rows))
    if (set_has (&needed, node) && node != view->loop
        && (node->op == IR_CALL || node->op == IR_LOCAL
            || !ir_is_inside (node, view->loop)
            || (node->op == IR_LOAD
                && is_written_within (n, nest_access (n, node), rows))))
      return false;
  return true;
}

access_list
packable_loads (const lane_view *view, const ir_node *rows)
{
  nest *n = view->nest;
  access_list loads = { 0 };
  if (n->in_parallel || !jit_enabled (n->job, DAVIT_STEP_TILE)
      || perfect_inner (n, rows) != view->loop || !is_freely_parallel (n, rows)
      || !is_freely_parallel (n, view->loop)
      || !columns_are_gapless (n, rows, view->loop)
      || !shares_an_operand (n, rows, view->loop))
    return loads;
  /* What the rows share outside the sums is packed too.  */
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->node->op == IR_LOAD && ir_is_inside ((*a)->node, view->loop)
        && varies (view, (*a)->node)
        && has_fixed_loops (view, (*a)->node, rows)
        && can_load_early (view, (*a)->node, rows))
      VEC_PUSH (n->arena, loads, *a);
  return loads;
}

/* The loops between LOAD and COLUMNS whose counters it needs, outermost
   first.  */
static void
find_walks (nest *n, const ir_node *node, const ir_node *columns,
            const node_set *needed, ir_nodes *walks)
{
  if (node == columns)
    return;
  find_walks (n, ir_parent (node), columns, needed, walks);
  if (node->op != IR_FOR)
    return;
  VEC_FOR_EACH (arg, ir_body (node)->args)
    if (set_has (needed, *arg))
      {
        VEC_PUSH (n->arena, *walks, (ir_node *)node);
        return;
      }
}

typedef struct panel
{
  ir_node *memory, *first;
  ir_nodes walks;
  unsigned lanes, bytes;
} panel;

/* Where the element for the present iteration lies.  MAP renames the
   counters.  */
static ir_node *
panel_address (ir_builder *b, const panel *p, const ir_node *columns,
               const ir_map *map)
{
  ir_node *index = ir_i64 (b, 0);
  VEC_FOR_EACH (walk, p->walks)
    {
      ir_node *step = ir_binary (
          b, IR_SUB, ir_mapped (map, ir_counter (*walk)), ir_lower (*walk));
      ir_node *trips
          = ir_binary (b, IR_SUB, ir_upper (*walk), ir_lower (*walk));
      index = ir_binary (b, IR_ADD, ir_binary (b, IR_MUL, index, trips), step);
    }
  ir_node *lane
      = ir_binary (b, IR_SUB, ir_mapped (map, ir_counter (columns)), p->first);
  index = ir_binary (b, IR_ADD, ir_binary_imm (b, IR_MUL, index, p->lanes),
                     lane);
  return ir_index (b, p->memory, index, p->bytes);
}

/* The loops that the load does not walk with need to run only once.  */
static void
skip_repeats (ir_function *fn, const ir_node *load, const ir_node *columns,
              const panel *p, const ir_map *map)
{
  for (ir_node *up = ir_parent (load); up != columns; up = ir_parent (up))
    {
      bool repeats = up->op == IR_FOR;
      VEC_FOR_EACH (walk, p->walks)
        repeats &= *walk != up;
      if (repeats)
        run_at_most_once (fn, ir_mapped (map, up));
    }
}

/* Makes room for P at B.  Returns the slice of LOAD.  */
static node_set
open_panel (nest *n, ir_builder *b, ir_node *load, const ir_node *columns,
            panel *p)
{
  node_set needed = { .arena = n->arena };
  add_slice (&needed, load, columns);
  find_walks (n, ir_parent (load), columns, &needed, &p->walks);
  ir_node *size = ir_i64 (b, (int64_t)p->lanes * p->bytes);
  VEC_FOR_EACH (walk, p->walks)
    size = ir_binary (b, IR_MUL, size, emit_trip_count (b, *walk));
  p->memory = IR_EMIT (b, IR_LOCAL, IR_PTR, size);
  return needed;
}

/* Copies one COLUMN's part of the panel at B, and points LOAD at the panel. */
static void
fill_panel (ir_builder b, const panel *p, ir_node *load,
            const node_set *needed, const ir_node *columns, ir_node *column)
{
  ir_function *fn = b.fn;
  ir_map map = { .arena = fn->arena }, same = { .arena = fn->arena };
  ir_map_put (&map, ir_counter (columns), column);
  clone_slice (&b, ir_body (columns), needed, &map);
  skip_repeats (fn, load, columns, p, &map);
  b = ir_after (fn, ir_mapped (&map, load));
  ir_store (&b, panel_address (&b, p, columns, &map), ir_mapped (&map, load))
      ->flags
      = IR_PRIVATE;

  b = ir_before (fn, load);
  load->operands.items[0] = panel_address (&b, p, columns, &same);
  load->flags = IR_PRIVATE;
}

void
pack_loads (nest *n, ir_builder *b, const access_list *loads, ir_node *columns,
            ir_node *first, ir_node *end, unsigned lanes, ir_nodes *copiers)
{
  /* From the last, so that no slice has a load that is already packed.  */
  for (unsigned i = loads->count; i-- > 0;)
    {
      panel p = { .first = first,
                  .lanes = lanes,
                  .bytes = loads->items[i]->bytes };
      ir_node *load = loads->items[i]->node;
      node_set needed = open_panel (n, b, load, columns, &p);
      ir_node *copier = ir_for (b, first, end, 1);
      fill_panel (ir_at_end (n->fn, ir_body (copier)), &p, load, &needed,
                  columns, ir_counter (copier));
      VEC_PUSH (n->arena, *copiers, copier);
    }
}

static bool
is_repeated (const lane_view *view, ir_node *load)
{
  nest *n = view->nest;
  node_set needed = { .arena = n->arena };
  add_slice (&needed, load, view->loop);
  ir_nodes walks = { 0 };
  find_walks (n, ir_parent (load), view->loop, &needed, &walks);
  double repeats = 1;
  for (ir_node *up = ir_parent (load); up != view->loop; up = ir_parent (up))
    if (up->op == IR_FOR)
      repeats *= expected_trips (n, up);
  VEC_FOR_EACH (walk, walks)
    repeats /= expected_trips (n, *walk);
  return repeats >= FEWEST_REPEATS;
}

access_list
repeated_loads (const lane_view *view)
{
  nest *n = view->nest;
  access_list loads = { 0 };
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->node->op == IR_LOAD && ir_is_inside ((*a)->node, view->loop)
        && !n->in_parallel && layout_of (view, *a) >= LAYOUT_INTERLEAVED
        && layout_of (view, *a) != LAYOUT_LOCAL
        && has_fixed_loops (view, (*a)->node, view->loop)
        && is_repeated (view, (*a)->node)
        && can_load_early (view, (*a)->node, view->loop)
        && jit_enabled (n->job, DAVIT_STEP_TILE))
      VEC_PUSH (n->arena, loads, *a);
  return loads;
}

void
pack_in_lanes (nest *n, ir_node *loop, const access_list *loads)
{
  for (unsigned i = loads->count; i-- > 0;)
    {
      ir_node *load = loads->items[i]->node;
      panel p = { .first = ir_counter (loop),
                  .lanes = 1,
                  .bytes = loads->items[i]->bytes };
      ir_builder b = ir_before (n->fn, ir_body (loop)->first);
      node_set needed = open_panel (n, &b, load, loop, &p);
      fill_panel (b, &p, load, &needed, loop, ir_counter (loop));
    }
}
