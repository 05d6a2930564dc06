/* Undoing the unrolling of a loop.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [0, n)                      for i in [0, 2n)
       y[2i] += a * x[2i]           =>      y[i] += a * x[i]
       y[2i + 1] += a * x[2i + 1]

   Loops that were unrolled by hand, or written with vector intrinsics, come
   like this, and so do those over interleaved channels.  As they stand, their
   vectors would be shuffled apart and together again.

   The stores give the number of copies.  What each stores must be computed as
   the first copy's is, from addresses and indices that are so many shares of a
   step further on.  Within an iteration each copy keeps to its own elements of
   what is written, so their order does not matter.

   The loop that takes the iterations left over is then joined to the new one,
   which often makes the nest around them perfect.  */

#include "analysis/slice.h"
#include "loop/transform/transform.h"

enum
{
  /* They are compared in pairs.  */
  MAX_STORES = 64
};

typedef struct roller
{
  nest *nest;
  ir_node *loop;
  /* Twins of the first copy's values are sought in OTHER, which is mostly LOOP
     itself, and DISTANCE copies further on.  */
  ir_node *other;
  const poly *distance;
  ir_nodes stores;    /* Those of OTHER.  */
  ir_map overwritten; /* From loads to the later stores of their elements.  */
  unsigned copies;
  ir_nodes heads; /* The first copy's stores.  */
  node_set matched;
  /* From the first copy's values to those of another, or of the new loop.  */
  ir_map twins;
} roller;

/* BASE + STRIDE · counter + REST.  An integer has no base.  */
typedef struct affine
{
  ir_node *base;
  const poly *stride, *rest;
} affine;

static bool
is_affine (algebra *al, const ir_node *loop, ir_node *value, affine *form)
{
  const poly *p;
  form->base = NULL;
  if (value->type == IR_PTR)
    form->base = poly_of_address (al, value, &p);
  else if (ir_is_int (value->type) && ir_bits (value->type) <= 64)
    p = poly_of (al, value);
  else
    return false;
  form->stride = poly_factor (al, p, ir_counter (loop), &form->rest);
  return !(form->base && ir_is_inside (form->base, loop))
         && !poly_varies (form->stride, loop)
         && !poly_varies (form->rest, loop);
}

/* Whether LATER is FIRST, DISTANCE copies further on.  */
static bool
is_further_on (const roller *r, affine first, ir_node *later,
               const poly *distance)
{
  algebra *al = &r->nest->algebra;
  const poly *step = poly_divide (al, first.stride, r->copies);
  affine form;
  return is_affine (al, r->other, later, &form) && form.base == first.base
         && poly_equal (form.stride, first.stride)
         && poly_equal (poly_subtract (al, form.rest, first.rest),
                        poly_multiply (al, step, distance));
}

/* The store that is DISTANCE copies on from HEAD, or null.  */
static ir_node *
later_store (const roller *r, const ir_node *head, const poly *distance)
{
  affine first;
  if (is_affine (&r->nest->algebra, r->loop, ir_operand (head, 0), &first))
    VEC_FOR_EACH (store, r->stores)
      if (is_further_on (r, first, ir_operand (*store, 0), distance))
        return *store;
  return NULL;
}

static bool
is_head (const roller *r, const ir_node *store)
{
  for (unsigned copy = r->copies - 1; copy > 0; copy--)
    if (!later_store (r, store, poly_constant (&r->nest->algebra, copy)))
      return false;
  return true;
}

/* Whether a LOAD of the first copy and its TWIN read what their own copies go
   on to store, or else what none does.  */
static bool
keep_to_their_own (const roller *r, const ir_node *load, const ir_node *twin)
{
  const ir_node *store = ir_map_get (&r->overwritten, load);
  return store ? is_head (r, store) : !ir_map_get (&r->overwritten, twin);
}

/* A first look, to tell which way round a twin has its operands.  */
static bool
seem_alike (const roller *r, ir_node *value, const ir_node *twin)
{
  if (!ir_is_inside (value, r->loop) || !ir_is_inside (twin, r->other))
    return value == twin;
  if (value->op == IR_LOAD && twin->op == IR_LOAD)
    return value->alias_scope == twin->alias_scope;
  affine form;
  return value->op == twin->op
         || is_affine (&r->nest->algebra, r->loop, value, &form);
}

