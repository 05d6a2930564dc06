/* A C loop leaves no flags or variables behind, and keeps its names.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-options "-O0 -fplugin-arg-davit-dump" } */

#include <davit.h>

static void
add (float *sum, float x)
{
  *sum += x;
}

/* CHECK: function dot {
   CHECK: %x = input restrict ptr
   CHECK: while with
   CHECK-NEXT: = slt i32 %i.1, %n
   CHECK-NEXT: = if %0 {
   CHECK-NOT: store
   CHECK: add nsw
   CHECK: } else {
   CHECK-NEXT: yield
   CHECK-NEXT: }
   CHECK-NEXT: yield %0,
   CHECK: output %sum
   { dg-final { check-dump davit-outline } } */
DAVIT_KERNEL float
dot (int n, const float *restrict x, const float *y)
{
  float sum = 0;
  for (int i = 0; i < n; i++)
    add (&sum, x[i] * y[i]);
  return sum;
}

static const unsigned char weights[] = { 1, 4, 6, 4, 1 };
int totals[100];

/* CHECK: function tables {
   CHECK: assume i32 %n, -2147483648, 100
   CHECK: %weights = input object readonly ptr {{slot=\d+}} bytes=5
   CHECK: %totals = input object ptr {{slot=\d+}} bytes=400
   CHECK: assume i8 %weights.1, 0, 6  */
DAVIT_KERNEL void
tables (int n, const int *picks)
{
  if (n > 100)
    return;
  for (int i = 0; i < n; i++)
    totals[i] = weights[picks[i]];
}

/* ROW is based on A, and reaches the region by another way.

   CHECK: function based {
   CHECK-NOT: restrict
   CHECK: while  */
DAVIT_KERNEL void
based (int n, float *restrict a, int shifted)
{
  float *row = shifted ? a + 1 : a;
  for (int i = 0; i < n; i++)
    row[i] = a[i] + 1;
}

/* clang-format off */
/* { dg-final { scan-dump-not davit-outline " = local" } } */
