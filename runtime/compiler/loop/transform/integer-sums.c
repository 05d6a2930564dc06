/* Adding up doubles that are whole numbers as integers.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                               for i
       double d = a[i] − b[i]              long d = a[i] − b[i]
       error += d * d                      total += d * d
                                         error += total

   While all stays below 2^53 nothing is rounded, so the order is free.  A
   guard checks that.  The terms may also be multiples of one power of two.  */

#include <math.h>

#include "loop/analysis/recurrence.h"
#include "loop/analysis/reduction.h"
#include "loop/transform/transform.h"

enum
{
  DEEPEST_TERM = 8,
  LARGEST_SCALE = 100
};

/* What a counter or a size is taken to be; and the largest term with which
   the guard is then likely to pass.  */
static const double usual_size = 0x1p14, largest_term = 0x1p33;

/* A float that is an integer of about SIZE at most, times 2^EXPONENT.  */
typedef struct whole
{
  double size;
  int exponent;
} whole;

static double
usual_magnitude (nest *n, ir_node *integer)
{
  double sum = 0;
  POLY_FOR_EACH (term, poly_of (&n->algebra, integer))
  {
    double product = fabs ((double)term->coefficient);
    for (unsigned i = 0; i < term->degree; i++)
      {
        const ir_node *atom = term->atoms[i];
        value_range range = range_of (n->algebra.ranges, atom);
        double most = fmax (-(double)range.lower, (double)range.upper);
        product *= ir_counted_loop (atom) || !ir_is_inside (atom, n->version)
                       ? fmin (most, usual_size)
                       : most;
      }
    sum += product;
  }
  return sum;
}

static bool
constant_as_whole (long double value, whole *w)
{
  for (*w = (whole){ 0, 0 };
       w->exponent > -LARGEST_SCALE && value != floorl (value); w->exponent--)
    value *= 2;
  w->size = fabs ((double)value);
  return value == floorl (value) && w->size <= largest_term;
}

/* The reciprocal of VALUE, if that is a power of two; else 0.  */
static long double
exact_reciprocal (const ir_node *value)
{
  int exponent;
  return value->op == IR_CONST
                 && frexpl (ir_float_value (value), &exponent) == 0.5
             ? 1 / ir_float_value (value)
             : 0;
}

static bool
match_whole (nest *n, ir_node *value, whole *w, unsigned depth)
{
  whole other;
  if (value->op == IR_CONST)
    return constant_as_whole (ir_float_value (value), w);
  if (!depth || !value->operands.count || value->blocks[0])
    return false;
  ir_node *first = ir_operand (value, 0);
  switch (value->op)
    {
    case IR_UITOF:
    case IR_SITOF:
      if (ir_bits (first->type) > 64 || !ir_is_int (first->type))
        return false;
      *w = (whole){ value->op == IR_SITOF
                            || range_of (n->algebra.ranges, first).lower >= 0
                        ? usual_magnitude (n, first)
                        : ldexp (1, (int)ir_bits (first->type)),
                    0 };
      break;
    case IR_FABS:
    case IR_FCONVERT:
      if (!match_whole (n, first, w, depth - 1))
        return false;
      break;
    case IR_FDIV:
      if (!exact_reciprocal (ir_operand (value, 1))
          || !match_whole (n, first, w, depth - 1)
          || !constant_as_whole (exact_reciprocal (ir_operand (value, 1)),
                                 &other))
        return false;
      *w = (whole){ w->size * other.size, w->exponent + other.exponent };
      break;
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
      if (!match_whole (n, first, w, depth - 1)
          || !match_whole (n, ir_operand (value, 1), &other, depth - 1)
          || (value->op != IR_FMUL && w->exponent != other.exponent))
        return false;
      *w = value->op == IR_FMUL
               ? (whole){ w->size * other.size, w->exponent + other.exponent }
               : (whole){ w->size + other.size, w->exponent };
      break;
    default:
      return false;
    }
  return w->exponent > -LARGEST_SCALE
         && (value->type == IR_F64 || value->type == IR_F32)
         && w->size <= (value->type == IR_F32 ? 0x1p24 : largest_term);
}

/* Rewriting.  */

/* An i64, and an invariant double that its magnitude does not exceed.  */
typedef struct integer
{
  ir_node *value, *most;
} integer;

