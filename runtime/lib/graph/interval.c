/* The arithmetic of a footprint's steps.
   SPDX-License-Identifier: MIT

   Each op is worked out on unbounded integers, for which 128 bits are enough,
   and its result is then wrapped.  */

#include "lib/graph/interval.h"

/* Counts of operations stop here.  */
#define MAX_TIMES ((wide)1 << 60)

static wide
least (wide a, wide b)
{
  return a < b ? a : b;
}

static wide
most (wide a, wide b)
{
  return a > b ? a : b;
}

static struct interval
between (wide lower, wide upper)
{
  return (struct interval){ .lower = lower, .upper = upper };
}

static wide
lowest (unsigned bits)
{
  return bits == 1 ? 0 : -((wide)1 << (bits - 1));
}

struct interval
interval_unknown (unsigned bits)
{
  return (struct interval){ lowest (bits),
                            lowest (bits) + ((wide)1 << bits) - 1, bits,
                            true };
}

/* Wider than any type, so it wraps to the whole of each.  */
static struct interval
anything (void)
{
  return between (0, (wide)1 << 64);
}

/* VALUES modulo 2^BITS, among the integers from START on.  */
static struct interval
wrapped (struct interval values, unsigned bits, wide start)
{
  wide size = (wide)1 << bits;
  wide turns = (values.lower - start) >> bits;
  values.bits = bits;
  if (turns != (values.upper - start) >> bits)
    return (struct interval){ start, start + size - 1, bits, true };
  values.lower -= turns * size;
  values.upper -= turns * size;
  return values;
}

struct interval
interval_of (unsigned bits, wide value)
{
  return wrapped (between (value, value), bits, lowest (bits));
}

static struct interval
hull (struct interval a, struct interval b)
{
  return between (least (a.lower, b.lower), most (a.upper, b.upper));
}

static struct interval
corners (wide a, wide b, wide c, wide d)
{
  return between (least (least (a, b), least (c, d)),
                  most (most (a, b), most (c, d)));
}

static struct interval
add (struct interval a, struct interval b)
{
  return between (a.lower + b.lower, a.upper + b.upper);
}

struct interval
interval_address (struct interval base, struct interval offset)
{
  struct interval sum = add (base, offset);
  sum.is_loose = base.is_loose || offset.is_loose;
  return wrapped (sum, 64, lowest (64));
}

static struct interval
multiply (struct interval a, struct interval b)
{
  return corners (a.lower * b.lower, a.lower * b.upper, a.upper * b.lower,
                  a.upper * b.upper);
}

static struct interval
divide (struct interval a, struct interval b)
{
  if (b.lower <= 0 && b.upper >= 0)
    return anything ();
  return corners (a.lower / b.lower, a.lower / b.upper, a.upper / b.lower,
                  a.upper / b.upper);
}

static struct interval
remainder_of (struct interval a, struct interval b)
{
  struct interval quotient = divide (a, b);
  if (interval_is_point (quotient) && interval_is_point (b))
    return between (a.lower - quotient.lower * b.lower,
                    a.upper - quotient.lower * b.lower);
  wide limit = most (most (b.upper, -b.lower) - 1, 0);
  return between (most (least (a.lower, 0), -limit),
                  least (most (a.upper, 0), limit));
}

static struct interval
shift (enum davit_step_op op, struct interval a, struct interval b)
{
  if (b.lower < 0 || b.upper >= a.bits)
    return anything ();
  if (op == DAVIT_STEP_SHL)
    return multiply (a, between ((wide)1 << b.lower, (wide)1 << b.upper));
  return corners (a.lower >> b.lower, a.lower >> b.upper, a.upper >> b.lower,
                  a.upper >> b.upper);
}

static struct interval
bitwise (enum davit_step_op op, struct interval a, struct interval b)
{
  if (interval_is_point (a) && interval_is_point (b))
    return interval_of (a.bits, op == DAVIT_STEP_AND  ? a.lower & b.lower
                                : op == DAVIT_STEP_OR ? a.lower | b.lower
                                                      : a.lower ^ b.lower);
  if (op == DAVIT_STEP_AND && (a.lower >= 0 || b.lower >= 0))
    return between (0, a.lower < 0   ? b.upper
                       : b.lower < 0 ? a.upper
                                     : least (a.upper, b.upper));
  if (a.lower < 0 || b.lower < 0)
    return anything ();
  wide ones = 0;
  while (ones < most (a.upper, b.upper))
    ones = 2 * ones + 1;
  return between (op == DAVIT_STEP_OR ? most (a.lower, b.lower) : 0,
                  least (ones, a.upper + b.upper));
}

