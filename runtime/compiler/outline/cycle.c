/* The part of a loop that must run in order, whatever is done to the rest.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i with crc, sum
       t = table[(crc ^ x[i]) & 255]      on a cycle, but for the load of x[i]
       yield t ^ crc >> 8, sum + x[i]     a sum can be regrouped

   A cycle starts at a carried value, or at a load of what each iteration
   stores in the same place.  It is what both depends on that start and leads
   to the next one.  */

#include "outline/cycle.h"

#include <stdlib.h>

#include "analysis/alias.h"
#include "analysis/libc.h"
#include "analysis/poly.h"
#include "scalar/speculate.h"

enum
{
  /* Arrays of one struct that start further apart are taken to be two.  */
  NEAR_BYTES = 64
};

/* The kinds of op on a cycle.  */
enum
{
  SUM = 1 << 0,
  PRODUCT = 1 << 1,
  BITS = 1 << 2,
  EXTREME = 1 << 3,
  OTHER = 1 << 4
};

static bool
is_truncation (const ir_node *node)
{
  const ir_node *mask = ir_operand (node, 1);
  return node->op == IR_AND && mask->op == IR_CONST && mask->imm > 0
         && ir_bits (node->type) <= 64 && !(mask->imm & (mask->imm + 1));
}

/* A sum of whole numbers may turn out never to round.  */
static bool
has_whole_term (const ir_node *sum)
{
  VEC_FOR_EACH (term, sum->operands)
    if ((*term)->op == IR_SITOF || (*term)->op == IR_UITOF)
      return true;
  return false;
}

static unsigned
kind_of (const ir_node *node)
{
  switch (node->op)
    {
    case IR_IF:
    case IR_SELECT:
    case IR_STORE:
    case IR_ASSUME:
    case IR_SEXT:
    case IR_ZEXT:
    case IR_TRUNC:
    case IR_FCONVERT:
      return 0;
    case IR_ADD:
    case IR_SUB:
    case IR_PTRADD:
      return SUM;
    case IR_MUL:
    case IR_SHL:
      return PRODUCT;
    case IR_AND:
    case IR_OR:
    case IR_XOR:
      return node->type == IR_BOOL || is_truncation (node) ? 0 : BITS;
    case IR_FADD:
    case IR_FSUB:
      return node->flags & IR_RELAXED || has_whole_term (node) ? SUM : OTHER;
    case IR_FMA:
      return node->flags & IR_RELAXED ? SUM : OTHER;
    case IR_FMUL:
      return node->flags & IR_RELAXED ? PRODUCT : OTHER;
    case IR_EQ:
    case IR_NE:
      return ir_is_const (ir_operand (node, 1), 0) ? 0 : OTHER;
    case IR_FMIN:
    case IR_FMAX:
      return EXTREME;
    default:
      return ir_is_extreme (node->op) ? EXTREME : OTHER;
    }
}

/* Whether maps that are made of such KINDS compose to one of their own form,
   so that a reduction or a scan can take them.  */
static bool
is_associative (unsigned kinds)
{
  return !(kinds & ~(SUM | PRODUCT)) || !(kinds & ~(SUM | EXTREME))
         || kinds == BITS;
}

/* Whether NEXT is only ever START, or a value that owes nothing to it, as with
   the index of a maximum.  */
static bool
is_choice (const node_set *tainted, ir_node *loop, ir_node *start,
           ir_node *next)
{
  node_set copies = { .arena = tainted->arena };
  set_add (&copies, start);
  ir_nodes sources = find_sources (next, loop, &copies);
  VEC_FOR_EACH (source, sources)
    if (set_has (tainted, *source))
      return false;
  return true;
}

/* Whether a nest stores at a TAINTED position, as a decoder does.  Only an
   innermost loop could work out such positions by a scan.  */
static bool
is_cursor (const node_set *tainted, const ir_node *loop)
{
  if (is_innermost (loop))
    return false;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (node->op == IR_STORE && set_has (tainted, ir_operand (node, 0)))
      return true;
  return false;
}

static bool
is_branch_that_stores (const ir_node *node)
{
  return node->op == IR_IF && ir_nested_traits (node) & IR_WRITES;
}

static bool
can_regroup (const node_set *tainted, const node_set *needed, ir_node *loop,
             ir_node *start, ir_node *end)
{
  unsigned kinds = 0;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (node != start && set_has (tainted, node) && set_has (needed, node))
      kinds |= kind_of (node);
  if (is_associative (kinds))
    return true;
  if (end->op != IR_STORE)
    return is_choice (tainted, loop, start, end);
  return !ir_is_inside (ir_operand (end, 0), loop)
         && is_choice (tainted, loop, start, ir_operand (end, 1));
}

/* Adds to SERIAL the cycle from START to END, a next value or a store, and the
   branches that store as it decides.  */
static void
add_cycle (node_set *serial, ir_node *loop, ir_node *start, ir_node *end)
{
  arena *scratch = arena_new ();
  node_set tainted = { .arena = scratch }, needed = { .arena = scratch };
  set_add (&tainted, start);
  spread_taint (&tainted, ir_body (loop));
  add_slice (&needed, end, loop);

  bool orders_all = is_cursor (&tainted, loop);
  if (orders_all || !can_regroup (&tainted, &needed, loop, start, end))
    IR_FOR_EACH_NESTED (node, ir_body (loop))
      if (set_has (&tainted, node)
          && (orders_all || set_has (&needed, node)
              || is_branch_that_stores (node)))
        set_add (serial, node);
  arena_free (scratch);
}

