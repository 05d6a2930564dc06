/* The examples, on the simulated GPU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */
/* { dg-report add_blocks cuda } */
/* { dg-report layernorm_row cuda } */
/* { dg-report matmul_tile cuda } */
/* { dg-report softmax_row cuda } */
/* { dg-output "0 errors" } */

#include "examples.c"
