/* A function that passes for `const', and returns only once a second thread
   has called it too.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <pthread.h>

static pthread_barrier_t meeting;

__attribute__ ((constructor)) static void
start (void)
{
  pthread_barrier_init (&meeting, NULL, 2);
}

int
meet (int value)
{
  pthread_barrier_wait (&meeting);
  return value;
}
