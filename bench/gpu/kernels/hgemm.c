/* A product of matrices of halves.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifdef __clang__
#define NARROW __fp16
#else
#define NARROW _Float16
#endif
#define WIDE float
#define TO_WIDE(half) ((float)(half))
#define TO_NARROW(whole) ((NARROW)(whole))

#include "narrow-gemm.h"
