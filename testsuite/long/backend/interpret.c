/* An interpreter that works on one lane at a time, and keeps track of values
   that the IR leaves unspecified.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <float.h>
#include <math.h>
#include <string.h>

#include "analysis/fold.h"
#include "cases.h"

typedef struct lane
{
  ir_int bits;
  bool known;
} lane;

static const lane unspecified = { 0, false };

typedef struct machine
{
  arena *arena;
  ir_map values;
  const davit_slot *frame;
  const unsigned char *area;
  expectation *expected;
  bool stuck;
} machine;

static void run_node (machine *, const ir_node *);

/* What the function computes outside the loop is worked out on demand.  */
static lane *
lanes_of (machine *m, const ir_node *value)
{
  lane *lanes = ir_map_get (&m->values, value);
  if (lanes)
    return lanes;
  lanes = ARENA_ARRAY (m->arena, lane, ir_lanes (value->type));
  for (unsigned i = 0; i < ir_lanes (value->type); i++)
    lanes[i]
        = (lane){ value->op == IR_INPUT ? m->frame[value->imm] : value->imm,
                  value->op != IR_UNDEF };
  ir_map_put (&m->values, value, lanes);
  if (value->operands.count && !ir_parent (value))
    run_node (m, value);
  return lanes;
}

/* Lane I of operand INDEX; a scalar is every lane of itself.  */
static lane
operand (machine *m, const ir_node *node, unsigned index, unsigned i)
{
  const ir_node *value = ir_operand (node, index);
  return lanes_of (m, value)[ir_is_vector (value->type) ? i : 0];
}

static ir_int
certain (machine *m, lane value)
{
  m->stuck |= !value.known;
  return value.bits;
}

/* Floats.  */

long double
float_from_bits (ir_type type, ir_int bits)
{
  return ir_float_value (&(ir_node){ .type = type, .imm = bits });
}

ir_int
float_to_bits (ir_type type, long double value)
{
  ir_int bits = 0;
  if (type == IR_F32)
    memcpy (&bits, &(float){ (float)value }, sizeof (float));
  else if (type == IR_F64)
    memcpy (&bits, &(double){ (double)value }, sizeof (double));
  else
    {
      arena *memory = arena_new ();
      bits = ir_const_float (ir_function_new (memory, ""), type, value)->imm;
      arena_free (memory);
    }
  return bits;
}

