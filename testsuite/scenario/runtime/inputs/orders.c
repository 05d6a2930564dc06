/* Usage: orders LETTERS.  Calls the kernels f and g in that order.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdio.h>

/* It comes from a header that the test writes.  */
static int scaled (int);

static int numbers[1000];

__attribute__ ((davit_kernel, noipa)) void
f (int n, int *p)
{
  for (int i = 0; i < n; i++)
    p[i] += scaled (i);
}

__attribute__ ((davit_kernel, noipa)) void
g (int n, int *p)
{
  for (int i = 0; i < n; i++)
    p[i] += 100 * i;
}

int
main (int argc, char **argv)
{
  for (const char *letter = argv[argc - 1]; *letter; letter++)
    (*letter == 'f' ? f : g) (1000, numbers);
  printf ("%d\n", numbers[1]);
  return 0;
}
