/* What a way of spreading loops costs on a GPU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "map/gpu/traffic.h"

#include "loop/analysis/estimate.h"
#include "loop/analysis/stride.h"
#include "map/gpu/access.h"
#include "map/gpu/kernel.h"
#include "map/gpu/parallel.h"

enum
{
  SECTOR = 32,
  /* The cache gives a warp so much at once.  */
  LINE = 128,
  /* Instructions of a warp that combine one carried value.  */
  COMBINING = 12
};

/* Of one instruction, for a whole warp.  */
static const double instruction = 0.25;
/* A scattered store finds no cache on its way, as a load does.  */
static const double store = 1.5;

/* Whether a thread that runs OWN by itself mostly finds A in the cache, having
   just loaded its neighbour.  */
static bool
is_cached (nest *n, const memory_access *a, const ir_block *own)
{
  int64_t step;
  for (const ir_node *in = a->node; !a->writes && in->block != own;)
    if (is_counted (in = ir_parent (in)) && has_step (n, a, in, &step)
        && step > -SECTOR / 4 && step < SECTOR / 4)
      return true;
  return false;
}

static double
sectors (nest *n, ir_node *access, const ir_node *loop, const ir_block *own)
{
  memory_access a = describe_access (&n->algebra, access);
  const poly *stride = stride_in (n, &a, loop);
  int64_t step;
  /* A thread's small locals are interleaved; its large ones lie apart.  */
  if (a.base->op == IR_LOCAL && ir_is_inside (a.base, loop))
    return ir_operand (a.base, 0)->op == IR_CONST
                   && ir_operand (a.base, 0)->imm <= (ir_int)WARP * SECTOR / 4
               ? (double)a.bytes / SECTOR
               : 1;
  /* Clamps and quotients mostly keep neighbours together.  */
  if (!stride)
    return a.base->op == IR_LOAD && moves_with (n, a.base, loop) ? 1 : 0.5;
  if (!poly_is_constant (stride, &step))
    return 1;
  step = step < 0 ? -step : step;
  double part = (double)step / (is_cached (n, &a, own) ? LINE : SECTOR);
  return part < 1.0 / WARP ? 1.0 / WARP : part < 1 ? part : 1;
}

static double
times_run (nest *n, const ir_node *control)
{
  return ir_is_loop (control) ? expected_trips (n, control) : 1;
}

static double
traffic_in_part (nest *n, const ir_block *block, const ir_node *loop,
                 const ir_block *own)
{
  double cost = 0;
  IR_FOR_EACH_NODE (node, block)
    {
      cost += instruction / WARP;
      if (ir_is_load_or_store (node))
        cost += sectors (n, node, loop, own)
                * (node->op == IR_STORE ? store : 1);
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        cost += times_run (n, node)
                * traffic_in_part (n, node->blocks[i], loop, own);
    }
  return cost;
}

double
traffic_along (nest *n, const ir_block *block, const ir_node *loop)
{
  return traffic_in_part (n, block, loop, block);
}

static double
cost_if_shared (nest *n, const ir_node *loop)
{
  double trips = expected_trips (n, loop);
  return (trips < WARP ? WARP : trips)
             * traffic_along (n, ir_body (loop), loop)
         + instruction * COMBINING * loop->results.count;
}

double
cooperative_traffic (nest *n, const ir_block *block, double *repeated)
{
  double cost = 0, by_each = 0;
  IR_FOR_EACH_NODE (node, block)
    {
      double whole = ir_is_load_or_store (node) ? 1 : instruction,
             part = whole, inner_part;
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        {
          whole += times_run (n, node)
                   * cooperative_traffic (n, node->blocks[i], &inner_part);
          part += times_run (n, node) * inner_part;
        }
      if (is_parallel (n, node) && cost_if_shared (n, node) < whole)
        whole = cost_if_shared (n, node), part = 0;
      cost += whole;
      by_each += part;
    }
  if (repeated)
    *repeated = by_each;
  return cost;
}

bool
is_shared_in_block (nest *n, const ir_node *node)
{
  return is_parallel (n, node)
         && cost_if_shared (n, node)
                < expected_trips (n, node)
                      * cooperative_traffic (n, ir_body (node), NULL);
}
