/* A thread's copy of an array is not the program's, so verifying ignores it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_VERIFY=1 } */

#include <unistd.h>

#include "test.h"

/* { dg-report count_bytes threads } */
KERNEL void
count_bytes (int n, int *counts, const unsigned char *text)
{
  for (int i = 0; i < n; i++)
    counts[text[i]]++;
}

int
main (void)
{
  /* A complaint then shows as a difference in the output.  */
  dup2 (STDOUT_FILENO, STDERR_FILENO);
  int *counts = TEST_ZEROS (int, 256);
  count_bytes (9001, counts, TEST_ARRAY (unsigned char, 9001, 0, 256));
  TEST_PRINT (counts, 256);
}
