/* Taking a stencil's tiles through several time steps in each launch.
   SPDX-License-Identifier: GPL-3.0-or-later

     for t                    for each round, of a few steps
       for i, j: b = f (a)      each block: load a tile of a and b
       for i, j: a = f (b)                  for t: both passes; see patch.c
                                            store the tile but for its halo

   The tiles overlap by their halos, which go wrong a little further with
   each step.  A block may not store what another has yet to load, so even
   rounds store to a spare copy, and odd ones back.  Only the elements that the
   loops store are stored back.  */

#include "map/gpu/rounds.h"

#include <stddef.h>

#include "abi/device.h"
#include "ir/service.h"
#include "map/gpu/access.h"
#include "scalar/opt.h"

enum
{
  /* A grid with a shorter side would leave most of a tile idle.  */
  SHORTEST_SIDE = 24
};

/* Loading and storing a patch.  */

/* What the host works out once.  */
typedef struct layout
{
  const round_plan *plan;
  const buffer_set *buffers;
  frame written; /* Of all fields.  The spare copies have this shape.  */
  ir_node *sides[AXES], *tiles[AXES], *blocks;
  /* For each field, where in ROOM its spare copy is; and each thread's mask of
     what it stored in the round that wrote that.  */
  ir_node *room, **spares, **masks;
} layout;

/* Where a patch of one field lies.  */
typedef struct transfer
{
  const buffer_set *buffers;
  unsigned field;
  /* Its corner, and the bytes from one row to the next; null if each row has
     a pointer of its own.  */
  ir_node *start, *pitch;
} transfer;

static ir_node *
start_of_row (const patch *p, ir_builder *b, const transfer *t, int row)
{
  if (t->start)
    return ir_index (b, t->start, t->pitch, row);
  const memory_access *a = p->stencil->fields.items[t->field].model;
  ir_node *entry = ir_index (
      b, a->via->base,
      edit_exact (b, IR_ADD, p->corner[DOWN], ir_i64 (b, row)), a->via->bytes);
  ir_node *pointer = emit_load_like (b, a->via->node, IR_PTR,
                                     on_device (t->buffers, b, a->via, entry));
  return on_device (t->buffers, b, a,
                    ir_index (b, pointer, p->corner[ACROSS], a->bytes));
}

static ir_node *
address_of (const patch *p, ir_builder *b, const transfer *t,
            const int at[AXES])
{
  ir_int bytes = p->stencil->fields.items[t->field].model->bytes;
  return ir_binary_imm (b, IR_PTRADD, start_of_row (p, b, t, at[DOWN]),
                        at[ACROSS] * bytes);
}

static ir_node *
element_at (ir_builder *b, ir_node *origin, ir_node *pitch,
            ir_node *const *element, unsigned bytes)
{
  ir_node *row = ir_binary (b, IR_PTRADD, origin,
                            ir_binary (b, IR_MUL, element[DOWN], pitch));
  return ir_index (b, row, element[ACROSS], bytes);
}

static transfer
place_in_array (const layout *l, const patch *p, ir_builder *b, unsigned index)
{
  const field *f = &p->stencil->fields.items[index];
  transfer t = { l->buffers, .field = index };
  if (f->model->via)
    return t;
  t.pitch = poly_emit (b, f->pitch, NULL);
  t.start = on_device (
      l->buffers, b, f->model,
      element_at (b, f->model->base, t.pitch, p->corner, f->model->bytes));
  return t;
}

static transfer
place_in_spare (const layout *l, const patch *p, ir_builder *b, unsigned index)
{
  unsigned bytes = p->stencil->fields.items[index].model->bytes;
  ir_node *element[AXES];
  for (unsigned axis = 0; axis < AXES; axis++)
    element[axis]
        = ir_binary (b, IR_SUB, p->corner[axis], l->written.lower[axis]);
  ir_node *pitch = ir_binary_imm (b, IR_MUL, l->sides[ACROSS], bytes);
  return (transfer){
    l->buffers, index,
    element_at (b, ir_binary (b, IR_PTRADD, l->room, l->spares[index]), pitch,
                element, bytes),
    pitch
  };
}

static void
load_point (const patch *p, ir_builder *b, const int at[AXES],
            const void *context)
{
  const transfer *t = context;
  const field *f = &p->stencil->fields.items[t->field];
  ir_node *value
      = emit_load_like (b, f->model->node, f->type, address_of (p, b, t, at));
  store_private (b, cell_address (p, b, t->field, at), value);
}

static void
store_point (const patch *p, ir_builder *b, const int at[AXES],
             const void *context)
{
  const transfer *t = context;
  const field *f = &p->stencil->fields.items[t->field];
  ir_node *value
      = load_private (b, f->type, cell_address (p, b, t->field, at));
  emit_store_like (b, f->model->node, address_of (p, b, t, at), value);
}

