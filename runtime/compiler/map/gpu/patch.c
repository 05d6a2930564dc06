/* A thread's share of a stencil's tile, which it keeps in registers.
   SPDX-License-Identifier: GPL-3.0-or-later

     . a a .      Ahead of each pass, a thread gets the neighbours that it will
     b x x b      read: those beside it (b) from the other threads of its warp,
     b x x b      and those above and below (a) through shared memory.  At the
     . a a .      tile's edge they are wrong, and that creeps inwards.

   A field's elements, and those neighbours, are cells of a `local' that is
   only ever reached at constant offsets.  */

#include "map/gpu/patch.h"

#include "map/gpu/access.h"

frame
emit_frame (nest *n, box it)
{
  ir_builder b = ir_before (n->fn, n->version);
  frame values;
  for (unsigned axis = 0; axis < AXES; axis++)
    {
      values.lower[axis] = poly_emit (&b, it.along[axis].lower, NULL);
      values.upper[axis] = poly_emit (&b, it.along[axis].upper, NULL);
    }
  return values;
}

/* Cells.  */

ir_node *
load_private (ir_builder *b, ir_type type, ir_node *address)
{
  ir_node *value = ir_load (b, type, address);
  value->flags = IR_PRIVATE;
  return value;
}

void
store_private (ir_builder *b, ir_node *address, ir_node *value)
{
  ir_store (b, address, value)->flags = IR_PRIVATE;
}

static int
cell_number (const patch *p, const int at[AXES])
{
  int down = at[DOWN] + (p->stencil->has_rows ? FURTHEST_NEIGHBOUR : 0);
  return down * (int)(p->size[ACROSS] + 2 * FURTHEST_NEIGHBOUR) + at[ACROSS]
         + FURTHEST_NEIGHBOUR;
}

static ir_type
type_of (const patch *p, unsigned field)
{
  return p->stencil->fields.items[field].type;
}

ir_node *
cell_address (const patch *p, ir_builder *b, unsigned field,
              const int at[AXES])
{
  return ir_binary_imm (b, IR_PTRADD, p->cells[field],
                        (ir_int)cell_number (p, at)
                            * ir_bytes (type_of (p, field)));
}

/* Moves AT on, row by row, within the columns from FIRST to LAST.  */
static void
next_point (int at[AXES], int first, int last)
{
  at[DOWN] += at[ACROSS] == last;
  at[ACROSS] = at[ACROSS] == last ? first : at[ACROSS] + 1;
}

#define FOR_EACH_POINT(at, size)                                              \
  for (int at[AXES] = { 0, 0 }; (at)[DOWN] < (int)(size)[DOWN];               \
       next_point (at, 0, (int)(size)[ACROSS] - 1))

#define FOR_EACH_OFFSET(by, tap)                                              \
  for (int by[AXES] = { (tap)->least[DOWN], (tap)->least[ACROSS] };           \
       (by)[DOWN] <= (tap)->most[DOWN];                                       \
       next_point (by, (tap)->least[ACROSS], (tap)->most[ACROSS]))

void
open_patch (patch *p, ir_builder *b)
{
  unsigned count = p->stencil->fields.count;
  const int past[AXES]
      = { (int)p->size[DOWN] + (p->stencil->has_rows ? FURTHEST_NEIGHBOUR : 0),
          -FURTHEST_NEIGHBOUR };
  p->cells = ARENA_ARRAY (b->fn->arena, ir_node *, count);
  p->stored = ARENA_ARRAY (b->fn->arena, ir_node *, count);
  for (unsigned i = 0; i < count; i++)
    {
      p->cells[i] = IR_EMIT (b, IR_LOCAL, IR_PTR,
                             ir_i64 (b, (int64_t)cell_number (p, past)
                                            * ir_bytes (type_of (p, i))));
      p->stored[i] = ir_spill (b, ir_const (b->fn, IR_I32, 0));
      FOR_EACH_POINT (at, p->size)
        store_private (b, cell_address (p, b, i, at),
                       ir_const (b->fn, type_of (p, i), 0));
    }
}

/* Masks.  Their bits go row by row.  */

static ir_node *
bit_of (const patch *p, const ir_builder *b, const int at[AXES])
{
  return ir_const (b->fn, IR_I32,
                   (int32_t)(1u << (at[DOWN] * p->size[ACROSS] + at[ACROSS])));
}

/* A bit for each point, along AXIS, ahead of the element EDGE; those of one
   point lie STEP bits apart.  */
