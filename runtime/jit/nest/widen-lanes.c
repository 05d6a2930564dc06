/* Running scalar code once for each lane, in a loop, to keep it short.
   SPDX-License-Identifier: GPL-3.0-or-later

     y = erf (x)              in = x, on the stack
                              for each lane that runs
                                out[lane] = erf (in[lane])
                              y = out  */

#include "jit/nest/widen.h"

/* Memory holds no bools.  */
static ir_type
held_as (ir_type element)
{
  return element == IR_BOOL ? IR_I32 : element;
}

static ir_node *
lane_address (ir_builder *b, ir_node *memory, const ir_node *lanes,
              ir_type element)
{
  return ir_index (b, memory, ir_counter (lanes),
                   ir_bytes (held_as (element)));
}

/* Loads at IN the lane of VECTOR that the loop LANES has reached.  */
static ir_node *
read_lane (ir_builder *in, ir_node *lanes, ir_node *vector)
{
  ir_type element = ir_element (vector->type);
  ir_builder ahead = ir_before (in->fn, lanes);
  if (element == IR_BOOL)
    vector = ir_convert (&ahead, IR_SEXT, IR_I32, vector);
  ir_node *value
      = ir_load (in, held_as (element),
                 lane_address (in, ir_spill (&ahead, vector), lanes, element));
  return element == IR_BOOL ? ir_binary_imm (in, IR_NE, value, 0) : value;
}

/* Stores VALUE at IN, and gives the vector of them all after LANES.  */
static ir_node *
write_lane (widener *w, ir_builder *in, ir_node *lanes, ir_node *value)
{
  ir_type type = ir_vector (held_as (value->type), w->lanes);
  ir_builder ahead = ir_before (in->fn, lanes);
  ir_node *memory = ir_spill (&ahead, ir_const (in->fn, type, 0));
  ir_node *address = lane_address (in, memory, lanes, value->type);
  bool is_bool = value->type == IR_BOOL;
  ir_store (in, address,
            is_bool ? ir_convert (in, IR_ZEXT, IR_I32, value) : value);
  ir_node *all = ir_load (&w->b, type, memory);
  return is_bool ? ir_binary_imm (&w->b, IR_NE, all, 0) : all;
}

/* Opens the loop over the lanes that run.  IN gets the place inside.  */
static ir_node *
open_lanes (widener *w, ir_builder *in)
{
  ir_node *lanes
      = ir_for (&w->b, ir_i64 (&w->b, 0), ir_i64 (&w->b, w->lanes), 1);
  *in = ir_at_end (w->b.fn, ir_body (lanes));
  if (w->mask)
    *in = ir_at_end (w->b.fn,
                     ir_if (in, read_lane (in, lanes, w->mask))->blocks[0]);
  return lanes;
}

/* Adds to MAP what NODE uses from outside SCOPE, which may be null.  */
static void
map_operands (widener *w, ir_builder *in, ir_node *lanes, const ir_node *node,
              const ir_node *scope, ir_map *map)
{
  VEC_FOR_EACH (operand, node->operands)
    if (!ir_map_get (map, *operand)
        && !(scope && ir_is_inside (*operand, scope)))
      ir_map_put (map, *operand,
                  varies (w->view, *operand)
                      ? read_lane (in, lanes, widened (w, *operand))
                      : ir_mapped (&w->scalars, *operand));
}

void
call_by_lane (widener *w, const ir_node *call)
{
  ir_builder in;
  ir_node *lanes = open_lanes (w, &in);
  ir_map map = { .arena = w->b.fn->arena };
  map_operands (w, &in, lanes, call, NULL, &map);
  define (w, call, write_lane (w, &in, lanes, ir_clone (&in, call, &map)));
}

bool
can_run_by_lane (const lane_view *view, const ir_block *arm)
{
  IR_FOR_EACH_NESTED (node, arm)
    {
      const memory_access *a = nest_access (view->nest, node);
      if (a && (a->writes || layout_of (view, a) == LAYOUT_LOCAL))
        return false;
    }
  return true;
}

ir_node **
run_by_lane (widener *w, const ir_block *arm)
{
  ir_builder in;
  ir_node *lanes = open_lanes (w, &in);
  ir_map map = { .arena = w->b.fn->arena };
  IR_FOR_EACH_NESTED (node, arm)
    map_operands (w, &in, lanes, node, arm->owner, &map);
  ir_clone_contents (&in, arm, &map);

  const ir_nodes *yielded = &arm->last->operands;
  ir_node **values = ARENA_ARRAY (w->b.fn->arena, ir_node *, yielded->count);
  for (unsigned i = 0; i < yielded->count; i++)
    values[i]
        = write_lane (w, &in, lanes, ir_mapped (&map, yielded->items[i]));
  return values;
}