/* Does ACT for the points of IN_SPARE, and those of IN_ARRAY.  */
static void
move_field (const layout *l, const patch *p, ir_builder *b, unsigned index,
            point_action *act, ir_node *in_spare, ir_node *in_array)
{
  transfer spare = place_in_spare (l, p, b, index);
  for_points (p, b, in_spare, true, act, &spare);
  transfer own = place_in_array (l, p, b, index);
  for_points (p, b, in_array, true, act, &own);
}

static ir_node *
mask_if (ir_builder *b, ir_node *condition, ir_node *mask)
{
  return ir_select (b, condition, mask, ir_const (b->fn, IR_I32, 0));
}

static ir_node *
mask_of_box (const patch *p, ir_builder *b, box it)
{
  frame values = emit_frame (p->stencil->nest, it);
  return mask_within (p, b, &values);
}

/* The points of F whose values matter from one step to the next.  */
static ir_node *
lasting_points (const patch *p, ir_builder *b, const field *f)
{
  if (!f->filler)
    return ir_const (b->fn, IR_I32, -1);
  ir_node *filled
      = mask_of_box (p, b, box_of_pass (p->stencil->nest, f->filler));
  return ir_binary_imm (b, IR_XOR, mask_if (b, f->is_filled, filled), -1);
}

static void
load_patch (const layout *l, const patch *p, ir_builder *b, ir_node *is_odd)
{
  for (unsigned i = 0; i < p->stencil->fields.count; i++)
    {
      const field *f = &p->stencil->fields.items[i];
      ir_node *lasting = lasting_points (p, b, f);
      ir_node *all
          = ir_binary (b, IR_AND, mask_of_box (p, b, f->reached), lasting);
      ir_node *in_spare = ir_binary (
          b, IR_AND, mask_if (b, is_odd, mask_of_box (p, b, f->written)),
          lasting);
      move_field (l, p, b, i, load_point, in_spare,
                  ir_binary (b, IR_XOR, all, in_spare));
    }
}

/* The points of a field that this round and the last have stored, if it is an
   odd one; else none.  */
static ir_node *
pass_on_stored (const layout *l, const patch *p, ir_builder *b, unsigned index,
                ir_node *is_odd)
{
  const kernel *k = p->kernel;
  ir_node *number = edit_exact (
      b, IR_ADD, k->thread,
      edit_exact (b, IR_MUL, k->block, ir_i64 (b, PATCH_THREADS)));
  ir_node *place
      = ir_index (b, ir_binary (b, IR_PTRADD, l->room, l->masks[index]),
                  number, sizeof (int32_t));
  ir_node *own = load_private (b, IR_I32, p->stored[index]),
          *branch = ir_if (b, is_odd);
  ir_builder odd = ir_at_end (b->fn, branch->blocks[0]),
             even = ir_at_end (b->fn, branch->blocks[1]);
  store_private (&even, place, own);
  return ir_merge (
      b->fn, branch,
      ir_binary (&odd, IR_OR, own, load_private (&odd, IR_I32, place)),
      ir_const (b->fn, IR_I32, 0));
}

static void
store_patch (const layout *l, const patch *p, ir_builder *b, ir_node *is_odd,
             ir_node *is_last)
{
  frame inner;
  for (unsigned axis = 0; axis < AXES; axis++)
    {
      const unsigned *halo = l->plan->halo[axis];
      inner.lower[axis]
          = ir_binary_imm (b, IR_ADD, p->tile.lower[axis], halo[0]);
      inner.upper[axis]
          = ir_binary_imm (b, IR_SUB, p->tile.upper[axis], halo[1]);
    }
  ir_node *right = mask_within (p, b, &inner);
  for (unsigned i = 0; i < p->stencil->fields.count; i++)
    {
      const field *f = &p->stencil->fields.items[i];
      ir_node *wanted
          = ir_select (b, is_last, right,
                       ir_binary (b, IR_AND, right, lasting_points (p, b, f)));
      ir_node *to_spare
          = mask_if (b, ir_not (b, is_odd), mask_of_box (p, b, f->written));
      ir_node *to_array = pass_on_stored (l, p, b, i, is_odd);
      move_field (l, p, b, i, store_point,
                  ir_binary (b, IR_AND, to_spare, wanted),
                  ir_binary (b, IR_AND, to_array, wanted));
    }
}

/* The launches.  */

