/* A bad argument gets an error that names it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* clang-format off */
/* { dg-options "-fplugin-arg-davit-kernel=f -fplugin-arg-davit-remarks=yes -fplugin-arg-davit-kernels -fplugin-arg-davit-kernels=a,,b" } */
/* { dg-error "unknown argument .kernel.; there are: kernels, relaxed" "" { target *-*-* } 0 } */
/* { dg-error "argument .remarks. takes no value" "" { target *-*-* } 0 } */
/* { dg-error "argument .kernels. needs a value" "" { target *-*-* } 0 } */
/* { dg-error "empty pattern in .kernels=a,,b" "" { target *-*-* } 0 } */

int unused;
