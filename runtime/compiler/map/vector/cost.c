/* Guessing how long loops take, with and without vectors.
   SPDX-License-Identifier: GPL-3.0-or-later

   A block takes the sum of its ops' throughputs, and an iteration at least the
   latency of what it carries.  An access that goes to a new cache line each
   time costs more.  Address arithmetic is free unless it feeds a gather.  */

#include "map/vector/cost.h"

#include "pass/libm.h"

enum
{
  CACHE_LINE = 64
};

static const double vector_op = 0.5, loop_overhead = 1;
static const double new_line = 4, further_line = 1.5;
static const double gathered_lane = 1.3, scattered_lane = 2, stalled_load = 30;

static const double load_latency = 5, gather_latency = 35, misprediction = 12;

/* Of a routine's ops, those that are neither folded away nor skipped.  They
   are too many for the CPU to overlap iterations, so each also waits.  */
static const double routine_share = 0.4, routine_wait = 0.3;
static const double routine_values = 4; /* Those that it holds at once.  */

static const double slow_masked_store = 16;
/* One that owns its lanes loads, blends and stores instead.  */
static const double rewritten_store = 3;

static double
larger (double a, double b)
{
  return a > b ? a : b;
}

/* The longest chain from what LOOP carries to VALUE; negative if none.  */
static double
chain_latency (arena *memory, const ir_node *loop, ir_node *value,
               double per_load, ir_map *known)
{
  if (!ir_is_inside (value, loop)
      || value == (loop->op == IR_FOR ? ir_counter (loop) : NULL))
    return -1;
  if (value->op == IR_ARG)
    return value->block == ir_body (loop) ? 0 : -1;
  double *longest = ir_map_get (known, value);
  if (longest)
    return *longest;
  longest = ARENA_NEW (memory, double);
  *longest = -1;
  ir_map_put (known, value, longest);

  ir_node *owner = value->op == IR_RESULT ? value->owner : NULL;
  if (owner && owner->op == IR_IF && is_seldom_branch (owner))
    return *longest = chain_latency (memory, loop, arm_value (value, 1),
                                     per_load, known);
  VEC_FOR_EACH (operand, (owner ? owner : value)->operands)
    *longest = larger (
        *longest, chain_latency (memory, loop, *operand, per_load, known));
  for (unsigned arm = 0; owner && owner->op == IR_IF && arm < 2; arm++)
    *longest = larger (*longest,
                       chain_latency (memory, loop,
                                      ir_operand (owner->blocks[arm]->last,
                                                  (unsigned)value->imm),
                                      per_load, known));
  if (*longest >= 0)
    *longest += owner                  ? 1
                : value->op == IR_LOAD ? per_load
                                       : scalar_latency (value);
  return *longest;
}

static double
carried_latency (nest *n, const ir_node *loop, double per_load)
{
  ir_map known = { .arena = n->arena };
  double longest = 0;
  for (unsigned i = 0; i < loop->results.count; i++)
    longest
        = larger (longest, chain_latency (n->arena, loop, *ir_next (loop, i),
                                          per_load, &known));
  return longest;
}

/* Whether A leaves its cache line in each iteration of LOOP.  */
static bool
jumps_in (nest *n, const memory_access *a, const ir_node *loop)
{
  const poly *stride = stride_in (n, a, loop);
  int64_t bytes;
  if (expected_trips (n, loop) <= 16 || !stride)
    return false;
  return !poly_is_constant (stride, &bytes) || bytes > CACHE_LINE
         || bytes < -CACHE_LINE;
}

static bool
is_packed (const ir_nodes *packed, const ir_node *node)
{
  if (packed)
    VEC_FOR_EACH (value, *packed)
      if (*value == node)
        return true;
  return false;
}