static patch
place_patch (const layout *l, kernel *k, ir_builder *b)
{
  const round_plan *plan = l->plan;
  ir_node *warp = ir_binary_imm (b, IR_UDIV, k->thread, WARP),
          *zero = ir_i64 (b, 0);
  ir_node *tile[AXES]
      = { zero, plus_times (b, warp, k->block, PATCH_THREADS / WARP) },
      *place[AXES] = { zero, ir_binary_imm (b, IR_UREM, k->thread, WARP) };
  if (plan->stencil.has_rows)
    {
      ir_node *block = ir_operand (k->block, 0),
              *in_row = ir_convert (b, IR_TRUNC, IR_I32, l->tiles[ACROSS]);
      tile[DOWN]
          = number_below (b, ir_binary (b, IR_UDIV, block, in_row), INT32_MAX);
      tile[ACROSS]
          = number_below (b, ir_binary (b, IR_UREM, block, in_row), INT32_MAX);
      place[DOWN] = warp;
    }
  patch p = { &plan->stencil, k,
              .size = { plan->size[DOWN], plan->size[ACROSS] } };
  for (unsigned axis = 0; axis < AXES; axis++)
    {
      ir_node *origin = ir_binary_imm (b, IR_SUB, l->written.lower[axis],
                                       plan->halo[axis][0]);
      p.tile.lower[axis]
          = plus_times (b, origin, tile[axis], kept_side (plan, axis));
      p.tile.upper[axis] = ir_binary_imm (b, IR_ADD, p.tile.lower[axis],
                                          tile_side (plan, axis));
      p.corner[axis]
          = plus_times (b, p.tile.lower[axis], place[axis], p.size[axis]);
    }
  open_patch (&p, b);
  return p;
}

/* The first step of round NUMBER, of COUNT.  The later ones are the longer, so
   that the last is not empty.  */
static ir_node *
first_step (ir_builder *b, const ir_node *loop, ir_node *number,
            ir_node *count)
{
  ir_node *trips = emit_trip_count (b, loop);
  ir_node *shorter
      = ir_binary (b, IR_SUB, count, ir_binary (b, IR_UREM, trips, count));
  ir_node *extra
      = ir_binary_imm (b, IR_SMAX, ir_binary (b, IR_SUB, number, shorter), 0);
  ir_node *done
      = ir_binary (b, IR_MUL, number, ir_binary (b, IR_UDIV, trips, count));
  return ir_binary (b, IR_ADD, ir_lower (loop),
                    ir_binary (b, IR_ADD, done, extra));
}

static void
emit_rounds (const layout *l, ir_builder *b)
{
  const stencil *s = &l->plan->stencil;
  nest *n = s->nest;
  ir_node *pairs = ceiling_quotient (b, emit_trip_count (b, s->loop),
                                     ir_i64 (b, 2 * (int64_t)l->plan->steps));
  ir_node *count = ir_binary_imm (b, IR_MUL, pairs, 2),
          *rounds = ir_for (b, ir_i64 (b, 0), count, 1);
  ir_builder in = ir_at_end (n->fn, ir_body (rounds));
  ir_node *number = ir_counter (rounds),
          *next = ir_binary_imm (&in, IR_ADD, number, 1);
  ir_node *first = first_step (&in, s->loop, number, count),
          *end = first_step (&in, s->loop, next, count);
  ir_node *is_odd
      = ir_binary_imm (&in, IR_NE, ir_binary_imm (&in, IR_AND, number, 1), 0),
      *is_last = ir_binary (&in, IR_EQ, next, count);

  kernel k = open_kernel (n, ir_body (rounds)->last, l->blocks, PATCH_THREADS);
  k.launch->location = s->loop->location;
  /* One block computes while the other loads.  */
  k.launch->min_blocks = 2;
  in = in_kernel (&k);
  patch p = place_patch (l, &k, &in);
  load_patch (l, &p, &in, is_odd);
  run_time_steps (&p, &in, first, end);
  store_patch (l, &p, &in, is_odd, is_last);
  opt_promote_locals (n->fn, ir_body (k.launch));
  opt_remove_dead (n->fn, ir_body (k.launch));
  algebra_reset (&n->algebra, n->fn);
  close_kernel (&k);
}

