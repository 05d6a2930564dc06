/* Choosing what to do with each loop of a nest.
   SPDX-License-Identifier: GPL-3.0-or-later

   Vectors go to whichever loop on each path down the nest the cost model
   prefers, at the width that it prefers.  Threads go to the outermost parallel
   loop that is long enough.  */

#include "map/cpu/plan.h"

#include "analysis/fold.h"
#include "loop/guard/locals.h"
#include "loop/optimise.h"
#include "loop/transform/transform.h"
#include "map/cpu/amx.h"
#include "map/cpu/operands.h"
#include "map/cpu/pieces.h"
#include "map/cpu/wavefront.h"
#include "map/vector/cost.h"
#include "map/vector/skip-scan.h"

enum
{
  MAX_REGISTERS_PER_VALUE = 8,
  /* Bounds the time to compile: nodes times the registers of each.  */
  MAX_VECTOR_SIZE = 2500,
  MAX_TILE_ROWS = 8,
  /* Nodes that take less time than a masked store does.  */
  SHORT_BODY = 48,
  /* A parallel loop of so few iterations leaves threads to a longer one.  */
  FEW_ITERATIONS = 32,
  /* A vector that loads what was stored fewer iterations ago has to wait.  */
  NEAREST_DISTANCE = 32,
  PAGE = 4096
};

/* A choice must beat a simpler one by this factor.  */
static const double margin = 1.08, skip_scan_margin = 1.5;

static const double light_cycles_a_byte = 0.2;

/* Vectors.  */

static bool
is_repeatable (nest *n, const ir_node *loop)
{
  VEC_FOR_EACH (a, n->accesses)
    if (ir_is_inside ((*a)->node, loop) && !(*a)->writes
        && !((*a)->array->kind == ARRAY_LOCAL
             && ir_is_inside ((*a)->base, loop))
        && is_written_within (n, *a, loop))
      return false;
  return !loop->results.count && is_independent (loop_dependences (n, loop));
}

static unsigned
known_multiple (nest *n, const ir_node *loop)
{
  unsigned lower = range_of (n->algebra.ranges, ir_lower (loop)).zero_bits;
  unsigned upper = range_of (n->algebra.ranges, ir_upper (loop)).zero_bits;
  unsigned zeros = lower < upper ? lower : upper;
  return zeros < 8 ? 1u << zeros : MAX_LANES;
}

static ir_int
known_local_bytes (const ir_node *loop)
{
  ir_int bytes = 0;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (node->op == IR_LOCAL && ir_operand (node, 0)->op == IR_CONST)
      bytes += ir_operand (node, 0)->imm;
  return bytes;
}

/* What is known about one loop that might be vectorised.  */
typedef struct candidate
{
  lane_view view;
  double trips, scalar_iteration;
  bool is_exact; /* TRIPS is.  */
  bool repeatable;
  ir_nodes repeated;
  unsigned known_multiple; /* A power of two that divides the trip count.  */
  unsigned one_register; /* The lanes that fill one with the widest element. */
} candidate;

/* Chooses how to run LEFT iterations after the last whole vector.  */
static double
plan_tail (const candidate *c, double left, vector_plan *plan)
{
  double best = left * c->scalar_iteration;
  plan->tail_lanes = 1;
  if (plan->allowed || plan->scans.count
      || (plan->repeatable && !c->is_exact && plan->lanes <= FEW_ITERATIONS))
    return best;
  /* Combining lanes would swamp a loop that turns out to be short.  */
  algebra *al = &c->view.nest->algebra;
  if (c->view.loop->results.count
      && poly_range (al, trip_count (al, c->view.loop)).lower
             < c->one_register)
    return best;
  plan->may_lead_in = true;
  double middle = 0;
  if (plan->lanes > c->one_register && has_slow_masked_stores (c->view.nest)
      && ir_nested_traits (c->view.loop) & IR_WRITES
      && node_count (c->view.loop) <= SHORT_BODY)
    {
      double rest = c->is_exact ? (unsigned)left % c->one_register
                                : left * c->one_register / plan->lanes;
      plan->middle_lanes = c->one_register;
      middle = (left - rest) / c->one_register
               * vector_iteration_cycles (
                   &c->view,
                   (vector_shape){ c->one_register, false, 1, &c->repeated });
      left = rest;
      best = left * c->scalar_iteration;
    }
  for (unsigned lanes
       = plan->lanes < c->one_register ? plan->lanes : c->one_register;
       lanes <= plan->lanes; lanes *= 2)
    {
      double vectors = c->is_exact ? (unsigned)((left + lanes - 1) / lanes)
                                   : left / lanes + 0.5;
      double cycles
          = vectors
            * (2
               + vector_iteration_cycles (
                   &c->view, (vector_shape){ lanes, true, 1, &c->repeated }));
      if (cycles * margin < best)
        {
          best = cycles;
          plan->tail_lanes = lanes;
        }
    }
  return middle + best;
}

