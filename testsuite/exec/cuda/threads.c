/* Several threads use the GPU at once, and share a resident array.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */
/* { dg-options "-pthread" } */

#include <davit.h>
#include <pthread.h>

#include "test.h"

enum
{
  N = 1003,
  THREADS = 6
};

/* { dg-report add cuda calls.cuda==61 } */
KERNEL void
add (long n, int *y, const int *x)
{
  for (long i = 0; i < n; i++)
    y[i] += x[i];
}

static int *shared;

static void *
work (void *y)
{
  for (int round = 0; round < 5; round++)
    {
      add (N, y, shared);
      davit_enter_data (y, N * sizeof (int));
      add (N, y, shared);
      davit_exit_data (y, N * sizeof (int));
    }
  return NULL;
}

int
main (void)
{
  int *all = TEST_ZEROS (int, THREADS *N);
  shared = TEST_ARRAY (int, N, 0, 1000);
  davit_enter_data (shared, N * sizeof (int));
  add (N, all, shared);
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    pthread_create (&threads[i], NULL, work, all + i * N);
  for (int i = 0; i < THREADS; i++)
    pthread_join (threads[i], NULL);
  davit_exit_data (shared, N * sizeof (int));
  TEST_PRINT (all, THREADS * N);
}
