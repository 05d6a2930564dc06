/* The exact offsets at which a stencil in one or two dimensions reaches its
   fields.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i, j: b[i][j] = a[i − 1][j] + k[i][j]     a pass, with two taps
     for j: b[0][j] = b[1][j]                      a pass that stays in row 0
 */

#include "loop/analysis/delinearise.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/stencil.h"

/* Fields.  */

/* Finds the subscripts of A, in elements.  */
static bool
find_element (stencil *s, const memory_access *a, const poly **element)
{
  algebra *al = &s->nest->algebra;
  unsigned dimensions = a->array->dimensions;
  element[DOWN] = a->via ? poly_divide (al, a->via->offset, a->via->bytes)
                  : dimensions > 1 ? a->subscripts[0]
                                   : poly_constant (al, 0);
  element[ACROSS] = poly_divide (al, a->subscripts[dimensions - 1], a->bytes);
  return element[DOWN] && element[ACROSS] && a->rank + 1 == dimensions
         && dimensions + path_depth (a) == 1u + s->has_rows;
}

static const poly *
find_pitch (algebra *al, const memory_access *a, const ir_node *loop)
{
  if (a->array->dimensions == 1)
    return poly_constant (al, 0);
  VEC_FOR_EACH (each, a->array->accesses)
    for (ir_node *up = ir_parent ((*each)->node); ir_is_inside (up, loop);
         up = ir_parent (up))
      if (up->op == IR_FOR
          && poly_equal (
              poly_factor (al, (*each)->subscripts[0], ir_counter (up), NULL),
              poly_constant (al, 1)))
        return poly_factor (
            al, poly_subtract (al, (*each)->offset, (*each)->rests[1]),
            ir_counter (up), NULL);
  return NULL;
}

/* Every access in the loop must be a load or a store, and each array must be
   wholly one field or none.  */
static bool
describe_fields (stencil *s, const access_list *accesses)
{
  nest *n = s->nest;
  VEC_FOR_EACH (a, *accesses)
    {
      if (!ir_is_load_or_store ((*a)->node) || !is_rooted ((*a)->array))
        return false;
      VEC_FOR_EACH (f, s->fields)
        if (f->model->array == (*a)->array
            && (ir_access_type ((*a)->node) != ir_access_type (f->model->node)
                || (*a)->node->alias_scope != f->model->node->alias_scope
                || (!(*a)->via && (*a)->base != f->model->base)))
          return false;
    }
  VEC_FOR_EACH (f, s->fields)
    {
      delinearise (n, f->model->array);
      f->type = ir_access_type (f->model->node);
      f->pitch = find_pitch (&n->algebra, f->model, s->loop);
      if (!f->pitch || poly_varies (f->pitch, n->version))
        return false;
      s->has_rows |= f->model->via || f->model->array->dimensions > 1;
    }
  return true;
}

static bool
widen_box (bounder *bd, box *hull, const memory_access *a,
           const poly *const *element)
{
  for (unsigned axis = 0; axis < AXES; axis++)
    {
      interval own;
      if (!find_interval (bd, element[axis],
                          domain_of (bd->algebra, a->node->block), &own)
          || !(own.upper = poly_shift (bd->algebra, own.upper, 1)))
        return false;
      widen_interval (bd, &hull->along[axis], own);
      if (!hull->along[axis].lower || !hull->along[axis].upper)
        return false;
      bound_value (bd, own.lower);
      bound_value (bd, own.upper);
    }
  return true;
}

static bool
find_boxes (stencil *s, const access_list *accesses)
{
  bounder bd = nest_bounder (s->nest);
  const poly *element[AXES];
  VEC_FOR_EACH (a, *accesses)
    {
      field *f = field_of (s, *a);
      if (f
          && !(
              find_element (s, *a, element)
              && widen_box (&bd, &f->reached, *a, element)
              && (!(*a)->writes || widen_box (&bd, &f->written, *a, element))))
        return false;
    }
  s->is_valid = bd.valid;
  return true;
}

/* Passes.  */

static ir_node *
statement_of (const stencil *s, ir_node *node)
{
  while (ir_parent (node) != s->loop
         && !set_has (&s->branches, ir_parent (node)))
    node = ir_parent (node);
  return node;
}

