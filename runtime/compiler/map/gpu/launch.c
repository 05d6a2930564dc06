/* Choosing how a parallel loop runs on a GPU, and making it a launch.
   SPDX-License-Identifier: GPL-3.0-or-later

   An iteration of the band goes to a thread, or to a whole block if that
   coalesces better; a contraction is tiled.  Where the better way depends on
   sizes or on alignment, both are made, and the host chooses.  */

#include "map/gpu/launch.h"

#include "ir/service.h"
#include "loop/transform/transform.h"
#include "map/gpu/band.h"
#include "map/gpu/contraction.h"
#include "map/gpu/cooperative.h"
#include "map/gpu/histogram.h"
#include "map/gpu/merge.h"
#include "map/gpu/parallel.h"
#include "map/gpu/reduce.h"
#include "map/gpu/shares.h"
#include "map/gpu/traffic.h"

enum
{
  USUAL_BLOCK = 256,
  /* Small blocks even out a few long iterations.  */
  SMALL_BLOCK = 64,
  /* So few iterations leave most of a GPU idle, with a block for each.  */
  FEW_BLOCKS = 32,
  /* And with a thread for each.  */
  FEW_THREADS = 16 << 10,
  /* Fewer large tiles than this do too.  */
  FEW_TILES = 120
};

typedef enum style
{
  BY_THREADS,
  BY_BLOCKS,
  BY_SMALL_BLOCKS,
  BY_LARGE_TILES,
  BY_SMALL_TILES,
  BY_LARGE_TENSOR_TILES,
  BY_SMALL_TENSOR_TILES
} style;

bool
is_for_launch (nest *n, ir_node *node)
{
  if (!is_parallel (n, node))
    return false;
  if (most_trips (n, node) > FEW_BLOCKS || !holds_parallel_loop (n, node))
    return true;
  band it = find_band (n, node);
  if (it.count > 1)
    return true;
  IR_FOR_EACH_NESTED (inner, ir_body (node))
    if (is_parallel (n, inner) && most_trips (n, inner) > FEW_THREADS)
      return false;
  return true;
}

/* One way.  */

static unsigned
plan_threads (band *it, style how, bool vectors)
{
  nest *n = it->nest;
  const ir_block *body = ir_body (innermost (it));
  if (how == BY_BLOCKS || how == BY_SMALL_BLOCKS)
    return cooperative_threads (n, body, how == BY_SMALL_BLOCKS);
  if (how != BY_THREADS)
    return share_in_tiles (
        it, how == BY_LARGE_TILES || how == BY_LARGE_TENSOR_TILES,
        how >= BY_LARGE_TENSOR_TILES);
  unsigned threads = it->count == 1 && loops_in (n->arena, body).count
                         ? SMALL_BLOCK
                         : USUAL_BLOCK;
  share_among (it, threads, vectors);
  return threads;
}

static void
emit_launch (nest *n, ir_node *loop, style how, bool vectors, ir_node *records)
{
  ir_node *after = loop->next;
  band it = find_band (n, loop);
  unsigned threads = plan_threads (&it, how, vectors);
  kernel k = open_kernel (n, loop, count_blocks (&it), threads);
  ir_builder b = in_kernel (&k);
  take_positions (&it, &k, &b);
  ir_move_before (loop, ir_body (k.launch)->last);
  reduction r = start_reduction (n, loop);

  const ir_block *body = ir_body (innermost (&it));
  bool is_tiled = how >= BY_LARGE_TILES;
  if (is_tiled)
    tile_contraction (&k, &it, how >= BY_LARGE_TENSOR_TILES);
  else if (how != BY_THREADS)
    run_cooperatively (&k, body, vectors);
  else
    widen_serial_loops (n, body,
                        (widening){ vectors, .depth = it.count == 1 });
  /* Deep turns need registers more than they need other threads.  */
  if (how == BY_THREADS && threads == SMALL_BLOCK)
    k.launch->min_blocks = 1;
  if (how == BY_THREADS)
    count_in_shared_memory (&k, loop);
  r.values = spread_band (&it, it.count - (is_tiled ? 2 : 0));

  b = in_kernel (&k);
  if (how == BY_THREADS)
    reduce_in_block (&k, &b, &r);
  if (records)
    reduce_across_blocks (&k, after, &r, records);
  close_kernel (&k);
}

/* Several ways.  */

/* Moves LOOP to the second arm of a new branch, and returns a copy of it in
   the first.  Nothing uses its results.  */
static ir_node *
fork_loop (nest *n, ir_node *loop, ir_node *condition)
{
  ir_builder b = ir_before (n->fn, loop);
  ir_node *branch = ir_if (&b, condition);
  ir_move_before (loop, branch->blocks[1]->last);
  b = ir_at_end (n->fn, branch->blocks[0]);
  ir_map map = { .arena = n->arena };
  return ir_clone (&b, loop, &map);
}