static ir_node *
emit_most (bounder *bd, const poly *p, const ir_block *block,
           long double otherwise)
{
  interval reach;
  ir_builder *b = &bd->b;
  if (otherwise <= usual_size
      || !find_interval (bd, p, domain_of (bd->algebra, block), &reach))
    return ir_const_float (b->fn, IR_F64, otherwise);
  ir_node *lower = ir_unary (b, IR_ABS, bound_value (bd, reach.lower));
  ir_node *upper = ir_unary (b, IR_ABS, bound_value (bd, reach.upper));
  return ir_convert (b, IR_SITOF, IR_F64,
                     ir_binary (b, IR_SMAX, lower, upper));
}

static integer
emit_converted (bounder *bd, ir_builder *b, const ir_node *conversion)
{
  ir_node *source = ir_operand (conversion, 0);
  value_range range = range_of (bd->algebra->ranges, source);
  if (conversion->op == IR_UITOF && range.lower < 0)
    return (integer){
      ir_resize (b, IR_ZEXT, IR_I64, source),
      ir_const_float (b->fn, IR_F64, ldexp (1, (int)ir_bits (source->type)))
    };
  return (integer){ ir_resize (b, IR_SEXT, IR_I64, source),
                    emit_most (bd, poly_of (bd->algebra, source), b->block,
                               fmaxl (-(long double)range.lower,
                                      (long double)range.upper)) };
}

static integer
constant_integer (ir_function *fn, long double value)
{
  whole w;
  constant_as_whole (value, &w);
  return (integer){ ir_const (fn, IR_I64, (ir_int)ldexpl (value, -w.exponent)),
                    ir_const_float (fn, IR_F64, w.size) };
}

static void
require_below (bounder *bd, ir_node *most, double limit)
{
  bd->valid = both (&bd->b, bd->valid,
                    ir_binary (&bd->b, IR_FLE, most,
                               ir_const_float (bd->b.fn, IR_F64, limit)));
}

static integer
emit_integer (bounder *bd, ir_builder *b, const ir_node *value)
{
  if (value->op == IR_CONST)
    return constant_integer (b->fn, ir_float_value (value));
  integer x = value->op == IR_SITOF || value->op == IR_UITOF
                  ? emit_converted (bd, b, value)
                  : emit_integer (bd, b, ir_operand (value, 0));
  if (value->op == IR_FABS)
    x.value = ir_unary (b, IR_ABS, x.value);
  else if (value->operands.count == 2)
    {
      integer y = value->op == IR_FDIV
                      ? constant_integer (
                          b->fn, exact_reciprocal (ir_operand (value, 1)))
                      : emit_integer (bd, b, ir_operand (value, 1));
      ir_op op = value->op == IR_FADD   ? IR_ADD
                 : value->op == IR_FSUB ? IR_SUB
                                        : IR_MUL;
      x = (integer){ edit_flagged (b, op, IR_NSW, x.value, y.value),
                     ir_binary (&bd->b, op == IR_MUL ? IR_FMUL : IR_FADD,
                                x.most, y.most) };
    }
  require_below (bd, x.most, value->type == IR_F32 ? 0x1p24 : 0x1p51);
  return x;
}

/* One sum.  */

typedef struct sum
{
  ir_node *loop;
  unsigned index;
  recurrence r;
  int exponent;
} sum;

/* A double for the most times that NODE runs in one run of the sum; or null.
 */
static ir_node *
emit_runs (bounder *bd, const sum *s, const ir_node *node)
{
  const ir_node *up = ir_parent (node);
  ir_node *outer = up == s->loop ? ir_const_float (bd->b.fn, IR_F64, 1)
                                 : emit_runs (bd, s, up);
  if (!outer || up->op == IR_IF)
    return outer;
  const poly *trips = is_counted (up)
                          ? upper_bound (bd, trip_count (bd->algebra, up),
                                         domain_of (bd->algebra, up->block))
                          : NULL;
  if (!trips)
    return NULL;
  ir_node *count = ir_binary_imm (&bd->b, IR_SMAX, bound_value (bd, trips), 0);
  return ir_binary (&bd->b, IR_FMUL, outer,
                    ir_convert (&bd->b, IR_SITOF, IR_F64, count));
}