/* Gives LOOP to the axis of P that moves with it.  */
static bool
add_loop (stencil *s, pass *p, ir_node *loop)
{
  nest *n = s->nest;
  if (!is_counted (loop) || !is_freely_parallel (n, loop)
      || ir_is_inside (ir_lower (loop), n->version)
      || ir_is_inside (ir_upper (loop), n->version))
    return false;
  for (unsigned axis = 0; axis < AXES; axis++)
    {
      const poly *rest, *step = poly_factor (&n->algebra, p->shift[axis],
                                             ir_counter (loop), &rest);
      if (!p->loops[axis] && rest
          && poly_equal (step, poly_constant (&n->algebra, 1)))
        {
          p->loops[axis] = loop;
          p->shift[axis] = rest;
          return true;
        }
    }
  return false;
}

static pass *
start_pass (stencil *s, const memory_access *store)
{
  nest *n = s->nest;
  pass *p = ARENA_NEW (n->arena, pass);
  *p = (pass){ .statement = statement_of (s, store->node) };
  find_element (s, store, p->shift);
  for (ir_node *up = ir_parent (store->node); up != s->loop;
       up = ir_parent (up))
    if (ir_is_loop (up) && !add_loop (s, p, up))
      return NULL;
  for (unsigned axis = 0; axis < AXES; axis++)
    if (poly_varies (p->shift[axis], n->version))
      return NULL;
  return p;
}

static bool
is_same_pass (const pass *a, const pass *b)
{
  for (unsigned axis = 0; axis < AXES; axis++)
    if (a->loops[axis] != b->loops[axis]
        || !poly_equal (a->shift[axis], b->shift[axis]))
      return false;
  return a->statement == b->statement;
}

static bool
is_near (const poly *bound, int *offset)
{
  int64_t value;
  if (!poly_is_constant (bound, &value) || value < -FURTHEST_NEIGHBOUR
      || value > FURTHEST_NEIGHBOUR)
    return false;
  *offset = (int)value;
  return true;
}

/* Replaces a BOUND that depends on sizes by the furthest that it can be.  */
static const poly *
furthest (algebra *al, const poly *bound, bool is_upper)
{
  value_range range = poly_range (al, bound);
  ir_int end = is_upper ? range.upper : range.lower;
  return end == (int)end ? poly_constant (al, (int)end) : NULL;
}

static bool
bound_gap (stencil *s, tap *it, unsigned axis)
{
  algebra *al = &s->nest->algebra;
  bounder bd = nest_bounder (s->nest);
  interval range;
  if (!it->gap[axis]
      || !find_interval (&bd, it->gap[axis],
                         domain_of (al, it->access->node->block), &range))
    return false;
  s->is_valid = both (&bd.b, s->is_valid, bd.valid);
  return is_near (furthest (al, range.lower, false), &it->least[axis])
         && is_near (furthest (al, range.upper, true), &it->most[axis])
         && it->least[axis] <= it->most[axis];
}

static bool
add_tap (stencil *s, pass *p, const memory_access *a)
{
  algebra *al = &s->nest->algebra;
  const poly *element[AXES];
  find_element (s, a, element);
  tap it = { a, .field = (unsigned)(field_of (s, a) - s->fields.items) };
  for (unsigned axis = 0; axis < AXES; axis++)
    {
      it.gap[axis] = poly_subtract (al, element[axis], p->shift[axis]);
      if (p->loops[axis])
        it.gap[axis] = poly_subtract (
            al, it.gap[axis], poly_atom (al, ir_counter (p->loops[axis])));
      if (!bound_gap (s, &it, axis))
        return false;
    }
  VEC_PUSH (s->nest->arena, p->taps, it);
  for (unsigned axis = 0; axis < AXES; axis++)
    if (p->loops[axis] && !ir_is_inside (a->node, p->loops[axis]))
      return false;
  return statement_of (s, a->node)->block == p->statement->block;
}

/* A load goes with the next store in the text, so that no access passes
   another when the passes run one after another.  */
static bool
find_passes (stencil *s, const access_list *accesses)
{
  pass *last = NULL;
  memory_access **untaken = accesses->items;
  VEC_FOR_EACH (a, *accesses)
    if ((*a)->writes)
      {
        pass *p = start_pass (s, *a);
        if (!p)
          return false;
        if (!last || !is_same_pass (last, p))
          VEC_PUSH (s->nest->arena, s->passes, last = p);
        for (; untaken <= a; untaken++)
          if (field_of (s, *untaken) && !add_tap (s, last, *untaken))
            return false;
      }
  return true;
}

static bool
has_tap (const pass *p, const ir_node *node)
{
  VEC_FOR_EACH (it, p->taps)
    if (it->access->node == node)
      return true;
  return false;
}

