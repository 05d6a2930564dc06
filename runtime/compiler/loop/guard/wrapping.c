/* Guards on the width of index arithmetic.
   SPDX-License-Identifier: GPL-3.0-or-later

     a[zext (i * n + j)]        becomes        a[sext (i *nsw n +nsw j)]

   An `unsigned' index may wrap, which would hide its loops from the analysis,
   but it seldom does.  Types narrower than int wrap on purpose, so they are
   left alone.  */

#include "analysis/edit.h"
#include "analysis/slice.h"
#include "loop/guard/guards.h"
#include "scalar/narrow.h"

/* A bool for: P lies in [LOWER, INT32_MAX] wherever BLOCK runs.  */
static ir_node *
fits_32_bits (nest *n, const poly *p, const ir_block *block, int64_t lower)
{
  algebra *al = &n->algebra;
  bounder bd = nest_bounder (n);
  interval found;
  if (!find_interval (&bd, p, domain_of (al, block), &found))
    return ir_bool (&bd.b, false);
  const poly *room
      = poly_shift (al, poly_scale (al, found.upper, -1), INT32_MAX);
  ir_node *fits = both (
      &bd.b, bound_is_nonnegative (&bd, poly_shift (al, found.lower, -lower)),
      bound_is_nonnegative (&bd, room));
  return both (&bd.b, fits, bd.valid);
}

/* Requires CONDITION, unless it is known to be false.  */
static bool
try_to_require (nest *n, ir_node *condition, davit_reason reason,
                const ir_node *node)
{
  if (!ir_is_const (condition, 0))
    nest_require (n, condition, reason, node->location);
  return !ir_is_const (condition, 0);
}

static bool
has_counter (const poly *p)
{
  POLY_FOR_EACH (term, p)
  for (unsigned i = 0; i < term->degree; i++)
    if (ir_counted_loop (term->atoms[i]))
      return true;
  return false;
}

/* Large multipliers belong to hashes.  */
static bool
looks_like_an_index (const poly *p)
{
  POLY_FOR_EACH (term, p)
  if (term->coefficient > 1 << 26 || term->coefficient < -(1 << 26))
    return false;
  return has_counter (p);
}

static void
forget_polys (nest *n)
{
  n->algebra.polys = (ir_map){ .arena = n->arena };
}

static void
guard_node (nest *n, ir_node *node)
{
  algebra *al = &n->algebra;
  ir_node *operand = ir_operand (node, 0);
  if (node->op == IR_ZEXT)
    {
      const poly *p = poly_of (al, operand);
      if (operand->type == IR_I32 && range_of (al->ranges, operand).lower < 0
          && looks_like_an_index (p)
          && try_to_require (n, fits_32_bits (n, p, node->block, 0),
                             DAVIT_REASON_SUBSCRIPT, node))
        node->op = IR_SEXT;
    }
  else if (node->type == IR_I32 && !(node->flags & IR_NSW))
    {
      node->flags |= IR_NSW;
      forget_polys (n);
      const poly *p = poly_of (al, node);
      if (!looks_like_an_index (p)
          || !try_to_require (n, fits_32_bits (n, p, node->block, INT32_MIN),
                              DAVIT_REASON_SUBSCRIPT, node))
        node->flags &= ~(unsigned)IR_NSW;
    }
  forget_polys (n);
}

/* Guards the sums and products that make up VALUE, the innermost first.  */
static void
guard_index (nest *n, ir_node *value, node_set *seen)
{
  bool converts = ir_is_extension (value) || value->op == IR_TRUNC;
  if (!(converts || is_ring_op (value) || value->op == IR_PTRADD)
      || !ir_is_inside (value, n->version) || set_has (seen, value))
    return;
  set_add (seen, value);
  VEC_FOR_EACH (operand, value->operands)
    guard_index (n, *operand, seen);
  if (value->op != IR_SEXT && value->op != IR_PTRADD)
    guard_node (n, value);
}

/* Offsets are read modulo 2^64, so a huge term may bring an access back to
   where the others are.  */
static void
guard_fixed_terms (nest *n, const memory_access *a)
{
  bounder bd = nest_bounder (n);
  POLY_FOR_EACH (term, a->offset)
  if (!poly_term_varies (term, n->version))
    bound_value (&bd, poly_from_term (&n->algebra, term));
  nest_require (n, bd.valid, DAVIT_REASON_SUBSCRIPT, a->node->location);
}

