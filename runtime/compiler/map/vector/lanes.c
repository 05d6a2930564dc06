/* How a loop looks when its iterations are the lanes of vectors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "map/vector/lanes.h"

#include "analysis/edit.h"
#include "pass/libm.h"
#include "target/libmvec.h"

enum
{
  SMALL_LOCAL = 2048,
  MAX_SWEPT = 64,
  /* A shorter loop is mostly ends.  */
  SHORTEST_RAGGED = 32
};

lane_view
view_as_lanes (nest *n, ir_node *loop)
{
  return (lane_view){ n, loop, .varying = varying_in (n->arena, loop) };
}

/* Whether VALUE changes by no more than the counter does from lane to lane,
   or is likely to.  */
static bool
changes_slowly (const lane_view *view, const ir_node *value)
{
  if (!varies (view, value) || value == ir_counter (view->loop))
    return true;
  switch (value->op)
    {
    case IR_ADD:
    case IR_SUB:
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX:
      return changes_slowly (view, ir_operand (value, 0))
             && changes_slowly (view, ir_operand (value, 1));
    case IR_SEXT:
    case IR_ZEXT:
    case IR_TRUNC:
    case IR_ASSUME:
      return changes_slowly (view, ir_operand (value, 0));
    default:
      return false;
    }
}

bool
is_ragged (const lane_view *view, const ir_node *inner)
{
  return varies (view, inner) && is_counted (inner)
         && changes_slowly (view, ir_lower (inner))
         && changes_slowly (view, ir_upper (inner))
         && most_trips (view->nest, inner) > SHORTEST_RAGGED
         && jit_enabled (view->nest->job, DAVIT_STEP_RAGGED);
}

/* What multiplies the counter in P, if nothing else in it varies.  */
static const poly *
lane_step (const lane_view *view, const poly *p)
{
  const poly *rest;
  const poly *step
      = poly_factor (&view->nest->algebra, p, ir_counter (view->loop), &rest);
  return poly_has_atom_in (step, &view->varying)
                 || poly_has_atom_in (rest, &view->varying)
             ? NULL
             : step;
}

const poly *
lane_stride (const lane_view *view, const memory_access *a)
{
  return varies (view, a->base) ? NULL : lane_step (view, a->offset);
}

bool
is_reached_with (const lane_view *view, const memory_access *store,
                 int64_t bytes, const node_set *among)
{
  const poly *offset = poly_shift (&view->nest->algebra, store->offset, bytes);
  VEC_FOR_EACH (a, store->array->accesses)
    if ((*a)->position < store->position && (*a)->base == store->base
        && (*a)->bytes == store->bytes && poly_equal ((*a)->offset, offset)
        && (!among || set_has (among, (*a)->node)))
      for (const ir_node *up = store->node; up != view->loop;
           up = ir_parent (up))
        if (up->block == (*a)->node->block)
          return true;
  return false;
}

/* Whether STORE and its neighbours leave alone some of each STRIDE bytes, and
   the loop does not even read those.  */
static bool
leaves_gaps (const lane_view *view, const memory_access *store, int64_t stride)
{
  int64_t left = stride;
  VEC_FOR_EACH (a, store->array->accesses)
    if ((*a)->writes && (*a)->node->block == store->node->block)
      left -= (*a)->bytes;
  return left > 0
         && !(stride == (int64_t)2 * store->bytes
              && (is_reached_with (view, store, store->bytes, NULL)
                  || is_reached_with (view, store, -(int64_t)store->bytes,
                                      NULL)));
}

lane_layout
layout_of (const lane_view *view, const memory_access *a)
{
  if (a->base->op == IR_LOCAL && varies (view, a->base))
    return LAYOUT_LOCAL;
  const poly *stride = lane_stride (view, a);
  int64_t bytes, size = a->bytes;
  if (!poly_is_constant (stride, &bytes))
    return stride ? LAYOUT_STRIDED : LAYOUT_SCATTERED;
  if (bytes == 0)
    return LAYOUT_UNIFORM;
  if (bytes == size || bytes == -size)
    return bytes > 0 ? LAYOUT_CONTIGUOUS : LAYOUT_REVERSED;
  /* Gaps need masked stores, and AVX2's are slower than scalar ones.  */
  if (a->writes && size >= 4 && has_slow_masked_stores (view->nest)
      && leaves_gaps (view, a, bytes))
    return LAYOUT_STRIDED;
  return bytes > 0 && bytes % size == 0 && bytes <= MAX_INTERLEAVE * size
             ? LAYOUT_INTERLEAVED
             : LAYOUT_STRIDED;
}

/* Whether all that shares memory with A inside WALK moves along in step with
   at most one store.  */