/* Whether the loop may be run again and again on a few elements.  Setting up
   for vectors would then take longer than they do, and a masked one would wait
   for the last one's store.  */
static bool
may_stay_short (const candidate *c)
{
  nest *n = c->view.nest;
  const ir_node *loop = c->view.loop;
  const poly *trips = trip_count (&n->algebra, loop);
  const ir_node *outer = ir_loop_around (loop);
  return !c->is_exact && outer && ir_is_inside (outer, n->version) && trips
         && (!poly_varies (trips, outer) || c->trips <= FEW_ITERATIONS)
         && poly_range (&n->algebra, trips).lower < c->one_register / 2
         && !loops_in (n->arena, ir_body (loop)).count;
}

static double
plan_width (const candidate *c, vector_plan *plan)
{
  unsigned lanes = plan->lanes;
  double iteration
      = vector_iteration_cycles (
            &c->view, (vector_shape){ lanes, false, 1, &c->repeated })
        + scan_cycles (c->view.nest, c->view.loop, &plan->scans, lanes);
  double left
      = c->is_exact ? (double)((int64_t)c->trips % lanes) : lanes / 2.0;
  /* A loop that is cut short to a block mostly has the whole of it.  */
  if (!c->is_exact && c->trips <= FEW_ITERATIONS && left > c->trips / 8)
    left = c->trips / 8;
  left = lanes <= c->known_multiple ? 0 : left < c->trips ? left : c->trips;
  double cycles = (c->trips - left) / lanes * iteration;
  for (unsigned half = lanes; half > 1; half /= 2)
    cycles
        += c->view.loop->results.count * (3 + (double)half / c->one_register);

  plan->repeatable = c->repeatable && left > 0 && c->trips >= lanes;
  if (left == 0 || (c->is_exact && plan->repeatable))
    return cycles + (left > 0 ? iteration : 0);
  double tail = plan_tail (c, left, plan);
  plan->shortest_run = !may_stay_short (c)           ? 0
                       : c->view.loop->results.count ? 4 * c->one_register
                                                     : c->one_register;
  return cycles + (plan->repeatable ? iteration : tail);
}

