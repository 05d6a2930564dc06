/* Floating-point instructions, and conversions.
   SPDX-License-Identifier: GPL-3.0-or-later

   Narrow types are computed in double.  For the four basic operations and the
   square root, rounding that again gives the correctly rounded result.  */

#include "ptx/machine.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

enum
{
  HALF_INFINITY = 0x7c00,
  HALF_SIGN = 0x8000
};

double
half_from_bits (uint64_t bits)
{
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                     : exponent == 0 ? ldexp (fraction, -24)
                                     : ldexp (fraction + 1024, exponent - 25);
  return bits & HALF_SIGN ? -magnitude : magnitude;
}

uint64_t
half_to_bits (double value)
{
  uint64_t sign = signbit (value) ? HALF_SIGN : 0;
  if (!isfinite (value))
    return isnan (value) ? INT16_MAX : sign | HALF_INFINITY;
  int exponent = fabs (value) < 0x1p-14 ? -14 : ilogb (value);
  uint64_t units = fabs (nearbyint (ldexp (value, 10 - exponent)));
  uint64_t bits = ((uint64_t)(exponent + 14) << 10) + units;
  if (bits < HALF_INFINITY)
    return sign | bits;
  int mode = fegetround ();
  bool overflows
      = mode == FE_TONEAREST || mode == (sign ? FE_DOWNWARD : FE_UPWARD);
  return sign | (HALF_INFINITY - !overflows);
}

static inline double
read_real (const struct instruction *in, enum type type, uint64_t bits)
{
  if ((in->modifiers & FTZ) && type == TYPE_F32)
    bits = flush_single (bits);
  return real_from_bits (type, bits);
}

static inline uint64_t
write_real (const struct instruction *in, double value)
{
  if (in->modifiers & SAT)
    value = value > 1 ? 1 : value > 0 ? value : 0;
  uint64_t bits = real_to_bits (in->type, value);
  return (in->modifiers & FTZ) && in->type == TYPE_F32 ? flush_single (bits)
                                                       : bits;
}

#define RAW(i) (step->sources[i][lane])
#define VALUE(i) read_real (in, in->type, RAW (i))

#define LANEWISE(name, bits)                                                  \
  void name (const struct step *step)                                         \
  {                                                                           \
    const struct instruction *in = step->in;                                  \
    EACH_LANE (lane, step->mask)                                              \
      step->results[0][lane] = (bits);                                        \
  }
#define REAL(name, value) static LANEWISE (name, write_real (in, value))
#define TEST(name, holds) static LANEWISE (name, holds)

enum outcome
compare_reals (const struct step *step, int lane)
{
  const struct instruction *in = step->in;
  double a = VALUE (0), b = VALUE (1);
  return a < b ? LESS : a > b ? GREATER : a == b ? EQUAL : UNORDERED;
}

static inline double
fused (const struct instruction *in, double a, double b, double c)
{
  return in->type == TYPE_F32 ? fmaf ((float)a, (float)b, (float)c)
                              : fma (a, b, c);
}

/* A NaN is dropped, and -0 is less than +0.  */
static inline double
minimum (double a, double b)
{
  return isnan (b) || a < b || (a == b && signbit (a)) ? a : b;
}

static inline double
maximum (double a, double b)
{
  return isnan (b) || a > b || (a == b && !signbit (a)) ? a : b;
}

/* The hardware's approximations are not published.  These are off by up to a
   unit in the last place unless they are exact, so that nothing can come to
   rely on their bits.  */
static double
roughly (const struct instruction *in, double value)
{
  if (in->type == TYPE_F64)
    return in->modifiers & FTZ ? real_from_bits (
               TYPE_F64, real_to_bits (TYPE_F64, value) & ~low_bits (32))
                               : value;
  float nearest = (float)value;
  if (nearest == value || !isnormal (nearest) || fabsf (nearest) == 1
      || fabsf (nearest) == FLT_MAX
      || !(real_to_bits (TYPE_F64, value) & 4096))
    return value;
  return nextafterf (nearest, value > nearest ? INFINITY : -INFINITY);
}

static inline bool
is_subnormal (const struct instruction *in, double value)
{
  return value != 0
         && fabs (value) < (in->type == TYPE_F32 ? FLT_MIN : DBL_MIN);
}

static inline uint64_t
copy_sign (const struct instruction *in, uint64_t from, uint64_t to)
{
  uint64_t magnitude = low_bits (type_bits (in->type) - 1);
  return (from & ~magnitude) | (to & magnitude);
}

LANEWISE (run_fma,
          write_real (in, fused (in, VALUE (0), VALUE (1), VALUE (2))))
LANEWISE (run_fms,
          write_real (in, fused (in, VALUE (0), VALUE (1), -VALUE (2))))
LANEWISE (run_fnma,
          write_real (in, fused (in, -VALUE (0), VALUE (1), VALUE (2))))
