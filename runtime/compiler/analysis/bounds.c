/* Bounds on an integer over a whole loop nest, computed ahead of it.
   SPDX-License-Identifier: GPL-3.0-or-later

     for y in [0, h), x in [0, w), d in [-1, 2)
       if (x + d < w) ... y·w + x + d ...          is at most h·w − 1

   The innermost atom is replaced by a bound on it, until only invariants are
   left, as in Fourier–Motzkin elimination.  A bound comes from the domain or
   from the op that makes the atom.  Arrays lie side by side in memory, so a
   bound that is loose by one row looks like an overlap: every candidate is
   followed, and the least is taken at run time.  Lower bounds are upper bounds
   on the negation.  */

#include "analysis/bounds.h"

#include "analysis/slice.h"

enum
{
  /* For one sum, and the nodes, in the growth of a count.  */
  LARGEST_GROWTH = 64,
  GROWTH_DEPTH = 8,
  STEP_LIMIT = 600,
  /* A guard with more would outweigh its nest.  */
  MAX_MADE_BOUNDS = 256,
  /* A static range this small describes a table, not just a type.  */
  USEFUL_RANGE = 1 << 17
};

/* Sums of terms this large, and sums of those, are far from overflowing.  */
static const ir_int safe_magnitude = (ir_int)1 << 50;

/* A bound that needed an op of its own.  Making each only once lets equal
   bounds be seen to be equal.  */
typedef struct made_bound
{
  const ir_node *scope;
  ir_op op;
  const poly *left, *right;
  ir_node *value, *valid;
  struct made_bound *next;
} made_bound;

bounder
bounder_for (algebra *al, ir_node *scope)
{
  ir_builder b = ir_before (al->fn, scope);
  return (bounder){
    .algebra = al, .scope = scope, .b = b, .valid = ir_bool (&b, true)
  };
}

ir_node *
both (ir_builder *b, ir_node *first, ir_node *second)
{
  if (ir_is_const (first, 1) || ir_is_const (second, 0))
    return second;
  if (ir_is_const (second, 1) || ir_is_const (first, 0) || first == second)
    return first;
  return ir_binary (b, IR_AND, first, second);
}

/* Computing bounds.  */

/* Where the ranges leave a doubt, the product is tried in floating point.  */
static void
check_magnitude (bounder *bd, const poly_term *term)
{
  value_range range
      = poly_range (bd->algebra, poly_from_term (bd->algebra, term));
  if (range.lower >= -safe_magnitude && range.upper <= safe_magnitude)
    return;
  for (made_bound *made = bd->algebra->made_bounds; made; made = made->next)
    if (term->degree == 1 && term->atoms[0] == made->value
        && term->coefficient >= -8 && term->coefficient <= 8)
      {
        bd->valid = both (&bd->b, bd->valid, made->valid);
        return;
      }

  ir_builder *b = &bd->b;
  ir_node *product = NULL;
  for (unsigned i = 0; i < term->degree; i++)
    {
      ir_node *factor = ir_convert (b, IR_SITOF, IR_F64, term->atoms[i]);
      product = product ? ir_binary (b, IR_FMUL, product, factor) : factor;
    }
  /* One limit for all small coefficients lets terms share their check.  */
  int64_t scale
      = term->coefficient < 0 ? -term->coefficient : term->coefficient;
  ir_node *limit = ir_const_float (b->fn, IR_F64,
                                   (long double)safe_magnitude
                                       / (scale < 256 ? 256 : scale));
  bd->valid
      = both (b, bd->valid,
              ir_binary (b, IR_FLE, ir_unary (b, IR_FABS, product), limit));
}

ir_node *
bound_value (bounder *bd, const poly *p)
{
  POLY_FOR_EACH (term, p)
  check_magnitude (bd, term);
  return poly_emit (&bd->b, p, NULL);
}