static void
consider_vectors (nest *n, loop_plan *plan, double scalar_iteration)
{
  ir_node *loop = plan->loop;
  const carried_dependences *v = loop_dependences (n, loop);
  bool is_ordered = carried_obstacle (n, loop).reason;
  scan_list scans = is_ordered ? find_scans (n, loop) : (scan_list){ 0 };
  if ((is_ordered && !scans.count)
      || !jit_enabled (n->job, DAVIT_STEP_VECTORISE))
    return;
  ir_node *allowed = v->lanes == 1
                             && v->obstacle.reason == DAVIT_REASON_DEPENDENCE
                             && jit_enabled (n->job, DAVIT_STEP_DISTANCES)
                         ? emit_in_step_test (n, loop, NEAREST_DISTANCE)
                         : NULL;
  serial_part updates
      = !allowed && v->tangled.count && !scans.count
                && jit_enabled (n->job, DAVIT_STEP_SERIAL_UPDATES)
            ? find_serial_part (n, loop, &v->tangled)
            : (serial_part){ 0 };
  unsigned most_lanes = allowed || updates.last ? NEAREST_DISTANCE : v->lanes;
  while (most_lanes > 1
         && most_lanes * known_local_bytes (loop) > LARGEST_FRAME)
    most_lanes /= 2;
  if (scans.count && most_lanes > MAX_SCAN_LANES)
    most_lanes = MAX_SCAN_LANES;
  if (most_lanes == 1)
    return;
  /* A program's own loops will do better, once they have their guards.  */
  if (n->job->signature.flags & DAVIT_SIGNATURE_VOUCHED
      && loop->flags & IR_INDEPENDENT && holds_storing_loop (n, loop))
    return;
  candidate c
      = { view_as_lanes (n, loop), expected_trips (n, loop), scalar_iteration,
          poly_is_constant (trip_count (&n->algebra, loop), NULL),
          .repeatable = is_repeatable (n, loop) };
  c.view.serial_part = updates;
  if (!can_vectorise (&c.view))
    return;
  c.repeated = repeated_loads (&c.view);
  c.known_multiple = known_multiple (n, loop);
  unsigned narrowest, widest, size = node_count (loop);
  find_element_sizes (&c.view, &narrowest, &widest);
  c.one_register = n->job->target.vector_bytes / widest;

  /* The unused part of a register would raise flags of its own.  */
  for (unsigned lanes = widest > 4 && !jit_keeps_flags (n->job) ? 2 : 4;
       lanes <= most_lanes
       && lanes <= MAX_REGISTERS_PER_VALUE * c.one_register;
       lanes *= 2)
    {
      if (lanes > c.one_register
          && (size * (lanes / c.one_register) > MAX_VECTOR_SIZE
              || lanes >= 2 * c.trips))
        break;
      vector_plan vector = { .lanes = lanes,
                             .tail_lanes = allowed || scans.count,
                             .independent = is_independent (v),
                             .allowed = allowed,
                             .serial_part = updates,
                             .scans = scans };
      double cycles = plan_width (&c, &vector);
      /* A register that is not full gains nothing by being simple.  */
      if (cycles
              * (plan->vector.lanes > 1
                         && lanes * (loop->results.count ? narrowest : widest)
                                <= n->job->target.vector_bytes
                     ? 1
                     : margin)
          < plan->cycles)
        {
          plan->cycles = cycles;
          plan->vector = vector;
          plan->repeated = c.repeated;
        }
    }
}

static void
consider_skip_scan (nest *n, loop_plan *plan, double trips, double scalar)
{
  /* A scan that fills a list would store lane by lane.  */
  bool is_poor = plan->vector.scans.count && has_slow_masked_stores (n);
  if ((plan->vector.lanes > 1 && !is_poor)
      || !thread_obstacle (n, plan->loop).reason
      || most_trips (n, plan->loop) <= (ir_int)2 * SKIP_SCAN_LANES
      || !jit_enabled (n->job, DAVIT_STEP_VECTORISE)
      || !jit_enabled (n->job, DAVIT_STEP_SKIP_SCAN))
    return;
  double cycles = trips * skip_scan_cycles (n, plan->loop, scalar / trips);
  plan->skip_scans = cycles >= 0 && cycles * skip_scan_margin < scalar;
  if (plan->skip_scans)
    plan->vector = (vector_plan){ .lanes = 1 };
  /* A filter may skip nothing, so vectors further out need not beat this.  */
  if (plan->skip_scans && !is_counted (plan->loop))
    plan->cycles = cycles;
}

/* Tiles.  */

static unsigned
rows_that_fit (nest *n, const ir_node *rows, unsigned registers_per_row,
               unsigned operand_registers)
{
  unsigned free_registers = n->job->target.vector_registers - 2;
  if (operand_registers + 2 * registers_per_row > free_registers)
    return 0;
  unsigned count = (free_registers - operand_registers) / registers_per_row;
  count = count < MAX_TILE_ROWS ? count : MAX_TILE_ROWS;
  int64_t trips;
  if (!poly_is_constant (trip_count (&n->algebra, rows), &trips) || trips < 1)
    return count;
  /* As few blocks as can be, and as even.  */
  int64_t blocks = (trips + count - 1) / count;
  return (unsigned)((trips + blocks - 1) / blocks);
}

static double
padded_share (double trips, bool is_exact, unsigned granule)
{
  return is_exact ? (unsigned)((trips + granule - 1) / granule)
                  : trips / granule + 0.5;
}