static ir_node *
bits_before (const patch *p, ir_builder *b, unsigned axis, ir_node *edge,
             unsigned step)
{
  ir_node *count = ir_binary (b, IR_SUB, edge, p->corner[axis]);
  count = ir_binary_imm (b, IR_SMIN, ir_binary_imm (b, IR_SMAX, count, 0),
                         p->size[axis]);
  ir_node *next = ir_binary (b, IR_SHL, ir_i64 (b, 1),
                             ir_binary_imm (b, IR_MUL, count, step));
  return ir_convert (b, IR_TRUNC, IR_I32, ir_binary_imm (b, IR_SUB, next, 1));
}

static ir_node *
without (ir_builder *b, ir_node *mask, ir_node *other)
{
  return ir_binary (b, IR_AND, mask, ir_binary_imm (b, IR_XOR, other, -1));
}

ir_node *
mask_within (const patch *p, ir_builder *b, const frame *it)
{
  ir_node *along[AXES];
  for (unsigned axis = 0; axis < AXES; axis++)
    {
      unsigned step = axis == DOWN ? p->size[ACROSS] : 1;
      ir_node *ahead = bits_before (p, b, axis, it->lower[axis], step);
      along[axis] = without (
          b, bits_before (p, b, axis, it->upper[axis], step), ahead);
    }
  uint32_t row_starts = 0;
  for (unsigned row = 0; row < p->size[DOWN]; row++)
    row_starts |= 1u << row * p->size[ACROSS];
  return ir_binary (b, IR_AND, along[DOWN],
                    ir_binary_imm (b, IR_MUL, along[ACROSS], row_starts));
}

static ir_builder
in_arm (const ir_builder *b, const ir_node *branch, unsigned arm)
{
  ir_builder in = ir_at_end (b->fn, branch->blocks[arm]);
  in.location = b->location;
  return in;
}

static ir_builder
if_any (ir_builder *b, ir_node *mask)
{
  return in_arm (b, ir_if (b, ir_binary_imm (b, IR_NE, mask, 0)), 0);
}

void
for_points (const patch *p, ir_builder *b, ir_node *mask, bool is_often_full,
            point_action *act, const void *context)
{
  ir_builder some = *b;
  if (is_often_full)
    {
      uint32_t full
          = UINT32_MAX >> (MOST_POINTS - p->size[DOWN] * p->size[ACROSS]);
      ir_node *branch
          = ir_if (b, ir_binary_imm (b, IR_EQ, mask, (int32_t)full));
      ir_builder all = in_arm (b, branch, 0);
      FOR_EACH_POINT (at, p->size)
        act (p, &all, at, context);
      some = in_arm (b, branch, 1);
    }
  some = if_any (&some, mask);
  FOR_EACH_POINT (at, p->size)
    {
      ir_builder one
          = if_any (&some, ir_binary (&some, IR_AND, mask, bit_of (p, b, at)));
      act (p, &one, at, context);
    }
}

/* Neighbours.  */

/* An element outside the patch, as the one that another thread has at HOME. */
typedef struct neighbour
{
  unsigned field;
  int at[AXES], home[AXES];
  int threads_on;
  bool is_in_warp;
  /* Else where it passes through shared memory, for each thread.  */
  unsigned slot;
  bool opens_slot;
} neighbour;

typedef struct neighbourhood
{
  VEC (neighbour) all;
  unsigned shared_bytes;
} neighbourhood;

static bool
is_same_point (const int a[AXES], const int b[AXES])
{
  return a[DOWN] == b[DOWN] && a[ACROSS] == b[ACROSS];
}

static void
add_neighbour (const stencil *s, neighbourhood *near, neighbour it,
               const unsigned size[AXES])
{
  int patches[AXES];
  for (unsigned axis = 0; axis < AXES; axis++)
    {
      int length = (int)size[axis];
      it.home[axis] = (it.at[axis] % length + length) % length;
      patches[axis] = (it.at[axis] - it.home[axis]) / length;
    }
  it.threads_on = patches[DOWN] * WARP + patches[ACROSS];
  it.is_in_warp = !patches[DOWN];
  it.opens_slot = !it.is_in_warp;
  it.slot = near->shared_bytes;
  VEC_FOR_EACH (known, near->all)
    if (known->field == it.field && is_same_point (known->at, it.at))
      return;
    else if (known->field == it.field && known->opens_slot
             && is_same_point (known->home, it.home))
      it.opens_slot = false, it.slot = known->slot;
  if (it.opens_slot)
    near->shared_bytes
        += PATCH_THREADS * ir_bytes (s->fields.items[it.field].type);
  if (it.threads_on)
    VEC_PUSH (s->nest->arena, near->all, it);
}