ir_node *
bound_is_nonnegative (bounder *bd, const poly *p)
{
  value_range range = poly_range (bd->algebra, p);
  if (!p || range.lower >= 0 || range.upper < 0)
    return ir_bool (&bd->b, range.lower >= 0);
  return ir_binary (&bd->b, IR_SLE, ir_i64 (&bd->b, 0), bound_value (bd, p));
}

/* An atom for LEFT OP RIGHT.  A divisor is made positive.  */
static const poly *
make_bound (bounder *bd, ir_op op, const poly *left, const poly *right)
{
  algebra *al = bd->algebra;
  made_bound *made = al->made_bounds;
  while (made
         && !(made->scope == bd->scope && made->op == op
              && poly_equal (made->left, left)
              && poly_equal (made->right, right)))
    made = made->next;
  if (!made)
    {
      bounder own = *bd;
      own.valid = ir_bool (&bd->b, true);
      ir_node *first = bound_value (&own, left),
              *second = bound_value (&own, right);
      if (op == IR_SDIV)
        second = ir_binary_imm (&own.b, IR_SMAX, second, 1);
      made = ARENA_NEW (al->fn->arena, made_bound);
      *made = (made_bound){ bd->scope,
                            op,
                            left,
                            right,
                            ir_binary (&own.b, op, first, second),
                            own.valid,
                            al->made_bounds };
      al->made_bounds = made;
      al->made_bound_count++;
    }
  bd->valid = both (&bd->b, bd->valid, made->valid);
  return poly_atom (al, made->value);
}

/* The IR_SMIN or IR_SMAX of A and B.  */
static const poly *
extreme (bounder *bd, ir_op op, const poly *a, const poly *b)
{
  algebra *al = bd->algebra;
  const poly *difference = poly_subtract (al, a, b);
  if (!difference)
    return NULL;
  value_range range = poly_range (al, difference);
  if (range.lower >= 0 || range.upper <= 0)
    return (range.lower >= 0) == (op == IR_SMAX) ? a : b;
  return make_bound (bd, op, a, b);
}

/* The better of two upper bounds, either of which may be missing.  */
static const poly *
tighter (bounder *bd, const poly *a, const poly *b)
{
  return a && b ? extreme (bd, IR_SMIN, a, b) : a ? a : b;
}

void
widen_interval (bounder *bd, interval *hull, interval more)
{
  if (hull->lower)
    more = (interval){ extreme (bd, IR_SMIN, hull->lower, more.lower),
                       extreme (bd, IR_SMAX, hull->upper, more.upper) };
  *hull = more;
}

/* Eliminating one atom.  */

/* The polynomial FACTOR·ATOM + REST, where KNOWN holds.  It grows with ATOM
   if RISING, and else falls.  */
typedef struct goal
{
  ir_node *atom;
  const poly *factor, *rest;
  bool rising;
  const domain *known;
} goal;

static const poly *eliminate (bounder *, const poly *, const domain *);

/* An upper bound on the goal with VALUE for its atom.  */
static const poly *
substitute (bounder *bd, const goal *g, const poly *value, const domain *known)
{
  algebra *al = bd->algebra;
  return eliminate (
      bd, poly_add (al, poly_multiply (al, g->factor, value), g->rest), known);
}

static const poly *
substitute_node (bounder *bd, const goal *g, ir_node *value,
                 const domain *known)
{
  return substitute (bd, g, poly_of (bd->algebra, value), known);
}

/* An upper bound on P if UPPER, else a lower one.  */
static const poly *
directed_bound (bounder *bd, const poly *p, bool upper, const domain *known)
{
  algebra *al = bd->algebra;
  if (upper)
    return eliminate (bd, p, known);
  return poly_scale (al, eliminate (bd, poly_scale (al, p, -1), known), -1);
}

/* Whether A is to be eliminated before B.  Within one loop the counter goes
   last, because the others may be made from it.  */
static bool
is_further_in (const ir_node *a, const ir_node *b)
{
  if (ir_loop_depth (a) != ir_loop_depth (b))
    return ir_loop_depth (a) > ir_loop_depth (b);
  if (!ir_counted_loop (a) != !ir_counted_loop (b))
    return !ir_counted_loop (a);
  return a->id > b->id;
}