static void
empty_block (const ir_block *block)
{
  while (block->first != block->last)
    ir_remove (block->first);
}

/* Returns whether there is a form with vector accesses.  */
static bool
launch_in_style (nest *n, ir_node *loop, style how, ir_node *records)
{
  bool merges = jit_enabled (n->job, DAVIT_STEP_VECTOR_ACCESSES);
  if (merges)
    {
      ir_node *copy = fork_loop (n, loop, ir_const (n->fn, IR_BOOL, 0)),
              *branch = ir_parent (copy);
      emit_launch (n, copy, how, true, records);
      merges = merge_accesses (n, branch);
      if (!merges)
        {
          branch->operands.items[0] = ir_const (n->fn, IR_BOOL, 0);
          empty_block (branch->blocks[0]);
        }
    }
  emit_launch (n, loop, how, false, records);
  return merges;
}

/* A bool for whether the band, as it is shared, has fewer than LIMIT
   blocks.  */
static ir_node *
has_few_blocks (band *it, int64_t limit)
{
  ir_node *blocks = count_blocks (it);
  ir_builder b = ir_before (it->nest->fn, it->dimensions[0].loop);
  return ir_binary_imm (&b, IR_SLT, blocks, limit);
}

/* Sets *IF_SMALL, and returns the condition for it, if a small band is better
   off in another style.  */
static ir_node *
choose_style (band *it, style *usual, style *if_small)
{
  nest *n = it->nest;
  const ir_block *body = ir_body (innermost (it));
  if (jit_enabled (n->job, DAVIT_STEP_TILE) && is_contraction (it))
    {
      *usual = BY_LARGE_TILES, *if_small = BY_SMALL_TILES;
      share_in_tiles (it, true, false);
      return has_few_blocks (it, FEW_TILES);
    }
  *usual = BY_THREADS, *if_small = BY_BLOCKS;
  if (!jit_enabled (n->job, DAVIT_STEP_BLOCK_COOPERATIVE)
      || !has_cooperative_work (n, body))
    return NULL;
  double alone = traffic_along (n, body, it->dimensions[it->fastest].loop),
         together = cooperative_traffic (n, body, NULL);
  if (together < alone)
    {
      *usual = BY_BLOCKS, *if_small = BY_SMALL_BLOCKS;
      return has_short_loops (it);
    }
  return together < WARP / 2.0 * alone ? has_few_blocks (it, FEW_THREADS)
                                       : NULL;
}

/* Gives the band of LOOP a form for cards whose tensor cores can take it.  */
static void
offer_tensor_cores (nest *n, ir_node *loop)
{
  band it = find_band (n, loop);
  enum davit_mma form;
  if (!jit_enabled (n->job, DAVIT_STEP_TILE) || !is_contraction (&it)
      || !suits_tensor_cores (&it, &form) || loop->results.count)
    return;
  ir_builder b = ir_before (n->fn, loop);
  ir_node *answer = IR_ASK_SERVICE (&b, has_tensor_cores, ir_i64 (&b, form));
  ir_node *copy = fork_loop (n, loop, ir_binary_imm (&b, IR_NE, answer, 0));
  it = find_band (n, copy);
  share_in_tiles (&it, true, true);
  launch_in_style (n, fork_loop (n, copy, has_few_blocks (&it, FEW_TILES)),
                   BY_SMALL_TENSOR_TILES, NULL);
  launch_in_style (n, copy, BY_LARGE_TENSOR_TILES, NULL);
  nest_record_gain (n, DAVIT_STEP_TENSOR_CORES, loop, "tensor cores");
}

void
launch_loop (nest *n, ir_node *loop)
{
  static const step_record styles[] = {
    [BY_THREADS] = { DAVIT_STEP_MAP, .detail = "GPU threads" },
    [BY_BLOCKS] = { DAVIT_STEP_BLOCK_COOPERATIVE,
                    .detail = "a GPU block for each iteration" },
    [BY_LARGE_TILES]
    = { DAVIT_STEP_TILE, .detail = "GPU tiles in shared memory" },
  };
  ir_node *records = export_values (n, loop, loop, &loop->results);
  offer_tensor_cores (n, loop);
  band it = find_band (n, loop);
  style usual, if_small;
  ir_node *is_small = choose_style (&it, &usual, &if_small);
  if (is_small)
    launch_in_style (n, fork_loop (n, loop, is_small), if_small, records);
  bool merges = launch_in_style (n, loop, usual, records);
  n->gains.threads = true;
  nest_record_gain (n, styles[usual].step, loop, styles[usual].detail);
  if (merges)
    nest_record_gain (n, DAVIT_STEP_VECTOR_ACCESSES, loop, "vector accesses");
}