/* Marks what is computed for its own sake.  VIEW is null for scalar code.  */
static void
mark_computed (nest *n, const lane_view *view, const ir_nodes *packed,
               const ir_block *block, node_set *computed)
{
  IR_FOR_EACH_NODE_REVERSE (node, block)
    {
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        mark_computed (n, view, packed, node->blocks[i], computed);
      if (ir_traits (node) & (IR_PURE | IR_READS) && !set_has (computed, node)
          && !(ir_traits (node) & IR_WRITES))
        continue;
      set_add (computed, node);
      if (is_packed (packed, node))
        continue;
      const memory_access *a = nest_access (n, node);
      bool is_regular
          = a && a->offset
            && (view ? layout_of (view, a) != LAYOUT_SCATTERED
                           || is_transposable (view, a)
                     : stride_in (n, a, ir_loop_around (node)) != NULL);
      for (unsigned i = is_regular; i < node->operands.count; i++)
        set_add (computed, ir_operand (node, i));
    }
}

static bool
is_mostly_skipped (const ir_node *branch)
{
  return branch->flags & IR_RARE || is_seldom_branch (branch);
}

/* Scalar code.  */

static double
scalar_block_cycles (nest *n, const ir_block *block, const node_set *computed,
                     const ir_map *inner)
{
  double cycles = 0;
  IR_FOR_EACH_NODE (node, block)
    if (ir_is_loop (node))
      cycles += *(const double *)ir_map_get (inner, node);
    else if (set_has (computed, node))
      {
        const memory_access *a = nest_access (n, node);
        cycles += scalar_cycles (node);
        if (a && jumps_in (n, a, ir_loop_around (node)))
          cycles += new_line;
        for (unsigned arm = 0;
             node->op == IR_IF && !is_mostly_skipped (node) && arm < 2; arm++)
          cycles
              += 0.75
                 * scalar_block_cycles (n, node->blocks[arm], computed, inner);
      }
  return cycles;
}

double
scalar_iteration_cycles (nest *n, const ir_node *loop, const ir_map *inner)
{
  node_set computed = { .arena = n->arena };
  mark_computed (n, NULL, NULL, ir_body (loop), &computed);
  return larger (
      loop_overhead
          + scalar_block_cycles (n, ir_body (loop), &computed, inner),
      carried_latency (n, loop, load_latency));
}

/* Vector code.  */

typedef struct estimate
{
  const lane_view *view;
  const cpu_target *target;
  vector_shape shape;
  node_set computed;
  node_set needed_whole; /* Integers of which more than 16 bits matter.  */
} estimate;

/* The registers that a vector of ELEMENT bytes takes.  The widest ones issue
   more slowly.  */
static double
parts (const estimate *e, unsigned element)
{
  double bytes = (double)element * e->shape.lanes;
  double count = larger (1, bytes / e->target->vector_bytes);
  return bytes > 32 && e->target->vector_bytes > 32 ? 1.6 * count : count;
}

/* Counters and indices are narrowed where they can be.  */
static unsigned
element_bytes (const lane_view *view, const ir_node *node)
{
  const ir_node *model = node;
  if (node->operands.count && (node->type == IR_BOOL || node->op == IR_STORE))
    model = ir_operand (node, node->op == IR_STORE);
  if (model->type == IR_BOOL || model->type == IR_VOID)
    return 1;
  if (model->type == IR_PTR && model->op != IR_LOAD)
    return 4;
  if (model->type != IR_I64 || model->op == IR_LOAD || node->op == IR_STORE)
    return ir_bytes (model->type);
  value_range range = range_of (view->nest->algebra.ranges, model);
  bool is_scaling = model->op == IR_MUL || model->op == IR_SHL;
  return (range.lower >= INT32_MIN && range.upper <= INT32_MAX)
                 || (is_scaling && ir_operand (model, 1)->op == IR_CONST)
             ? 4
             : 8;
}

static bool
keeps_low_bits (const ir_node *node)
{
  return node->op == IR_ADD || node->op == IR_SUB || node->op == IR_MUL
         || node->op == IR_ASSUME || ir_is_extension (node)
         || ir_ops[node->op].shape == IR_SHAPE_BITWISE;
}

