/* Which contractions get tiles, and of what shape.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "map/gpu/tiling.h"

#include "loop/analysis/contraction.h"
#include "map/gpu/access.h"
#include "map/gpu/tensor-cores.h"
#include "target/gpu.h"

enum
{
  MAX_DEPTH = 16,
  MIN_DEPTH = 4,
  /* For one thread's sums, if two blocks are to share a processor.  */
  REGISTER_BYTES = 256,
  MAX_NODES = 48,
  SHORTEST = 33
};

/* What a tile can hold.  */

/* Whether VALUE can be worked out anywhere from the three counters.  */
static bool
is_portable (const tiling *t, ir_node *value, bool may_load)
{
  const ir_node *scope = t->loops[ROWS];
  node_set needed = { .arena = t->nest->arena };
  add_slice (&needed, value, scope);
  IR_FOR_EACH_NESTED (node, ir_body (scope))
    {
      if (!set_has (&needed, node))
        continue;
      if (node == t->sum || node == t->loops[COLUMNS])
        {
          for (unsigned i = 0; i < node->results.count; i++)
            if (set_has (&needed, ir_carried (node, i)))
              return false;
        }
      else if (node->op == IR_LOAD
                   ? !may_load || nodes_may_conflict (node, scope)
                   : !ir_can_speculate (node) && node->op != IR_ASSUME)
        return false;
    }
  return true;
}

static bool
add_operand (tiling *t, const contraction_operand *o)
{
  nest *n = t->nest;
  ir_node *load = o->load;
  bool by_column = set_has (&o->moves_with, t->loops[COLUMNS]);
  memory_access a = describe_access (&n->algebra, load);
  if ((by_column && set_has (&o->moves_with, t->loops[ROWS]))
      || t->operand_count == MAX_OPERANDS || !fits_in_vectors (load->type)
      || !is_portable (t, load, true))
    return false;
  int64_t step;
  t->operands[t->operand_count++]
      = (operand){ load, load->type, by_column,
                   .along_depth = has_step (n, &a, t->sum, &step) && step
                                  && step <= WIDEST_ACCESS };
  t->widest = a.bytes > t->widest ? a.bytes : t->widest;
  return true;
}

/* Whether both sides have operands, and each operand has just one side.  */
static bool
add_operands (tiling *t)
{
  const contraction *c = contraction_at (t->nest, t->sum, t->loops[ROWS]);
  unsigned sides = 0;
  for (unsigned i = c ? c->operands.count : 0; i-- > 0;)
    if (c->operands.items[i].is_index)
      continue;
    else if (add_operand (t, &c->operands.items[i]))
      sides |= 1u << t->operands[t->operand_count - 1].side;
    else
      return false;
  return sides == (1u << SIDES) - 1;
}

/* Whether elements past the bounds can go through the sum too.  */
static bool
has_simple_sum (const tiling *t)
{
  IR_FOR_EACH_NODE (node, ir_body (t->sum))
    if (!ir_can_speculate (node) && node->op != IR_LOAD
        && node->op != IR_ASSUME && node->op != IR_YIELD)
      return false;
  return true;
}

static bool
has_simple_bounds (const tiling *t)
{
  for (unsigned i = 0; i < 2; i++)
    if (!is_portable (t, ir_operand (t->loops[COLUMNS], i), false)
        || ir_is_inside (ir_operand (t->sum, i), t->loops[ROWS]))
      return false;
  return columns_are_gapless (t->nest, t->loops[ROWS], t->loops[COLUMNS]);
}

static bool
fit_tiling (const band *it, tiling *t)
{
  nest *n = it->nest;
  if (it->count < 2 || innermost (it)->results.count)
    return false;
  *t = (tiling){ n,
                 .loops
                 = { it->dimensions[it->count - 2].loop, innermost (it) },
                 .parts = 1 };
  IR_FOR_EACH_NESTED (node, ir_body (innermost (it)))
    if (node->op == IR_LOCAL || (ir_is_loop (node) && t->sum))
      return false;
    else if (ir_is_loop (node))
      t->sum = node;
  if (!t->sum || !is_counted (t->sum) || !t->sum->results.count
      || ir_parent (t->sum) != t->loops[COLUMNS]
      || ir_parent (t->loops[COLUMNS]) != t->loops[ROWS]
      || node_count (t->sum) > MAX_NODES
      || node_count (t->loops[ROWS]) > 4 * MAX_NODES || !has_simple_bounds (t)
      || most_trips (n, t->loops[ROWS]) < SHORTEST
      || most_trips (n, t->loops[COLUMNS]) < SHORTEST)
    return false;
  return has_simple_sum (t) && add_operands (t);
}