static neighbourhood
find_neighbours (const stencil *s, const pass *of, const unsigned size[AXES])
{
  neighbourhood near = { 0 };
  VEC_FOR_EACH (t, of->taps)
    FOR_EACH_POINT (at, size)
      FOR_EACH_OFFSET (by, t)
        add_neighbour (
            s, &near,
            (neighbour){ t->field, .at = { at[DOWN] + by[DOWN],
                                           at[ACROSS] + by[ACROSS] } },
            size);
  return near;
}

unsigned
exchanged_bytes (const stencil *s, const unsigned size[AXES])
{
  unsigned most = 0;
  VEC_FOR_EACH (each, s->passes)
    {
      unsigned bytes = find_neighbours (s, *each, size).shared_bytes;
      most = bytes > most ? bytes : most;
    }
  return most;
}

static ir_node *
slot_address (const patch *p, ir_builder *b, const neighbour *it,
              int threads_on)
{
  ir_node *thread = ir_binary_imm (b, IR_ADD, p->kernel->thread, threads_on);
  return ir_index (b, ir_binary_imm (b, IR_PTRADD, p->shared, it->slot),
                   ir_binary_imm (b, IR_AND, thread, PATCH_THREADS - 1),
                   ir_bytes (type_of (p, it->field)));
}

static ir_node *
own_value (const patch *p, ir_builder *b, const neighbour *it)
{
  return load_private (b, type_of (p, it->field),
                       cell_address (p, b, it->field, it->home));
}

static ir_node *
fetch_neighbour (const patch *p, ir_builder *b, const neighbour *it)
{
  ir_type type = type_of (p, it->field);
  if (!it->is_in_warp)
    return load_private (b, type, slot_address (p, b, it, it->threads_on));
  ir_node *thread = ir_binary_imm (
      b, IR_ADD, ir_operand (p->kernel->thread, 0), it->threads_on);
  ir_node *lane = ir_binary_imm (b, IR_AND, thread, WARP - 1);
  return IR_EMIT (b, IR_EXCHANGE, type, own_value (p, b, it), lane);
}

static void
gather_neighbours (const patch *p, ir_builder *b, const pass *of)
{
  neighbourhood near = find_neighbours (p->stencil, of, p->size);
  if (near.shared_bytes)
    {
      emit_barrier (b);
      VEC_FOR_EACH (it, near.all)
        if (it->opens_slot)
          {
            ir_node *value = own_value (p, b, it);
            store_private (b, slot_address (p, b, it, 0), value);
          }
      emit_barrier (b);
    }
  VEC_FOR_EACH (it, near.all)
    {
      ir_node *value = fetch_neighbour (p, b, it);
      store_private (b, cell_address (p, b, it->field, it->at), value);
    }
}

/* Passes.  */

typedef struct pass_run
{
  const pass *pass;
  ir_node *shift[AXES];
  ir_map *copies;
} pass_run;

/* Makes the copy of the store T go to its cell.  */
static void
redirect_store (const patch *p, const ir_map *copies, const tap *t,
                const int at[AXES])
{
  ir_node *store = ir_mapped (copies, t->access->node);
  ir_builder b = ir_before (p->stencil->nest->fn, store);
  store_private (&b, cell_address (p, &b, t->field, at),
                 ir_operand (store, 1));
  ir_node *mask = load_private (&b, IR_I32, p->stored[t->field]);
  store_private (&b, p->stored[t->field],
                 ir_binary (&b, IR_OR, mask, bit_of (p, &b, at)));
  ir_remove (store);
}

/* Makes the copy of the load T choose among the cells that it may reach.  */
static void
redirect_load (const patch *p, const ir_map *copies, const tap *t,
               const int at[AXES])
{
  ir_node *load = ir_mapped (copies, t->access->node), *value = NULL;
  ir_builder b = ir_before (p->stencil->nest->fn, load);
  FOR_EACH_OFFSET (by, t)
    {
      const int cell[AXES] = { at[DOWN] + by[DOWN], at[ACROSS] + by[ACROSS] };
      ir_node *own = load_private (&b, load->type,
                                   cell_address (p, &b, t->field, cell));
      ir_node *is_it = ir_bool (&b, true);
      for (unsigned axis = 0; value && axis < AXES; axis++)
        if (by[axis] > t->least[axis])
          is_it = both (&b, is_it,
                        ir_binary (&b, IR_SLE, ir_i64 (&b, by[axis]),
                                   poly_emit (&b, t->gap[axis], copies)));
      value = value ? ir_select (&b, is_it, own, value) : own;
    }
  ir_replace (load, value);
  ir_remove (load);
}

