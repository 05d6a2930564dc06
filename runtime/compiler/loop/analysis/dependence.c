/* Whether two accesses can reach the same memory, as isl sees it.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each question is one set of integer points: both accesses' domains, equal
   subscripts, and the distances asked about.  A product of atoms is one
   variable, so what is not affine is over-approximated and not refused.  The
   two accesses share the variables that are fixed during the run in question,
   and have their own of the others.  */

#include "loop/analysis/dependence.h"

#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

#include "loop/analysis/delinearise.h"

enum
{
  MAX_VARIABLES = 48,
  /* For one question.  Past it, the answer is "may meet".  */
  MAX_OPERATIONS = 20000,
  /* Larger bounds say little, and make isl's numbers long.  */
  USEFUL_BOUND = 1 << 20
};

typedef enum side
{
  SHARED,
  FIRST,
  SECOND
} side;

typedef struct variable
{
  poly_term atoms;
  side side;
} variable;

/* A constant, then a coefficient for each variable.  */
typedef struct row
{
  int64_t cells[1 + MAX_VARIABLES];
} row;

typedef VEC (row) row_list;

typedef struct question
{
  nest *nest;
  arena *arena;
  const ir_node *within;
  variable variables[MAX_VARIABLES];
  unsigned count;
  row_list zeros, nonnegatives;
} question;

/* The column of TERM's atoms as SEEN_FROM has them; 0 if there is no room. */
static unsigned
column_of (question *s, const poly_term *term, side seen_from)
{
  side owner = poly_term_varies (term, s->within) ? seen_from : SHARED;
  for (unsigned i = 0; i < s->count; i++)
    if (s->variables[i].side == owner
        && poly_term_compare (&s->variables[i].atoms, term) == 0)
      return 1 + i;
  if (s->count == MAX_VARIABLES)
    return 0;
  s->variables[s->count] = (variable){ *term, owner };
  s->variables[s->count].atoms.coefficient = 1;
  return ++s->count;
}

static bool
add_to_row (question *s, row *r, const poly *p, side seen_from, int sign)
{
  POLY_FOR_EACH (term, p)
  {
    unsigned column = term->degree ? column_of (s, term, seen_from) : 0;
    if (term->degree && !column)
      return false;
    r->cells[column] += sign * term->coefficient;
  }
  return true;
}

/* Adds that SECOND − FIRST lies in [LEAST, MOST].  */
static void
add_difference (question *s, const poly *first, const poly *second,
                int64_t least, int64_t most)
{
  row r = { { 0 } };
  if (!add_to_row (s, &r, second, SECOND, 1)
      || !add_to_row (s, &r, first, FIRST, -1))
    return;
  row above = r;
  if (least != -UNLIMITED)
    {
      above.cells[0] -= least;
      if (least == most)
        {
          VEC_PUSH (s->arena, s->zeros, above);
          return;
        }
      VEC_PUSH (s->arena, s->nonnegatives, above);
    }
  if (most == UNLIMITED)
    return;
  for (unsigned i = 0; i <= s->count; i++)
    r.cells[i] = -r.cells[i];
  r.cells[0] += most;
  VEC_PUSH (s->arena, s->nonnegatives, r);
}

static void
add_domain (question *s, const memory_access *a, side seen_from)
{
  for (const domain *d = domain_of (&s->nest->algebra, a->node->block); d;
       d = d->next)
    {
      /* What holds outside is the same for both.  */
      if (seen_from == SECOND && !poly_varies (d->nonnegative, s->within))
        continue;
      row r = { { 0 } };
      if (add_to_row (s, &r, d->nonnegative, seen_from, 1))
        VEC_PUSH (s->arena, s->nonnegatives, r);
    }
}

/* The divisor, if ATOM is the quotient, rounded down, or the remainder of a
   division by a constant; else 0.  */
static int64_t
constant_divisor (algebra *al, const ir_node *atom, bool *is_remainder)
{
  if (atom->operands.count != 2 || ir_operand (atom, 1)->op != IR_CONST)
    return 0;
  ir_int by = ir_operand (atom, 1)->imm;
  *is_remainder
      = atom->op == IR_AND || atom->op == IR_UREM || atom->op == IR_SREM;
  if (by < 1 || by > USEFUL_BOUND)
    return 0;
  if (atom->op == IR_AND)
    return by & (by + 1) ? 0 : (int64_t)by + 1;
  if (atom->op != IR_ASHR
      && (!ir_is_int (atom->type)
          || range_of (al->ranges, ir_operand (atom, 0)).lower < 0))
    return 0;
  if (atom->op == IR_ASHR || atom->op == IR_LSHR)
    return by < 20 ? 1 << by : 0;
  return *is_remainder || atom->op == IR_UDIV || atom->op == IR_SDIV
             ? (int64_t)by
             : 0;
}