/* The calls through pointers keep the compiler from swapping operands.  */
#define DEFINE_ARITHMETIC(name, type, f)                                      \
  static long double name (ir_op op, type x, type y, type z)                  \
  {                                                                           \
    type (*volatile extreme) (type, type)                                     \
        = op == IR_FMIN ? fmin##f : fmax##f;                                  \
    type results[] = { x + y,                                                 \
                       x - y,                                                 \
                       x * y,                                                 \
                       x / y,                                                 \
                       extreme (x, y),                                        \
                       extreme (x, y),                                        \
                       copysign##f (x, y),                                    \
                       -x,                                                    \
                       fabs##f (x),                                           \
                       sqrt##f (x),                                           \
                       floor##f (x),                                          \
                       ceil##f (x),                                           \
                       trunc##f (x),                                          \
                       rint##f (x),                                           \
                       round##f (x),                                          \
                       fma##f (x, y, z) };                                    \
    return results[op - IR_FADD];                                             \
  }

DEFINE_ARITHMETIC (in_floats, float, f)
DEFINE_ARITHMETIC (in_doubles, double, )
DEFINE_ARITHMETIC (in_long_doubles, long double, l)

static lane
float_arithmetic (ir_op op, ir_type type, const long double *x)
{
  if (op == IR_COPYSIGN && isnan (x[1]))
    return unspecified;
  long double result
      = type == IR_F32 ? in_floats (op, (float)x[0], (float)x[1], (float)x[2])
        : type == IR_FLONG
            ? in_long_doubles (op, x[0], x[1], x[2])
            : in_doubles (op, (double)x[0], (double)x[1], (double)x[2]);
  return (lane){ float_to_bits (type, result), true };
}

static lane
float_to_integer (ir_op op, ir_type type, long double value)
{
  value = truncl (value);
  long double limit = ldexpl (1, (int)ir_bits (type) - (op == IR_FTOSI));
  if (!(value >= (op == IR_FTOSI ? -limit : 0) && value < limit))
    return unspecified;
  return (lane){ ir_wrap (type, op == IR_FTOSI ? (ir_int)value
                                               : (ir_int)(ir_uint)value),
                 true };
}

static lane
integer_to_float (ir_op op, ir_type type, ir_type from, ir_int value)
{
  bool negative = op == IR_SITOF && value < 0;
  ir_uint size = negative ? -(ir_uint)value : ir_unsigned (from, value);
  long double rounded = type == IR_F32   ? (float)size
                        : type == IR_F64 ? (double)size
                                         : (long double)size;
  return (lane){ float_to_bits (type, negative ? -rounded : rounded), true };
}

static lane
from_floats (const ir_node *node, const long double *x)
{
  ir_type type = ir_element (node->type);
  switch (node->op)
    {
    case IR_FEQ:
    case IR_FNE:
      return (lane){ (x[0] == x[1]) == (node->op == IR_FEQ), true };
    case IR_FLT:
      return (lane){ x[0] < x[1], true };
    case IR_FLE:
      return (lane){ x[0] <= x[1], true };
    case IR_FUNORD:
      return (lane){ isunordered (x[0], x[1]), true };
    case IR_FTOSI:
    case IR_FTOUI:
      return float_to_integer (node->op, type, x[0]);
    case IR_FCONVERT:
      return (lane){ float_to_bits (type, x[0]), true };
    default:
      return float_arithmetic (node->op, type, x);
    }
}

static bool
is_nan (ir_type type, ir_int bits)
{
  return ir_is_float (type) && isnan (float_from_bits (type, bits));
}

/* Lane I of an op that works on each lane by itself.  */
static lane
compute (machine *m, const ir_node *node, unsigned i)
{
  ir_type from = ir_element (ir_operand (node, 0)->type);
  ir_int bits[3] = { 0 };
  long double numbers[3] = { 0 };
  lane result = { .known = true };
  for (unsigned k = 0; k < node->operands.count; k++)
    {
      bits[k] = operand (m, node, k, i).bits;
      numbers[k] = ir_is_float (from) ? float_from_bits (from, bits[k]) : 0;
      result.known &= operand (m, node, k, i).known;
    }
  if (result.known && ir_is_float (from))
    return from_floats (node, numbers);
  if (result.known && ir_is_float (node->type))
    return integer_to_float (node->op, ir_element (node->type), from, bits[0]);
  if (node->op == IR_PTRADD)
    result.bits = ir_wrap (IR_PTR, bits[0] + bits[1]);
  else
    result.known = result.known
                   && fold_int (int_operation_of (node), bits[0], bits[1],
                                &result.bits);
  m->stuck |= !result.known && ir_traits (node) & IR_TRAPS;
  return result;
}

/* The bits of a NaN, and the padding of a long double, are unspecified.  */
static lane
bitcast (machine *m, const ir_node *node, unsigned i)
{
  ir_type type = ir_element (node->type);
  ir_type from = ir_element (ir_operand (node, 0)->type);
  ir_uint bits = 0;
  bool known = type != IR_FLONG && from != IR_FLONG;
  for (unsigned byte = 0; byte < ir_bytes (type); byte++)
    {
      unsigned at = i * ir_bytes (type) + byte;
      lane source = operand (m, node, 0, at / ir_bytes (from));
      known &= source.known && !is_nan (from, source.bits);
      bits |= ((ir_uint)source.bits >> 8 * (at % ir_bytes (from)) & 0xff)
              << 8 * byte;
    }
  ir_int value = ir_wrap (type, (ir_int)bits);
  return (lane){ value, known && !is_nan (type, value) };
}

/* Memory.  */

/* Where lane I of ACCESS goes, or null if it is masked off.  */
static const unsigned char *
address_of (machine *m, const ir_node *access, unsigned i)
{
  if (ir_access_mask (access)
      && !certain (m, operand (m, access, access->operands.count - 1, i)))
    return NULL;
  ir_int offset = access->op == IR_GATHER || access->op == IR_SCATTER
                      ? certain (m, operand (m, access, 1, i)) * access->imm
                      : i * ir_bytes (ir_element (ir_access_type (access)));
  ir_int address = certain (m, operand (m, access, 0, 0)) + offset;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  return m->stuck ? NULL : (const unsigned char *)(uintptr_t)address;
}

static lane
load (machine *m, const ir_node *node, unsigned i)
{
  const unsigned char *address = address_of (m, node, i);
  ir_int bits = 0;
  if (address)
    memcpy (&bits, address, ir_bytes (ir_element (node->type)));
  return (lane){ ir_wrap (node->type, bits), true };
}

static void
store (machine *m, const ir_node *node, unsigned i)
{
  const unsigned char *address = address_of (m, node, i);
  if (!address)
    return;
  ir_type type = ir_element (ir_access_type (node));
  lane value = operand (m, node, 1 + (node->op == IR_SCATTER), i);
  unsigned char *kinds = m->expected->kinds + (address - m->area);
  memcpy (m->expected->bytes + (address - m->area), &value.bits,
          ir_bytes (type));
  memset (kinds, EXPECT_ANYTHING, ir_bytes (type));
  if (value.known && is_nan (type, value.bits))
    *kinds = (unsigned char)type;
  else if (value.known)
    memset (kinds, EXPECT_SAME,
            type == IR_FLONG && LDBL_MANT_DIG == 64 ? 10 : ir_bytes (type));
}

/* Lane number PICK of NODE's operands, laid end to end.  */
static lane
pick_lane (machine *m, const ir_node *node, int pick)
{
  unsigned width = ir_lanes (ir_operand (node, 0)->type);
  return pick < 0 ? unspecified
                  : operand (m, node, (unsigned)pick / width,
                             (unsigned)pick % width);
}

static lane
any (machine *m, const ir_node *node)
{
  lane result = { 0, true };
  for (unsigned i = 0; i < ir_lanes (ir_operand (node, 0)->type); i++)
    {
      result.bits |= operand (m, node, 0, i).bits;
      result.known &= operand (m, node, 0, i).known;
    }
  return result;
}

static lane
evaluate (machine *m, const ir_node *node, unsigned i)
{
  switch (node->op)
    {
    case IR_LOAD:
    case IR_GATHER:
      return load (m, node, i);
    case IR_BITCAST:
      return bitcast (m, node, i);
    case IR_SELECT:
      return operand (m, node, 0, i).known
                 ? operand (m, node, 2 - !!operand (m, node, 0, i).bits, i)
                 : unspecified;
    case IR_ASSUME:
    case IR_SPLAT:
      return operand (m, node, 0, 0);
    case IR_BUILD:
    case IR_CONCAT:
    case IR_EXTRACT:
      return pick_lane (m, node, (int)(node->imm + i));
    case IR_SHUFFLE:
      return pick_lane (m, node, node->picks[i]);
    case IR_ANY:
      return any (m, node);
    default:
      return compute (m, node, i);
    }
}

/* Control.  */

/* Copies the last COUNT of FROM to the last of TO.  */
static void
copy_values (machine *m, const ir_nodes *to, const ir_nodes *from,
             unsigned count)
{
  for (unsigned i = 1; i <= count; i++)
    {
      const ir_node *value = from->items[from->count - i];
      memcpy (lanes_of (m, to->items[to->count - i]), lanes_of (m, value),
              ir_lanes (value->type) * sizeof (lane));
    }
}

static void
run_block (machine *m, const ir_block *block)
{
  for (const ir_node *node = block->first; node->next; node = node->next)
    run_node (m, node);
  const ir_nodes *results = &block->owner->results;
  copy_values (m, results, &block->last->operands, results->count);
}

static void
run_loop (machine *m, const ir_node *loop)
{
  unsigned count = loop->results.count;
  copy_values (m, &loop->results, &loop->operands, count);
  bool counted = loop->op == IR_FOR;
  ir_int counter = counted ? certain (m, operand (m, loop, 0, 0)) : 0;
  ir_int upper = counted ? certain (m, operand (m, loop, 1, 0)) : 1;
  for (; counter < upper && !m->stuck; counter += loop->imm)
    {
      if (counted)
        *lanes_of (m, ir_counter (loop)) = (lane){ counter, true };
      copy_values (m, &ir_body (loop)->args, &loop->results, count);
      run_block (m, ir_body (loop));
      if (!certain (m, *lanes_of (m, ir_go_on (loop))))
        break;
    }
}

static void
run_node (machine *m, const ir_node *node)
{
  if (ir_is_loop (node))
    run_loop (m, node);
  else if (node->op == IR_IF)
    run_block (m, node->blocks[!certain (m, operand (m, node, 0, 0))]);
  else if (node->type == IR_VOID)
    for (unsigned i = 0; i < ir_lanes (ir_access_type (node)); i++)
      store (m, node, i);
  else
    for (unsigned i = 0; i < ir_lanes (node->type); i++)
      lanes_of (m, node)[i] = evaluate (m, node, i);
}

bool
interpret (const ir_node *loop, const davit_slot *frame,
           const unsigned char *area, expectation *expected)
{
  arena *memory = arena_new ();
  machine m = { memory, { .arena = memory }, frame, area, expected, false };
  run_node (&m, loop);
  arena_free (memory);
  return !m.stuck;
}

ir_int
interpret_value (const ir_node *value, const davit_slot *frame)
{
  arena *memory = arena_new ();
  machine m = { memory, { .arena = memory }, .frame = frame };
  ir_int bits = lanes_of (&m, value)->bits;
  arena_free (memory);
  return bits;
}