static bool
follows_field (const stencil *s, ir_node *value)
{
  node_set needed = { .arena = s->nest->arena };
  add_slice (&needed, value, s->loop);
  IR_FOR_EACH_NESTED (node, ir_body (s->loop))
    if (set_has (&needed, node) && touches_field (s, node))
      return true;
  return false;
}

/* The halo of a tile computes with stale values, so those must lead to no
   load and no loop.  */
static bool
find_slice (stencil *s, pass *p)
{
  p->slice = (node_set){ .arena = s->nest->arena };
  VEC_FOR_EACH (it, p->taps)
    if (it->access->writes)
      add_slice (&p->slice, it->access->node, s->loop);
  IR_FOR_EACH_NESTED (node, ir_body (s->loop))
    if (set_has (&s->common, statement_of (s, node))
        || set_has (&s->branches, node))
      ir_map_put (&p->slice, node, NULL);
    else if (!set_has (&p->slice, node))
      continue;
    else if (touches_field (s, node) ? !has_tap (p, node)
             : ir_is_loop (node)
                 ? node != p->loops[DOWN] && node != p->loops[ACROSS]
                 : node->op == IR_LOAD && follows_field (s, node))
      return false;
    else if (statement_of (s, node)->block != p->statement->block)
      return false;
  return true;
}

/* A bool for whether STORE runs at each point of its pass; or null.  */
static ir_node *
emit_is_certain (stencil *s, const ir_node *store)
{
  nest *n = s->nest;
  ir_builder b = ir_before (n->fn, n->version);
  ir_node *all = ir_bool (&b, true);
  for (const ir_node *in = store, *up; (up = ir_parent (in)) != s->loop;
       in = up)
    if (up->op == IR_IF)
      {
        ir_node *test = ir_operand (up, 0);
        if (ir_is_inside (test, n->version))
          return NULL;
        all = both (&b, all,
                    in->block == up->blocks[0] ? test : ir_not (&b, test));
      }
  return all;
}

static void
find_filler (stencil *s, field *f)
{
  VEC_FOR_EACH (p, s->passes)
    VEC_FOR_EACH (it, (*p)->taps)
      if (&s->fields.items[it->field] == f)
        {
          f->is_filled = it->access->writes
                             ? emit_is_certain (s, it->access->node)
                             : NULL;
          f->filler = f->is_filled ? *p : NULL;
          return;
        }
}

/* The whole.  */

bool
find_taps (stencil *s)
{
  nest *n = s->nest;
  access_list accesses = { 0 };
  VEC_FOR_EACH (a, n->accesses)
    if (ir_is_inside ((*a)->node, s->loop))
      VEC_PUSH (n->arena, accesses, *a);
  if (n->unguarded || !describe_fields (s, &accesses)
      || !find_boxes (s, &accesses) || !find_passes (s, &accesses))
    return false;
  VEC_FOR_EACH (p, s->passes)
    if (!find_slice (s, *p))
      return false;
  VEC_FOR_EACH (f, s->fields)
    find_filler (s, f);
  return true;
}

void
refresh_taps (stencil *s)
{
  sort_statements (s);
  VEC_FOR_EACH (p, s->passes)
    find_slice (s, *p);
}

unsigned
reach_of_steps (const stencil *s, unsigned steps, unsigned axis, unsigned end)
{
  int *wrong = ARENA_ARRAY (s->nest->arena, int, s->fields.count),
      furthest = 0;
  while (steps--)
    VEC_FOR_EACH (p, s->passes)
      {
        int depth = 0;
        VEC_FOR_EACH (t, (*p)->taps)
          {
            int own
                = wrong[t->field] + (end ? t->most[axis] : -t->least[axis]);
            depth = own > depth ? own : depth;
            if (t->access->writes)
              wrong[t->field] = depth;
          }
        furthest = depth > furthest ? depth : furthest;
      }
  return (unsigned)furthest;
}

box
box_of_pass (nest *n, const pass *p)
{
  algebra *al = &n->algebra;
  box it;
  for (unsigned axis = 0; axis < AXES; axis++)
    {
      const ir_node *loop = p->loops[axis];
      it.along[axis] = (interval){
        poly_add (al, p->shift[axis],
                  loop ? poly_of (al, ir_lower (loop))
                       : poly_constant (al, 0)),
        poly_add (al, p->shift[axis],
                  loop ? poly_of (al, ir_upper (loop)) : poly_constant (al, 1))
      };
    }
  return it;
}
