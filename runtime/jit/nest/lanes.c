/* How a loop looks when its iterations are the lanes of vectors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "jit/nest/lanes.h"

#include "jit/cpu/cpu.h"

enum
{
  LARGEST_LOCAL = 2048
};

lane_view
view_as_lanes (nest *n, ir_node *loop)
{
  return (lane_view){ n, loop, varying_in (n->arena, loop) };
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
  return bytes > 0 && bytes % size == 0 && bytes <= MAX_INTERLEAVE * size
             ? LAYOUT_INTERLEAVED
             : LAYOUT_STRIDED;
}

static bool
moves_with (nest *n, ir_node *value, const ir_node *loop)
{
  if (!ir_is_inside (value, loop))
    return false;
  if (ir_counted_loop (value))
    return value == ir_counter (loop);
  node_set needed = { .arena = n->arena };
  add_slice (&needed, value, loop);
  VEC_FOR_EACH (arg, ir_body (loop)->args)
    if (set_has (&needed, *arg))
      return true;
  return false;
}

const poly *
stride_in (nest *n, const memory_access *a, const ir_node *loop)
{
  if (!a->offset || loop->op != IR_FOR || moves_with (n, a->base, loop))
    return NULL;
  POLY_FOR_EACH (term, a->offset)
  for (unsigned i = 0; i < term->degree; i++)
    if (term->atoms[i] != ir_counter (loop)
        && moves_with (n, term->atoms[i], loop))
      return NULL;
  return poly_factor (&n->algebra, a->offset, ir_counter (loop), NULL);
}

bool
is_written_within (const nest *n, const memory_access *load,
                   const ir_node *scope)
{
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_is_inside ((*a)->node, scope)
        && may_share_memory (n, load, *a))
      return true;
  return false;
}

bool
is_transposable (const lane_view *view, const memory_access *a)
{
  nest *n = view->nest;
  const ir_node *walk = ir_parent (a->node);
  lane_layout layout = layout_of (view, a);
  if (a->writes || a->bytes < 4 || walk == view->loop || !is_counted (walk)
      || varies (view, walk) || ir_is_inside (a->base, walk)
      || (layout != LAYOUT_STRIDED && layout != LAYOUT_SCATTERED)
      || !jit_enabled (n->job, "transpose"))
    return false;
  const poly *rest;
  int64_t step;
  return poly_is_constant (
             poly_factor (&n->algebra, a->offset, ir_counter (walk), &rest),
             &step)
         && step == a->bytes && !poly_varies (rest, walk)
         && !is_written_within (n, a, walk);
}

static bool
has_vector_form (ir_type type)
{
  return type != IR_I128 && type != IR_F16 && type != IR_FLONG
         && !ir_is_vector (type);
}

/* Whether each lane's copy of LOCAL can be laid out element by element.  */
static bool
can_interleave_local (const lane_view *view, const ir_node *local)
{
  const ir_node *size = ir_operand (local, 0);
  if (size->op != IR_CONST || size->imm > LARGEST_LOCAL)
    return false;
  unsigned element = 0;
  VEC_FOR_EACH (a, view->nest->accesses)
    if ((*a)->base == local)
      {
        if (element && element != (*a)->bytes)
          return false;
        element = (*a)->bytes;
        POLY_FOR_EACH (term, (*a)->offset)
        if (term->coefficient % element)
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
  return inner->imm == 1
         && poly_is_constant (lane_step (view, poly_of (&view->nest->algebra,
                                                        ir_lower (inner))),
                              &step)
         && step >= -1 && step <= 1;
}

static bool
can_widen (const lane_view *view, const ir_node *node)
{
  if (node->op == IR_CALL && !(node->flags & IR_CONST_CALL))
    return node->flags & IR_FATAL && !varies (view, node);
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
    return node->op != IR_PEEK && node->op != IR_PARALLEL;
  VEC_FOR_EACH (operand, node->operands)
    if (!has_vector_form ((*operand)->type))
      return false;
  return has_vector_form (node->type) && node->op != IR_PEEK;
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
  return n->fn->relaxed && call->flags & IR_LIBM
         && cpu_has_vector_math (&n->job->target, call->name);
}
