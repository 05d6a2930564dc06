/* Indices that pass 2^31 only at the very end, or only in a padded tail.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#define BLOCKS(name, block)                                                   \
  KERNEL void name (long first, long n, char *a)                              \
  {                                                                           \
    for (long id = first; id < (n + (block)-1) / (block); id++)               \
      for (long k = 0; k < (block); k++)                                      \
        if (id * (block) + k < n)                                             \
          a[id * (block) + k] = id + k;                                       \
  }

/* { dg-report past_the_limit threads index_bits==64 } */
BLOCKS (past_the_limit, 1024)
/* { dg-report padded_tail threads index_bits==64 } */
BLOCKS (padded_tail, 1000)

int
main (void)
{
  enum
  {
    TAIL = 100000
  };
  long n = (1L << 31) + 1024;
  char *a = TEST_ZEROS (char, n);
  past_the_limit ((n - TAIL) / 1024, n, a);
  TEST_PRINT (a + n - TAIL, TAIL);

  n = (1L << 31) - 1;
  a = TEST_ZEROS (char, n);
  padded_tail ((n - TAIL) / 1000, n, a);
  TEST_PRINT (a + n - TAIL, TAIL);
}
