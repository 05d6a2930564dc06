/* Sharing out a grid whose outer axes are short.
   SPDX-License-Identifier: GPL-3.0-or-later

     for y in [0, 2)               parallel piece in [0, 2 · 8)
       for x in [0, 1000)    =>      for y in <share piece / 8>
                                       for x in <share piece % 8>

   An inner axis is cut only as finely as it takes to keep every thread busy,
   which is decided at run time.  The loops stay, so each keeps its plan.  */

#include "map/cpu/pieces.h"

#include "loop/transform/transform.h"
#include "map/cpu/threads.h"

enum
{
  PIECES_PER_THREAD = 4,
  MAX_AXES = 3
};

typedef struct axis
{
  ir_node *loop;
  ir_node *trips, *length, *shares;
} axis;

loop_plan *
next_axis (nest *n, const ir_node *outermost, const loop_plan *plan)
{
  loop_plan *inner = plan->inner.count == 1 ? plan->inner.items[0] : NULL;
  return inner && plan->loop->flags & inner->loop->flags & IR_INDEPENDENT
                 && !inner->columns
                 && inner->loop == perfect_inner (n, plan->loop)
                 && !ir_is_inside (ir_lower (inner->loop), outermost)
                 && !ir_is_inside (ir_upper (inner->loop), outermost)
             ? inner
             : NULL;
}

/* Cuts LOOP into at most WANTED shares, and at least one.  */
static axis
cut (ir_builder *b, ir_node *loop, ir_node *wanted)
{
  ir_node *trips = emit_trip_count (b, loop);
  ir_node *some = ir_binary_imm (b, IR_SMAX, trips, 1);
  ir_node *length = ceiling_quotient (b, some, wanted);
  return (axis){ loop, trips, length, ceiling_quotient (b, some, length) };
}

void
run_in_pieces (nest *n, const loop_plan *plan)
{
  ir_node *outermost = plan->loop;
  thread_plan sharing
      = { emit_work (n, outermost), 1, .uneven = is_uneven (n, outermost) };
  ir_builder b = ir_before (n->fn, outermost);
  ir_node *enough
      = ir_binary_imm (&b, IR_MUL, ir_emit (&b, IR_THREADS, IR_I64, 0, NULL),
                       PIECES_PER_THREAD);
  ir_node *trips = emit_trip_count (&b, outermost);
  ir_node *pieces = ir_binary_imm (&b, IR_SMAX, trips, 1);
  axis axes[MAX_AXES] = { { outermost, trips, ir_i64 (&b, 1), pieces } };
  unsigned count = 1;
  while (count < MAX_AXES && (plan = next_axis (n, outermost, plan)))
    {
      axes[count]
          = cut (&b, plan->loop, ceiling_quotient (&b, enough, pieces));
      pieces = ir_binary (&b, IR_MUL, pieces, axes[count++].shares);
    }

  ir_node *loop = ir_for (&b, ir_i64 (&b, 0), pieces, 1);
  ir_move_before (outermost, ir_body (loop)->last);
  b = ir_before (n->fn, outermost);
  ir_node *rest = ir_counter (loop);
  while (count--)
    {
      const axis *it = &axes[count];
      ir_node *share
          = count ? ir_binary (&b, IR_UREM, rest, it->shares) : rest;
      restrict_to_share (n, &b, it->loop, share, it->trips, it->length);
      rest = ir_binary (&b, IR_UDIV, rest, it->shares);
    }
  run_on_threads (n, loop, &sharing);
}
