/* Ranges of integers that have gone through floats.
   SPDX-License-Identifier: GPL-3.0-or-later

     x = sitof i                        i in [0, 99]
     k = ftosi (fmul x, 0.5)            k in [0, 49]

   Rounding never changes the order of two numbers, so an interval's ends are
   found by doing to them what the op does.  */

#include "analysis/range-float.h"

#include <float.h>

#include "analysis/range-rules.h"

enum
{
  MAX_DEPTH = 6
};

typedef struct float_range
{
  double lower, upper;
} float_range;

static double
rounded (ir_type type, double value)
{
  return ir_element (type) == IR_F32 ? (float)value : value;
}

static void
include (float_range *range, double value)
{
  range->lower = value < range->lower ? value : range->lower;
  range->upper = value > range->upper ? value : range->upper;
}

/* Both ends are of moderate size, and flushing to zero changes neither.  */
static bool
is_ordinary (float_range range)
{
  for (unsigned i = 0; i < 2; i++)
    {
      double size = __builtin_fabs (i ? range.upper : range.lower);
      if (size != 0 && !(size > FLT_MIN && size < 0x1p62))
        return false;
    }
  return true;
}

static bool bound (range_analysis *, const ir_node *, unsigned depth,
                   float_range *);

/* In a relaxed kernel, a product may go into a sum unrounded.  */
static void
allow_for_fusing (const ir_node *term, float_range *range)
{
  if (term->op != IR_FMUL)
    return;
  range->lower -= __builtin_fabs (range->lower) * FLT_EPSILON;
  range->upper += __builtin_fabs (range->upper) * FLT_EPSILON;
}

static bool
bound_arithmetic (range_analysis *ranges, const ir_node *node, unsigned depth,
                  float_range *result)
{
  float_range a, b;
  if (!bound (ranges, ir_operand (node, 0), depth, &a)
      || !bound (ranges, ir_operand (node, 1), depth, &b)
      || (node->op == IR_FDIV && b.lower <= 0))
    return false;
  if (node->op == IR_FADD || node->op == IR_FSUB)
    {
      allow_for_fusing (ir_operand (node, 0), &a);
      allow_for_fusing (ir_operand (node, 1), &b);
    }
  *result = (float_range){ DBL_MAX, -DBL_MAX };
  for (unsigned corner = 0; corner < 4; corner++)
    include (result,
             rounded (node->type,
                      fold_double (node->op, corner & 1 ? a.upper : a.lower,
                                   corner & 2 ? b.upper : b.lower)));
  return true;
}

static bool
bound_conversion (range_analysis *ranges, const ir_node *node,
                  float_range *result)
{
  value_range from = range_of (ranges, ir_operand (node, 0));
  const int64_t exact = (int64_t)1 << DBL_MANT_DIG;
  if (!range_within (from, node->op == IR_SITOF ? -exact : 0, exact))
    return false;
  *result = (float_range){ rounded (node->type, (double)from.lower),
                           rounded (node->type, (double)from.upper) };
  return true;
}

static bool
bound_op (range_analysis *ranges, const ir_node *value, unsigned depth,
          float_range *result)
{
  switch (value->op)
    {
    case IR_CONST:
      result->lower = result->upper = (double)ir_float_value (value);
      return true;
    case IR_SPLAT:
      return bound (ranges, ir_operand (value, 0), depth, result);
    case IR_SITOF:
    case IR_UITOF:
      return bound_conversion (ranges, value, result);
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FDIV:
      return bound_arithmetic (ranges, value, depth, result);
    default:
      return false;
    }
}

static bool
bound (range_analysis *ranges, const ir_node *value, unsigned depth,
       float_range *result)
{
  ir_type type = ir_element (value->type);
  return depth && (type == IR_F32 || type == IR_F64)
         && bound_op (ranges, value, depth - 1, result)
         && is_ordinary (*result);
}

value_range
range_from_float (range_analysis *ranges, const ir_node *conversion)
{
  float_range from;
  value_range full = range_full (conversion->type);
  if (!bound (ranges, ir_operand (conversion, 0), MAX_DEPTH, &from))
    return full;
  value_range range = { (int64_t)from.lower, (int64_t)from.upper, 0 };
  ir_int least = conversion->op == IR_FTOSI ? full.lower : 0;
  return range_within (range, least, full.upper) ? range : full;
}
