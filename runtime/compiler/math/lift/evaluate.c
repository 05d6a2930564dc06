/* The values of terms on sample arguments.
   SPDX-License-Identifier: GPL-3.0-or-later

   Unlike analysis/fold.h, this gives an answer on every operand, as x86 would,
   and is quick enough for a million of them in a compile.  */

#include <math.h>
#include <string.h>

#include "math/lift/term.h"

typedef union number
{
  uint64_t bits;
  double as_double;
  float as_float;
} number;

static inline double
real_of (ir_type type, uint64_t bits)
{
  return type == IR_F32 ? (number){ bits }.as_float
                        : (number){ bits }.as_double;
}

/* A double has enough bits that rounding a sum, product, quotient or root
   again, to a float, is harmless.  */
static inline uint64_t
rounded (ir_type type, double real)
{
  return type == IR_F32 ? (uint32_t)(number){ .as_float = (float)real }.bits
                        : (number){ .as_double = real }.bits;
}

static inline int64_t
signed_of (ir_type type, uint64_t bits)
{
  unsigned spare = 64 - ir_bits (type);
  return (int64_t)(bits << spare) >> spare;
}

static uint64_t
fused (const term *value, double x, double y, double z)
{
  x = value->bits & NEGATED_PRODUCT ? -x : x;
  z = value->bits & NEGATED_ADDEND ? -z : z;
  return rounded (value->type, value->type == IR_F32
                                   ? fmaf ((float)x, (float)y, (float)z)
                                   : fma (x, y, z));
}

static uint64_t
truncated (ir_type type, double real)
{
  uint64_t least = all_ones (type) / 2 + 1;
  return fabs (real) < (double)least ? (uint64_t)(int64_t)real : least;
}

static uint64_t
loaded (const graph *g, ir_type type, uint64_t index)
{
  uint64_t bits = 0, last = last_index (g, type);
  memcpy (&bits,
          g->libm.base + g->libm.constants.start
              + (index < last ? index : last) * ir_bytes (type),
          ir_bytes (type));
  return bits;
}

/* The result before it is cut to its type.  */
__attribute__ ((always_inline)) static inline uint64_t
compute (const graph *g, const term *value, ir_type from, uint64_t a,
         uint64_t b, uint64_t c)
{
  ir_type type = value->type;
#define X real_of (from, a)
#define Y real_of (from, b)
  /* clang-format off */
  switch (value->op)
    {
    case IR_ADD: return a + b;
    case IR_SUB: return a - b;
    case IR_MUL: return a * b;
    case IR_AND: return a & b;
    case IR_OR: return a | b;
    case IR_XOR: return a ^ b;
    case IR_SHL: return a << b % 64;
    case IR_LSHR: return a >> b % 64;
    case IR_ASHR: return (uint64_t)(signed_of (from, a) >> b % 64);
    case IR_EQ: return a == b;
    case IR_ULT: return a < b;
    case IR_ULE: return a <= b;
    case IR_SLT: return signed_of (from, a) < signed_of (from, b);
    case IR_SLE: return signed_of (from, a) <= signed_of (from, b);
    case IR_SEXT: return (uint64_t)signed_of (from, a);
    case IR_FADD: return rounded (type, X + Y);
    case IR_FSUB: return rounded (type, X - Y);
    case IR_FMUL: return rounded (type, X * Y);
    case IR_FDIV: return rounded (type, X / Y);
    case IR_FMA: return fused (value, X, Y, real_of (from, c));
    case IR_SQRT: return rounded (type, X < 0 ? NAN : sqrt (X));
    case IR_RINT: return rounded (type, rint (X));
    case IR_FLOOR: return rounded (type, floor (X));
    case IR_CEIL: return rounded (type, ceil (X));
    case IR_FTRUNC: return rounded (type, trunc (X));
    case IR_FCONVERT: return rounded (type, X);
    case IR_FEQ: return X == Y;
    case IR_FLT: return X < Y;
    case IR_FLE: return X <= Y;
    case IR_FUNORD: return isunordered (X, Y);
    case IR_FTOSI: return truncated (type, X);
    case IR_SITOF:
      return rounded (type, type == IR_F32 ? (float)signed_of (from, a)
                                           : (double)signed_of (from, a));
    case IR_SELECT: return a ? b : c;
    case IR_LOAD: return loaded (g, type, a);
    case IR_EXTRACT: return loaded (g, type, a + value->bits);
    default: return a; /* zext, trunc, bitcast; a gather gives its index.  */
    }
    /* clang-format on */
#undef X
#undef Y
}

uint64_t
term_evaluate (const graph *g, const term *value, const uint64_t *operands)
{
  return compute (g, value, value->operands[0]->type, operands[0], operands[1],
                  operands[2])
         & all_ones (value->type);
}

static void
fill_column (graph *g, term *value)
{
  const uint64_t *operands[3];
  size_t steps[3];
  for (unsigned i = 0; i < 3; i++)
    {
      term *operand = value->operands[i < value->count ? i : 0];
      steps[i] = !term_is_constant (operand);
      operands[i] = steps[i] ? term_column (g, operand) : &operand->bits;
    }
  const term copy = *value;
  ir_type from = value->operands[0]->type;
  uint64_t mask = all_ones (value->type);
  for (size_t i = 0; i < SAMPLES; i++)
    copy.column[i]
        = compute (g, &copy, from, operands[0][i * steps[0]],
                   operands[1][i * steps[1]], operands[2][i * steps[2]])
          & mask;
}

const uint64_t *
term_column (graph *g, term *value)
{
  if (value->op == IR_INPUT)
    return g->arguments[value->bits];
  if (value->op == IR_BITCAST || value->op == IR_ZEXT)
    return term_column (g, value->operands[0]);
  if (value->batch == g->batch)
    return value->column;
  value->batch = g->batch;
  if (!value->column)
    value->column = ARENA_ARRAY (g->arena, uint64_t, SAMPLES);
  if (value->count)
    fill_column (g, value);
  for (size_t i = 0; !value->count && i < SAMPLES; i++)
    value->column[i] = value->bits;
  return value->column;
}