static struct interval
equal (struct interval a, struct interval b)
{
  bool meet = a.lower <= b.upper && b.lower <= a.upper;
  return between (meet && interval_is_point (a) && interval_is_point (b),
                  meet);
}

static struct interval
choose (struct interval test, struct interval yes, struct interval no)
{
  return test.lower ? yes : test.upper ? hull (yes, no) : no;
}

/* A value that is never reached may be any, so none of these is empty.  */

static struct interval
counter (struct interval from, struct interval to, wide step)
{
  wide span = most (to.upper - 1 - from.lower, 0);
  return between (from.lower,
                  from.lower + span
                      - (interval_is_point (from) ? span % step : 0));
}

static struct interval
at_most (struct interval a, wide limit)
{
  return between (a.lower, most (a.lower, least (a.upper, limit)));
}

static struct interval
at_least (struct interval a, wide limit)
{
  return between (least (a.upper, most (a.lower, limit)), a.upper);
}

static struct interval
repeat (struct interval times, struct interval count)
{
  const wide guess = 32;
  wide trips = count.is_loose ? guess : most (count.upper, 1);
  return between (0, least (times.upper * trips, MAX_TIMES));
}

static struct interval
apply (const struct davit_step *step, struct interval a, struct interval b,
       struct interval c)
{
  wide k = step->constant;
  switch (step->op)
    {
    case DAVIT_STEP_CONSTANT:
      return between (k, k);
    case DAVIT_STEP_COUNTER:
      return counter (a, b, k);
    case DAVIT_STEP_CONVERT:
      return a;
    case DAVIT_STEP_ADD:
      return add (a, b);
    case DAVIT_STEP_SUB:
      return between (a.lower - b.upper, a.upper - b.lower);
    case DAVIT_STEP_MUL:
      return multiply (a, b);
    case DAVIT_STEP_DIV:
      return divide (a, b);
    case DAVIT_STEP_REM:
      return remainder_of (a, b);
    case DAVIT_STEP_SHL:
    case DAVIT_STEP_SHR:
      return shift (step->op, a, b);
    case DAVIT_STEP_AND:
    case DAVIT_STEP_OR:
    case DAVIT_STEP_XOR:
      return bitwise (step->op, a, b);
    case DAVIT_STEP_MIN:
      return between (least (a.lower, b.lower), least (a.upper, b.upper));
    case DAVIT_STEP_MAX:
      return between (most (a.lower, b.lower), most (a.upper, b.upper));
    case DAVIT_STEP_EQUAL:
      return equal (a, b);
    case DAVIT_STEP_LESS:
      return between (a.upper + k <= b.lower, a.lower + k <= b.upper);
    case DAVIT_STEP_SELECT:
      return choose (a, b, c);
    case DAVIT_STEP_AT_MOST:
      return at_most (a, b.upper - k);
    case DAVIT_STEP_AT_LEAST:
      return at_least (a, b.lower + k);
    case DAVIT_STEP_LOOP:
      return repeat (a, b);
    case DAVIT_STEP_BRANCH:
      return b.lower <= k && k <= b.upper ? a : between (0, 0);
    default:
      return anything ();
    }
}

static struct interval
operand (const struct davit_step *step, unsigned index,
         const struct interval *values)
{
  struct interval value = values[step->operands[index]];
  return step->flags & DAVIT_STEP_UNSIGNED ? wrapped (value, value.bits, 0)
                                           : value;
}

/* Whether the result of STEP is loose if its operand number INDEX is.  */
static bool
passes_looseness (const struct davit_step *step, unsigned index)
{
  if (step->op == DAVIT_STEP_AT_MOST || step->op == DAVIT_STEP_AT_LEAST)
    return index == 0;
  return step->operands[index] && (step->op != DAVIT_STEP_SELECT || index > 0);
}

struct interval
interval_step (const struct davit_step *step, const struct interval *values)
{
  struct interval in[3];
  for (unsigned i = 0; i < 3; i++)
    in[i] = operand (step, i, values);
  struct interval result = apply (step, in[0], in[1], in[2]);
  result.is_loose = false;
  result = wrapped (result, step->bits, lowest (step->bits));
  for (unsigned i = 0; i < 3; i++)
    result.is_loose |= in[i].is_loose && passes_looseness (step, i);
  result.is_loose &= !interval_is_point (result);
  return result;
}