/* Follows opt_narrow, roughly.  */
static void
mark_needed_whole (estimate *e, const ir_block *block)
{
  node_set past_a_byte = { .arena = e->needed_whole.arena };
  IR_FOR_EACH_NODE_REVERSE (node, block)
    {
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        mark_needed_whole (e, node->blocks[i]);
      bool is_whole = set_has (&e->needed_whole, node);
      if (node->op == IR_TRUNC)
        is_whole = ir_bits (node->type) > 16;
      else if (node->op == IR_LSHR || node->op == IR_ASHR)
        is_whole |= set_has (&past_a_byte, node)
                    || ir_operand (node, 1)->op != IR_CONST
                    || ir_operand (node, 1)->imm > 8;
      else
        is_whole |= !keeps_low_bits (node);
      VEC_FOR_EACH (operand, node->operands)
        {
          if (is_whole)
            set_add (&e->needed_whole, *operand);
          if (node->op != IR_TRUNC || ir_bits (node->type) > 8)
            set_add (&past_a_byte, *operand);
        }
    }
}

/* Lanes get 16 bits once they overflow a register with 32.  */
static bool
gets_short_lanes (const estimate *e, const ir_node *node)
{
  if (node->type != IR_I32 || !keeps_low_bits (node)
      || 4 * e->shape.lanes <= e->target->vector_bytes)
    return false;
  value_range range = range_of (e->view->nest->algebra.ranges, node);
  return !set_has (&e->needed_whole, node)
         || range_within (range, INT16_MIN, INT16_MAX)
         || range_within (range, 0, UINT16_MAX);
}

/* The permutes for each register of A, if it looks up in a small table.  */
static unsigned
lookup_steps (const lane_view *view, const memory_access *a)
{
  nest *n = view->nest;
  if (a->writes || !a->offset || varies (view, a->base)
      || layout_of (view, a) != LAYOUT_SCATTERED
      || !jit_enabled (n->job, DAVIT_STEP_TABLES))
    return 0;
  ir_int span = 0;
  POLY_FOR_EACH (term, a->offset)
  {
    const poly *part = poly_from_term (&n->algebra, term);
    value_range range = poly_range (&n->algebra, part);
    if (!poly_has_atom_in (part, &view->varying))
      continue;
    if (term->coefficient != a->bytes
        && term->coefficient != -(int64_t)a->bytes)
      return 0;
    span += range.upper - range.lower;
  }
  return cpu_lookup_steps (&n->job->target, a->bytes, span / a->bytes + 1);
}

