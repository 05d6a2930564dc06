/* What the remarks say about grids.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-options "-O2 -Wall -Wextra -Wshadow -Wconversion -Wpedantic -ftrack-macro-expansion=0 -fplugin-arg-davit-remarks" } */
/* clang-format off */

#include <davit.h>

DAVIT_KERNEL void
clear (int *x) /* { dg-message "grid taken" } */
{
  x[davit_program_id (0)] = 0;
}

static void
poke (volatile int *x)
{
  *x = 1; /* { dg-message {stays a call[^\n]*\[volatile\]} } */
}

DAVIT_KERNEL void
pokes (int *x) /* { dg-message "grid taken" } */
{
  poke (x + davit_program_id (0));
}

DAVIT_KERNEL_WITH ("independent") void
launches (int *x, int n)
{
  DAVIT_LAUNCH (clear, (n), x); /* { dg-message {not taken: [^\n]*\[launch\]} } */
}

DAVIT_KERNEL long
gives_a_result (int n)
{
  long sum = 0;
  for (int i = 0; i < n; i++) /* { dg-message {not taken: [^\n]*\[launch\]} } */
    sum += i * davit_program_id (0);
  return sum;
}

/* The macros draw no warning.  */
static float
greater (float a, float b)
{
  return a > b ? a : b;
}

DAVIT_KERNEL DAVIT_CONSTEXPR ("n") void
uses_all (float *x, long *order, unsigned *keys, int n)
{
  davit_static_assert (n > 0, "there must be an element");
  davit_static_print ("%d", n);
  davit_assert (x);
  davit_print ("%g %p %s", x[0], (void *)x, "text");
  x[davit_program_id (0)] = davit_sum (x, n) + davit_min (x, n);
  davit_scan (keys, n);
  davit_scan_with (x, n, greater);
  davit_sort (keys, n, DAVIT_DESCENDING);
  davit_argsort (order, x, n, DAVIT_ASCENDING);
  order[0] = davit_bucketize_through (x[0], x, order, n, DAVIT_LEFT);
  davit_dot (x, 2, keys, 2, keys, 2, 2, 2, n);
  davit_atomic_add (x, davit_random_uniform (1, 2));
}
