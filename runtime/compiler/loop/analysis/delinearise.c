/* Recovering the dimensions of flat arrays.
   SPDX-License-Identifier: GPL-3.0-or-later

     4·i·n + 4·j − 4·n        becomes        [i − 1][4·j]

   isl cannot multiply i by n.  The strides are guessed from what multiplies
   the varying atoms, and each offset is divided by them.  Any guess is sound,
   because a guard checks that all that lies inside a dimension spans no more
   than its stride; a bad one only sends the nest down its slow path.  */

#include "loop/analysis/delinearise.h"

#include <stdlib.h>

typedef struct stride
{
  const poly *bytes; /* Its leading coefficient is positive.  */
  unsigned loop_order;
} stride;

typedef VEC (stride) stride_list;

static const poly_term *
leading (const poly *p)
{
  return &p->terms[0];
}

static int64_t
content (const poly *p)
{
  int64_t common = 0;
  POLY_FOR_EACH (term, p)
  common = greatest_common_divisor (common, term->coefficient);
  return common;
}

static const poly *
with_content (algebra *al, const poly *p, int64_t wanted)
{
  int64_t common = content (p);
  const poly *result = poly_constant (al, 0);
  POLY_FOR_EACH (term, p)
  {
    poly_term part = *term;
    part.coefficient = term->coefficient / common * wanted;
    result = poly_add (al, result, poly_from_term (al, &part));
  }
  return result;
}

/* Of strides with the same leading atoms, such as 4·n, 8·n and the diagonal's
   4·n + 4, one stands for all.  */
static void
add_stride (nest *n, stride_list *strides, stride fresh)
{
  VEC_FOR_EACH (known, *strides)
    if (poly_term_compare (leading (known->bytes), leading (fresh.bytes)) == 0
        && (leading (fresh.bytes)->degree
            || poly_equal (known->bytes, fresh.bytes)))
      {
        int64_t common = greatest_common_divisor (content (known->bytes),
                                                  content (fresh.bytes));
        bool simpler = fresh.bytes->count < known->bytes->count;
        known->bytes = with_content (
            &n->algebra, simpler ? fresh.bytes : known->bytes, common);
        return;
      }
  VEC_PUSH (n->arena, *strides, fresh);
}

/* A strip's number only says where in a dimension it starts.  */
static bool
counts_strips (const ir_node *atom)
{
  return ir_counted_loop (atom) && ir_counted_loop (atom)->flags & IR_STRIPS;
}

static void
collect_strides (nest *n, const poly *offset, stride_list *strides)
{
  POLY_FOR_EACH (term, offset)
  for (unsigned i = 0; i < term->degree; i++)
    if (ir_is_inside (term->atoms[i], n->version)
        && !counts_strips (term->atoms[i]))
      {
        const poly *bytes
            = poly_factor (&n->algebra, offset, term->atoms[i], NULL);
        if (poly_varies (bytes, n->version))
          continue;
        if (leading (bytes)->coefficient < 0)
          bytes = poly_scale (&n->algebra, bytes, -1);
        add_stride (n, strides,
                    (stride){ bytes, ir_loop_depth (term->atoms[i]) });
      }
}

static bool
is_set_by (const poly *bytes, const ir_node *loop, const ir_node *inner)
{
  while (ir_loop_around (inner) != loop)
    inner = ir_loop_around (inner);
  return bytes && poly_varies (bytes, loop) && !poly_varies (bytes, inner);
}

bool
sets_a_stride (nest *n, const ir_node *loop)
{
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && (*a)->offset && ir_is_inside ((*a)->node, loop))
      for (const ir_node *inner = ir_loop_around ((*a)->node); inner != loop;
           inner = ir_loop_around (inner))
        if (inner->op == IR_FOR
            && is_set_by (poly_factor (&n->algebra, (*a)->offset,
                                       ir_counter (inner), NULL),
                          loop, inner))
          return true;
  return false;
}

/* Whether each steps by sizes, and by none of the other's.  */
static bool
are_unrelated (const stride_list *first, const stride_list *second)
{
  bool both_have_sizes = false;
  VEC_FOR_EACH (a, *first)
    VEC_FOR_EACH (b, *second)
      if (leading (a->bytes)->degree && leading (b->bytes)->degree)
        {
          poly_term ignored;
          if (poly_term_divide (leading (a->bytes), leading (b->bytes),
                                &ignored)
              || poly_term_divide (leading (b->bytes), leading (a->bytes),
                                   &ignored))
            return false;
          both_have_sizes = true;
        }
  return both_have_sizes;
}

static bool
has_two_shapes (nest *n, const array *arr)
{
  unsigned count = arr->accesses.count;
  memory_access *const *all = arr->accesses.items;
  stride_list *strides = ARENA_ARRAY (n->arena, stride_list, count);
  for (unsigned i = 0; i < count; i++)
    {
      collect_strides (n, all[i]->offset, &strides[i]);
      for (unsigned j = 0; j < i; j++)
        if (ir_loop_around (all[i]->node) != ir_loop_around (all[j]->node)
            && are_unrelated (&strides[i], &strides[j]))
          return true;
    }
  return false;
}

