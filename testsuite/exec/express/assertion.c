/* A failed assertion ends the process as it would have.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <assert.h>
#include <signal.h>
#include <sys/wait.h>

#include "test.h"

/* { dg-report positive threads } */
KERNEL void
positive (int n, int *x)
{
  for (int i = 0; i < n; i++)
    {
      assert (x[i] > 0);
      x[i]++;
    }
}

int
main (void)
{
  int *x = TEST_ARRAY (int, 1003, 1, 9), status;
  positive (1003, x);
  x[900] = 0;
  if (fork () == 0)
    {
      /* The message has the program's name.  */
      close (STDERR_FILENO);
      positive (1003, x);
      _exit (0);
    }
  wait (&status);
  /* { dg-output "aborted" } */
  puts (WIFSIGNALED (status) && WTERMSIG (status) == SIGABRT ? "aborted" : "");
}