static bool
walks_in_file (nest *n, const memory_access *a, const ir_node *walk)
{
  VEC_FOR_EACH (store, n->accesses)
    if ((*store)->writes && ir_is_inside ((*store)->node, walk)
        && may_share_memory (n, a, *store))
      VEC_FOR_EACH (other, n->accesses)
        {
          int64_t steps;
          if (other != store && ir_is_inside ((*other)->node, walk)
              && may_share_memory (n, *store, *other)
              && ((*other)->writes || !(*store)->offset || !(*other)->offset
                  || !walks_ahead_of (n, *other, *store, &steps)
                  || (steps == 0 && other > store)))
            return false;
        }
  return true;
}

bool
is_transposable (const lane_view *view, const memory_access *a)
{
  nest *n = view->nest;
  const ir_node *walk = ir_parent (a->node);
  if (a->bytes < 4 || walk == view->loop
      || (varies (view, walk) && !is_ragged (view, walk))
      || !walk_direction (n, a))
    return false;
  lane_layout layout = layout_of (view, a);
  return (layout == LAYOUT_STRIDED || layout == LAYOUT_SCATTERED)
         && walks_in_file (n, a, walk)
         && jit_enabled (n->job, DAVIT_STEP_TRANSPOSE);
}

/* The first load in LOAD's block of the element DISTANCE after it, or null. */
static const memory_access *
field_at (nest *n, const memory_access *load, int distance)
{
  const poly *offset = poly_shift (&n->algebra, load->offset,
                                   (int64_t)distance * load->bytes);
  VEC_FOR_EACH (a, load->array->accesses)
    if ((*a)->base == load->base && (*a)->node->block == load->node->block
        && (*a)->node->type == load->node->type
        && poly_equal ((*a)->offset, offset))
      return *a;
  return NULL;
}

bool
find_record (const lane_view *view, const memory_access *load,
             const memory_access *fields[TRANSPOSE_BYTES / 4])
{
  nest *n = view->nest;
  lane_layout layout = layout_of (view, load);
  if (load->writes || load->bytes < 4
      || (layout != LAYOUT_STRIDED && layout != LAYOUT_SCATTERED)
      || field_at (n, load, 0) != load
      || !jit_enabled (n->job, DAVIT_STEP_GATHER_FIELDS))
    return false;
  int size = TRANSPOSE_BYTES / (int)load->bytes, before = 0;
  while (field_at (n, load, -before - 1))
    before++;
  for (int i = 0; i < size; i++)
    {
      fields[i] = field_at (n, load, i - before % size);
      if (!fields[i] || is_written_within (n, fields[i], view->loop)
          || is_transposable (view, fields[i]))
        return false;
    }
  return true;
}

/* Whether OTHER is a load like LOAD, in its block, and *DISTANCE bytes on.  */
static bool
lies_beside (const memory_access *load, const memory_access *other,
             int64_t *distance)
{
  return other->node->block == load->node->block
         && other->node->type == load->node->type
         && constant_distance (load, other, distance);
}

/* The loads must lie close together, so that what is between cannot fault.  */
bool
find_word (const lane_view *view, const memory_access *load, word *found)
{
  nest *n = view->nest;
  lane_layout layout = layout_of (view, load);
  if (load->writes || load->bytes >= 4 || !ir_is_int (load->node->type)
      || (layout != LAYOUT_STRIDED && layout != LAYOUT_SCATTERED)
      || is_written_within (n, load, view->loop)
      || !jit_enabled (n->job, DAVIT_STEP_GATHER_WORDS))
    return false;
  int64_t low = 0, high = load->bytes, at;
  VEC_FOR_EACH (other, load->array->accesses)
    if (lies_beside (load, *other, &at))
      {
        low = at < low ? at : low;
        high = at + load->bytes > high ? at + load->bytes : high;
        if (at % load->bytes)
          return false;
      }
  int64_t size = high - low >= 4 ? 4 : 2, start = low + -low / size * size;
  if (high - low > TRANSPOSE_BYTES || high - low < 2 * load->bytes)
    return false;

  /* The last word is moved back, to end with the last load.  */
  *found = (word){ NULL, (unsigned)size,
                   start + size > high ? size - high : -start };
  VEC_FOR_EACH (other, load->array->accesses)
    if (!found->leader && lies_beside (load, *other, &at) && at >= start
        && at < start + size)
      found->leader = *other;
  return true;
}

bool
has_vector_form (ir_type type)
{
  return type != IR_I128 && type != IR_FLONG && !ir_is_vector (type);
}

bool
is_small_local (const ir_node *local)
{
  const ir_node *size = ir_operand (local, 0);
  return size->op == IR_CONST && size->imm <= SMALL_LOCAL;
}

