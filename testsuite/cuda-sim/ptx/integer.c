/* Instructions on integers, bits and predicates.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ptx/machine.h"

/* What a division by zero gives, which PTX leaves open.  */
#define JUNK (JUNK_BYTE * UINT64_C (0x0101010101010101))

/* A source as it is; and extended by the sign of the instruction's type.  */
#define RAW(i) (step->sources[i][lane])
#define VALUE(i) ((RAW (i) ^ sign) - sign)

static inline uint64_t
sign_bit (enum type type)
{
  return type_in (type, SIGNED) ? UINT64_C (1) << (type_bits (type) - 1) : 0;
}

/* Defines a handler whose RESULT may use RAW, VALUE, the type's BITS, and its
   SIGN bit, which is zero if it has none.  */
#define LANEWISE(name, result)                                                \
  void name (const struct step *step)                                         \
  {                                                                           \
    __attribute__ ((unused)) int bits = type_bits (step->in->type);           \
    __attribute__ ((unused)) uint64_t sign = sign_bit (step->in->type);       \
    uint64_t kept = low_bits (step->in->results[0].bits);                     \
    EACH_LANE (lane, step->mask)                                              \
      step->results[0][lane] = kept & (result);                               \
  }
#define INTEGER(name, result) static LANEWISE (name, result)

static inline bool
is_less (uint64_t a, uint64_t b, uint64_t sign)
{
  return (a ^ sign) < (b ^ sign);
}

static inline uint64_t
high_product (uint64_t a, uint64_t b, int bits, bool is_signed)
{
  return is_signed ? (uint64_t)((__int128)(int64_t)a * (int64_t)b >> bits)
                   : (uint64_t)((unsigned __int128)a * b >> bits);
}

static inline uint64_t
quotient (uint64_t a, uint64_t b, bool is_signed)
{
  return !b                ? JUNK
         : !is_signed      ? a / b
         : b == UINT64_MAX ? -a
                           : (uint64_t)((int64_t)a / (int64_t)b);
}

static inline uint64_t
shift_right (uint64_t a, uint64_t count, bool is_signed)
{
  if (is_signed)
    return (int64_t)a >> (count < 63 ? count : 63);
  return count < 64 ? a >> count : 0;
}

static inline uint64_t
funnel (uint64_t low, uint64_t high, uint64_t count)
{
  return (high << 32 | low) >> count;
}

static inline uint64_t
at_most (uint64_t a, uint64_t limit)
{
  return a < limit ? a : limit;
}

static inline int
bit_length (uint64_t a)
{
  return a ? 64 - __builtin_clzll (a) : 0;
}

/* The length of A without its sign bits.  */
static inline int
significant_bits (uint64_t a, bool is_signed)
{
  return bit_length (is_signed && (int64_t)a < 0 ? ~a : a);
}

static uint64_t
reverse_bits (uint64_t a, int bits)
{
  uint64_t reversed = 0;
  for (int i = 0; i < bits; i++)
    reversed = reversed << 1 | (a >> i & 1);
  return reversed;
}

/* A is extended, so a field that passes its end gets its sign.  */
static uint64_t
extract_field (uint64_t a, uint8_t start, uint8_t length, bool is_signed)
{
  uint64_t field = shift_right (a, start, is_signed) & low_bits (length);
  if (is_signed && length && length < 64 && field >> (length - 1))
    field |= ~low_bits (length);
  return field;
}

static uint64_t
insert_field (uint64_t field, uint64_t into, uint8_t start, uint8_t length)
{
  if (start >= 64)
    return into;
  uint64_t mask = low_bits (length) << start;
  return (into & ~mask) | (field << start & mask);
}

static uint64_t
permute_bytes (uint64_t bytes, uint64_t selectors)
{
  uint64_t result = 0;
  for (int i = 0; i < 4; i++, selectors >>= 4)
    {
      uint64_t byte = bytes >> 8 * (selectors & 7) & 255;
      result |= (selectors & 8 ? (byte >> 7) * 255 : byte) << 8 * i;
    }
  return result;
}