static void
consider_tile (nest *n, loop_plan *plan)
{
  ir_node *rows = plan->loop, *columns = perfect_inner (n, rows);
  if (!columns || !jit_enabled (n->job, DAVIT_STEP_VECTORISE))
    return;
  lane_view view = view_as_lanes (n, columns);
  if (!can_tile (&view, rows))
    return;
  ir_nodes packed = shared_by_rows (&view, rows);
  unsigned sums = accumulator_bytes (&view), narrowest, widest;
  if (!packed.count || !sums || !can_vectorise (&view))
    return;
  find_element_sizes (&view, &narrowest, &widest);
  ir_nodes converted = shared_by_columns (&view, rows, false);
  VEC_FOR_EACH (value, converted)
    VEC_PUSH (n->arena, packed, *value);
  lane_view tiled = view;
  tiled.in_tile = rows_can_repeat (n, rows, columns);
  dot_loops dots = find_dot_loops (n, rows, columns);
  double terms_at_once = dots.count ? dots.items[0].parts : 1;
  bool uses_amx = tiled.in_tile && suits_amx (n, rows, columns, &dots);
  unsigned register_bytes = n->job->target.vector_bytes;
  double row_trips = expected_trips (n, rows), untiled = plan->cycles;

  for (unsigned lanes = 16 / widest; lanes * widest <= 4 * register_bytes;
       lanes *= 2)
    {
      unsigned per_row = (sums * lanes + register_bytes - 1) / register_bytes;
      unsigned count = rows_that_fit (n, rows, per_row,
                                      (widest * lanes + register_bytes - 1)
                                          / register_bytes);
      if (uses_amx && count)
        count
            = lanes == DAVIT_TILE_SIDE ? 1 << (int_bit_length (count) - 1) : 0;
      double bulk
          = node_count (columns) * per_row * count / (2.0 * MAX_VECTOR_SIZE);
      if (count < 2 || bulk > 1)
        continue;
      double strips = padded_share (
          expected_trips (n, columns),
          poly_is_constant (trip_count (&n->algebra, columns), NULL), lanes);
      double blocks = padded_share (
          row_trips, poly_is_constant (trip_count (&n->algebra, rows), NULL),
          count);
      double packing = vector_iteration_cycles (
          &view, (vector_shape){ lanes, false, 1, NULL });
      double row = vector_iteration_cycles (
          &tiled, (vector_shape){ lanes, false, count, &packed });
      double cycles
          = strips * (packing + blocks * count * row) / terms_at_once;
      /* A large one must earn the time that it takes to compile.  */
      if (cycles * (1 + bulk / 2) < untiled
          && cycles * (plan->columns ? 1.02 : 1) < plan->cycles)
        {
          plan->cycles = cycles;
          plan->vector.lanes = 1;
          plan->columns = columns;
          plan->tile = (tile_plan){ count, lanes, .uses_amx = uses_amx };
        }
    }
}

static void
consider_wavefront (nest *n, loop_plan *plan)
{
  if (loop_dependences (n, plan->loop)->skew < 0 || plan->inner.count != 1)
    return;
  const loop_plan *inner = plan->inner.items[0];
  if ((inner->vector.lanes == 1 || inner->vector.serial_part.last)
      && inner->loop == perfect_inner (n, plan->loop)
      && most_trips (n, plan->loop) > FEW_ITERATIONS
      && most_trips (n, inner->loop) > FEW_ITERATIONS)
    {
      plan->diagonal = inner->loop;
      plan->wave = plan_diagonal (n, plan->loop, inner->loop,
                                  loop_dependences (n, plan->loop)->skew + 1);
      plan->cycles /= 2;
    }
}

/* The loop will be cut into parts, so its trip count can no longer spare it a
   tail.  */
static void
allow_any_length (loop_plan *plan)
{
  if (plan->vector.lanes > 1 && !plan->vector.tail_lanes)
    plan->vector.tail_lanes = 1;
}

static void
consider_time_tiles (nest *n, loop_plan *plan)
{
  if (!plan->inner.count || !can_tile_time (n, plan->loop))
    return;
  VEC_FOR_EACH (inner, plan->inner)
    if ((*inner)->columns)
      return;
  plan->time_tiles = true;
  VEC_FOR_EACH (inner, plan->inner)
    allow_any_length (*inner);
}

/* Plans all but the threads.  PLAIN gets the cycles of each loop
 * without.  */
