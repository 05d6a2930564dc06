/* Every way to mark a function, and to relax it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* clang-format off */
/* { dg-options "-fplugin-arg-davit-dump -fplugin-arg-davit-kernels=glob_*,exact" } */

#include <davit.h>

#define BODY { for (int i = 0; i < n; i++) a[i] *= 2; }

DAVIT_KERNEL void declared (int, float *);
void declared (int n, float *a) BODY
[[davit::kernel ("relaxed")]] void scoped (int n, float *a) BODY
void glob_one (int n, float *a) BODY
void exact (int n, float *a) BODY
void exactly (int n, float *a) BODY
DAVIT_KERNEL __attribute__ ((optimize ("fast-math"))) void fast (int n, float *a) BODY
DAVIT_KERNEL_WITH ("independent") void vouched (int n, float *a) BODY

/* CHECK: function declared {
   CHECK: fmul raises
   CHECK: function scoped {
   CHECK: fmul relaxed
   CHECK: function glob_one {
   CHECK: function exact {
   CHECK-NOT: function exactly
   CHECK: function fast {
   CHECK: fmul relaxed
   CHECK: function vouched {
   CHECK: while independent
   { dg-final { check-dump davit-outline } } */