static uint64_t
apply_truth_table (uint64_t a, uint64_t b, uint64_t c, uint64_t table)
{
  uint64_t result = 0;
  for (int row = 0; row < 8; row++)
    if (table >> row & 1)
      result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

/* A + B, or A - B, with the carry flag if CARRIES_IN.  */
static uint64_t
add_with_carry (const struct step *step, int lane, uint64_t a, uint64_t b,
                bool subtracts, bool carries_in)
{
  int bits = type_bits (step->in->type);
  uint32_t *flags = &step->warp->carry;
  unsigned __int128 term = b, sum = a & low_bits (bits);
  term += carries_in && (*flags >> lane & 1);
  sum = subtracts ? sum - term : sum + term;
  if (step->in->modifiers & CARRY_OUT)
    *flags = (*flags & ~(1U << lane)) | (uint32_t)(sum >> bits & 1) << lane;
  return sum;
}

#define HIGH high_product (VALUE (0), VALUE (1), bits, sign)
#define CARRIED(a, b, subtracts, carries_in)                                  \
  add_with_carry (step, lane, a, b, subtracts, carries_in)

LANEWISE (run_move, RAW (0))
LANEWISE (run_select, RAW (2) ? RAW (0) : RAW (1))
INTEGER (run_add, RAW (0) + RAW (1))
INTEGER (run_sub, RAW (0) - RAW (1))
INTEGER (run_mul, VALUE (0) * VALUE (1))
INTEGER (run_mul_hi, HIGH)
INTEGER (run_mad, VALUE (0) * VALUE (1) + RAW (2))
INTEGER (run_mad_hi, HIGH + RAW (2))
INTEGER (run_add_cc, CARRIED (RAW (0), RAW (1), false, false))
INTEGER (run_addc, CARRIED (RAW (0), RAW (1), false, true))
INTEGER (run_sub_cc, CARRIED (RAW (0), RAW (1), true, false))
INTEGER (run_subc, CARRIED (RAW (0), RAW (1), true, true))
INTEGER (run_mad_cc, CARRIED (RAW (0) * RAW (1), RAW (2), false, false))
INTEGER (run_madc, CARRIED (RAW (0) * RAW (1), RAW (2), false, true))
INTEGER (run_mad_hi_cc, CARRIED (HIGH, RAW (2), false, false))
INTEGER (run_madc_hi, CARRIED (HIGH, RAW (2), false, true))
INTEGER (run_div, quotient (VALUE (0), VALUE (1), sign))
INTEGER (run_rem,
         RAW (1) ? RAW (0) - quotient (VALUE (0), VALUE (1), sign) * RAW (1)
                 : JUNK)
INTEGER (run_neg, -RAW (0))
INTEGER (run_abs, RAW (0) & sign ? -RAW (0) : RAW (0))
INTEGER (run_min, is_less (RAW (0), RAW (1), sign) ? RAW (0) : RAW (1))
INTEGER (run_max, is_less (RAW (0), RAW (1), sign) ? RAW (1) : RAW (0))
INTEGER (run_and, RAW (0) & RAW (1))
INTEGER (run_or, RAW (0) | RAW (1))
INTEGER (run_xor, RAW (0) ^ RAW (1))
INTEGER (run_not, ~RAW (0))
INTEGER (run_cnot, !RAW (0))
INTEGER (run_lop3, apply_truth_table (RAW (0), RAW (1), RAW (2), RAW (3)))
INTEGER (run_shl, RAW (1) < 64 ? RAW (0) << RAW (1) : 0)
INTEGER (run_shr, shift_right (VALUE (0), RAW (1), sign))
INTEGER (run_shf_l_wrap, funnel (RAW (0), RAW (1), 32 - RAW (2) % 32))
INTEGER (run_shf_r_wrap, funnel (RAW (0), RAW (1), RAW (2) % 32))
INTEGER (run_shf_l_clamp,
         funnel (RAW (0), RAW (1), 32 - at_most (RAW (2), 32)))
INTEGER (run_shf_r_clamp, funnel (RAW (0), RAW (1), at_most (RAW (2), 32)))
INTEGER (run_popc, __builtin_popcountll (RAW (0)))
INTEGER (run_clz, bits - bit_length (RAW (0)))
INTEGER (run_brev, reverse_bits (RAW (0), bits))
INTEGER (run_bfind, significant_bits (VALUE (0), sign) - 1)
INTEGER (run_bfind_shift, significant_bits (VALUE (0), sign)
                              ? bits - significant_bits (VALUE (0), sign)
                              : -1)
INTEGER (run_bfe, extract_field (VALUE (0), RAW (1), RAW (2), sign))
INTEGER (run_bfi, insert_field (RAW (0), RAW (1), RAW (2), RAW (3)))
INTEGER (run_prmt, permute_bytes (RAW (1) << 32 | RAW (0), RAW (2)))

void
run_pack (const struct step *step)
{
  int count = step->in->source_count,
      bits = type_bits (step->in->type) / count;
  EACH_LANE (lane, step->mask)
    {
      uint64_t whole = 0;
      for (int i = 0; i < count; i++)
        whole |= RAW (i) << i * bits;
      step->results[0][lane] = whole;
    }
}

void
run_unpack (const struct step *step)
{
  int count = step->in->result_count,
      bits = type_bits (step->in->type) / count;
  EACH_LANE (lane, step->mask)
    for (int i = 0; i < count; i++)
      step->results[i][lane] = RAW (0) >> i * bits & low_bits (bits);
}

/* Defines a comparison whose RESULT is an expression in whether it HOLDS.  A
   second result is the same of the opposite comparison.  */
#define COMPARISON(name, result)                                              \
  static void name (const struct step *step)                                  \
  {                                                                           \
    const struct instruction *in = step->in;                                  \
    bool is_real = type_in (in->type, REALS);                                 \
    uint64_t sign = sign_bit (in->type);                                      \
    EACH_LANE (lane, step->mask)                                              \
      {                                                                       \
        enum outcome outcome = is_real ? compare_reals (step, lane)           \
                               : RAW (0) == RAW (1)               ? EQUAL     \
                               : is_less (RAW (0), RAW (1), sign) ? LESS      \
                                                                  : GREATER;  \
        bool holds = outcome & in->outcomes, first = (result);                \
        holds = !holds;                                                       \
        if (in->result_count == 2)                                            \
          step->results[1][lane] = (result);                                  \
        step->results[0][lane] = first;                                       \
      }                                                                       \
  }

COMPARISON (run_setp, holds)
COMPARISON (run_setp_and, (holds && RAW (2)))
COMPARISON (run_setp_or, holds || RAW (2))
COMPARISON (run_setp_xor, holds != RAW (2))

const struct form integer_forms[] = {
  { "mov", MOVABLE | PRED, 0, "Tt", run_move },
  { "selp", MOVABLE, 0, "Tttp", run_select },
  { "setp", MOVABLE | F16, COMPARE | FTZ, "P|tt", run_setp },
  { "setp.and", MOVABLE | F16, COMPARE | FTZ, "P|ttp", run_setp_and },
  { "setp.or", MOVABLE | F16, COMPARE | FTZ, "P|ttp", run_setp_or },
  { "setp.xor", MOVABLE | F16, COMPARE | FTZ, "P|ttp", run_setp_xor },
  { "add", INTEGERS, 0, "Ttt", run_add },
  { "sub", INTEGERS, 0, "Ttt", run_sub },
  { "mul.lo", INTEGERS, 0, "Ttt", run_mul },
  { "mul.hi", INTEGERS, 0, "Ttt", run_mul_hi },
  { "mul.wide", U16 | U32 | S16 | S32, 0, "Wtt", run_mul },
  { "mad.lo", INTEGERS, 0, "Tttt", run_mad },
  { "mad.hi", INTEGERS, 0, "Tttt", run_mad_hi },
  { "mad.wide", U16 | U32 | S16 | S32, 0, "Wttw", run_mad },
  { "add", LONG_INTEGERS, CARRY_OUT, "Ttt", run_add_cc },
  { "addc", LONG_INTEGERS, CARRY_OUT, "Ttt", run_addc },
  { "sub", LONG_INTEGERS, CARRY_OUT, "Ttt", run_sub_cc },
  { "subc", LONG_INTEGERS, CARRY_OUT, "Ttt", run_subc },
  { "mad.lo", LONG_INTEGERS, CARRY_OUT, "Tttt", run_mad_cc },
  { "madc.lo", LONG_INTEGERS, CARRY_OUT, "Tttt", run_madc },
  { "mad.hi", U32 | U64, CARRY_OUT, "Tttt", run_mad_hi_cc },
  { "madc.hi", U32 | U64, CARRY_OUT, "Tttt", run_madc_hi },
  { "div", INTEGERS, 0, "Ttt", run_div },
  { "rem", INTEGERS, 0, "Ttt", run_rem },
  { "neg", SIGNED, 0, "Tt", run_neg },
  { "abs", SIGNED, 0, "Tt", run_abs },
  { "min", INTEGERS, 0, "Ttt", run_min },
  { "max", INTEGERS, 0, "Ttt", run_max },
  { "and", BITS | PRED, 0, "Ttt", run_and },
  { "or", BITS | PRED, 0, "Ttt", run_or },
  { "xor", BITS | PRED, 0, "Ttt", run_xor },
  { "not", BITS | PRED, 0, "Tt", run_not },
  { "cnot", BITS, 0, "Tt", run_cnot },
  { "lop3", B32, 0, "Ttttt", run_lop3 },
  { "shl", BITS, 0, "Ttu", run_shl },
  { "shr", BITS | INTEGERS, 0, "Ttu", run_shr },
  { "shf.l.wrap", B32, 0, "Tttu", run_shf_l_wrap },
  { "shf.r.wrap", B32, 0, "Tttu", run_shf_r_wrap },
  { "shf.l.clamp", B32, 0, "Tttu", run_shf_l_clamp },
  { "shf.r.clamp", B32, 0, "Tttu", run_shf_r_clamp },
  { "popc", B32 | B64, 0, "Ut", run_popc },
  { "clz", B32 | B64, 0, "Ut", run_clz },
  { "brev", B32 | B64, 0, "Tt", run_brev },
  { "bfind", LONG_INTEGERS, 0, "Ut", run_bfind },
  { "bfind.shiftamt", LONG_INTEGERS, 0, "Ut", run_bfind_shift },
  { "bfe", LONG_INTEGERS, 0, "Ttuu", run_bfe },
  { "bfi", B32 | B64, 0, "Tttuu", run_bfi },
  { "prmt", B32, 0, "Tttt", run_prmt },
  { 0 },
};
