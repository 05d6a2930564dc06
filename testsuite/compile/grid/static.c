/* Static assertions and prints at compile time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* clang-format off */

#include <davit.h>

static void
needs_power (int size)
{
  davit_static_assert ((size & (size - 1)) == 0, "use a power of two"); /* { dg-error "static assertion failed: .size & .size - 1.. == 0, .use a power of two" } */
}

DAVIT_KERNEL DAVIT_CONSTEXPR ("block", "mode") void
scale (float *x, long n, int block, int mode)
{
  davit_static_print ("%zu bytes, %.1f, %s", sizeof *x, 2.5, "text"); /* { dg-message "davit: 4 bytes, 2.5, text" } */
  long base = davit_program_id (0) * block;
  if (base >= n)
    return;
  needs_power (block / 2);
  if (mode == 3)
    davit_static_assert (0, "there is no such mode");
  x[base] = 0;
}

void
launches (float *x, long n, int unknown)
{
  int block = 24;
  DAVIT_LAUNCH (scale, (n), x, n, 16, 0);
  DAVIT_LAUNCH (scale, (n), x, n, unknown, 1);
  DAVIT_LAUNCH (scale, (n), x, n, block, unknown); /* { dg-message "for the arguments given here" } */
}

static const int sizes[] = { 8, 16 };

DAVIT_KERNEL DAVIT_CONSTEXPR ("block") void
not_constant (float *x, int n, int block)
{
  int bits = 0;
  while (1 << bits < block)
    bits++;
  davit_static_assert (bits < 10 && sizes[block % 2] > 0);
  davit_static_assert (n > 0); /* { dg-error "the condition of a static assertion is not constant" } */
  davit_static_assert (davit_program_id (0) < block); /* { dg-error "is not constant" } */
  davit_static_print ("%d %g", block, x[0]); /* { dg-error "a value of a static print is not constant" } */
  davit_static_assert (sizeof (long) == 3); /* { dg-error "static assertion failed: sizeof" } */
}
