/* Giving each thread its share of a loop.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [1, n)        if (block == 0) for i in [1 + thread, 4) ...
       body (i)             q = 1 + block * 256 + thread
                            if (q < n / 4) body (4·q) ... body (4·q + 3)
                            if (block == 0) for i in [n / 4 * 4 + thread, n)
   ...

   Whole turns need no test between their iterations.  The few that are left
   over at each end go to the first block.  Iterations are counted from zero
   here.  */

#include "map/gpu/spread.h"

#include "analysis/edit.h"
#include "loop/transform/jam.h"

typedef struct spreader
{
  nest *nest;
  const ir_node *loop;
  const share *share;
  value_range counter;
  ir_nodes values; /* Those carried, so far.  */
} spreader;

static ir_node *
add (ir_builder *b, ir_node *left, ir_node *right)
{
  return edit_exact (b, IR_ADD, left, right);
}

static ir_node *
times (ir_builder *b, ir_node *value, int64_t factor)
{
  return edit_exact (b, IR_MUL, value, ir_i64 (b, factor));
}

static void
emit_iteration (spreader *s, ir_builder *b, ir_node *counter)
{
  ir_map map = { .arena = s->nest->arena };
  ir_map_put (&map, ir_counter (s->loop),
              known_within (b, counter, s->counter.lower, s->counter.upper));
  for (unsigned i = 0; i < s->values.count; i++)
    ir_map_put (&map, ir_carried (s->loop, i), s->values.items[i]);
  ir_clone_contents (b, ir_body (s->loop), &map);
  for (unsigned i = 0; i < s->values.count; i++)
    s->values.items[i] = ir_mapped (&map, *ir_next (s->loop, i));
}

/* Control that the carried values pass through.  */

typedef struct passage
{
  ir_node *control;
  ir_builder inside;
  ir_node *position;
  ir_node **before;
} passage;

/* Runs over [START, END) by STEP, which it does at most once if ONCE.  */
static passage
enter (spreader *s, ir_builder *b, ir_node *start, ir_node *end, int64_t step,
       bool once)
{
  passage p
      = { once ? ir_if (b, ir_binary (b, IR_SLT, start, end))
               : ir_for (b, start, end, step),
          .before = ARENA_ARRAY (b->fn->arena, ir_node *, s->values.count) };
  p.position = once ? start : ir_counter (p.control);
  p.inside = ir_at_end (b->fn, p.control->blocks[0]);
  p.inside.location = b->location;
  for (unsigned i = 0; i < s->values.count; i++)
    {
      p.before[i] = s->values.items[i];
      if (!once)
        s->values.items[i] = ir_carried (
            p.control, ir_add_carried (b->fn, p.control, p.before[i]));
    }
  return p;
}

static void
leave (spreader *s, const passage *p)
{
  for (unsigned i = 0; i < s->values.count; i++)
    if (p->control->op == IR_IF)
      s->values.items[i] = ir_merge (s->nest->fn, p->control,
                                     s->values.items[i], p->before[i]);
    else
      {
        *ir_next (p->control, i) = s->values.items[i];
        s->values.items[i] = p->control->results.items[i];
      }
}

/* The parts.  */

static void
emit_edge (spreader *s, ir_builder *b, ir_node *start, ir_node *end)
{
  const share *how = s->share;
  ir_node *is_first = ir_binary_imm (b, IR_EQ, how->block, 0);
  bool once
      = how->layout != SHARE_INTERLEAVED && how->threads + 1 >= how->width;
  passage p = enter (s, b, add (b, start, how->thread),
                     ir_select (b, is_first, end, ir_i64 (b, 0)), how->threads,
                     once);
  p.control->flags = once ? 0 : IR_RARE;
  emit_iteration (s, &p.inside,
                  add (&p.inside, ir_lower (s->loop), p.position));
  leave (s, &p);
}