/* Says that dividend = divisor · quotient + remainder, for each variable that
   is one of those two.  The other is a new variable with no atoms.  */
static void
add_divisions (question *s)
{
  algebra *al = &s->nest->algebra;
  for (unsigned i = 0; i < s->count && s->count < MAX_VARIABLES; i++)
    {
      variable v = s->variables[i];
      bool is_remainder = false;
      int64_t divisor
          = v.atoms.degree == 1
                ? constant_divisor (al, v.atoms.atoms[0], &is_remainder)
                : 0;
      if (!divisor)
        continue;
      s->variables[s->count] = (variable){ .side = SHARED };
      unsigned other = ++s->count, remainder = is_remainder ? 1 + i : other;
      row sum = { { 0 } }, above = { { 0 } }, below = { { divisor - 1 } };
      if (!add_to_row (s, &sum, poly_of (al, ir_operand (v.atoms.atoms[0], 0)),
                       v.side, 1))
        return;
      sum.cells[is_remainder ? other : 1 + i] -= divisor;
      sum.cells[remainder]--;
      above.cells[remainder] = 1;
      below.cells[remainder] = -1;
      VEC_PUSH (s->arena, s->zeros, sum);
      VEC_PUSH (s->arena, s->nonnegatives, above);
      VEC_PUSH (s->arena, s->nonnegatives, below);
    }
}

static void
add_ranges (question *s)
{
  algebra *al = &s->nest->algebra;
  for (unsigned i = 0; i < s->count; i++)
    {
      const poly_term *atoms = &s->variables[i].atoms;
      if (!atoms->degree)
        continue;
      if (atoms->degree == 1 && ir_counted_loop (atoms->atoms[0]))
        continue;
      value_range range = poly_range (al, poly_from_term (al, atoms));
      for (int sign = -1; sign <= 1; sign += 2)
        {
          ir_int limit = sign > 0 ? range.lower : range.upper;
          if (limit < -USEFUL_BOUND || limit > USEFUL_BOUND)
            continue;
          row r = { { -sign * (int64_t)limit } };
          r.cells[1 + i] = sign;
          VEC_PUSH (s->arena, s->nonnegatives, r);
        }
    }
}

static __isl_give isl_mat *
matrix_of (isl_ctx *ctx, const question *s, const row_list *rows)
{
  isl_mat *matrix = isl_mat_alloc (ctx, rows->count, 1 + s->count);
  for (unsigned r = 0; r < rows->count; r++)
    for (unsigned c = 0; c <= s->count; c++)
      {
        int64_t cell = rows->items[r].cells[c];
        matrix
            = cell == (int)cell
                  ? isl_mat_set_element_si (matrix, (int)r, (int)c, (int)cell)
                  : isl_mat_set_element_val (matrix, (int)r, (int)c,
                                             isl_val_int_from_si (ctx, cell));
      }
  return matrix;
}

static bool
has_solution (const question *s)
{
  nest *n = s->nest;
  if (!n->isl)
    {
      n->isl = isl_ctx_alloc ();
      isl_options_set_on_error (n->isl, ISL_ON_ERROR_CONTINUE);
      isl_ctx_set_max_operations (n->isl, MAX_OPERATIONS);
    }
  isl_ctx_reset_operations (n->isl);
  isl_ctx_reset_error (n->isl);
  isl_basic_set *points = isl_basic_set_from_constraint_matrices (
      isl_space_set_alloc (n->isl, 0, s->count),
      matrix_of (n->isl, s, &s->zeros),
      matrix_of (n->isl, s, &s->nonnegatives), isl_dim_cst, isl_dim_param,
      isl_dim_set, isl_dim_div);
  isl_bool empty = isl_basic_set_is_empty (points);
  isl_basic_set_free (points);
  return empty != isl_bool_true;
}