static ir_node *
innermost_atom (const bounder *bd, const poly *p)
{
  ir_node *innermost = NULL;
  POLY_FOR_EACH (term, p)
  for (unsigned i = 0; i < term->degree; i++)
    if (ir_is_inside (term->atoms[i], bd->scope)
        && (!innermost || is_further_in (term->atoms[i], innermost)))
      innermost = term->atoms[i];
  return innermost;
}

/* NUMERATOR / DIVISOR, rounded towards zero, for a positive divisor.  */
static const poly *
quotient (bounder *bd, const poly *numerator, const poly *divisor)
{
  if (!numerator || !divisor)
    return NULL;
  int64_t top, bottom;
  if (poly_is_constant (numerator, &top) && poly_is_constant (divisor, &bottom)
      && bottom > 0)
    return poly_constant (bd->algebra, top / bottom);
  return make_bound (bd, IR_SDIV, numerator, divisor);
}

/* The bound that CONSTRAINT ≥ 0 puts on the goal, if any.  */
static const poly *
by_constraint (bounder *bd, const goal *g, const poly *constraint)
{
  algebra *al = bd->algebra;
  const poly *rest;
  int64_t scale;
  if (innermost_atom (bd, constraint) != g->atom
      || !poly_is_constant (poly_factor (al, constraint, g->atom, &rest),
                            &scale)
      || (scale < 0) != g->rising)
    return NULL;

  /* |SCALE|·atom is at most, or at least, LIMIT.  */
  const poly *limit = g->rising ? rest : poly_scale (al, rest, -1);
  int64_t size = scale < 0 ? -scale : scale;
  if (!limit || size == 1)
    return limit ? substitute (bd, g, limit, g->known) : NULL;

  /* Dividing rounds, but forgets what LIMIT shares with the rest.  */
  const poly *whole
      = quotient (bd, directed_bound (bd, limit, g->rising, g->known),
                  poly_constant (al, size));
  goal undivided = *g;
  undivided.factor = poly_divide (al, g->factor, size);
  bool shares = undivided.factor && poly_varies (limit, bd->scope)
                && poly_varies (g->rest, bd->scope);
  const poly *rounded = whole ? substitute (bd, g, whole, g->known) : NULL;
  return tighter (bd, rounded,
                  shares ? substitute (bd, &undivided, limit, g->known)
                         : NULL);
}

static const poly *
by_domain (bounder *bd, const goal *g)
{
  const domain *known = g->known;
  const ir_node *loop = ir_counted_loop (g->atom);
  const poly *best = NULL;
  for (; known; known = known->next)
    best = tighter (bd, best, by_constraint (bd, g, known->nonnegative));
  if (best || !loop)
    return best;

  /* A counter that has reached us from inside its loop.  */
  for (known = domain_within (bd->algebra, NULL, loop); known;
       known = known->next)
    best = tighter (bd, best, by_constraint (bd, g, known->nonnegative));
  return best;
}

static const poly *
by_choice (bounder *bd, const goal *g, ir_node *condition, ir_node *if_true,
           ir_node *if_false)
{
  algebra *al = bd->algebra;
  const poly *first = substitute_node (
      bd, g, if_true, domain_assuming (al, g->known, condition, true));
  if (!first)
    return NULL;
  return extreme (
      bd, IR_SMAX, first,
      substitute_node (bd, g, if_false,
                       domain_assuming (al, g->known, condition, false)));
}

static const poly *
by_minimum_or_maximum (bounder *bd, const goal *g, bool is_minimum)
{
  const poly *first
      = substitute_node (bd, g, ir_operand (g->atom, 0), g->known);
  const poly *second
      = substitute_node (bd, g, ir_operand (g->atom, 1), g->known);
  return is_minimum == g->rising ? tighter (bd, first, second)
                                 : extreme (bd, IR_SMAX, first, second);
}