static void
run_point (const patch *p, ir_builder *b, const int at[AXES],
           const void *context)
{
  const pass_run *run = context;
  const pass *it = run->pass;
  nest *n = p->stencil->nest;
  clone_slice (b, it->statement->block, &it->slice, run->copies);
  /* Backwards, since a gap may depend on an earlier load.  */
  for (const tap *t = it->taps.items + it->taps.count; t-- > it->taps.items;)
    if (t->access->writes)
      redirect_store (p, run->copies, t, at);
    else if (set_has (&it->slice, t->access->node))
      redirect_load (p, run->copies, t, at);
  for (unsigned axis = 0; axis < AXES; axis++)
    if (it->loops[axis])
      {
        value_range range
            = range_of (n->algebra.ranges, ir_counter (it->loops[axis]));
        ir_node *loop = ir_mapped (run->copies, it->loops[axis]);
        ir_builder ahead = ir_before (n->fn, loop);
        ir_node *counter = ir_binary_imm (
            &ahead, IR_ADD,
            ir_binary (&ahead, IR_SUB, p->corner[axis], run->shift[axis]),
            at[axis]);
        ir_replace (ir_counter (loop),
                    known_within (&ahead, counter, range.lower, range.upper));
        edit_move_contents (ir_body (loop), loop);
        ir_remove (loop);
      }
}

static ir_node *
frames_meet (ir_builder *b, const frame *one, const frame *other)
{
  ir_node *all = ir_bool (b, true);
  for (unsigned axis = 0; axis < AXES; axis++)
    {
      ir_node *lower
          = ir_binary (b, IR_SMAX, one->lower[axis], other->lower[axis]),
          *upper
          = ir_binary (b, IR_SMIN, one->upper[axis], other->upper[axis]);
      all = both (b, all, ir_binary (b, IR_SLT, lower, upper));
    }
  return all;
}

static void
run_pass (const patch *p, ir_builder b, const pass *it, ir_map *copies)
{
  nest *n = p->stencil->nest;
  frame updated = emit_frame (n, box_of_pass (n, it));
  pass_run run = { it, .copies = copies };
  ir_builder ahead = ir_before (n->fn, n->version);
  for (unsigned axis = 0; axis < AXES; axis++)
    run.shift[axis] = poly_emit (&ahead, it->shift[axis], NULL);
  b.location = it->statement->location;
  ir_node *mask = mask_within (p, &b, &updated);
  /* Most tiles lie away from a boundary.  */
  if (!is_sweep (p->stencil, it))
    b = in_arm (&b, ir_if (&b, frames_meet (&b, &p->tile, &updated)), 0);
  gather_neighbours (p, &b, it);
  for_points (p, &b, mask, is_sweep (p->stencil, it), run_point, &run);
}

static void
run_block (const patch *p, ir_builder *b, const ir_block *block,
           ir_map *copies)
{
  const stencil *s = p->stencil;
  IR_FOR_EACH_NODE (node, block)
    if (set_has (&s->common, node))
      ir_clone (b, node, copies);
    else if (set_has (&s->branches, node))
      {
        ir_node *branch = ir_if (b, ir_mapped (copies, ir_operand (node, 0)));
        for (unsigned arm = 0; arm < 2; arm++)
          {
            ir_builder in = in_arm (b, branch, arm);
            run_block (p, &in, node->blocks[arm], copies);
          }
      }
    else
      VEC_FOR_EACH (each, s->passes)
        if ((*each)->statement == node)
          run_pass (p, *b, *each, copies);
}

void
run_time_steps (patch *p, ir_builder *b, ir_node *first, ir_node *end)
{
  const stencil *s = p->stencil;
  unsigned bytes = exchanged_bytes (s, p->size);
  if (bytes)
    p->shared = share_memory (p->kernel, bytes);
  value_range range = range_of (s->nest->algebra.ranges, ir_counter (s->loop));
  ir_node *steps = ir_for (b, first, end, 1);
  /* ptxas is not to unroll it.  */
  steps->flags = IR_RARE;
  ir_builder in = ir_at_end (b->fn, ir_body (steps));
  ir_map copies = { .arena = s->nest->arena };
  ir_map_put (
      &copies, ir_counter (s->loop),
      known_within (&in, ir_counter (steps), range.lower, range.upper));
  run_block (p, &in, ir_body (s->loop), &copies);
}
