/* Atomic operations, on the simulated GPU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */
/* { dg-report histogram cuda } */
/* { dg-report every_kind cuda } */
/* { dg-report tickets cuda } */
/* { dg-report locked cuda } */
/* { dg-report vouched cuda } */

#include "atomics.c"
