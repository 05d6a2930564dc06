/* Usage: sizes KERNEL FIRST LAST.  Calls a kernel for each size in a range,
   and prints a hash of the results.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <string.h>

#include "test.h"

enum
{
  LIMIT = 10000
};

static int numbers[LIMIT];

#define DEFINE(name, ...)                                                     \
  __attribute__ ((davit_kernel, noipa, __VA_ARGS__)) static void name (       \
      int n, int *p)                                                          \
  {                                                                           \
    for (int i = 0; i < n; i++)                                               \
      p[i] += i ^ n;                                                          \
  }

DEFINE (plain, used)
DEFINE (constant, davit_constexpr (1))
DEFINE (dynamic, davit_dynamic (1, 2))
DEFINE (ranged, davit_range (1, 1, 500))

int
main (int argc, char **argv)
{
  if (argc != 4)
    return EXIT_FAILURE;
  void (*kernel) (int, int *) = strcmp (argv[1], "constant") == 0  ? constant
                                : strcmp (argv[1], "dynamic") == 0 ? dynamic
                                : strcmp (argv[1], "ranged") == 0  ? ranged
                                                                   : plain;
  for (long n = strtol (argv[2], NULL, 10); n <= strtol (argv[3], NULL, 10);
       n++)
    kernel ((int)n, numbers);
  TEST_PRINT (numbers, LIMIT);
  return 0;
}