unsigned
swept_elements (const lane_view *view, const memory_access *a)
{
  /* One step of the sweep does for a whole register what a gather does for
     one lane.  */
  ir_int count = ir_operand (a->base, 0)->imm / a->bytes,
         in_register = view->nest->job->target.vector_bytes / a->bytes;
  return is_small_local (a->base) && count <= MAX_SWEPT
                 && count <= 4 * in_register
             ? (unsigned)count
             : 0;
}

/* Whether each lane's copy of LOCAL can be laid out element by element.  */
static bool
can_interleave_local (const lane_view *view, const ir_node *local)
{
  /* A large one needs memory that only the calling thread can get, and has no
     room in its indices for the lanes.  */
  bool is_large = !is_small_local (local);
  if (varies (view, ir_operand (local, 0))
      || (is_large && view->nest->in_parallel))
    return false;
  unsigned element = 0;
  VEC_FOR_EACH (a, view->nest->accesses)
    if ((*a)->base == local)
      {
        if ((element && element != (*a)->bytes)
            || (is_large && poly_has_atom_in ((*a)->offset, &view->varying)))
          return false;
        element = (*a)->bytes;
        if (!poly_divide (&view->nest->algebra, (*a)->offset, element))
          return false;
      }

  /* Its address must be used for nothing else.  */
  IR_FOR_EACH_NESTED (node, local->block)
    for (unsigned i = 0; i < node->operands.count; i++)
      {
        const ir_node *root = ir_operand (node, i);
        while (root->op == IR_PTRADD)
          root = ir_operand (root, 0);
        bool is_address
            = i == 0
              && (node->op == IR_PTRADD
                  || (nest_access (view->nest, node)
                      && nest_access (view->nest, node)->base == local));
        if (root == local && !is_address)
          return false;
      }
  return true;
}

/* The lanes of an inner loop share one counter, so they must start near each
   other.  */
static bool
starts_together (const lane_view *view, const ir_node *inner)
{
  if (inner->op != IR_FOR || !varies (view, ir_lower (inner)))
    return true;
  int64_t step;
  const poly *lower = poly_of (&view->nest->algebra, ir_lower (inner));
  return inner->imm == 1
         && (poly_is_constant (lane_step (view, lower), &step)
                 ? step >= -1 && step <= 1
                 : is_ragged (view, inner));
}

/* Whether a target may do NODE, in lanes, by arithmetic on floats that the
   source does not have.  */
static bool
needs_other_floats (const ir_node *node)
{
  return (is_division (node) && ir_operand (node, 1)->op != IR_CONST)
         || node->op == IR_UITOF || node->op == IR_FTOUI
         || (node->op == IR_FTOSI && ir_bits (node->type) > 32)
         || (node->op == IR_SITOF
             && ir_bits (ir_operand (node, 0)->type) > 32);
}

static bool
can_widen (const lane_view *view, const ir_node *node)
{
  if (node->op == IR_CALL && !(node->flags & IR_CONST_CALL))
    return node->flags & IR_FATAL && !varies (view, node);
  if (node->op == IR_ATOMIC
      || (jit_keeps_flags (view->nest->job) && needs_other_floats (node)))
    return false;
  if (node->op == IR_LOCAL)
    return can_interleave_local (view, node);
  if (ir_is_loop (node) && !starts_together (view, node))
    return false;
  if (node->op == IR_CALL && varies (view, ir_operand (node, 0)))
    return false;
  VEC_FOR_EACH (result, node->results)
    if (varies (view, *result) && !has_vector_form ((*result)->type))
      return false;
  if (!varies (view, node))
    return node->op != IR_SPECULATIVE_LOAD && node->op != IR_PARALLEL;
  VEC_FOR_EACH (operand, node->operands)
    if (!has_vector_form ((*operand)->type))
      return false;
  return has_vector_form (node->type) && node->op != IR_SPECULATIVE_LOAD;
}

bool
is_border_test (const lane_view *view, const ir_node *branch)
{
  if (!view->in_tile || !is_empty_block (branch->blocks[1])
      || ir_loop_around (branch) == view->loop)
    return false;
  node_set test = { .arena = view->nest->arena };
  add_slice (&test, ir_operand (branch, 0), view->loop);
  IR_FOR_EACH_NESTED (node, ir_body (view->loop))
    if (set_has (&test, node) && ir_traits (node) & IR_READS)
      return false;
  return true;
}

bool
can_vectorise (const lane_view *view)
{
  VEC_FOR_EACH (result, view->loop->results)
    if (!has_vector_form ((*result)->type))
      return false;
  IR_FOR_EACH_NESTED (node, ir_body (view->loop))
    if (!can_widen (view, node))
      return false;
  return true;
}

bool
has_vector_call (const nest *n, const ir_node *call)
{
  return call->flags & IR_RELAXED && call->flags & IR_LIBM
             ? cpu_has_vector_math (&n->job->target, call->name)
             : exact_routine (n->job, call) != NULL;
}