static bool
subscripts_may_meet (nest *n, const memory_access *first,
                     const memory_access *second, dependence_query how)
{
  question s = { .nest = n, .arena = arena_new (), .within = how.within };
  /* The guards keep rows apart, so the two have come by one path.  */
  for (const memory_access *a = first, *b = second; a->array->table;
       a = a->via, b = b->via)
    add_difference (&s, a->via->offset, b->via->offset, 0, 0);
  unsigned last = first->rank < second->rank ? first->rank : second->rank;
  for (unsigned d = 0; d < last; d++)
    add_difference (&s, first->subscripts[d], second->subscripts[d], 0, 0);
  add_difference (&s, first->rests[last], second->rests[last],
                  1 - (int64_t)second->bytes, (int64_t)first->bytes - 1);

  for (unsigned i = 0; i < 2; i++)
    {
      const distance *d = &how.distances[i];
      if (d->loop && d->loop->op == IR_FOR)
        {
          const poly *counter = poly_atom (&n->algebra, ir_counter (d->loop));
          add_difference (&s, counter, counter, d->least, d->most);
        }
    }
  if (how.gap.first)
    add_difference (&s, how.gap.first, how.gap.second, how.gap.least,
                    UNLIMITED);
  add_domain (&s, first, FIRST);
  add_domain (&s, second, SECOND);
  add_divisions (&s);
  add_ranges (&s);
  bool may = has_solution (&s);
  arena_free (s.arena);
  return may;
}

bool
in_different_fields (const memory_access *first, const memory_access *second)
{
  int64_t element = 0;
  POLY_FOR_EACH (term, first->offset)
  if (term->degree)
    element = greatest_common_divisor (element, term->coefficient);
  POLY_FOR_EACH (term, second->offset)
  if (term->degree)
    element = greatest_common_divisor (element, term->coefficient);
  int64_t gap = poly_constant_term (second->offset)
                - poly_constant_term (first->offset);
  if (element == 0)
    return gap >= first->bytes || -gap >= second->bytes;
  gap = (gap % element + element) % element;
  return gap >= first->bytes && element - gap >= second->bytes;
}

/* Whether HOW puts the accesses in different lives of LOCAL.  */
static bool
in_different_lives (const ir_node *local, dependence_query how)
{
  for (unsigned i = 0; i < 2; i++)
    {
      const distance *d = &how.distances[i];
      if (d->loop && ir_is_inside (local, d->loop)
          && (d->least > 0 || d->most < 0))
        return true;
    }
  return false;
}

bool
may_coincide (nest *n, const memory_access *first, const memory_access *second,
              dependence_query how)
{
  array *arr = first->array;
  if (!may_share_memory (n, first, second))
    return false;
  if (arr != second->array || arr->kind == ARRAY_UNKNOWN
      || arr->kind == ARRAY_HIDDEN
      || (n->unguarded && arr->kind != ARRAY_LOCAL))
    return true;
  if ((arr->kind == ARRAY_LOCAL && in_different_lives (arr->base, how))
      || in_different_fields (first, second))
    return false;
  delinearise (n, arr);
  return subscripts_may_meet (n, first, second, how);
}

static bool
same_footprint (const memory_access *a, const memory_access *b)
{
  return a->base == b->base && a->array == b->array && a->bytes == b->bytes
         && a->node->block == b->node->block
         && poly_equal (a->offset, b->offset);
}

/* The accesses inside WITHIN, less those that another one speaks for.  */
static access_list
distinct_accesses (nest *n, const ir_node *within)
{
  access_list distinct = { 0 };
  VEC_FOR_EACH (a, n->accesses)
    if (ir_is_inside ((*a)->node, within))
      {
        memory_access **twin = NULL;
        VEC_FOR_EACH (known, distinct)
          if (same_footprint (*known, *a))
            twin = known;
        if (!twin)
          VEC_PUSH (n->arena, distinct, *a);
        else if ((*a)->writes)
          *twin = *a;
      }
  return distinct;
}

const memory_access *
find_dependence (nest *n, const array *arr, dependence_query how)
{
  access_list accesses = distinct_accesses (n, how.within);
  VEC_FOR_EACH (first, accesses)
    VEC_FOR_EACH (second, accesses)
      if ((!arr || (*first)->array == arr || (*second)->array == arr)
          && may_depend (n, *first, *second, how))
        return (*first)->writes ? *first : *second;
  return NULL;
}

void
dependence_release (nest *n)
{
  if (n->isl)
    isl_ctx_free (n->isl);
  n->isl = NULL;
}
