/* Carrying out the plan for a loop.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/guard/locals.h"
#include "map/cpu/jam-sums.h"
#include "map/cpu/pack.h"
#include "map/cpu/pieces.h"
#include "map/cpu/plan.h"
#include "map/cpu/threads.h"
#include "map/cpu/wavefront.h"
#include "map/vector/skip-scan.h"

enum
{
  /* Iterations of a striped loop that one thread takes down all the rows: few
     enough to stay in cache, and enough to stream.  */
  WIDEST_STRIPE = 2048,
  STRIPE_GRANULE = 64,
  COLUMN_DISCOUNT = 8
};

/* The step that PLAN takes within one thread, and its words; or no step.  */
static step_record
describe_within_thread (nest *n, const loop_plan *plan, unsigned lanes)
{
  arena *memory = n->arena;
  if (plan->columns)
    return (step_record){ DAVIT_STEP_TILE,
                          .detail = arena_printf (
                              memory, "tiles of %u rows by %u lanes",
                              plan->tile.rows, lanes) };
  if (plan->diagonal && lanes > 1)
    return (step_record){ DAVIT_STEP_DIAGONALS,
                          .detail = arena_printf (
                              memory, "a wavefront in %u lanes", lanes) };
  if (plan->diagonal)
    return (step_record){ DAVIT_STEP_WAVEFRONT, .detail = "a wavefront" };
  if (plan->time_tiles)
    return (step_record){ DAVIT_STEP_TIME_TILE, .detail = "tiles in time" };
  if (plan->skip_scans)
    return (step_record){ DAVIT_STEP_SKIP_SCAN,
                          .detail = "idle iterations skipped" };
  if (lanes == 1)
    return (step_record){ 0 };
  if (plan->vector.serial_part.last)
    return (step_record){ DAVIT_STEP_SERIAL_UPDATES,
                          .detail = arena_printf (
                              memory, "%u lanes with serial updates", lanes) };
  if (plan->vector.scans.count)
    return (step_record){ DAVIT_STEP_SCANS,
                          .detail = arena_printf (memory, "a scan in %u lanes",
                                                  lanes) };
  return (step_record){ DAVIT_STEP_VECTORISE,
                        .detail = arena_printf (memory, "%u lanes", lanes) };
}

static void
note_gain (nest *n, const loop_plan *plan)
{
  unsigned lanes = plan->columns      ? plan->tile.lanes
                   : plan->diagonal   ? plan->wave.lanes
                   : plan->skip_scans ? SKIP_SCAN_LANES
                                      : plan->vector.lanes;
  n->gains.lanes = lanes > n->gains.lanes ? lanes : n->gains.lanes;
  n->gains.threads |= plan->threads || plan->striped;
  if (plan->threads || plan->striped)
    nest_record_gain (n, DAVIT_STEP_THREADS, plan->loop,
                      plan->threads ? "threads" : "threads on stripes");
  step_record within = describe_within_thread (n, plan, lanes);
  if (within.step)
    nest_record_gain (n, within.step, plan->loop, within.detail);
}

/* Panels, and copies of locals for lanes, grow with the inner loops.  So a
   loop that gets any keeps a lean version, which is returned.  */
static ir_node *
keep_lean_version (nest *n, ir_node *loop)
{
  return version_loop (n->fn, loop, ir_const (n->fn, IR_BOOL, 0));
}

/* Once the other version is made, lets LEAN run if that needs too much memory.
   Returns whether it ever may.  */
static bool
choose_lean_version (nest *n, const ir_node *lean)
{
  ir_node *branch = ir_parent (lean);
  ir_node *fits = emit_locals_fit (n, branch->blocks[1], LARGEST_FRAME);
  if (ir_is_const (fits, 1))
    return false;
  ir_builder b = ir_before (n->fn, n->version);
  branch->operands.items[0] = ir_not (&b, fits);
  return true;
}

/* Runs ROWS one by one, in vectors that read their operands in place.  */
static void
apply_lean_tile (nest *n, const loop_plan *plan, ir_node *rows,
                 const thread_plan *sharing)
{
  ir_node *columns = loops_in (n->arena, ir_body (rows)).items[0];
  nest_refresh (n);
  if (plan->threads)
    run_on_threads (n, rows, sharing);
  nest_refresh (n);
  vectorise_masked (n, columns, plan->tile.lanes);
}

static void
apply_tile (nest *n, const loop_plan *plan)
{
  thread_plan sharing
      = { emit_work (n, plan->loop), 1, .uneven = is_uneven (n, plan->loop) };
  ir_node *lean = keep_lean_version (n, plan->loop);
  ir_node *pieces = tile (n, plan->loop, plan->columns, &plan->tile);
  bool needs_lean = choose_lean_version (n, lean);
  if (plan->threads)
    run_on_threads (n, pieces, &sharing);
  if (needs_lean)
    apply_lean_tile (n, plan, lean, &sharing);
}