static double
access_cycles (const estimate *e, const memory_access *a, bool masked)
{
  nest *n = e->view->nest;
  double lanes = e->shape.lanes,
         whole = parts (e, a->bytes) * (a->writes ? 1 : vector_op);
  word shared;
  if (find_word (e->view, a, &shared))
    return parts (e, 4) + (shared.leader == a) * lanes * gathered_lane;
  if (lookup_steps (e->view, a))
    return 1
           + parts (e, a->bytes < 2 ? 2 : a->bytes)
                 * lookup_steps (e->view, a);
  const ir_node *around = ir_loop_around (a->node);
  bool jumps = jumps_in (n, a, around);
  /* With no instruction, each lane that is off needs an address of its own. */
  double for_mask = a->writes || !has_slow_masked_stores (n) ? 1.6 : 2.6;
  double by_lane = lanes * (a->writes ? scattered_lane : gathered_lane)
                   * (masked ? for_mask : 1) * (a->bytes < 4 ? 1.4 : 1);

  const memory_access *fields[TRANSPOSE_BYTES / 4];
  lane_layout layout = layout_of (e->view, a);
  switch (layout)
    {
    case LAYOUT_UNIFORM:
      return a->writes ? by_lane : vector_op;
    case LAYOUT_INTERLEAVED:
      if (masked && !can_mask (n, a))
        return by_lane;
      whole = parts (e, a->bytes)
              * (1
                 + vector_op
                       * (double)poly_constant_term (lane_stride (e->view, a))
                       / a->bytes);

      break;
    case LAYOUT_LOCAL:
      if (poly_has_atom_in (a->offset, &e->view->varying))
        return swept_elements (e->view, a)
                   ? swept_elements (e->view, a)
                         * (whole + vector_op * parts (e, a->bytes))
                   : by_lane;
      /* Side by side, long ones do not stay in the nearest cache.  */
      return whole * (masked && a->writes ? 2 : 1)
             + (is_small_local (a->base)
                    ? 0
                    : further_line * lanes * a->bytes / CACHE_LINE);
    case LAYOUT_STRIDED:
    case LAYOUT_SCATTERED:
      if (!masked && is_transposable (e->view, a))
        return lanes * a->bytes / TRANSPOSE_BYTES
                   * (lanes > 16 || a->writes ? 1.5 : 0.7)
               + 2 * whole + (lanes > 8 ? lanes / 8 : 0);
      return (by_lane + (jumps ? lanes * new_line : 0))
             * (!masked && find_record (e->view, a, fields)
                    ? 1.5 * a->bytes / TRANSPOSE_BYTES
                    : 1);
    default:
      whole *= layout == LAYOUT_REVERSED ? 2 : 1;
    }
  if (masked && a->writes && layout == LAYOUT_CONTIGUOUS
      && has_slow_masked_stores (n) && !e->shape.masked
      && is_reached_with (e->view, a, 0, NULL))
    whole *= rewritten_store;
  else if (masked && can_mask (n, a))
    whole *= a->writes && has_slow_masked_stores (n) ? slow_masked_store : 1.3;
  else if (masked)
    /* The back end loads whole vectors, but stores lane by lane.  */
    whole += a->writes ? lanes * scattered_lane : 6 * whole;
  if (jumps)
    whole += new_line
             + further_line * larger (0, lanes * a->bytes / CACHE_LINE - 1);
  return whole;
}

/* A load that takes in part of a recent store waits for it to reach the
   cache.  */
static double
forwarding_stall (const estimate *e)
{
  nest *n = e->view->nest;
  int64_t stride, gap;
  VEC_FOR_EACH (store, n->accesses)
    if ((*store)->node->op == IR_STORE && !is_serial (e->view, (*store)->node)
        && ir_is_inside ((*store)->node, e->view->loop)
        && poly_is_constant (lane_stride (e->view, *store), &stride))
      VEC_FOR_EACH (load, n->accesses)
        if (!(*load)->writes && ir_is_inside ((*load)->node, e->view->loop)
            && constant_distance (*load, *store, &gap) && gap >= stride
            && stride > 0 && gap < stride * e->shape.lanes
            && stride <= (int64_t)2 * (*store)->bytes)
          return stalled_load;
  return 0;
}

/* How much dearer a routine is for lack of registers.  */
static double
routine_spills (const estimate *e, const routine *lifted)
{
  double held = routine_values * parts (e, lifted->wide_cost ? 8 : 4);
  return 1 + 0.1 * larger (0, held / e->target->vector_registers - 1);
}

static double
op_cycles (const estimate *e, const ir_node *node)
{
  nest *n = e->view->nest;
  unsigned bytes
      = gets_short_lanes (e, node) ? 2 : element_bytes (e->view, node);
  double count = parts (e, bytes), lanes = e->shape.lanes;
  const routine *lifted = exact_routine (n->job, node);
  if (lifted)
    return routine_share * vector_op * routine_spills (e, lifted)
           * (lifted->narrow_cost * parts (e, 4)
              + lifted->wide_cost * parts (e, 8)
              + routine_wait * (lifted->narrow_cost + lifted->wide_cost));
  if (node->op == IR_CALL)
    return has_vector_call (n, node) ? 14 * count : lanes * (call_cycles + 5);
  if (node->op == IR_FDIV || node->op == IR_SQRT)
    return (bytes == 4 ? 4 : 5.5) * count;
  if (is_division (node))
    return bytes == 8
               ? lanes * 7
               : count * (varies (e->view, ir_operand (node, 1)) ? 12 : 4);
  bool is_converted = node->op == IR_SITOF || node->op == IR_UITOF
                      || node->op == IR_FTOSI || node->op == IR_FTOUI;
  bool has_long = node->type == IR_I64 || ir_operand (node, 0)->type == IR_I64;
  if (has_long && bytes == 8 && e->target->vector_bytes < 64
      && (is_converted || node->op == IR_MUL))
    return is_converted ? lanes * 1.5 : 3 * count;
  return node->op == IR_ASSUME ? 0 : vector_op * count;
}