/* Returns a bool for whether the grid suits tiles.  */
static ir_node *
lay_out (layout *l, ir_builder *b)
{
  const stencil *s = &l->plan->stencil;
  ir_node *suits = ir_bool (b, true);
  l->written = emit_frame (s->nest, s->fields.items[0].written);
  VEC_FOR_EACH (f, s->fields)
    {
      frame own = emit_frame (s->nest, f->written);
      for (unsigned axis = 0; axis < AXES; axis++)
        {
          l->written.lower[axis] = ir_binary (
              b, IR_SMIN, l->written.lower[axis], own.lower[axis]);
          l->written.upper[axis] = ir_binary (
              b, IR_SMAX, l->written.upper[axis], own.upper[axis]);
        }
    }
  for (unsigned axis = 0; axis < AXES; axis++)
    {
      ir_node *side = ir_binary (b, IR_SUB, l->written.upper[axis],
                                 l->written.lower[axis]);
      /* Sides that are cut to this keep every size from overflowing.  */
      l->sides[axis]
          = ir_binary_imm (b, IR_SMIN, ir_binary_imm (b, IR_SMAX, side, 1),
                           INT64_C (1) << (s->has_rows ? 20 : 36));
      l->tiles[axis] = ceiling_quotient (
          b, l->sides[axis], ir_i64 (b, kept_side (l->plan, axis)));
      suits = both (b, suits, ir_binary (b, IR_EQ, side, l->sides[axis]));
      if (s->has_rows || axis == ACROSS)
        suits = both (b, suits,
                      ir_binary (b, IR_SLE, ir_i64 (b, SHORTEST_SIDE), side));
    }
  l->blocks = s->has_rows
                  ? ir_binary (b, IR_MUL, l->tiles[DOWN], l->tiles[ACROSS])
                  : ceiling_quotient (b, l->tiles[ACROSS],
                                      ir_i64 (b, PATCH_THREADS / WARP));
  return suits;
}

/* Returns the bytes of the spare copies and masks, and sets where each starts
   in them.  */
static ir_node *
lay_out_spares (layout *l, ir_builder *b)
{
  const stencil *s = &l->plan->stencil;
  l->spares = ARENA_ARRAY (b->fn->arena, ir_node *, s->fields.count);
  l->masks = ARENA_ARRAY (b->fn->arena, ir_node *, s->fields.count);
  ir_node *elements = ir_binary (b, IR_MUL, l->sides[DOWN], l->sides[ACROSS]);
  elements = ir_binary_imm (
      b, IR_AND, ir_binary_imm (b, IR_ADD, elements, WARP - 1), -WARP);
  ir_node *mask_bytes
      = ir_binary_imm (b, IR_MUL, l->blocks, PATCH_THREADS * sizeof (int32_t));
  ir_node *total = ir_i64 (b, 0);
  for (unsigned i = 0; i < s->fields.count; i++)
    {
      l->masks[i] = total;
      l->spares[i] = ir_binary (b, IR_ADD, total, mask_bytes);
      total = ir_binary (b, IR_ADD, l->spares[i],
                         ir_binary_imm (b, IR_MUL, elements,
                                        s->fields.items[i].model->bytes));
    }
  return total;
}

/* A bool for whether the GPU has BYTES to spare, if the tiles are WANTED.  */
static ir_node *
emit_has_room (ir_builder *b, ir_node *wanted, ir_node *bytes)
{
  ir_node *branch = ir_if (b, wanted);
  ir_builder in = ir_at_end (b->fn, branch->blocks[0]);
  ir_node *answer = IR_ASK_SERVICE (&in, has_room, bytes);
  return ir_merge (b->fn, branch, ir_binary_imm (&in, IR_NE, answer, 0),
                   ir_bool (b, false));
}

void
launch_rounds (const buffer_set *set, const round_plans *plans)
{
  nest *n = set->nest;
  VEC_FOR_EACH (plan, *plans)
    {
      ir_node *loop = (*plan)->stencil.loop;
      refresh_taps (&(*plan)->stencil);
      layout l = { *plan, .buffers = set };
      ir_builder ahead = ir_before (n->fn, n->version),
                 b = ir_before (n->fn, loop);
      ir_node *suits = lay_out (&l, &ahead);
      ir_node *is_whole = is_mapped_whole (set, &b);
      ir_node *is_long = ir_binary (
          &b, IR_ULT,
          ir_binary_imm (&b, IR_SUB, emit_trip_count (&b, loop), 2),
          ir_i64 (&b, INT64_MAX / 2));
      ir_node *bytes = lay_out_spares (&l, &ahead);
      ir_node *branch = ir_if (
          &b, emit_has_room (
                  &b, both (&b, both (&b, suits, is_whole), is_long), bytes));
      b = ir_at_end (n->fn, branch->blocks[0]);
      l.room = IR_EMIT (&b, IR_LOCAL, IR_PTR, bytes);
      emit_rounds (&l, &b);
      ir_move_before (loop, branch->blocks[1]->last);
      n->gains.threads = true;
      nest_record_gain (n, DAVIT_STEP_TIME_TILE, loop,
                        arena_printf (n->arena, "GPU tiles for %u time steps",
                                      (*plan)->steps));
    }
}