REAL (run_add, VALUE (0) + VALUE (1))
REAL (run_sub, VALUE (0) - VALUE (1))
REAL (run_mul, VALUE (0) * VALUE (1))
REAL (run_div, VALUE (0) / VALUE (1))
REAL (run_rcp, 1 / VALUE (0))
REAL (run_sqrt, sqrt (VALUE (0)))
REAL (run_neg, -0.0 - VALUE (0))
REAL (run_abs, fabs (VALUE (0)))
REAL (run_min, minimum (VALUE (0), VALUE (1)))
REAL (run_max, maximum (VALUE (0), VALUE (1)))
REAL (run_rough_div, roughly (in, VALUE (0) / VALUE (1)))
REAL (run_rough_rcp, roughly (in, 1 / VALUE (0)))
REAL (run_rough_sqrt, roughly (in, sqrt (VALUE (0))))
REAL (run_rough_rsqrt, roughly (in, 1 / sqrt (VALUE (0))))
REAL (run_rough_ex2, roughly (in, exp2 (VALUE (0))))
REAL (run_rough_lg2, roughly (in, log2 (VALUE (0))))
REAL (run_rough_sin, roughly (in, sin (VALUE (0))))
REAL (run_rough_cos, roughly (in, cos (VALUE (0))))
REAL (run_rough_tanh, roughly (in, tanh (VALUE (0))))
TEST (run_is_finite, isfinite (VALUE (0)) != 0)
TEST (run_is_infinite, isinf (VALUE (0)) != 0)
TEST (run_is_number, !isnan (VALUE (0)))
TEST (run_is_nan, isnan (VALUE (0)) != 0)
TEST (run_is_normal, isfinite (VALUE (0)) && !is_subnormal (in, VALUE (0)))
TEST (run_is_subnormal, is_subnormal (in, VALUE (0)))
static LANEWISE (run_copysign, copy_sign (in, RAW (0), RAW (1)))

    /* Conversions.  A long double holds every value of every type.  */

    static uint64_t saturate (enum type type, long double value)
{
  bool is_signed = type_in (type, S8 | SIGNED);
  uint64_t highest = low_bits (type_bits (type) - is_signed);
  if (value >= highest)
    return highest;
  if (value >= 0)
    return (uint64_t)value;
  return !is_signed                ? 0
         : value < -1.0L - highest ? ~highest
                                   : (uint64_t)(int64_t)value;
}

static uint64_t
convert_integer (const struct instruction *in, uint64_t bits)
{
  uint64_t value = extend (in->second_type, bits);
  if (!type_in (in->type, REALS) && !(in->modifiers & SAT))
    return extend (in->type, value);
  long double exact = type_in (in->second_type, S8 | SIGNED)
                          ? (long double)(int64_t)value
                          : (long double)value;
  if (!type_in (in->type, REALS))
    return saturate (in->type, exact);
  return write_real (in, in->type == TYPE_F32 ? (float)exact : (double)exact);
}

static uint64_t
convert_real (const struct instruction *in, uint64_t bits)
{
  double value = read_real (in, in->second_type, bits);
  if (in->modifiers & ROUND_WHOLE)
    value = nearbyint (value);
  if (type_in (in->type, REALS))
    return write_real (in, value);
  if (!isnan (value))
    return saturate (in->type, value);
  int width = type_bits (in->type);
  return in->second_type == TYPE_F64 || width == 64
             ? extend (in->type, UINT64_C (1) << (width - 1))
             : 0;
}

static LANEWISE (run_convert, low_bits (in->results[0].bits)
                                  & (type_in (in->second_type, REALS)
                                         ? convert_real (in, RAW (0))
                                         : convert_integer (in, RAW (0))))

/* Only a narrow type can be flushed or saturated.  */
#define ARITHMETIC(name, modifiers, operands, run)                            \
  { name, F16 | F32, (modifiers) | FTZ | SAT, operands, run },                \
  {                                                                           \
    name, F64, modifiers, operands, run                                       \
  }

    const struct form real_forms[]
    = {
        ARITHMETIC ("add", ROUND, "Ttt", run_add),
        ARITHMETIC ("sub", ROUND, "Ttt", run_sub),
        ARITHMETIC ("mul", ROUND, "Ttt", run_mul),
        ARITHMETIC ("fma", ROUND | MUST_ROUND, "Tttt", run_fma),
        { "mad", F32 | F64, ROUND | MUST_ROUND | FTZ | SAT, "Tttt", run_fma },
        { "div", F32 | F64, ROUND | MUST_ROUND | FTZ, "Ttt", run_div },
        { "rcp", F32 | F64, ROUND | MUST_ROUND | FTZ, "Tt", run_rcp },
        { "sqrt", F32 | F64, ROUND | MUST_ROUND | FTZ, "Tt", run_sqrt },
        { "neg", REALS, FTZ, "Tt", run_neg },
        { "abs", REALS, FTZ, "Tt", run_abs },
        { "min", F32 | F64, FTZ, "Ttt", run_min },
        { "max", F32 | F64, FTZ, "Ttt", run_max },
        { "copysign", F32 | F64, 0, "Ttt", run_copysign },
        { "div.approx", F32, FTZ, "Ttt", run_rough_div },
        { "div.full", F32, FTZ, "Ttt", run_rough_div },
        { "rcp.approx", F32 | F64, FTZ, "Tt", run_rough_rcp },
        { "sqrt.approx", F32, FTZ, "Tt", run_rough_sqrt },
        { "rsqrt.approx", F32 | F64, FTZ, "Tt", run_rough_rsqrt },
        { "ex2.approx", F32, FTZ, "Tt", run_rough_ex2 },
        { "lg2.approx", F32, FTZ, "Tt", run_rough_lg2 },
        { "sin.approx", F32, FTZ, "Tt", run_rough_sin },
        { "cos.approx", F32, FTZ, "Tt", run_rough_cos },
        { "tanh.approx", F32, 0, "Tt", run_rough_tanh },
        { "testp.finite", F32 | F64, 0, "Pt", run_is_finite },
        { "testp.infinite", F32 | F64, 0, "Pt", run_is_infinite },
        { "testp.number", F32 | F64, 0, "Pt", run_is_number },
        { "testp.notanumber", F32 | F64, 0, "Pt", run_is_nan },
        { "testp.normal", F32 | F64, 0, "Pt", run_is_normal },
        { "testp.subnormal", F32 | F64, 0, "Pt", run_is_subnormal },
        { "cvt", NUMBERS, ROUND | ROUND_WHOLE | FTZ | SAT, "Xy", run_convert },
        { 0 },
      };