/* Puts the loop inside one over stripes, on threads.  */
static void
apply_stripes (nest *n, const loop_plan *plan)
{
  ir_node *outer = plan->loop, *inner = plan->striped;
  thread_plan sharing = { emit_work (n, outer), .granule = 1 };
  ir_builder b = ir_before (n->fn, outer);
  ir_node *trips = emit_trip_count (&b, inner),
          *threads = ir_emit (&b, IR_THREADS, IR_I64, 0, NULL);
  ir_node *rounds = ceiling_quotient (
      &b, trips, ir_binary_imm (&b, IR_MUL, threads, WIDEST_STRIPE));
  ir_node *count = ir_binary (&b, IR_MUL,
                              ir_binary_imm (&b, IR_SMAX, rounds, 1), threads);
  ir_node *is_forced
      = ir_binary_imm (&b, IR_EQ, ir_emit (&b, IR_GRAIN, IR_I64, 0, NULL), 0);
  ir_node *most = ir_binary_imm (
      &b, IR_SMAX, ir_binary_imm (&b, IR_UDIV, trips, plan->narrowest_stripe),
      1);
  count
      = ir_select (&b, is_forced, count, ir_binary (&b, IR_SMIN, count, most));
  ir_node *granule
      = ir_select (&b, is_forced, ir_i64 (&b, 1), ir_i64 (&b, STRIPE_GRANULE));
  ir_node *width = ir_binary (
      &b, IR_MUL,
      ceiling_quotient (&b, ceiling_quotient (&b, trips, count), granule),
      granule);
  width = ir_binary_imm (&b, IR_SMAX, width, 1);

  ir_node *stripes
      = ir_for (&b, ir_i64 (&b, 0), ceiling_quotient (&b, trips, width), 1);
  ir_move_before (outer, ir_body (stripes)->last);
  b = ir_before (n->fn, outer);
  restrict_to_share (n, &b, inner, ir_counter (stripes), trips, width);
  run_on_threads (n, stripes, &sharing);
}

/* What LOOP's threads gain on.  If they share out the columns of a matrix
   again and again, a line of each row passes between their caches every time.
 */
static ir_node *
emit_shared_work (nest *n, ir_node *loop)
{
  ir_node *work = emit_work (n, loop);
  ir_builder b = ir_before (n->fn, loop);
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_loop_around (loop)
        && ir_is_inside ((*a)->node, loop) && walks_down_column (n, *a, loop))
      return ir_binary_imm (&b, IR_UDIV, work, COLUMN_DISCOUNT);
  return work;
}

static void
apply_threads (nest *n, const loop_plan *plan, const carry_list *carried)
{
  histogram_list histograms = loop_dependences (n, plan->loop)->histograms;
  reserve_copies (n, plan->loop, &histograms);
  thread_plan sharing
      = { emit_shared_work (n, plan->loop),
          plan->vector.lanes,
          is_uneven (n, plan->loop),
          histograms,
          *carried,
          plan->vector.repeatable
              && loops_in (n->arena, ir_body (plan->loop)).count };
  run_on_threads (n, plan->loop, &sharing);
}

/* Threads on a loop around this one may have given it more to carry.  */
static void
review_carried (nest *n, loop_plan *plan)
{
  vector_plan *vector = &plan->vector;
  if (vector->scans.count)
    {
      nest_refresh (n);
      vector->scans = find_scans (n, plan->loop);
    }
  if (!vector->scans.count && carried_obstacle (n, plan->loop).reason)
    vector->lanes = 1;
}

static void
apply_vectors (nest *n, loop_plan *plan, carry_list *carried)
{
  vector_plan *vector = &plan->vector;
  ir_node *lean = plan->repeated.count || ir_holds_op (plan->loop, IR_LOCAL)
                      ? keep_lean_version (n, plan->loop)
                      : NULL;
  VEC_FOR_EACH (s, vector->scans)
    carried->items[s->index].kind = CARRY_SCAN;
  if (vector->scans.count)
    {
      ir_node *fits = prepare_scans (n, plan->loop, &vector->scans);
      ir_builder b = ir_before (n->fn, plan->loop);
      vector->allowed
          = vector->allowed ? both (&b, vector->allowed, fits) : fits;
    }
  pack_in_lanes (n, plan->loop, &plan->repeated);
  nest_refresh (n);
  jam_sums_in_lanes (n, plan->loop, vector->lanes);
  vectorise (n, plan->loop, vector, carried);
  if (lean)
    choose_lean_version (n, lean);
}

void
apply_plan (nest *n, loop_plan *plan)
{
  if (plan->vector.lanes > 1)
    review_carried (n, plan);
  note_gain (n, plan);
  bool shares = plan->threads && !plan->time_tiles;
  bool splits = shares || plan->vector.lanes > 1;
  if (splits || plan->columns || plan->striped || plan->diagonal
      || plan->time_tiles || plan->skip_scans)
    nest_refresh (n);
  if (plan->skip_scans)
    make_skip_scan (n, plan->loop);
  if (plan->diagonal)
    {
      run_as_wavefront (n, &plan->wave, plan->threads);
      return;
    }
  if (plan->columns)
    {
      apply_tile (n, plan);
      return;
    }

  carry_list carried
      = splits ? prepare_carried (n, plan->loop) : (carry_list){ 0 };
  if (plan->striped)
    apply_stripes (n, plan);
  if (plan->time_tiles)
    tile_time (n, plan->loop, plan->threads);
  if (plan->in_pieces)
    run_in_pieces (n, plan);
  else if (shares)
    apply_threads (n, plan, &carried);
  if (plan->vector.lanes > 1)
    apply_vectors (n, plan, &carried);
  VEC_FOR_EACH (inner, plan->inner)
    apply_plan (n, *inner);
}
