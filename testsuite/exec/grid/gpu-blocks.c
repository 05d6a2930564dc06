/* The operations on a block, on the simulated GPU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */
/* { dg-report reduce cuda } */
/* { dg-report scan cuda } */
/* { dg-report sort cuda } */
/* { dg-report search cuda } */
/* { dg-report gram cuda } */
/* { dg-report noise cuda } */
/* { dg-output "0 errors" } */

#include "blocks.c"