static loop_plan *
plan_vectors (nest *n, ir_node *loop, ir_map *plain)
{
  loop_plan *plan = ARENA_NEW (n->arena, loop_plan);
  *plan = (loop_plan){ .loop = loop, .vector.lanes = 1 };
  ir_map best = { .arena = n->arena };
  ir_nodes loops = loops_in (n->arena, ir_body (loop));
  VEC_FOR_EACH (inner, loops)
    {
      loop_plan *inner_plan = plan_vectors (n, *inner, plain);
      VEC_PUSH (n->arena, plan->inner, inner_plan);
      ir_map_put (&best, *inner, &inner_plan->cycles);
    }

  double trips = expected_trips (n, loop),
         *scalar = ARENA_NEW (n->arena, double);
  *scalar = trips * scalar_iteration_cycles (n, loop, plain);
  ir_map_put (plain, loop, scalar);
  plan->cycles = trips * scalar_iteration_cycles (n, loop, &best);
  double unchanged = plan->cycles;
  consider_vectors (n, plan, *scalar / trips);
  if (loop->op == IR_FOR)
    consider_skip_scan (n, plan, trips, unchanged);
  consider_tile (n, plan);
  consider_wavefront (n, plan);
  if (plan->vector.lanes > 1 || plan->columns || plan->diagonal)
    plan->inner.count = 0;
  consider_time_tiles (n, plan);
  return plan;
}

/* Threads.  */

/* Whether all of the loop's work is in longer parallel loops.  */
static bool
leaves_threads_to_inner (nest *n, const loop_plan *plan)
{
  ir_int trips = most_trips (n, plan->loop);
  VEC_FOR_EACH (inner, plan->inner)
    if (thread_obstacle (n, (*inner)->loop).reason
        || (most_trips (n, (*inner)->loop) <= 4 * trips && !(*inner)->columns
            && !leaves_threads_to_inner (n, *inner))
        || (!(*inner)->inner.count && trips >= 4 && !(*inner)->columns))
      return false;
  return plan->inner.count && trips <= FEW_ITERATIONS / 4;
}

/* Whether LOOP is unlikely to have work enough to share.  */
static bool
is_slight (nest *n, const ir_node *loop)
{
  bool is_leaf = ir_parent (loop) != n->version
                 && !loops_in (n->arena, ir_body (loop)).count;
  return most_trips (n, loop) <= 1
         || (is_leaf && expected_trips (n, loop) <= FEW_ITERATIONS);
}

/* Cores that share the rows of light work fetch each other's cache lines, so
   they need a page each.  */
static unsigned
narrowest_stripe (nest *n, const loop_plan *inner)
{
  unsigned bytes = 1;
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_is_inside ((*a)->node, inner->loop))
      bytes = (*a)->bytes;
  double each = inner->cycles / expected_trips (n, inner->loop);
  return each < light_cycles_a_byte * bytes ? PAGE / bytes : 1;
}

static void
plan_threads (nest *n, loop_plan *plan)
{
  obstacle problem = thread_obstacle (n, plan->loop);
  if (plan->diagonal || plan->time_tiles
      || (!problem.reason && !is_slight (n, plan->loop)
          && !leaves_threads_to_inner (n, plan)))
    {
      plan->threads = plan->tile.for_threads = true;
      for (loop_plan *axis = plan; (axis = next_axis (n, plan->loop, axis));)
        {
          plan->in_pieces = true;
          allow_any_length (axis);
        }
      return;
    }
  if (problem.reason && !(plan->loop->flags & IR_STRIPS))
    note_serial (n->arena, &n->gains, plan->loop, problem);
  ir_node *inner = loop_dependences (n, plan->loop)->parallel_inner;
  if (inner && inner == perfect_inner (n, plan->loop) && !plan->columns
      && plan->inner.count == 1 && !plan->inner.items[0]->columns)
    {
      plan->striped = inner;
      plan->narrowest_stripe = narrowest_stripe (n, plan->inner.items[0]);
      allow_any_length (plan->inner.items[0]);
    }
  else
    VEC_FOR_EACH (each, plan->inner)
      plan_threads (n, *each);
}

loop_plan *
plan_loop (nest *n, ir_node *loop)
{
  ir_map plain = { .arena = n->arena };
  loop_plan *plan = plan_vectors (n, loop, &plain);
  if (!n->in_parallel && jit_enabled (n->job, DAVIT_STEP_THREADS))
    plan_threads (n, plan);
  return plan;
}

bool
is_shared_out (nest *n, const loop_plan *plan)
{
  if (plan->loop->flags & IR_STRIPS)
    VEC_FOR_EACH (inner, plan->inner)
      if (is_shared_out (n, *inner))
        return true;
  return plan->striped || plan->time_tiles || plan->diagonal
         || !thread_obstacle (n, plan->loop).reason;
}
