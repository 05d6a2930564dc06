/* A product of matrices of bfloat16s, which are kept as integers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdint.h>

typedef union word
{
  uint32_t bits;
  float value;
} word;

#define NARROW uint16_t
#define WIDE float
#define TO_WIDE(bfloat) ((word){ .bits = (uint32_t)(bfloat) << 16 }.value)
#define TO_NARROW(whole) ((word){ .value = (float)(whole) }.bits >> 16)

#include "narrow-gemm.h"