/* Where a store goes from one iteration of a loop to the next.  */

typedef struct placement
{
  const ir_node *loop, *store;
  const node_set *varying;
  bool has_row;      /* A part of the address sets the iterations apart.  */
  bool is_scattered; /* A part is read from the data, for each store.  */
  uint64_t counter_step, inner_step;
} placement;

/* Whether VALUE comes from data that each store, and each iteration, has its
   own of.  */
static bool
is_read_anew (const placement *it, ir_node *value)
{
  ir_nodes loads
      = loads_behind (it->varying->arena, value, ir_loop_around (it->store));
  VEC_FOR_EACH (load, loads)
    if (set_has (it->varying, *load))
      return true;
  return false;
}

static void
place (placement *it, ir_node *value, uint64_t scale)
{
  linear_form form = linear_form_of (value);
  for (linear_term *term = form.terms; term < form.terms + form.count; term++)
    {
      ir_node *part = term->value;
      uint64_t step
          = scale
            * (uint64_t)(term->scale < 0 ? -(ir_int)term->scale : term->scale);
      unsigned index;
      const ir_node *counted = ir_counted_loop (part);
      const ir_node *inner = counted ? counted : carrying_loop (part, &index);
      if (!ir_is_inside (part, it->loop))
        continue;
      if (ir_is_extension (part) || part->op == IR_TRUNC)
        place (it, ir_operand (part, 0), step);
      else if (counted == it->loop)
        it->counter_step = step;
      else if (inner == it->loop)
        it->has_row = true;
      else if (inner)
        {
          it->inner_step = step;
          place (it, counted ? ir_lower (inner) : *ir_initial (inner, index),
                 step);
        }
      else if (part->type != IR_PTR && is_read_anew (it, part))
        it->is_scattered = true;
      else
        it->has_row |= set_has (it->varying, part) || part->op == IR_RESULT;
    }
}

static placement
place_store (const ir_node *store, const ir_node *loop,
             const node_set *varying)
{
  placement it = { loop, store, .varying = varying };
  place (&it, ir_operand (store, 0), 1);
  /* In a[i + j], the iterations of i share their elements.  */
  it.has_row |= it.counter_step && it.counter_step != it.inner_step;
  return it;
}

/* What divides STEP, and each scale of an index in the address FORM.  */
static int64_t
common_step (const linear_form *form, int64_t step)
{
  for (unsigned i = 0; i < form->count; i++)
    if (form->terms[i].value->type != IR_PTR
        && form->terms[i].scale > INT64_MIN)
      step = greatest_common_divisor (step, form->terms[i].scale);
  return step;
}

static bool
look_to_meet (const ir_node *a, const ir_node *b)
{
  if (!edit_same_expression (pointer_origin (ir_operand (a, 0)),
                             pointer_origin (ir_operand (b, 0))))
    return false;
  linear_form first = linear_form_of (ir_operand (a, 0));
  linear_form second = linear_form_of (ir_operand (b, 0));
  if (first.count == 1 && second.count == 1)
    return first.constant == second.constant;
  /* Different fields of an array of structs.  */
  int64_t step = common_step (&first, common_step (&second, 0));
  if (step && ((ir_int)first.constant - second.constant) % step)
    return false;
  return llabs ((first.constant >> 1) - (second.constant >> 1))
         < NEAR_BYTES / 2;
}

/* The load that takes from an earlier iteration of LOOP what STORE leaves.  If
   a store comes first, the memory is scratch space, and there is none.  */
static ir_node *
load_fed_by (const ir_node *store, const ir_node *loop)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (ir_is_load_or_store (node) && look_to_meet (node, store))
      return node->op == IR_LOAD ? node : NULL;
  return NULL;
}

/* Whether STORE puts back something that it makes of what LOAD read there.  */
static bool
is_update (const ir_node *store, const ir_node *load)
{
  const ir_node *value = ir_operand (store, 1);
  return load && value->op != IR_LOAD
         && ir_is_inside (value, ir_parent (store))
         && edit_same_expression (ir_operand (store, 0), ir_operand (load, 0));
}

ir_nodes
loads_behind (arena *memory, ir_node *value, const ir_node *loop)
{
  node_set slice = { .arena = memory };
  ir_nodes loads = { 0 };
  add_slice (&slice, value, loop);
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (node->op == IR_LOAD && set_has (&slice, node))
      VEC_PUSH (memory, loads, node);
  return loads;
}

bool
is_innermost (const ir_node *loop)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (ir_is_loop (node))
      return false;
  return true;
}

node_set
serial_cycles (arena *memory, ir_node *loop)
{
  node_set serial = { .arena = memory };
  for (unsigned i = 0; i < loop->results.count; i++)
    add_cycle (&serial, loop, ir_carried (loop, i), *ir_next (loop, i));

  node_set varying = varying_in (memory, loop);
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      if (libc_function_of (node)->kind == LIBC_ORDERED)
        set_add (&serial, node);
      if (node->op != IR_STORE || set_has (&serial, node))
        continue;
      placement where = place_store (node, loop, &varying);
      ir_node *load = where.has_row ? NULL : load_fed_by (node, loop);
      if (load)
        add_cycle (&serial, loop, load, node);
      if (!where.has_row && where.is_scattered && !is_update (node, load))
        set_add (&serial, node);
    }
  return serial;
}