/* Whether TWIN is to its copy what VALUE is to the first.  */
static bool
match (roller *r, ir_node *value, ir_node *twin)
{
  affine form;
  if (!ir_is_inside (value, r->loop))
    return value == twin;
  if (ir_map_get (&r->twins, value))
    return ir_map_get (&r->twins, value) == twin;
  if (is_affine (&r->nest->algebra, r->loop, value, &form))
    return value->type == twin->type
           && is_further_on (r, form, twin, r->distance);
  if (!edit_same_op (value, twin) || value->flags != twin->flags
      || !ir_is_inside (twin, r->other)
      || (ir_is_load_or_store (value)
          && value->alias_scope != twin->alias_scope)
      || (value->op == IR_LOAD && !keep_to_their_own (r, value, twin)))
    return false;
  bool is_swapped
      = ir_ops[value->op].traits & IR_COMMUTES
        && !seem_alike (r, ir_operand (value, 0), ir_operand (twin, 0));
  for (unsigned i = 0; i < value->operands.count; i++)
    if (!match (r, ir_operand (value, i), ir_operand (twin, i ^ is_swapped)))
      return false;
  ir_map_put (&r->twins, value, twin);
  set_add (&r->matched, value);
  set_add (&r->matched, twin);
  return true;
}

static bool
is_straight (const ir_node *loop)
{
  IR_FOR_EACH_NODE (node, ir_body (loop))
    if (!(ir_traits (node) & IR_PURE) && !ir_is_load_or_store (node)
        && node->op != IR_YIELD)
      return false;
  return is_counted (loop) && !loop->results.count;
}

/* Finds the STORES of LOOP.  Within an iteration, nothing may meet one but an
   earlier load of just its element.  */
static bool
find_stores (roller *r, const ir_node *loop, ir_nodes *stores)
{
  nest *n = r->nest;
  access_list accesses = { 0 };
  IR_FOR_EACH_NODE (node, ir_body (loop))
    if (ir_is_load_or_store (node))
      VEC_PUSH (n->arena, accesses, nest_access (n, node));
  VEC_FOR_EACH (store, accesses)
    if ((*store)->writes)
      {
        VEC_PUSH (n->arena, *stores, (*store)->node);
        VEC_FOR_EACH (a, accesses)
          {
            int64_t gap;
            if (a == store || !may_share_memory (n, *a, *store))
              continue;
            if (!constant_distance (*store, *a, &gap))
              return false;
            if (gap >= (*store)->bytes || -gap >= (*a)->bytes)
              continue;
            if (gap || (*a)->bytes != (*store)->bytes || (*a)->writes
                || a > store)
              return false;
            ir_map_put (&r->overwritten, (*a)->node, (*store)->node);
          }
      }
  return true;
}

static bool
match_heads (roller *r, const poly *distance)
{
  r->distance = distance;
  r->twins = (ir_map){ .arena = r->nest->arena };
  VEC_FOR_EACH (head, r->heads)
    {
      ir_node *twin = later_store (r, *head, distance);
      if (!twin || !match (r, *head, twin))
        return false;
    }
  return true;
}

static bool
is_all_matched (const roller *r, const ir_node *loop)
{
  IR_FOR_EACH_NODE (node, ir_body (loop))
    if (ir_traits (node) & IR_TRAPS && !set_has (&r->matched, node))
      return false;
  return true;
}

/* Whether the body is so many COPIES, and nothing else.  */
static bool
has_copies (roller *r, unsigned copies)
{
  arena *memory = r->nest->arena;
  r->copies = copies;
  r->heads = (ir_nodes){ 0 };
  r->matched = (node_set){ .arena = memory };
  VEC_FOR_EACH (store, r->stores)
    if (is_head (r, *store))
      VEC_PUSH (memory, r->heads, *store);
  if (r->heads.count * copies != r->stores.count)
    return false;
  for (unsigned copy = 1; copy < copies; copy++)
    if (!match_heads (r, poly_constant (&r->nest->algebra, copy)))
      return false;
  return is_all_matched (r, r->loop);
}

static bool
find_copies (roller *r)
{
  if (find_stores (r, r->loop, &r->stores) && r->stores.count <= MAX_STORES)
    for (unsigned copies = r->stores.count; copies > 1; copies--)
      if (r->stores.count % copies == 0 && has_copies (r, copies))
        return true;
  return false;
}