bool
has_reshaped_array (nest *n)
{
  VEC_FOR_EACH (arr, n->arrays)
    if ((*arr)->written && (*arr)->kind == ARRAY_PLAIN
        && has_two_shapes (n, *arr))
      return true;
  return false;
}

/* The presumably larger stride comes first.  */
static int
compare_strides (const void *left, const void *right)
{
  const stride *a = left, *b = right;
  const poly_term *x = leading (a->bytes), *y = leading (b->bytes);
  if (x->degree != y->degree)
    return x->degree > y->degree ? -1 : 1;
  if (x->degree == 0)
    return x->coefficient > y->coefficient ? -1 : 1;
  if (a->loop_order != b->loop_order)
    return a->loop_order < b->loop_order ? -1 : 1;
  return poly_term_compare (x, y);
}

/* The strides of all dimensions but the last, outermost first.  */
static stride_list
guess_strides (nest *n, const array *arr)
{
  stride_list all = { 0 };
  VEC_FOR_EACH (a, arr->accesses)
    collect_strides (n, (*a)->offset, &all);
  if (all.count)
    qsort (all.items, all.count, sizeof (stride), compare_strides);

  /* From the inside out, keeping the chosen ones at the end.  */
  unsigned first_kept = all.count;
  int64_t inner = 0, bytes;
  for (unsigned i = all.count; i-- > 0;)
    {
      bool is_constant = poly_is_constant (all.items[i].bytes, &bytes);
      bool is_dimension
          = !is_constant || (inner && bytes / SHORTEST_ROW > inner);
      if (is_constant && (is_dimension || !inner))
        inner = bytes;
      if (is_dimension && all.count - first_kept < MAX_DIMENSIONS - 1)
        all.items[--first_kept] = all.items[i];
    }
  return (stride_list){ all.items + first_kept, all.count - first_kept, 0 };
}

static int64_t
rounded_quotient (int64_t dividend, int64_t divisor)
{
  return (dividend + (dividend < 0 ? -divisor : divisor) / 2) / divisor;
}

/* Whether P, the part inside a row, counts back from the row's end.  */
static bool
is_before_row (const poly *p)
{
  bool falls = false;
  POLY_FOR_EACH (term, p)
  if (term->degree && term->coefficient > 0)
    return false;
  else
    falls |= term->degree > 0;
  return poly_constant_term (p) < falls;
}

/* Whether P takes away a size that nothing in it steps by.  */
static bool
has_lone_deficit (const nest *n, const poly *p)
{
  POLY_FOR_EACH (term, p)
  if (term->degree && term->coefficient < 0
      && !poly_term_varies (term, n->version))
    {
      bool is_lone = true;
      poly_term quotient;
      POLY_FOR_EACH (other, p)
      is_lone &= !poly_term_varies (other, n->version)
                 || !poly_term_divide (other, term, &quotient);
      if (is_lone)
        return true;
    }
  return false;
}

/* Takes the multiples of BYTES out of *REST, and returns how many.  */
static const poly *
divide (nest *n, const poly **rest, const poly *bytes)
{
  algebra *al = &n->algebra;
  const poly *count = poly_constant (al, 0);
  bool had_deficit = has_lone_deficit (n, *rest);
  for (unsigned at = 0; *rest && at < (*rest)->count;)
    {
      poly_term part;
      if (poly_term_divide (&(*rest)->terms[at], leading (bytes), &part))
        part.coefficient = rounded_quotient (part.coefficient,
                                             leading (bytes)->coefficient);
      else
        part.coefficient = 0;
      if (part.coefficient == 0)
        {
          at++;
          continue;
        }
      /* What this leaves of the term is too small to be taken again, but for
         an exact half.  */
      const poly *more = poly_from_term (al, &part);
      const poly_term taken = (*rest)->terms[at];
      count = poly_add (al, count, more);
      *rest = poly_subtract (al, *rest, poly_multiply (al, more, bytes));
      at += *rest && at < (*rest)->count
            && poly_term_compare (&(*rest)->terms[at], &taken) == 0;
    }
  /* The last row of a plane has the leading term of a whole one.  */
  if (*rest
      && (is_before_row (*rest)
          || (!had_deficit && has_lone_deficit (n, *rest))))
    {
      *rest = poly_add (al, *rest, bytes);
      count = poly_shift (al, count, -1);
    }
  return count;
}

static bool
has_dimension (const array *arr, const memory_access *a)
{
  return a->rank > arr->dimensions;
}

/* The bytes that A has inside the dimension in hand.  */
static const poly *
inner_part (const array *arr, const memory_access *a)
{
  return a->rests[arr->dimensions + 1];
}

static bool
steps_by_it (const nest *n, const array *arr, const memory_access *a)
{
  return poly_varies (a->subscripts[arr->dimensions], n->version);
}