static bool
match_sum (nest *n, sum *s)
{
  s->r = trace_carried (n->fn, s->loop, s->index);
  bool is_first = true;
  VEC_FOR_EACH (link, s->r.links)
    if ((*link)->kind == LINK_OP)
      {
        whole term;
        bounder bd = nest_bounder (n);
        if (!match_whole (n, (*link)->inputs[!(*link)->side], &term,
                          DEEPEST_TERM)
            || (!is_first && term.exponent != s->exponent)
            || !emit_runs (&bd, s, (*link)->value))
          return false;
        s->exponent = term.exponent;
        is_first = false;
      }
  return !ir_is_inside (*ir_initial (s->loop, s->index), n->version);
}

/* The sum must start whole too, and not at −0, which would stay.  */
static void
require_whole_start (bounder *bd, ir_node *initial, int exponent)
{
  ir_builder *b = &bd->b;
  ir_node *scaled
      = ir_binary (b, IR_FMUL, initial,
                   ir_const_float (b->fn, IR_F64, ldexp (1, -exponent)));
  require_below (bd, ir_unary (b, IR_FABS, scaled), 0x1p51);
  bd->valid
      = both (b, bd->valid,
              ir_binary (b, IR_FEQ, scaled, ir_unary (b, IR_FTRUNC, scaled)));
  bd->valid = both (b, bd->valid,
                    ir_binary_imm (b, IR_NE,
                                   ir_convert (b, IR_BITCAST, IR_I64, initial),
                                   INT64_MIN));
}

/* Makes the addition LINK one of integers.  Returns a double for the most that
   it adds in all.  */
static ir_node *
add_integers (bounder *bd, const sum *s, const chain_link *link)
{
  ir_node *addition = link->value;
  ir_builder b = ir_before (s->r.fn, addition);
  integer term = emit_integer (bd, &b, link->inputs[!link->side]);
  addition->operands.items[!link->side] = term.value;
  addition->op = addition->op == IR_FADD ? IR_ADD : IR_SUB;
  return ir_binary (&bd->b, IR_FMUL, term.most, emit_runs (bd, s, addition));
}

static void
rewrite_sum (nest *n, const sum *s)
{
  bounder bd = nest_bounder (n);
  ir_node *initial = *ir_initial (s->loop, s->index),
          *most = ir_const_float (n->fn, IR_F64, 0);
  VEC_FOR_EACH (link, s->r.links)
    {
      if ((*link)->kind == LINK_OP)
        most = ir_binary (&bd.b, IR_FADD, most, add_integers (&bd, s, *link));
      else if ((*link)->kind == LINK_LOOP)
        (*link)->inside->type = IR_I64;
      (*link)->value->type = IR_I64;
    }
  require_below (&bd, most, 0x1p52);
  require_whole_start (&bd, initial, s->exponent);
  nest_require (n, bd.valid, DAVIT_REASON_FLOAT_REDUCTION, s->loop->location);

  ir_builder b = ir_after (n->fn, s->loop);
  ir_node *result = s->loop->results.items[s->index];
  ir_node *total = ir_convert (&b, IR_SITOF, IR_F64, ir_i64 (&b, 0));
  ir_replace (result,
              ir_binary (&b, IR_FADD, initial,
                         ir_binary (&b, IR_FMUL, total,
                                    ir_const_float (n->fn, IR_F64,
                                                    ldexp (1, s->exponent)))));
  total->operands.items[0] = result;
  *ir_initial (s->loop, s->index) = ir_i64 (&b, 0);
  result->type = IR_I64;
}

static bool
rewrite_one_sum (nest *n)
{
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    {
      carry_list carried = is_counted (loop) ? classify_carried (n->fn, loop)
                                             : (carry_list){ 0 };
      for (unsigned i = 0; i < carried.count; i++)
        {
          sum s = { loop, .index = i };
          if (carried.items[i].kind == CARRY_ORDERED_SUM
              && carried.items[i].op == IR_FADD
              && ir_carried (loop, i)->type == IR_F64 && match_sum (n, &s))
            {
              rewrite_sum (n, &s);
              nest_record (n, DAVIT_STEP_INTEGER_SUMS, loop, "an integer sum");
              return true;
            }
        }
    }
  return false;
}

void
make_integer_sums (nest *n)
{
  while (rewrite_one_sum (n))
    nest_tidy (n);
}
