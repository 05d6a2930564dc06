/* Calls each kernel of small.c as often as its first argument says, with the
   size in the second.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdlib.h>

#include "small.h"
#include "steady-clock.h"

static float a[64], b[64], c[64];
static unsigned char pixels[64];

int
main (int argc, char **argv)
{
  if (argc != 3)
    return EXIT_FAILURE;
  int n = (int)strtol (argv[2], NULL, 10);
  struct image image = { n, n, pixels };
  for (int calls = (int)strtol (argv[1], NULL, 10); calls > 0; calls--)
    {
      saxpy (n, 2, a, b);
      matmul (n, n, n, c, a, b);
      jacobi (1, n, (void *)a, (void *)b);
      brightest (&image);
      fixed_size (a, b);
    }
}