/* Each lane's operands come through the stack.  */
static double
serial_cycles (const estimate *e, const ir_node *node, bool masked)
{
  double each = scalar_cycles (node), once = 0;
  for (unsigned i = node->op == IR_STORE; i < node->operands.count; i++)
    if (varies (e->view, ir_operand (node, i))
        && !is_serial (e->view, ir_operand (node, i)))
      each += vector_op;
  if (node == e->view->serial_part.last)
    {
      each += loop_overhead + 0.5 + masked;
      once = masked ? misprediction : 2 * branch_cycles;
    }
  return each * e->shape.lanes + once;
}

static double block_cycles (const estimate *, const ir_block *, bool masked);

static bool
lives_through (const ir_node *value, const ir_node *loop)
{
  return !ir_is_inside (value, loop)
         || (value->op == IR_ARG && value->block == ir_body (loop)
             && !ir_counted_loop (value));
}

/* Values that do not fit in registers go to and from the stack.  */
static double
spill_cycles (const estimate *e, const ir_node *loop)
{
  double held = 0;
  node_set counted = { .arena = e->view->nest->arena };
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    VEC_FOR_EACH (operand, node->operands)
      if (varies (e->view, *operand) && set_has (&e->computed, *operand)
          && !(e->view->in_tile && (*operand)->type == IR_BOOL)
          && lives_through (*operand, loop) && !set_has (&counted, *operand))
        {
          set_add (&counted, *operand);
          held += larger (1, (double)element_bytes (e->view, *operand)
                                 * e->shape.lanes / e->target->vector_bytes);
        }
  return 2 * larger (0, held - 0.6 * e->target->vector_registers);
}

/* How much longer the slowest lane stays in LOOP than the average one.  What
   floats decide changes smoothly from lane to lane, and what a remainder does
   is as good as random.  */
static double
unevenness (const estimate *e, const ir_node *loop)
{
  node_set exit = { .arena = e->view->nest->arena };
  add_slice (&exit, ir_go_on (loop), loop);
  double per_lane = varies (e->view, ir_go_on (loop)) ? 0.1 : 0;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (set_has (&exit, node) && is_division (node))
      return e->shape.lanes;
    else if (set_has (&exit, node)
             && ir_ops[node->op].shape == IR_SHAPE_FLOAT_COMPARE)
      per_lane = 0;
  return 1.2 + per_lane * e->shape.lanes;
}

static double
iteration_work (const estimate *e, const ir_node *loop, bool masked)
{
  return loop_overhead / e->shape.rows
         + block_cycles (e, ir_body (loop), masked) + spill_cycles (e, loop);
}

static double
inner_loop_cycles (const estimate *e, const ir_node *loop, bool masked)
{
  nest *n = e->view->nest;
  bool diverges = varies (e->view, loop);
  double work = iteration_work (e, loop, masked || diverges);
  double wait = carried_latency (n, loop, gather_latency) / e->shape.rows,
         trips = expected_trips (n, loop);
  if (!diverges)
    return trips * larger (work, wait);
  /* All wait for the slowest lane.  */
  work += parts (e, 4) * vector_op * (loop->results.count + 2);
  if (!masked && is_ragged (e->view, loop))
    return larger (0, trips - e->shape.lanes / 2.0)
               * larger (iteration_work (e, loop, false), wait)
           + e->shape.lanes * larger (work, wait + 1);
  trips = trips * unevenness (e, loop) + e->shape.lanes / 3.0;
  if (loop->op == IR_FOR && !varies (e->view, ir_lower (loop))
      && trips > (double)most_trips (n, loop))
    trips = larger (1, (double)most_trips (n, loop));
  return trips * larger (work, wait + 1);
}