/* The loops inside run in step for all iterations, if they may.  */
static void
emit_turn (spreader *s, ir_builder *b, ir_node *first, int64_t stride)
{
  unsigned width = s->share->width;
  if (width == 1 || s->values.count || !(s->loop->flags & IR_PARALLEL_SAFE))
    {
      for (unsigned i = 0; i < width; i++)
        emit_iteration (s, b, add (b, first, ir_i64 (b, i * stride)));
      return;
    }
  ir_node *each = ir_for (b, ir_i64 (b, 0), ir_i64 (b, width), 1);
  ir_builder in = ir_at_end (b->fn, ir_body (each));
  emit_iteration (s, &in,
                  add (&in, first, times (&in, ir_counter (each), stride)));
  jam (b->fn, each);
}

/* WHOLE counts groups of WIDTH iterations from the counter ORIGIN on, or else
   interleaved turns.  */
static void
emit_turns (spreader *s, ir_builder *b, ir_node *origin, ir_node *whole)
{
  const share *how = s->share;
  bool interleaves = how->layout == SHARE_INTERLEAVED;
  int64_t step = interleaves ? 1 : how->threads;
  ir_node *start = times (b, how->block, step * how->turns), *end = whole;
  if (how->turns > 1)
    end = ir_binary (b, IR_SMIN, end,
                     add (b, start, ir_i64 (b, step * how->turns)));
  passage p = enter (s, b, interleaves ? start : add (b, start, how->thread),
                     end, step, how->turns == 1);
  b = &p.inside;
  ir_node *skipped = times (b, p.position, how->width);
  if (interleaves)
    skipped = add (b, times (b, skipped, how->threads), how->thread);
  emit_turn (s, b, add (b, origin, skipped), interleaves ? how->threads : 1);
  leave (s, &p);
}

/* The first counter from LOWER on that starts an aligned turn, in a form that
   shows it.  */
static ir_node *
round_up (ir_builder *b, ir_node *lower, const share *how)
{
  ir_node *padded = edit_folded (b, IR_ADD, 0, lower,
                                 ir_i64 (b, how->phase + how->multiple - 1));
  ir_node *turns = edit_folded (b, IR_ASHR, 0, padded,
                                ir_i64 (b, __builtin_ctzll (how->multiple)));
  return add (b, times (b, turns, how->multiple), ir_i64 (b, -how->phase));
}

ir_nodes
spread (nest *n, ir_node *loop, const share *how)
{
  spreader s = { n, loop, how,
                 .counter = range_of (n->algebra.ranges, ir_counter (loop)) };
  for (unsigned i = 0; i < loop->results.count; i++)
    VEC_PUSH (n->arena, s.values, *ir_initial (loop, i));
  ir_builder b = ir_before (n->fn, loop);
  ir_node *trips = emit_trip_count (&b, loop), *origin = ir_lower (loop),
          *head = ir_i64 (&b, 0);
  /* Rounding must not overflow.  */
  if (how->layout == SHARE_ALIGNED && how->multiple > 1
      && range_of (n->algebra.ranges, origin).upper < INT64_MAX / 2)
    {
      origin = round_up (&b, origin, how);
      head = edit_folded (&b, IR_SUB, 0, origin, ir_lower (loop));
    }
  if (!ir_is_const (head, 0))
    {
      head = ir_binary (&b, IR_SMIN, head, trips);
      emit_edge (&s, &b, ir_i64 (&b, 0), head);
    }

  int64_t granule = (int64_t)how->width
                    * (how->layout == SHARE_INTERLEAVED ? how->threads : 1);
  ir_node *whole
      = edit_folded (&b, IR_LSHR, 0, edit_exact (&b, IR_SUB, trips, head),
                     ir_i64 (&b, __builtin_ctzll (granule)));
  emit_turns (&s, &b, origin, whole);
  if (granule > 1)
    emit_edge (&s, &b, add (&b, head, times (&b, whole, granule)), trips);

  for (unsigned i = 0; i < s.values.count; i++)
    ir_replace (loop->results.items[i], s.values.items[i]);
  ir_remove (loop);
  algebra_reset (&n->algebra, n->fn);
  return s.values;
}