/* Makes it part of VALID that VALUE is at least MINIMUM.  */
static bool
insist (bounder *bd, ir_node *value, int64_t minimum, const domain *known)
{
  algebra *al = bd->algebra;
  if (range_of (al->ranges, value).lower >= minimum)
    return true;
  const poly *least = directed_bound (bd, poly_of (al, value), false, known);
  ir_node *holds
      = least ? bound_is_nonnegative (bd, poly_shift (al, least, -minimum))
              : NULL;
  if (!holds || ir_is_const (holds, 0))
    return false;
  bd->valid = both (&bd->b, bd->valid, holds);
  return true;
}

/* The bound on a shift by the constant DIVISOR's logarithm that keeps what its
   dividend shares with the rest, as in first + 2·((n − first) >> 1).  */
static const poly *
by_dividend (bounder *bd, const goal *g, const poly *divisor)
{
  algebra *al = bd->algebra;
  int64_t size = poly_constant_term (divisor);
  const poly *dividend = poly_of (al, ir_operand (g->atom, 0));
  goal undivided = *g;
  undivided.factor = poly_divide (al, g->factor, size);
  if (!undivided.factor || !poly_varies (dividend, bd->scope)
      || !poly_varies (g->rest, bd->scope))
    return NULL;
  return substitute (bd, &undivided,
                     poly_shift (al, dividend, g->rising ? 0 : 1 - size),
                     g->known);
}

static const poly *
by_division (bounder *bd, const goal *g)
{
  algebra *al = bd->algebra;
  ir_node *dividend = ir_operand (g->atom, 0), *by = ir_operand (g->atom, 1);
  bool is_shift = g->atom->op == IR_LSHR || g->atom->op == IR_ASHR;
  bool is_signed = g->atom->op == IR_SDIV || g->atom->op == IR_ASHR;
  if (is_shift && (by->op != IR_CONST || by->imm < 0 || by->imm > 48))
    return NULL;
  const poly *divisor = is_shift ? poly_constant (al, INT64_C (1) << by->imm)
                                 : poly_of (al, by);
  int sign
      = g->atom->op == IR_SDIV && range_of (al->ranges, by).upper < 0 ? -1 : 1;
  divisor = poly_scale (al, divisor, sign);
  const poly *limit = directed_bound (
      bd, poly_scale (al, poly_of (al, dividend), sign), g->rising, g->known);
  if (!limit || !divisor || poly_varies (divisor, bd->scope)
      || (sign > 0 && !insist (bd, by, 0, g->known))
      || (!is_signed && !insist (bd, dividend, 0, g->known)))
    return NULL;
  if (is_shift)
    limit = make_bound (bd, IR_ASHR, limit, poly_of (al, by));
  else
    limit = quotient (bd, limit, divisor);
  const poly *rounded = limit ? substitute (bd, g, limit, g->known) : NULL;
  return tighter (bd, rounded, is_shift ? by_dividend (bd, g, divisor) : NULL);
}

/* A remainder is below its divisor, and no further from zero than its
   dividend.  */
static const poly *
by_remainder (bounder *bd, const goal *g)
{
  algebra *al = bd->algebra;
  ir_node *dividend = ir_operand (g->atom, 0), *by = ir_operand (g->atom, 1);
  if (!insist (bd, by, 0, g->known))
    return NULL;
  const poly *zero = poly_constant (al, 0);
  const poly *largest = poly_shift (al, poly_of (al, by), -1);
  if (g->rising)
    return substitute (bd, g, largest, g->known);
  if (g->atom->op == IR_UREM || range_of (al->ranges, dividend).lower >= 0)
    return substitute (bd, g, zero, g->known);

  const poly *least
      = directed_bound (bd, poly_of (al, dividend), false, g->known);
  return tighter (
      bd, substitute (bd, g, poly_scale (al, largest, -1), g->known),
      least ? substitute (bd, g, extreme (bd, IR_SMIN, least, zero), g->known)
            : NULL);
}