static double
block_cycles (const estimate *e, const ir_block *block, bool masked)
{
  nest *n = e->view->nest;
  double cycles = 0;
  IR_FOR_EACH_NODE (node, block)
    {
      bool is_varying = varies (e->view, node);
      if (ir_is_loop (node))
        cycles += inner_loop_cycles (e, node, masked);
      else if (node->op == IR_IF && is_mostly_skipped (node))
        cycles += 1;
      else if (node->op == IR_IF && is_border_test (e->view, node))
        cycles
            += 1.0 / e->shape.rows + block_cycles (e, node->blocks[0], masked);
      else if (node->op == IR_IF)
        cycles
            += (is_varying
                    ? parts (e, 4) * vector_op * (node->results.count + 1)
                    : 1)
               + (is_varying ? 1 : 0.75)
                     * (block_cycles (e, node->blocks[0], masked || is_varying)
                        + block_cycles (e, node->blocks[1],
                                        masked || is_varying));
      else if (is_serial (e->view, node))
        cycles += serial_cycles (e, node, masked);
      else if (!set_has (&e->computed, node) || node->op == IR_LOCAL)
        continue;
      else if (is_packed (e->shape.packed, node))
        cycles += is_varying ? parts (e, ir_bytes (node->type)) * vector_op
                                   / e->shape.rows
                             : vector_op;
      else if (!is_varying)
        cycles += scalar_cycles (node);
      else if (ir_is_load_or_store (node))
        cycles += access_cycles (e, nest_access (n, node), masked);
      else
        cycles += op_cycles (e, node);
    }
  return cycles;
}

double
vector_iteration_cycles (const lane_view *view, vector_shape shape)
{
  nest *n = view->nest;
  estimate e = {
    view, &n->job->target, shape, { .arena = n->arena }, { .arena = n->arena }
  };
  mark_needed_whole (&e, ir_body (view->loop));
  mark_computed (n, view, shape.packed, ir_body (view->loop), &e.computed);
  return larger (loop_overhead
                     + block_cycles (&e, ir_body (view->loop), shape.masked)
                     + spill_cycles (&e, view->loop) + forwarding_stall (&e),
                 carried_latency (n, view->loop, gather_latency));
}

void
find_element_sizes (const lane_view *view, unsigned *narrowest,
                    unsigned *widest)
{
  node_set computed = { .arena = view->nest->arena };
  mark_computed (view->nest, view, NULL, ir_body (view->loop), &computed);
  *narrowest = 8;
  *widest = 1;
  IR_FOR_EACH_NESTED (node, ir_body (view->loop))
    if (varies (view, node) && set_has (&computed, node)
        && node->type != IR_BOOL && !node->blocks[0])
      {
        unsigned bytes = element_bytes (view, node);
        *narrowest = bytes < *narrowest ? bytes : *narrowest;
        *widest = bytes > *widest ? bytes : *widest;
      }
  *widest = *widest < *narrowest ? *narrowest : *widest;
}

unsigned
accumulator_bytes (const lane_view *view)
{
  unsigned most = 0;
  IR_FOR_EACH_NESTED (loop, ir_body (view->loop))
    if (ir_is_loop (loop))
      {
        unsigned bytes = 0;
        VEC_FOR_EACH (result, loop->results)
          bytes += varies (view, *result) ? ir_bytes ((*result)->type) : 0;
        most = bytes > most ? bytes : most;
      }
  return most;
}
