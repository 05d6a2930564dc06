/* Keeping memory in registers through a loop.
   SPDX-License-Identifier: GPL-3.0-or-later

     for k                          t = c[i]
       c[i] += a[k] * b[k]          for k: t += a[k] * b[k]
                                    c[i] = t

   The element gets a `local' for the length of the loop, which the scalar
   passes turn into a carried value.  It is loaded only if that cannot
   fault.  If the loop might not store it, it is stored only if it has changed.
 */

#include "analysis/edit.h"
#include "analysis/slice.h"
#include "loop/analysis/dependence.h"
#include "loop/analysis/histograms.h"
#include "loop/transform/transform.h"
#include "scalar/opt.h"

/* The accesses in a loop to one element.  */
typedef struct element
{
  access_list accesses;
  bool always_reached, written, always_written;
  bool can_speculate; /* It can be read ahead of the nest instead.  */
  /* An access to it that runs whenever the loop's body does, or null.  */
  const memory_access *witness;
} element;

static bool
is_same_element (const memory_access *a, const memory_access *b)
{
  return a->base == b->base && poly_equal (a->offset, b->offset)
         && ir_access_type (a->node) == ir_access_type (b->node);
}

static bool
lies_within_object (const memory_access *a)
{
  int64_t offset;
  return a->base->op == IR_INPUT && a->base->flags & IR_OBJECT
         && poly_is_constant (a->offset, &offset) && offset >= 0
         && (uint64_t)offset + a->bytes <= a->base->object_bytes;
}

/* An access to A's element on the way to LOOP, or null.  */
static const ir_node *
access_before (nest *n, const memory_access *a, const ir_node *loop)
{
  /* A call might have freed it since.  */
  IR_FOR_EACH_NESTED (node, n->fn->body)
    if (node->op == IR_CALL && ir_traits (node) & IR_WRITES)
      return NULL;
  for (const ir_node *up = loop; up; up = ir_parent (up))
    for (ir_node *node = up->prev; node; node = node->prev)
      {
        const poly *offset;
        if (ir_is_load_or_store (node)
            && ir_access_type (node) == ir_access_type (a->node)
            && poly_of_address (&n->algebra, ir_operand (node, 0), &offset)
                   == a->base
            && poly_equal (offset, a->offset))
          return node;
      }
  return NULL;
}

static element
element_of (nest *n, const ir_node *loop, const memory_access *first)
{
  const ir_node *earlier = access_before (n, first, loop);
  element e = { .always_reached = earlier || lies_within_object (first),
                .witness = earlier ? nest_access (n, earlier) : NULL };
  VEC_FOR_EACH (a, n->accesses)
    if (ir_is_inside ((*a)->node, loop) && is_same_element (first, *a))
      {
        bool always = ir_parent ((*a)->node) == loop;
        VEC_PUSH (n->arena, e.accesses, *a);
        e.always_reached |= always;
        e.witness = always ? *a : e.witness;
        e.written |= (*a)->writes;
        e.always_written |= always && (*a)->writes;
      }
  e.can_speculate = !e.always_reached && e.written && !n->unguarded
                    && ir_parent (loop) == n->version
                    && first->array->kind == ARRAY_PLAIN
                    && !poly_varies (first->offset, n->version)
                    && accesses_in (n, loop, first->base).count
                           == first->array->accesses.count;
  return e;
}

/* Whether no other access in LOOP meets the element.  It is held for the whole
   loop, so only an access that always runs can speak for it.  */
static bool
is_left_alone (nest *n, const ir_node *loop, const element *e)
{
  const memory_access *held = e->accesses.items[0];
  VEC_FOR_EACH (other, n->accesses)
    if (ir_is_inside ((*other)->node, loop) && !is_same_element (held, *other)
        && ((*other)->writes || e->written)
        && may_share_memory (n, held, *other)
        && !(held->base == (*other)->base && (*other)->offset
             && in_different_fields (held, *other))
        && (!e->witness || n->dependences_fixed
            || may_coincide (n, e->witness, *other,
                             (dependence_query){ .within = loop })))
      return false;
  return true;
}

static ir_node *
emit_element_access (ir_builder *b, const memory_access *model, ir_node *value)
{
  ir_node *address = ir_binary (b, IR_PTRADD, model->base,
                                poly_emit (b, model->offset, NULL));
  ir_node *node = value
                      ? emit_store_like (b, model->node, address, value)
                      : emit_load_like (b, model->node,
                                        ir_access_type (model->node), address);
  node->location = model->node->location;
  return node;
}

static ir_node *
load_element (ir_builder *b, const memory_access *model, ir_node *runs)
{
  ir_node *if_runs = ir_if (b, runs);
  ir_builder in = ir_at_end (b->fn, if_runs->blocks[0]);
  ir_node *value = emit_element_access (&in, model, NULL);
  return ir_merge (b->fn, if_runs, value, ir_const (b->fn, value->type, 0));
}

static ir_node *
speculate_element (nest *n, const memory_access *model)
{
  ir_builder b = ir_before (n->fn, n->version);
  ir_node *address = ir_binary (&b, IR_PTRADD, model->base,
                                poly_emit (&b, model->offset, NULL));
  return IR_EMIT (&b, IR_SPECULATIVE_LOAD, ir_access_type (model->node),
                  address, ir_bool (&b, false));
}