/* `x & mask' lies between zero and a mask that is not negative.  */
static const poly *
by_mask (bounder *bd, const goal *g)
{
  const poly *best = NULL;
  VEC_FOR_EACH (mask, g->atom->operands)
    if (range_of (bd->algebra->ranges, *mask).lower >= 0
        && !ir_is_inside (*mask, bd->scope))
      best = tighter (bd, best,
                      substitute_node (bd, g,
                                       g->rising ? *mask : ir_i64 (&bd->b, 0),
                                       g->known));
  return best;
}

/* The copies of a value whose sources are being bounded.  */
typedef struct search
{
  node_set copies;
  const struct search *outer;
} search;

/* A source may be from an earlier iteration, so what is known says nothing
   about it.  */
static const poly *
bound_sources (bounder *bd, ir_nodes sources, bool upper)
{
  const poly *limit = NULL;
  VEC_FOR_EACH (each, sources)
    {
      const poly *source
          = directed_bound (bd, poly_of (bd->algebra, *each), upper, NULL);
      limit = limit ? extreme (bd, upper ? IR_SMAX : IR_SMIN, limit, source)
                    : source;
      if (!limit)
        return NULL;
    }
  return limit;
}

/* For a value that a loop only passes on or replaces, such as the index of
   the nearest centre.  */
static const poly *
by_sources (bounder *bd, const goal *g)
{
  /* A source that is computed from the copies leads back here.  */
  for (const search *up = bd->search; up; up = up->outer)
    if (set_has (&up->copies, g->atom))
      return NULL;
  search own = { { .arena = bd->b.fn->arena }, bd->search };
  ir_nodes sources = find_sources (g->atom, bd->scope, &own.copies);
  VEC_FOR_EACH (each, sources)
    if (poly_has_atom_in (poly_of (bd->algebra, *each), &own.copies))
      return NULL;

  bd->search = &own;
  const poly *limit = bound_sources (bd, sources, g->rising);
  bd->search = own.outer;
  return limit ? substitute (bd, g, limit, g->known) : NULL;
}

/* The most by which VALUE exceeds the carried value START, of which it is a
   later state; negative if it may be less, or unknown.  */
static ir_int
most_growth (const ir_node *value, const ir_node *start, unsigned depth)
{
  choice pick;
  if (value == start || !depth)
    return value == start ? 0 : -1;
  if (match_choice (value, &pick))
    {
      ir_int first = most_growth (pick.values[0], start, depth - 1);
      ir_int second = most_growth (pick.values[1], start, depth - 1);
      return (first < second) == (first >= 0 && second >= 0) ? second : first;
    }
  if (value->op != IR_ADD || !(value->flags & IR_NSW || value->type == IR_I64)
      || ir_operand (value, 1)->op != IR_CONST)
    return -1;
  ir_int step = ir_operand (value, 1)->imm,
         before = most_growth (ir_operand (value, 0), start, depth - 1);
  return before >= 0 && step >= 0 && step <= LARGEST_GROWTH ? before + step
                                                            : -1;
}

/* For a count that some iterations add to, as in out[k++].  */
static const poly *
by_growth (bounder *bd, const goal *g)
{
  algebra *al = bd->algebra;
  unsigned index;
  const ir_node *loop = carrying_loop (g->atom, &index);
  ir_int step
      = loop && loop->op == IR_FOR && g->atom->op == IR_ARG
            ? most_growth (*ir_next (loop, index), g->atom, GROWTH_DEPTH)
            : -1;
  if (step <= 0)
    return NULL;
  const poly *start = poly_of (al, *ir_initial (loop, index));
  const poly *done = poly_subtract (al, poly_atom (al, ir_counter (loop)),
                                    poly_of (al, ir_lower (loop)));
  const poly *most
      = poly_add (al, start, poly_scale (al, done, (int64_t)step));
  /* Computing the largest value checks that it does not wrap.  */
  const poly *limit = directed_bound (bd, most, true, g->known);
  if (!limit)
    return NULL;
  bound_value (bd, limit);
  return substitute (bd, g, g->rising ? most : start, g->known);
}

