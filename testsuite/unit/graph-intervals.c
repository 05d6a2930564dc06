/* The interval of each step holds every value that the step can have.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "lib/graph/interval.c" /* NOLINT(bugprone-suspicious-include) */

#include "test.h"
#include "unit.h"

/* Near zero, a power of two, or an end of the type.  */
static wide
random_value (unsigned bits)
{
  wide centre = test_random () % 2 ? 0 : (wide)1 << test_random () % bits;
  return interval_of (bits, centre + test_random () % 41 - 20).lower;
}

/* An interval, and in *MEMBER one of its values.  */
static struct interval
random_interval (unsigned bits, wide *member)
{
  wide a = *member = random_value (bits);
  wide b = test_random () % 3 ? random_value (bits) : a;
  wide c = test_random () % 2 ? random_value (bits) : a;
  return (struct interval){ least (a, least (b, c)), most (a, most (b, c)),
                            bits, false };
}

/* What STEP gives for A and B.  False if that is not defined.  */
static bool
evaluate (const struct davit_step *step, wide a, wide b, unsigned bits,
          wide *result)
{
  wide k = step->constant, mask = ((wide)1 << bits) - 1;
  if (step->flags & DAVIT_STEP_UNSIGNED)
    a &= mask, b &= mask;
  bool shifts = b >= 0 && b < bits;
  const struct
  {
    bool is_defined;
    wide value;
  } results[] = {
    [DAVIT_STEP_CONVERT] = { true, a },
    [DAVIT_STEP_ADD] = { true, a + b },
    [DAVIT_STEP_SUB] = { true, a - b },
    [DAVIT_STEP_MUL] = { true, (uint64_t)a * (uint64_t)b },
    [DAVIT_STEP_DIV] = { b, b ? a / b : 0 },
    [DAVIT_STEP_REM] = { b, b ? a % b : 0 },
    [DAVIT_STEP_SHL] = { shifts, shifts ? (uint64_t)a << b : 0 },
    [DAVIT_STEP_SHR] = { shifts, shifts ? a >> b : 0 },
    [DAVIT_STEP_AND] = { true, a & b },
    [DAVIT_STEP_OR] = { true, a | b },
    [DAVIT_STEP_XOR] = { true, a ^ b },
    [DAVIT_STEP_MIN] = { true, a < b ? a : b },
    [DAVIT_STEP_MAX] = { true, a > b ? a : b },
    [DAVIT_STEP_EQUAL] = { true, a == b },
    [DAVIT_STEP_LESS] = { true, a + k <= b },
    [DAVIT_STEP_AT_MOST] = { a + k <= b, a },
    [DAVIT_STEP_AT_LEAST] = { b + k <= a, a },
  };
  *result = interval_of (step->bits, results[step->op].value).lower;
  return results[step->op].is_defined;
}

static void
try_step (enum davit_step_op op)
{
  static const unsigned widths[] = { 8, 32, 64, 1 };
  unsigned bits = widths[test_random () % 4];
  bool compares = op == DAVIT_STEP_EQUAL || op == DAVIT_STEP_LESS;
  /* The plugin asks for no unsigned product, which would overflow.  */
  bool is_unsigned
      = op != DAVIT_STEP_MUL && op != DAVIT_STEP_SHL && test_random () % 2;
  struct davit_step step
      = { .op = op,
          .bits = op == DAVIT_STEP_CONVERT ? widths[test_random () % 4]
                  : compares               ? 1
                                           : bits,
          .flags = is_unsigned ? DAVIT_STEP_UNSIGNED : 0,
          .operands = { 1, 2 },
          .constant = test_random () % 2 };
  wide a, b, value;
  struct interval values[3] = { interval_unknown (64) };
  values[1] = random_interval (bits, &a);
  values[2] = random_interval (bits, &b);
  if (!evaluate (&step, a, b, bits, &value))
    return;
  struct interval found = interval_step (&step, values);
  UNIT_ASSERT (found.lower <= value && value <= found.upper);
  if (interval_is_point (values[1]) && interval_is_point (values[2]))
    UNIT_ASSERT (interval_is_point (found));
}

int
main (void)
{
  for (int op = DAVIT_STEP_CONVERT; op <= DAVIT_STEP_AT_LEAST; op++)
    for (int i = 0; i < 20000; i++)
      try_step (op);
}
