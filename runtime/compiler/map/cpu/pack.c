/* Copying an operand that is used many times into the order of its use.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i, j in a strip, k         for j in the strip, k
       ... b[j][k] ...                panel[k][j − first] = b[j][k]
                                    for i, j in the strip, k
                                      ... panel[k][j − first] ...

   However the operand lay, it is then contiguous, aligned and padded to whole
   vectors.  The copy is the value's own slice, under its own conditions, so it
   reads nothing that the source does not.  */

#include "map/cpu/pack.h"

node_set
slice_to_pack (nest *n, ir_node *value, ir_node *columns, const ir_node *rows)
{
  node_set slice = { .arena = n->arena };
  set_add (&slice, columns);
  add_slice (&slice, value, rows);
  ir_map_put (&slice, columns, NULL);
  return slice;
}

bool
walks_with (const node_set *slice, const ir_node *loop)
{
  VEC_FOR_EACH (arg, ir_body (loop)->args)
    if (set_has (slice, *arg))
      return true;
  return false;
}

static void
find_walks (arena *memory, panel *p, ir_node *node)
{
  if (node == p->columns)
    return;
  find_walks (memory, p, ir_parent (node));
  if (node->op == IR_FOR && walks_with (&p->slice, node))
    VEC_PUSH (memory, p->walks, node);
}

panel_list
plan_panels (nest *n, ir_builder *b, const ir_nodes *values, ir_node *columns,
             const ir_node *rows, unsigned lanes)
{
  panel_list panels = { 0 };
  VEC_FOR_EACH (value, *values)
    {
      panel p = { *value, .columns = columns, .rows = rows, .lanes = lanes,
                  .slice = slice_to_pack (n, *value, columns, rows) };
      find_walks (n->arena, &p, ir_parent (*value));
      p.page_bytes = ir_i64 (b, (int64_t)lanes * ir_bytes ((*value)->type));
      VEC_FOR_EACH (walk, p.walks)
        p.page_bytes
            = ir_binary (b, IR_MUL, p.page_bytes, emit_trip_count (b, *walk));
      VEC_PUSH (n->arena, panels, p);
    }
  return panels;
}

void
open_panels (ir_builder *b, panel_list *panels, unsigned pages, unsigned bytes)
{
  VEC_FOR_EACH (p, *panels)
    {
      ir_node *size = ir_binary_imm (b, IR_MUL, p->page_bytes, pages);
      p->memory
          = IR_EMIT (b, IR_LOCAL, IR_PTR,
                     bytes ? ir_binary_imm (b, IR_SMAX, size, bytes) : size);
    }
}

/* Where the element for the present iteration lies.  MAP renames the
   counters.  */
static ir_node *
panel_address (ir_builder *b, const panel *p, ir_node *page, ir_node *lane,
               const ir_map *map)
{
  ir_node *index = page;
  VEC_FOR_EACH (walk, p->walks)
    {
      ir_node *step = ir_binary (
          b, IR_SUB, ir_mapped (map, ir_counter (*walk)), ir_lower (*walk));
      ir_node *trips
          = ir_binary (b, IR_SUB, ir_upper (*walk), ir_lower (*walk));
      index = ir_binary (b, IR_ADD, ir_binary (b, IR_MUL, index, trips), step);
    }
  index = ir_binary (b, IR_ADD, ir_binary_imm (b, IR_MUL, index, p->lanes),
                     lane);
  return ir_index (b, p->memory, index, ir_bytes (p->value->type));
}

ir_node *
fill_panel (ir_builder b, const panel *p, const ir_node *side,
            ir_node *counter, ir_node *page, ir_node *lane)
{
  ir_function *fn = b.fn;
  ir_map map = { .arena = fn->arena };
  ir_map_put (&map, ir_counter (side), counter);
  if (p->rows != p->columns)
    clone_slice (&b, ir_body (p->rows), &p->slice, &map);
  clone_slice (&b, ir_body (p->columns), &p->slice, &map);
  for (ir_node *up = ir_parent (p->value); up != p->columns;
       up = ir_parent (up))
    if (up->op == IR_FOR && !walks_with (&p->slice, up))
      run_at_most_once (fn, ir_mapped (&map, up));

  ir_node *copy = ir_mapped (&map, p->value);
  b = ir_after (fn, ir_statement_of (copy));
  ir_store (&b, panel_address (&b, p, page, lane, &map), copy)->flags
      = IR_PRIVATE;
  return ir_loop_around (copy);
}

void
read_panels (ir_function *fn, const panel_list *panels, ir_node *page,
             ir_node *first)
{
  VEC_FOR_EACH (p, *panels)
    {
      ir_builder b = ir_after (fn, ir_statement_of (p->value));
      ir_node *lane
          = first ? ir_binary (&b, IR_SUB, ir_counter (p->columns), first)
                  : ir_i64 (&b, 0);
      ir_node *load = ir_load (
          &b, p->value->type,
          panel_address (&b, p, page, lane, &(ir_map){ .arena = fn->arena }));
      load->flags = IR_PRIVATE;
      load->name = p->value->name;
      ir_replace (p->value, load);
      if (p->value->op != IR_RESULT)
        ir_remove (p->value);
    }
}

void
pack_in_lanes (nest *n, ir_node *loop, const ir_nodes *loads)
{
  ir_builder b = ir_before (n->fn, ir_body (loop)->first);
  ir_node *zero = ir_i64 (&b, 0);
  panel_list panels = plan_panels (n, &b, loads, loop, loop, 1);
  open_panels (&b, &panels, 1, 0);
  VEC_FOR_EACH (p, panels)
    fill_panel (b, p, loop, ir_counter (loop), zero, zero);
  read_panels (n->fn, &panels, zero, NULL);
}