bool
is_contraction (const band *it)
{
  tiling t;
  return fit_tiling (it, &t);
}

bool
suits_tensor_cores (const band *it, enum davit_mma *form)
{
  tiling t;
  fit_tiling (it, &t);
  bool suits = fit_tensor_cores (&t);
  *form = t.form;
  return suits;
}

/* Sizes.  */

/* The padding keeps the threads of a warp in different banks.  */
static unsigned
slab_pitch (const tiling *t, const operand *o)
{
  unsigned padding = WIDEST_ACCESS * (t->has_tensor_cores ? 2 : 1);
  return SIDE_THREADS * t->side[o->side] + padding / ir_bytes (o->type);
}

static unsigned
slab_bytes (const tiling *t, const operand *o)
{
  return t->depth * slab_pitch (t, o) * ir_bytes (o->type);
}

ir_node *
in_slab (const tiling *t, ir_builder *b, const operand *o, ir_node *which,
         ir_node *down, ir_node *across)
{
  ir_node *line = plus_times (b, down, which, t->depth);
  return ir_index (b, o->slabs, plus_times (b, across, line, o->pitch),
                   ir_bytes (o->type));
}

static unsigned
shared_bytes (const tiling *t)
{
  unsigned bytes = 0;
  for (unsigned i = 0; i < t->operand_count; i++)
    bytes += 2 * slab_bytes (t, &t->operands[i]);
  return bytes;
}

/* Of the registers for one element's sums.  */
static unsigned
sum_bytes (const tiling *t)
{
  unsigned bytes = 0;
  VEC_FOR_EACH (result, t->sum->results)
    bytes += ir_bytes ((*result)->type) < 4 ? 4 : ir_bytes ((*result)->type);
  return bytes;
}

/* Whether a block needs all the registers of its processor.  */
static bool
runs_alone (const tiling *t)
{
  return t->side[ROWS] * t->side[COLUMNS] * sum_bytes (t) > REGISTER_BYTES;
}

unsigned
share_in_tiles (band *it, bool large, bool with_tensor_cores)
{
  tiling t;
  fit_tiling (it, &t);
  unsigned bytes = sum_bytes (&t), side[SIDES] = { MAX_SIDE, MAX_SIDE };
  /* Products that are not fused need registers too, and their time hides the
     loads of a smaller tile.  With bytes on tensor cores, a larger one
     spills.  */
  bool has_room = with_tensor_cores
                      ? ir_is_float (t.sum->results.items[0]->type)
                      : ir_has_flags_inside (nest_body (it->nest), IR_RELAXED);
  unsigned room = has_room ? 2 * REGISTER_BYTES : REGISTER_BYTES / 2;
  for (unsigned i = 0; i < SIDES; i++)
    if (!large || side[ROWS] * side[COLUMNS] * bytes > room
        || (t.operand_count > SIDES && !with_tensor_cores))
      side[COLUMNS - i] /= 2;
  it->fastest = it->count - 1;
  for (unsigned i = 0; i < SIDES; i++)
    it->dimensions[it->count - SIDES + i].share.width = SIDE_THREADS * side[i];
  return THREADS;
}

static void
allot_memory (tiling *t, kernel *k, const band *it)
{
  for (unsigned side = 0; side < SIDES; side++)
    {
      t->side[side] = it->dimensions[it->count - SIDES + side].share.width
                      / SIDE_THREADS;
      t->run[side] = t->widest > 4 ? 2 : 4;
    }
  /* The next slab waits in registers, of which doubles leave few.  */
  t->depth = t->side[ROWS] < MAX_SIDE || t->widest <= 4 ? MAX_DEPTH
             : runs_alone (t)                           ? MAX_DEPTH / 2
                                                        : MIN_DEPTH;
  if (t->has_tensor_cores)
    {
      t->run[ROWS] = 1, t->run[COLUMNS] = 2;
      t->depth = 4 * WIDEST_ACCESS / t->widest;
    }
  while (t->depth > MIN_DEPTH && shared_bytes (t) > GPU_SHARED_BYTES)
    t->depth /= 2;
  for (operand *o = t->operands; o < t->operands + t->operand_count; o++)
    {
      o->pitch = slab_pitch (t, o);
      o->slabs = share_memory (k, 2 * slab_bytes (t, o));
    }
}

tiling
plan_tiling (kernel *k, const band *it, bool with_tensor_cores)
{
  tiling t;
  fit_tiling (it, &t);
  if (with_tensor_cores)
    fit_tensor_cores (&t);
  allot_memory (&t, k, it);
  /* One block computes while the other waits at a barrier.  */
  k->launch->min_blocks = runs_alone (&t) ? 1 : 2;
  return t;
}
