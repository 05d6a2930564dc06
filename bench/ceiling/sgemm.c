/* Relaxed matrix multiply in float, beside OpenBLAS.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#define REAL float
#define BLAS_GEMM cblas_sgemm
#include "gemm.h"