void
guard_against_wrapping (nest *n)
{
  node_set seen = { .arena = n->arena };
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (ir_is_load_or_store (node))
      guard_index (n, ir_operand (node, 0), &seen);
    else if (node->op == IR_FOR)
      {
        guard_index (n, ir_lower (node), &seen);
        guard_index (n, ir_upper (node), &seen);
      }
  nest_refresh (n);
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->offset && (*a)->array->written)
      guard_fixed_terms (n, *a);
  nest_record (n, DAVIT_STEP_WRAP_GUARDS, n->version, NULL);
}

static bool
gains_from_narrowing (const ir_node *node)
{
  return is_division (node) || node->op == IR_SITOF || node->op == IR_UITOF;
}

/* Returns whether the operand fits.  */
static bool
narrow_operand (nest *n, ir_node *user, ir_node **operand)
{
  algebra *al = &n->algebra;
  value_range range = range_in (al->ranges, *operand, user->block);
  if ((*operand)->type != IR_I64
      || (range.lower >= INT32_MIN && range.upper <= INT32_MAX))
    return true;
  /* Without a sign, more is known about the results.  */
  for (int64_t lower = 0;; lower = -INT32_MAX)
    {
      if (try_to_require (
              n, fits_32_bits (n, poly_of (al, *operand), user->block, lower),
              DAVIT_REASON_WIDE_INDEX, user))
        {
          ir_builder b = ir_before (n->fn, user);
          *operand = IR_EMIT (&b, IR_ASSUME, IR_I64, *operand,
                              ir_i64 (&b, lower), ir_i64 (&b, INT32_MAX));
          return true;
        }
      if (lower < 0)
        return false;
    }
}

static bool
narrow_counter (nest *n, const ir_node *loop)
{
  algebra *al = &n->algebra;
  return range_within (range_of (al->ranges, ir_counter (loop)), INT32_MIN,
                       INT32_MAX)
         || try_to_require (n,
                            fits_32_bits (n, poly_atom (al, ir_counter (loop)),
                                          ir_body (loop), INT32_MIN),
                            DAVIT_REASON_WIDE_INDEX, loop);
}

/* An index may be worked out ahead of the test that guards its access.  */
static const domain *
loop_domain (nest *n, const ir_node *access)
{
  while (ir_parent (access) != n->version && ir_parent (access)->op == IR_IF)
    access = ir_parent (access);
  return domain_of (&n->algebra, access->block);
}

/* Offsets are in bytes, so they may be an element's size times as large.  */
static bool
narrow_subscripts (nest *n, const array *arr)
{
  algebra *al = &n->algebra;
  bounder bd = nest_bounder (n);
  interval hull = { 0 }, found;
  int64_t limit = INT64_MAX;
  VEC_FOR_EACH (a, arr->accesses)
    {
      if (!(*a)->offset
          || !find_interval (&bd, (*a)->offset, loop_domain (n, (*a)->node),
                             &found))
        return false;
      widen_interval (&bd, &hull, found);
      if (!hull.lower || !hull.upper)
        return false;
      if ((int64_t)INT32_MAX * (*a)->bytes < limit)
        limit = (int64_t)INT32_MAX * (*a)->bytes;
    }
  const poly *room = poly_shift (al, poly_scale (al, hull.upper, -1), limit);
  ir_node *fits
      = bound_is_nonnegative (&bd, poly_shift (al, hull.lower, limit));
  fits = both (&bd.b, fits, bound_is_nonnegative (&bd, room));
  return try_to_require (n, both (&bd.b, fits, bd.valid),
                         DAVIT_REASON_WIDE_INDEX,
                         arr->accesses.items[0]->node);
}

/* A worker has no way to ask for the wide variant.  */
static bool
narrow_addresses (nest *n)
{
  if (n->in_parallel)
    return false;
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (node->op == IR_FOR && !narrow_counter (n, node))
      return false;
  VEC_FOR_EACH (arr, n->arrays)
    if (!narrow_subscripts (n, *arr))
      return false;
  return true;
}

void
guard_narrow_indices (nest *n)
{
  if (n->job->signature.flags & DAVIT_SIGNATURE_WIDE)
    return;
  bool all_fit = true;
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (gains_from_narrowing (node))
      VEC_FOR_EACH (operand, node->operands)
        all_fit &= narrow_operand (n, node, operand) || !is_division (node);
  nest_refresh (n);
  n->gains.index_bits = opt_index_bits (nest_body (n));
  if (n->gains.index_bits > 32 && all_fit && narrow_addresses (n))
    n->gains.index_bits = 32;
  nest_record (n, DAVIT_STEP_NARROW_GUARDS, n->version, NULL);
}