static bool
find_reach (bounder *bd, const array *arr, const memory_access *a,
            interval *reach)
{
  if (!find_interval (bd, inner_part (arr, a),
                      domain_of (bd->algebra, a->node->block), reach))
    return false;
  reach->upper = poly_shift (bd->algebra, reach->upper, a->bytes);
  return reach->upper;
}

static bool
has_term_like (const poly *p, const poly_term *model)
{
  POLY_FOR_EACH (term, p)
  if (poly_term_compare (term, model) == 0)
    return true;
  return false;
}

/* Whether A never steps by BYTES, and goes as far as some size that neither
   that stride nor the accesses that do step know of.  */
static bool
looks_flat (nest *n, const array *arr, const memory_access *a,
            const poly *bytes)
{
  bounder bd = nest_bounder (n);
  interval own, other;
  if (steps_by_it (n, arr, a) || !find_reach (&bd, arr, a, &own))
    return !steps_by_it (n, arr, a);
  const poly *span = poly_subtract (&n->algebra, own.upper, own.lower);
  if (!span || !span->count || !leading (span)->degree
      || has_term_like (bytes, leading (span)))
    return false;
  VEC_FOR_EACH (b, arr->accesses)
    if (has_dimension (arr, *b) && steps_by_it (n, arr, *b)
        && find_reach (&bd, arr, *b, &other)
        && has_term_like (other.upper, leading (span)))
      return false;
  return true;
}

/* A bool for: the inner parts all lie within a stride of BYTES.  */
static ir_node *
fits_in_stride (bounder *bd, const array *arr, const poly *bytes)
{
  algebra *al = bd->algebra;
  interval hull = { 0 }, reach;
  VEC_FOR_EACH (a, arr->accesses)
    if (has_dimension (arr, *a))
      {
        if (!find_reach (bd, arr, *a, &reach))
          return ir_bool (&bd->b, false);
        widen_interval (bd, &hull, reach);
        if (!hull.lower || !hull.upper)
          return ir_bool (&bd->b, false);
      }
  if (!hull.lower)
    return ir_bool (&bd->b, false);

  const poly *span = poly_subtract (al, hull.upper, hull.lower);
  ir_node *forwards
      = bound_is_nonnegative (bd, poly_subtract (al, bytes, span));
  if (poly_range (al, bytes).lower >= 0)
    return forwards;
  ir_node *backwards = bound_is_nonnegative (
      bd, poly_subtract (al, poly_scale (al, bytes, -1), span));
  return ir_binary (&bd->b, IR_OR, forwards, backwards);
}

/* Whether only accesses that never step by the constant BYTES can overrun it.
   Those take the array for a flat one, and isl needs no help with the rest. */
static bool
is_flat_elsewhere (nest *n, const array *arr, const poly *bytes)
{
  int64_t stride;
  if (!poly_is_constant (bytes, &stride))
    return false;
  VEC_FOR_EACH (a, arr->accesses)
    if (has_dimension (arr, *a)
        && !poly_is_constant ((*a)->subscripts[arr->dimensions], NULL))
      {
        value_range reach = poly_range (&n->algebra, inner_part (arr, *a));
        if (reach.upper - reach.lower >= stride)
          return false;
      }
  return true;
}

/* Splits one more dimension off.  False if it is known not to hold.  */
static bool
try_dimension (nest *n, array *arr, const poly *bytes)
{
  unsigned d = arr->dimensions;
  VEC_FOR_EACH (each, arr->accesses)
    {
      memory_access *a = *each;
      a->rests[d + 1] = a->rests[d];
      a->subscripts[d] = divide (n, &a->rests[d + 1], bytes);
      if (!a->subscripts[d] || !a->rests[d + 1])
        return false;
      a->rank += a->rank == d;
    }
  VEC_FOR_EACH (a, arr->accesses)
    if (has_dimension (arr, *a) && !poly_is_constant (bytes, NULL)
        && looks_flat (n, arr, *a, bytes))
      (*a)->rank = d;

  bounder bd = nest_bounder (n);
  ir_node *fits = fits_in_stride (&bd, arr, bytes);
  fits = both (&bd.b, fits, bd.valid);
  if (ir_is_const (fits, 0)
      || (!ir_is_const (fits, 1) && is_flat_elsewhere (n, arr, bytes)))
    return false;
  nest_require (n, fits, DAVIT_REASON_SUBSCRIPT,
                arr->accesses.items[0]->node->location);
  return true;
}

void
delinearise (nest *n, array *arr)
{
  if (arr->dimensions)
    return;
  VEC_FOR_EACH (a, arr->accesses)
    (*a)->rests[0] = (*a)->offset;
  stride_list strides = guess_strides (n, arr);
  VEC_FOR_EACH (each, strides)
    {
      arr->dimensions += try_dimension (n, arr, each->bytes);
      VEC_FOR_EACH (a, arr->accesses)
        (*a)->rank -= has_dimension (arr, *a);
    }
  VEC_FOR_EACH (a, arr->accesses)
    (*a)->subscripts[arr->dimensions] = (*a)->rests[arr->dimensions];
  arr->dimensions++;
}
