/* A loop whose bounds run past its array, into what ASan guards.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "cases.h"

enum
{
  N = 2000,
  USED = 100
};

KERNEL void
bump (long n, int *restrict a, const char *restrict wanted)
{
  for (long i = 0; i < n; i++)
    if (wanted[i])
      a[i]++;
}

int
main (void)
{
  static char wanted[N];
  int *a = calloc (USED, sizeof *a);
  memset (wanted, 1, USED);
  bump (N, a, wanted);
  EXPECT (is_line (a, USED, 0, 1));
  free (a);
}
