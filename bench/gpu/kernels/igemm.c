/* A product of matrices of bytes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#define NARROW int8_t
#define WIDE int32_t
#define TO_WIDE(byte) (byte)
#define TO_NARROW(whole) ((int8_t)(whole))

#include "narrow-gemm.h"
