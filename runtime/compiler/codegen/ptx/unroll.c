/* Unrolling short loops that load, so that a thread waits for several loads
   at once.
   SPDX-License-Identifier: GPL-3.0-or-later

     for %k = 0 to %n                for %k = 0 to %m step 4
       body (%k)              =>       body (%k) ... body (%k + 3)
                                     for %k = %m to %n
                                       body (%k)

   Iterations keep their order, so results do not change.  */

#include "analysis/edit.h"
#include "codegen/ptx/launch.h"
#include "scalar/opt.h"

enum
{
  MAX_COPIES = 8,
  /* What a body may grow to.  Its loads each take registers.  */
  MAX_NODES = 160,
  MAX_LOADED_BYTES = 96
};

/* How many copies of its body LOOP should have.  */
static unsigned
copies_for (const ir_node *loop)
{
  unsigned nodes = 0, loaded_bytes = 0;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      if (ir_is_loop (node) || node->op == IR_BARRIER || node->op == IR_ATOMIC
          || node->op == IR_CALL || node->op == IR_SHARED
          || node->op == IR_LOCAL)
        return 1;
      nodes += ir_lanes (node->type);
      if (node->op == IR_LOAD)
        loaded_bytes += ir_bytes (node->type) < 4 ? 4 : ir_bytes (node->type);
    }
  unsigned copies = loaded_bytes ? MAX_COPIES : 1;
  while (copies > 1
         && (copies * nodes > MAX_NODES
             || copies * loaded_bytes > MAX_LOADED_BYTES))
    copies /= 2;
  return copies;
}

/* Fills the body of FAST with COPIES of that of LOOP.  */
static void
repeat_body (ir_function *fn, ir_node *fast, ir_node *loop, unsigned copies)
{
  ir_builder b = ir_at_end (fn, ir_body (fast));
  ir_map map = { .arena = fn->arena };
  for (unsigned copy = 0; copy < copies; copy++)
    {
      ir_map_put (&map, ir_counter (loop),
                  edit_exact (&b, IR_ADD, ir_counter (fast),
                              ir_i64 (&b, (int64_t)(copy * loop->imm))));
      for (unsigned i = 0; i < loop->results.count; i++)
        ir_map_put (&map, ir_carried (loop, i), *ir_next (fast, i));
      ir_clone_contents (&b, ir_body (loop), &map);
      for (unsigned i = 0; i < loop->results.count; i++)
        *ir_next (fast, i) = ir_mapped (&map, *ir_next (loop, i));
    }
}

/* Where the last whole round of COPIES iterations of LOOP ends, or the loop
   itself if that comes first.  */
static ir_node *
end_of_rounds (ir_builder *b, const ir_node *loop, unsigned copies)
{
  ir_node *lower = ir_lower (loop);
  ir_node *upper = edit_folded (b, IR_SMAX, 0, ir_upper (loop), lower);
  ir_node *span = edit_folded (b, IR_SUB, 0, upper, lower);
  ir_node *round = ir_i64 (b, (int64_t)(copies * loop->imm));
  ir_node *padded
      = edit_folded (b, IR_ADD, 0, span, ir_i64 (b, (int64_t)loop->imm - 1));
  ir_node *left = edit_folded (b, IR_UREM, 0, padded, round);
  ir_node *end = edit_folded (b, IR_ADD, 0, lower,
                              edit_folded (b, IR_SUB, 0, padded, left));
  return edit_folded (
      b, IR_SMAX, 0, edit_folded (b, IR_SMIN, 0, end, ir_upper (loop)), lower);
}

/* LOOP stays, to do the iterations that are left over.  */
static void
unroll (ir_function *fn, ir_node *loop, unsigned copies)
{
  ir_builder b = ir_before (fn, loop);
  ir_node *middle = end_of_rounds (&b, loop, copies);
  ir_node *fast
      = ir_for (&b, ir_lower (loop), middle, (int64_t)(copies * loop->imm));
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_add_carried (fn, fast, *ir_initial (loop, i));
      *ir_initial (loop, i) = fast->results.items[i];
    }
  repeat_body (fn, fast, loop, copies);
  loop->operands.items[0] = middle;
  loop->flags |= IR_RARE;
}

static void
consider (ir_function *fn, range_analysis *ranges, ir_node *loop)
{
  value_range lower = range_in (ranges, ir_lower (loop), loop->block);
  value_range upper = range_in (ranges, ir_upper (loop), loop->block);
  if (loop->flags & IR_RARE || !ir_is_const (ir_go_on (loop), true)
      || loop->imm > INT32_MAX)
    return;
  ir_int most_trips = (upper.upper - lower.lower + loop->imm - 1) / loop->imm;
  unsigned copies = copies_for (loop);
  while (copies > 1 && copies > most_trips)
    copies /= 2;
  if (copies > 1)
    unroll (fn, loop, copies);
}

void
ptx_unroll (jit_job *job)
{
  ir_function *fn = job->fn;
  range_analysis *ranges = range_analysis_new (fn);
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_FOR && launch_around (node)
        && jit_enabled (job, DAVIT_STEP_PTX_UNROLL))
      consider (fn, ranges, node);
}