static ir_node *
differs (ir_builder *b, ir_node *first, ir_node *second)
{
  if (!ir_is_float (first->type))
    return ir_binary (b, IR_NE, first, second);
  ir_type bits = ir_int_type (ir_bits (first->type));
  return differs (b, ir_convert (b, IR_BITCAST, bits, first),
                  ir_convert (b, IR_BITCAST, bits, second));
}

/* The store just ahead of LOOP that gives MODEL's element its first value, or
   null.  */
static ir_node *
initial_store (nest *n, const ir_node *loop, const memory_access *model)
{
  ir_node *node = loop->prev;
  while (node && ir_can_speculate (node))
    node = node->prev;
  const memory_access *a = node ? nest_access (n, node) : NULL;
  return a && node->op == IR_STORE && a->offset && is_same_element (model, a)
                 && !may_not_return (loop)
             ? node
             : NULL;
}

static void
promote (nest *n, ir_node *loop, const element *e)
{
  ir_function *fn = n->fn;
  const memory_access *model = e->accesses.items[0];
  ir_type type = ir_access_type (model->node);
  ir_builder b = ir_before (fn, loop);
  ir_node *runs = loop->op == IR_FOR ? ir_binary (&b, IR_SLT, ir_lower (loop),
                                                  ir_upper (loop))
                                     : ir_bool (&b, true);
  ir_node *store = e->written ? initial_store (n, loop, model) : NULL;
  ir_node *initial = store              ? ir_operand (store, 1)
                     : e->can_speculate ? speculate_element (n, model)
                                        : load_element (&b, model, runs);
  ir_node *cell = ir_spill (&b, initial);
  VEC_FOR_EACH (a, e->accesses)
    (*a)->node->operands.items[0] = cell;
  if (!e->written)
    return;

  b = ir_after (fn, loop);
  ir_node *final = ir_load (&b, type, cell);
  if (store)
    {
      store->operands.items[1] = final;
      ir_move_before (store, b.before);
      return;
    }
  ir_node *was_stored
      = e->always_written ? runs : differs (&b, initial, final);
  ir_builder in = ir_at_end (fn, ir_if (&b, was_stored)->blocks[0]);
  emit_element_access (&in, model, final);
}

static bool
promote_in (nest *n, ir_node *loop, bool only_indices)
{
  VEC (element) chosen = { 0 };
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->offset && ir_is_inside ((*a)->node, loop)
        && !ir_is_inside ((*a)->base, loop)
        && !poly_varies ((*a)->offset, loop))
      {
        element e = element_of (n, loop, *a);
        bool is_index = !(*a)->array->written
                        && (*a)->array->kind != ARRAY_UNKNOWN
                        && !ir_is_float ((*a)->node->type);
        /* A long double has bytes that cannot be compared.  */
        bool can_store = !e.written || e.always_written
                         || ir_access_type ((*a)->node) != IR_FLONG;
        if (e.accesses.items[0] == *a && (e.always_reached || e.can_speculate)
            && can_store && (is_index || !only_indices)
            && is_left_alone (n, loop, &e))
          VEC_PUSH (n->arena, chosen, e);
      }
  VEC_FOR_EACH (e, chosen)
    promote (n, loop, e);
  if (chosen.count)
    nest_record (
        n, only_indices ? DAVIT_STEP_HOIST_INDICES : DAVIT_STEP_SCALAR_REPLACE,
        loop, NULL);
  return chosen.count;
}

/* Inner loops go first, since what leaves them may leave the next too.  */
static bool
promote_once (nest *n, const ir_block *block, bool only_indices,
              node_set *done)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    if (!set_has (done, *loop))
      {
        if (promote_once (n, ir_body (*loop), only_indices, done))
          return true;
        /* A row's pointer leaves first, and then its element can.  */
        if (promote_in (n, *loop, only_indices))
          return true;
        set_add (done, *loop);
      }
  return false;
}

static void
carry_cells (nest *n)
{
  opt_promote_locals (n->fn, nest_body (n));
  opt_hoist_invariants (n->fn, nest_body (n));
  nest_tidy (n);
}

bool
replace_by_scalars_in (nest *n, ir_node *loop)
{
  if (!jit_enabled (n->job, DAVIT_STEP_SCALAR_REPLACE)
      || !promote_in (n, loop, false))
    return false;
  carry_cells (n);
  return true;
}

static void
promote_all (nest *n, bool only_indices)
{
  node_set done = { .arena = n->arena };
  while (promote_once (n, nest_body (n), only_indices, &done))
    carry_cells (n);
}

void
replace_by_scalars (nest *n)
{
  promote_all (n, false);
}

void
hoist_index_loads (nest *n)
{
  if (ir_holds_op (n->version, IR_WHILE))
    promote_all (n, true);
}

static bool
are_guarded_apart (const void *context, const ir_node *first,
                   const ir_node *second)
{
  const nest *n = context;
  return !may_share_memory (n, nest_access (n, first),
                            nest_access (n, second));
}

bool
forget_redundant_accesses (nest *n)
{
  return opt_drop_repeated_accesses (n->fn, nest_body (n), are_guarded_apart,
                                     n);
}

void
drop_redundant_accesses (nest *n)
{
  if (forget_redundant_accesses (n))
    nest_record (n, DAVIT_STEP_REDUNDANT_ACCESSES, n->version, NULL);
}