/* The first copy's VALUE in the new loop, which B builds in.  */
static ir_node *
emit_rolled (roller *r, ir_builder *b, ir_node *value)
{
  algebra *al = &r->nest->algebra;
  affine form;
  if (!ir_is_inside (value, r->loop) || ir_map_get (&r->twins, value))
    return ir_mapped (&r->twins, value);
  if (!is_affine (al, r->loop, value, &form))
    {
      VEC_FOR_EACH (operand, value->operands)
        ir_map_put (&r->twins, *operand, emit_rolled (r, b, *operand));
      return ir_clone (b, value, &r->twins);
    }
  /* The old counter is the lower bound and a fraction.  */
  ir_node *index = ir_binary (
      b, IR_ADD, ir_binary_imm (b, IR_MUL, ir_lower (r->loop), r->copies),
      ir_counter (b->block->owner));
  ir_node *step
      = poly_emit (b, poly_divide (al, form.stride, r->copies), NULL);
  ir_node *sum = ir_binary (b, IR_ADD, poly_emit (b, form.rest, NULL),
                            ir_binary (b, IR_MUL, index, step));
  if (form.base)
    return ir_binary (b, IR_PTRADD, form.base, sum);
  ir_node *narrowed = ir_resize (b, IR_SEXT, value->type, sum);
  narrowed->flags |= narrowed == sum ? 0 : IR_NSW;
  return narrowed;
}

/* Returns the loop that replaces R's.  */
static ir_node *
roll (roller *r)
{
  ir_function *fn = r->nest->fn;
  ir_builder b = ir_before (fn, r->loop);
  ir_node *trips = edit_exact (&b, IR_MUL, emit_trip_count (&b, r->loop),
                               ir_i64 (&b, r->copies));
  ir_node *rolled = ir_for (&b, ir_i64 (&b, 0), trips, 1);
  rolled->flags = r->loop->flags;
  b = ir_at_end (fn, ir_body (rolled));
  r->twins = (ir_map){ .arena = fn->arena };
  VEC_FOR_EACH (head, r->heads)
    VEC_FOR_EACH (operand, (*head)->operands)
      ir_map_put (&r->twins, *operand, emit_rolled (r, &b, *operand));
  VEC_FOR_EACH (head, r->heads)
    ir_clone (&b, *head, &r->twins);
  ir_remove (r->loop);
  return rolled;
}

static roller
roller_for (nest *n, ir_node *loop, ir_node *other)
{
  return (roller){ n,
                   loop,
                   other,
                   .copies = 1,
                   .overwritten.arena = n->arena,
                   .matched.arena = n->arena };
}

/* Whether SECOND goes on with the work of FIRST from where that stops.  */
static bool
continues (nest *n, ir_node *first, ir_node *second)
{
  algebra *al = &n->algebra;
  roller r = roller_for (n, first, second);
  return is_straight (second) && !first->flags && !second->flags
         && poly_range (al, trip_count (al, first)).lower >= 0
         && find_stores (&r, first, &r.heads)
         && find_stores (&r, second, &r.stores) && r.heads.count
         && match_heads (&r, poly_subtract (al, poly_of (al, ir_upper (first)),
                                            poly_of (al, ir_lower (second))))
         && is_all_matched (&r, first) && is_all_matched (&r, second);
}

/* Lets FIRST take over the iterations of the loop after it, if it can.  */
static bool
join_next (nest *n, ir_node *first)
{
  ir_node *second = first->next;
  while (ir_can_speculate (second))
    second = second->next;
  if (second->op != IR_FOR || !continues (n, first, second))
    return false;
  while (first->next != second)
    ir_move_before (first->next, first);
  ir_builder b = ir_before (n->fn, first);
  first->operands.items[1] = edit_exact (&b, IR_ADD, ir_upper (first),
                                         emit_trip_count (&b, second));
  ir_remove (second);
  return true;
}

void
reroll_loops (nest *n)
{
  ir_nodes loops = { 0 };
  bool changed = false;
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (ir_is_loop (node) && !n->failure && is_straight (node))
      VEC_PUSH (n->arena, loops, node);
  VEC_FOR_EACH (loop, loops)
    {
      roller r = roller_for (n, *loop, *loop);
      if (!find_copies (&r))
        continue;
      nest_record (n, DAVIT_STEP_REROLL, roll (&r), "rerolled");
      changed = true;
    }
  if (!changed)
    return;
  nest_tidy (n);
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (ir_is_loop (node) && is_straight (node) && join_next (n, node))
      nest_refresh (n);
}
