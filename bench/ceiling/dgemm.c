/* Relaxed matrix multiply in double, beside OpenBLAS.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#define REAL double
#define BLAS_GEMM cblas_dgemm
#include "gemm.h"
