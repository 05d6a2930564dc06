/* Every range rule against concrete evaluation.
   SPDX-License-Identifier: GPL-3.0-or-later

   At 8 bits, every interval between the ends below meets every other, and
   every pair of their values is evaluated; so does every single value.  Wider
   types get seeded intervals around their edges.

   With EVERY_INTERVAL=either in the environment, each operand in turn has all
   32,896 intervals.  With `both' they have them at once, which takes hours. */

#include <stdlib.h>
#include <string.h>

#include "analysis/range-rules.h"
#include "inputs/dice.h"
#include "unit.h"

static bool
has (value_range range, ir_int value)
{
  return value >= range.lower && value <= range.upper
         && int_trailing_zeros (value) >= range.zero_bits;
}

/* What OPERATION really gives on some pairs of values.  */
typedef struct observed
{
  bool any;
  signed char lower, upper;
  unsigned char bits;  /* The `or' of all results.  */
  unsigned char broke; /* Flags that did not hold.  */
} observed;

static observed
merge (observed a, observed b)
{
  if (!a.any || !b.any)
    return a.any ? a : b;
  return (observed){ true, a.lower < b.lower ? a.lower : b.lower,
                     a.upper > b.upper ? a.upper : b.upper, a.bits | b.bits,
                     a.broke | b.broke };
}

static bool
can_wrap (ir_op op)
{
  return op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_SHL
         || op == IR_TRUNC;
}

static unsigned
broken_flags (int_operation operation, ir_int left, ir_int right)
{
  unsigned broken = 0;
  ir_int result;
  for (unsigned flag = IR_NSW; flag <= IR_NUW && can_wrap (operation.op);
       flag <<= 1)
    {
      operation.flags = flag;
      broken |= fold_int (operation, left, right, &result) ? 0 : flag;
    }
  return broken;
}

static void
check (int_operation operation, value_range a, value_range b, ir_int lowest,
       ir_int highest, ir_int bits, unsigned broken)
{
  value_range claimed = range_apply (operation, a, b);
  UNIT_ASSERT_THAT (
      claimed.lower <= lowest && highest <= claimed.upper
          && int_trailing_zeros (bits) >= claimed.zero_bits
          && range_within (claimed, int_type_min (operation.type),
                           int_type_max (operation.type))
          && !(range_proved_flags (operation, a, b) & broken),
      "%s (flags %u, %u bits) of [%ld, %ld]/%u and [%ld, %ld]/%u gives "
      "[%ld, %ld], not in [%ld, %ld]/%u",
      ir_ops[operation.op].name, operation.flags,
      ir_bits (operation.operand_type), (long)a.lower, (long)a.upper,
      a.zero_bits, (long)b.lower, (long)b.upper, b.zero_bits, (long)lowest,
      (long)highest, (long)claimed.lower, (long)claimed.upper,
      claimed.zero_bits);
}

/* Eight bits.  */

typedef struct sweep
{
  int_operation operation;
  bool every_left, every_right; /* Whether any value may end an interval.  */
  observed table[256][256];
} sweep;

static bool
is_end (bool every, int value)
{
  static const signed char ends[]
      = { -128, -127, -64, -9, -2, -1, 0, 1, 2, 7, 8, 12, 64, 126, 127 };
  return every || memchr (ends, value, sizeof ends);
}

/* Checks A, on which the op gives COLUMN, against the intervals of multiples
   of 2^ZEROS.  */
static void
sweep_right (const sweep *self, value_range a, const observed *column,
             unsigned zeros)
{
  for (int lower = -128; lower < 128; lower += 1 << zeros)
    {
      observed seen = { 0 };
      int last = is_end (self->every_right, lower) ? 127 : lower;
      for (int upper = lower; upper <= last; upper += 1 << zeros)
        {
          seen = merge (seen, column[upper + 128]);
          if (seen.any
              && (upper == lower || is_end (self->every_right, upper)))
            check (self->operation, a, (value_range){ lower, upper, zeros },
                   seen.lower, seen.upper, seen.bits, seen.broke);
        }
    }
}

