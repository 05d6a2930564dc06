/* Tensor cores: a warp adds the product of two small matrices to a third.
   SPDX-License-Identifier: MIT

   A register holds a word: one double, or as many factors as fill 32 bits,
   from neighbouring terms.  With G = lane / 4 and T = lane % 4, a thread has

     left[i + 2j]     the word T + 4j of row G + 8i
     right[j]         the word T + 4j of column G
     sums[2i + x]     row G + 8i, column 2T + x

   where i and j are below the form's SPAN, and x below 2.  */

#ifndef DAVIT_ABI_MMA_H
#define DAVIT_ABI_MMA_H

enum davit_factor
{
  DAVIT_FACTOR_S8,
  DAVIT_FACTOR_U8,
  DAVIT_FACTOR_S16,
  DAVIT_FACTOR_F16,
  DAVIT_FACTOR_BF16,
  DAVIT_FACTOR_F32,
  DAVIT_FACTOR_F64
};

enum davit_mma
{
#define DAVIT_MMA(left, right, instruction) DAVIT_MMA_##left##_##right,
#include "abi/mma.def"
#undef DAVIT_MMA
  DAVIT_MMA_FORMS
};

#define DAVIT_MMA_HEADER ".version 7.0\n.target sm_80\n.address_size 64"

/* The format of FORM's left factor, or its RIGHT.  */
static inline enum davit_factor
davit_mma_factor (enum davit_mma form, int right)
{
  static const enum davit_factor factors[][2] = {
#define DAVIT_MMA(left, right, instruction)                                   \
  { DAVIT_FACTOR_##left, DAVIT_FACTOR_##right },
#include "abi/mma.def"
#undef DAVIT_MMA
  };
  return factors[form][right];
}

static inline unsigned
davit_mma_span (enum davit_mma form)
{
  return form == DAVIT_MMA_F64_F64 ? 1 : 2;
}

static inline unsigned
davit_factors_in_word (enum davit_factor format)
{
  return format <= DAVIT_FACTOR_U8 ? 4 : format <= DAVIT_FACTOR_BF16 ? 2 : 1;
}

#endif