static const poly *
by_definition (bounder *bd, const goal *g)
{
  ir_node *atom = g->atom;
  choice pick;
  if (match_choice (atom, &pick))
    return by_choice (bd, g, pick.test, pick.values[0], pick.values[1]);
  switch (atom->op)
    {
    case IR_RESULT:
    case IR_ARG:
      return ir_counted_loop (atom)
                 ? NULL
                 : tighter (bd, by_growth (bd, g), by_sources (bd, g));
    case IR_UMIN:
    case IR_UMAX:
      if (range_of (bd->algebra->ranges, ir_operand (atom, 0)).lower < 0
          || range_of (bd->algebra->ranges, ir_operand (atom, 1)).lower < 0)
        return NULL;
      /* Fall through.  */
    case IR_SMIN:
    case IR_SMAX:
      return by_minimum_or_maximum (
          bd, g, atom->op == IR_SMIN || atom->op == IR_UMIN);
    case IR_SDIV:
    case IR_UDIV:
    case IR_LSHR:
    case IR_ASHR:
      return by_division (bd, g);
    case IR_SREM:
    case IR_UREM:
      return by_remainder (bd, g);
    case IR_AND:
      return by_mask (bd, g);
    case IR_ASSUME:
      return substitute_node (bd, g, ir_operand (atom, 0), g->known);
    default:
      return NULL;
    }
}

static const poly *
by_static_range (bounder *bd, const goal *g)
{
  value_range range = range_of (bd->algebra->ranges, g->atom);
  ir_int limit = g->rising ? range.upper : range.lower;
  if (limit > USEFUL_RANGE || limit < -USEFUL_RANGE)
    return NULL;
  return substitute (bd, g, poly_constant (bd->algebra, (int64_t)limit),
                     g->known);
}

static const poly *
bound_goal (bounder *bd, const goal *g)
{
  const interval *found
      = bd->inspected ? ir_map_get (bd->inspected, g->atom) : NULL;
  if (found)
    return substitute (bd, g, g->rising ? found->upper : found->lower,
                       g->known);

  ir_node *culprit = bd->culprit;
  const poly *best = tighter (bd, by_domain (bd, g), by_definition (bd, g));
  if (!best && !ir_counted_loop (g->atom))
    best = by_static_range (bd, g);
  if (best)
    bd->culprit = culprit;
  else if (!bd->culprit && !ir_counted_loop (g->atom))
    bd->culprit = g->atom;
  return best;
}

static const poly *
eliminate (bounder *bd, const poly *p, const domain *known)
{
  if (!p || bd->steps_left == 0)
    return NULL;
  bd->steps_left--;
  goal g = { .atom = innermost_atom (bd, p), .known = known };
  if (!g.atom)
    return p;
  if (bd->algebra->made_bound_count > MAX_MADE_BOUNDS)
    return NULL;

  g.factor = poly_factor (bd->algebra, p, g.atom, &g.rest);
  value_range sign = poly_range (bd->algebra, g.factor);
  g.rising = sign.upper > 0;
  const poly *bound = bound_goal (bd, &g);
  if (!bound || !g.rising || sign.lower >= 0)
    return bound;
  g.rising = false;
  return extreme (bd, IR_SMAX, bound, bound_goal (bd, &g));
}

const poly *
upper_bound (bounder *bd, const poly *p, const domain *known)
{
  bd->steps_left = STEP_LIMIT;
  bd->culprit = NULL;
  return eliminate (bd, p, known);
}

const poly *
lower_bound (bounder *bd, const poly *p, const domain *known)
{
  algebra *al = bd->algebra;
  return poly_scale (al, upper_bound (bd, poly_scale (al, p, -1), known), -1);
}

bool
find_interval (bounder *bd, const poly *p, const domain *known,
               interval *found)
{
  found->lower = lower_bound (bd, p, known);
  found->upper = found->lower ? upper_bound (bd, p, known) : NULL;
  return found->upper;
}
