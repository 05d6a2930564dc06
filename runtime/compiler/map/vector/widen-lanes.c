/* Running scalar code once for each lane, in a loop, to keep it short.
   SPDX-License-Identifier: GPL-3.0-or-later

     y = erf (x)              in = x, on the stack
                              for each lane that runs
                                out[lane] = erf (in[lane])
                              y = out  */

#include "map/vector/widen.h"

/* Memory holds no bools.  */
static ir_type
held_as (ir_type element)
{
  return element == IR_BOOL ? IR_I32 : element;
}

/* A loop over the lanes that run.  */
typedef struct lane_loop
{
  widener *w;
  ir_node *loop, *lane;
  ir_builder in;
  ir_map map; /* From the old values to the lane's own.  */
} lane_loop;

static ir_node *
lane_address (lane_loop *l, ir_node *memory, ir_type element)
{
  return ir_index (&l->in, memory, l->lane, ir_bytes (held_as (element)));
}

static ir_node *
read_lane (lane_loop *l, ir_node *vector)
{
  ir_type element = ir_element (vector->type);
  ir_builder ahead = ir_before (l->in.fn, l->loop);
  if (element == IR_BOOL)
    vector = ir_convert (&ahead, IR_ZEXT, IR_I32, vector);
  ir_node *value
      = ir_load (&l->in, held_as (element),
                 lane_address (l, ir_spill (&ahead, vector), element));
  return element == IR_BOOL ? ir_binary_imm (&l->in, IR_NE, value, 0) : value;
}

/* Stores the lane's VALUE, and gives the vector of them all after the loop. */
static ir_node *
write_lane (lane_loop *l, ir_node *value)
{
  widener *w = l->w;
  ir_type type = ir_vector (held_as (value->type), w->lanes);
  ir_builder ahead = ir_before (w->b.fn, l->loop);
  ir_node *memory = ir_spill (&ahead, ir_const (w->b.fn, type, 0));
  ir_node *address = lane_address (l, memory, value->type);
  bool is_bool = value->type == IR_BOOL;
  ir_store (&l->in, address,
            is_bool ? ir_convert (&l->in, IR_ZEXT, IR_I32, value) : value);
  ir_node *all = ir_load (&w->b, type, memory);
  return is_bool ? ir_binary_imm (&w->b, IR_NE, all, 0) : all;
}

static lane_loop
count_up_to (widener *w, ir_node *count)
{
  ir_node *loop = ir_for (&w->b, ir_i64 (&w->b, 0), count, 1);
  return (lane_loop){ w,
                      loop,
                      ir_counter (loop),
                      ir_at_end (w->b.fn, ir_body (loop)),
                      { .arena = w->b.fn->arena } };
}

/* The lanes that run are listed first, which takes no branch to guess.  */
static lane_loop
open_lanes (widener *w)
{
  ir_node *lanes = ir_i64 (&w->b, w->lanes);
  if (!w->mask)
    return count_up_to (w, lanes);
  ir_node *list = IR_EMIT (&w->b, IR_LOCAL, IR_PTR, lanes);
  lane_loop l = count_up_to (w, lanes);
  ir_node *listed = ir_carried (
      l.loop, ir_add_carried (w->b.fn, l.loop, ir_i64 (&w->b, 0)));
  ir_node *end = ir_index (&l.in, list, listed, 1);
  ir_store (&l.in, end, ir_convert (&l.in, IR_TRUNC, IR_I8, l.lane));
  *ir_next (l.loop, 0) = ir_binary (
      &l.in, IR_ADD, listed,
      ir_convert (&l.in, IR_ZEXT, IR_I64, read_lane (&l, w->mask)));

  l = count_up_to (w, l.loop->results.items[0]);
  l.lane
      = ir_convert (&l.in, IR_ZEXT, IR_I64,
                    ir_load (&l.in, IR_I8, ir_index (&l.in, list, l.lane, 1)));
  return l;
}

/* Fetches what NODE uses from outside SCOPE, which may be null.  */
static void
fetch_operands (lane_loop *l, const ir_node *node, const ir_node *scope)
{
  widener *w = l->w;
  VEC_FOR_EACH (operand, node->operands)
    if (!ir_map_get (&l->map, *operand)
        && !(scope && ir_is_inside (*operand, scope)))
      {
        ir_node *value = varies (w->view, *operand)
                             ? read_lane (l, widened (w, *operand))
                             : ir_mapped (&w->scalars, *operand);
        ir_map_put (&l->map, *operand, value);
      }
}

void
call_by_lane (widener *w, const ir_node *call)
{
  lane_loop l = open_lanes (w);
  fetch_operands (&l, call, NULL);
  define (w, call, write_lane (&l, ir_clone (&l.in, call, &l.map)));
}

/* An address that moves evenly is cheaper to work out than to fetch.  */
static void
step_address (lane_loop *l, const memory_access *a)
{
  const poly *stride = lane_stride (l->w->view, a);
  if (!stride || is_serial (l->w->view, ir_operand (a->node, 0)))
    return;
  widener *w = l->w;
  ir_builder ahead = ir_before (w->b.fn, l->loop);
  ir_node *first
      = ir_binary (&ahead, IR_PTRADD, ir_mapped (&w->scalars, a->base),
                   poly_emit (&ahead, a->offset, &w->scalars));
  ir_node *step = poly_emit (&ahead, stride, &w->scalars);
  ir_map_put (&l->map, ir_operand (a->node, 0),
              ir_binary (&l->in, IR_PTRADD, first,
                         ir_binary (&l->in, IR_MUL, l->lane, step)));
}

void
run_serial_part (widener *w)
{
  lane_loop l = open_lanes (w);
  IR_FOR_EACH_NODE (node, w->view->serial_part.last->block)
    if (is_serial (w->view, node))
      {
        if (ir_is_load_or_store (node))
          step_address (&l, nest_access (w->view->nest, node));
        fetch_operands (&l, node, NULL);
        ir_clone (&l.in, node, &l.map);
      }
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
  lane_loop l = open_lanes (w);
  IR_FOR_EACH_NESTED (node, arm)
    fetch_operands (&l, node, arm->owner);
  ir_clone_contents (&l.in, arm, &l.map);

  const ir_nodes *yielded = &arm->last->operands;
  ir_node **values = ARENA_ARRAY (w->b.fn->arena, ir_node *, yielded->count);
  for (unsigned i = 0; i < yielded->count; i++)
    values[i] = write_lane (&l, ir_mapped (&l.map, yielded->items[i]));
  return values;
}