static void
sweep_left (const sweep *self, unsigned zeros)
{
  for (int lower = -128; lower < 128; lower += 1 << zeros)
    {
      observed column[256] = { 0 };
      int last = is_end (self->every_left, lower) ? 127 : lower;
      for (int upper = lower; upper <= last; upper += 1 << zeros)
        {
          for (int i = 0; i < 256; i++)
            column[i] = merge (column[i], self->table[upper + 128][i]);
          if (upper != lower && !is_end (self->every_left, upper))
            continue;
          sweep_right (self, (value_range){ lower, upper, zeros }, column, 0);
          sweep_right (self, (value_range){ lower, upper, zeros }, column, 2);
        }
    }
}

static void
check_bytes (int_operation operation)
{
  static sweep self;
  self.operation = operation;
  for (int a = -128; a < 128; a++)
    for (int b = -128; b < 128; b++)
      {
        ir_int result = 0;
        bool defined = fold_int (operation, a, b, &result);
        self.table[a + 128][b + 128]
            = (observed){ defined, (signed char)result, (signed char)result,
                          (unsigned char)result,
                          (unsigned char)broken_flags (operation, a, b) };
      }
  const char *every = getenv ("EVERY_INTERVAL");
  bool both = every && strcmp (every, "both") == 0;
  for (int turn = 0; turn < (every && !both ? 2 : 1); turn++)
    {
      self.every_left = every && turn == 0;
      self.every_right = both || turn == 1;
      sweep_left (&self, 0);
      sweep_left (&self, 1);
    }
}

/* Any width.  */

static value_range
some_range (dice *rng, ir_type type)
{
  ir_int mask = -((ir_int)1 << DICE_PICK (rng, 0, 0, 1, 4));
  if (type == IR_BOOL)
    mask = -1;
  return range_union (range_single (dice_edge (rng, type) & mask),
                      range_single (dice_edge (rng, type) & mask));
}

static ir_int
some_member (dice *rng, ir_type type, value_range range)
{
  ir_int value = dice_edge (rng, type);
  if (has (range, value))
    return value;
  return dice_one_in (rng, 2) ? range.lower : range.upper;
}

static void
check_edges (int_operation operation)
{
  dice rng = { operation.op };
  ir_type type = operation.operand_type;
  for (unsigned round = 0; round < 3000; round++)
    {
      value_range a = some_range (&rng, type), b = some_range (&rng, type);
      for (unsigned i = 0; i < 8; i++)
        {
          ir_int left = some_member (&rng, type, a), result;
          ir_int right = some_member (&rng, type, b);
          if (fold_int (operation, left, right, &result))
            check (operation, a, b, result, result, result,
                   broken_flags (operation, left, right));
        }
    }
}

static void
check_conversion (ir_op op, unsigned flags)
{
  for (ir_type narrow = IR_BOOL + (op == IR_TRUNC); narrow < IR_I128; narrow++)
    for (ir_type wide = narrow + 1; wide <= IR_I128; wide++)
      {
        int_operation operation = { op, flags, wide, narrow };
        if (op == IR_TRUNC)
          operation = (int_operation){ op, flags, narrow, wide };
        check_edges (operation);
      }
}

static void
check_op (ir_op op, unsigned flags)
{
  ir_shape shape = ir_ops[op].shape;
  if (shape == IR_SHAPE_CONVERT)
    {
      check_conversion (op, flags);
      return;
    }
  bool compares = shape == IR_SHAPE_INT_COMPARE;
  ir_type widest = op == IR_SMULH || op == IR_UMULH ? IR_I64 : IR_I128;
  check_bytes (
      (int_operation){ op, flags, compares ? IR_BOOL : IR_I8, IR_I8 });
  for (ir_type type = shape == IR_SHAPE_BITWISE ? IR_BOOL : IR_I16;
       type <= widest; type++)
    check_edges (
        (int_operation){ op, flags, compares ? IR_BOOL : type, type });
}

int
main (void)
{
  unsigned checked = 0;
  for (unsigned op = 0; op < IR_OP_LIMIT; op++)
    if (ir_ops[op].name && is_int_operation (&(ir_node){ .op = op }))
      for (unsigned flags = 0; flags <= (can_wrap (op) ? IR_NSW | IR_NUW : 0);
           flags++, checked++)
        check_op (op, flags);
  UNIT_ASSERT (checked >= 48);
}
