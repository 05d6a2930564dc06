/* Uses the simulated driver, rightly or wrongly.
   SPDX-License-Identifier: GPL-3.0-or-later

   Usage: host ACTION, or host FILE.ptx KERNEL [GRID-Y THREADS].  */

#include "cuda-api.h"

#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  WORDS = 128,
  NON_BLOCKING = 1,
  MEMORY_TYPE = 2
};

static unsigned words[WORDS];
static void *array;

static void
run_kernel (char **arguments)
{
  void *kernel;
  unsigned grid_y = arguments[2] ? strtoul (arguments[2], NULL, 10) : 1;
  unsigned threads = arguments[2] ? strtoul (arguments[3], NULL, 10) : 64;
  CUDA (cuModuleGetFunction (&kernel, cuda_load (arguments[0]), arguments[1]));
  CUDA (cuLaunchKernel (kernel, 2, grid_y, 1, threads, 1, 1, 0, NULL,
                        (void *[]){ &array }, NULL));
  CUDA (cuMemcpyDtoH_v2 (words, array, sizeof words));
  printf ("%x %x %x\n", words[0], words[1], words[2]);
}

static void *
synchronise (void *unused)
{
  CUDA (cuCtxSynchronize ());
  return unused;
}

static void
new_thread (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, synchronise, NULL);
  pthread_join (thread, NULL);
}

static void
child (void)
{
  int status;
  if (fork () == 0)
    {
      printf ("cuInit gives %d\n", cuInit (0));
      fflush (stdout);
      synchronise (NULL);
      _exit (0);
    }
  wait (&status);
  exit (WEXITSTATUS (status));
}

static void
dereference (void)
{
  *(volatile int *)array = 1;
}

static void
long_copy (void)
{
  cuMemcpyDtoH_v2 (words, (char *)array + 1, sizeof words);
}

static void
use_after_free (void)
{
  CUDA (cuMemFree_v2 (array));
  cuda_array (NULL, sizeof words);
  cuMemcpyDtoH_v2 (words, array, 4);
}

static void
foreign_stream (void)
{
  void *stream;
  CUDA (cuStreamCreate (&stream, 0));
  cuda_start (1);
  cuStreamSynchronize (stream);
}

/* Prints what a copy gives before its wait; when it does not wait for the
   upload, whose source changes late; and when it does.  */
static void
streams (void)
{
  void *up, *down, *event;
  unsigned *pinned;
  CUDA (cuMemHostAlloc ((void **)&pinned, 2 * sizeof *pinned, 0));
  CUDA (cuStreamCreate (&up, NON_BLOCKING));
  CUDA (cuStreamCreate (&down, NON_BLOCKING));
  CUDA (cuEventCreate (&event, 0));
  CUDA (cuCtxSynchronize ());
  pinned[0] = pinned[1] = 1;
  CUDA (cuMemcpyHtoDAsync_v2 (array, &pinned[0], sizeof *pinned, up));
  CUDA (cuEventRecord (event, up));
  pinned[0] = 2;
  for (int round = 0; round < 2; round++)
    {
      CUDA (cuMemcpyDtoHAsync_v2 (&pinned[1], array, sizeof *pinned, down));
      printf ("%u ", pinned[1]);
      CUDA (cuStreamSynchronize (down));
      CUDA (cuStreamWaitEvent (down, event, 0));
    }
  printf ("%u\n", pinned[1]);
}

/* Prints the codes of three allocations of a kilobyte.  */
static void
allocations (void)
{
  for (int i = 0; i < 3; i++)
    printf ("%d ", cuMemAlloc_v2 (&array, 1024));
}

static void
pointers (void)
{
  int type = 0;
  CUDA (cuPointerGetAttribute (&type, MEMORY_TYPE, (char *)array + 5));
  printf ("%d %d\n", type, cuPointerGetAttribute (&type, MEMORY_TYPE, words));
}

#define ACTION(name)                                                          \
  if (strcmp (argv[1], #name) == 0)                                           \
  name ()

int
main (int argc, char **argv)
{
  cuda_start (0);
  array = cuda_array (words, sizeof words);
  if (argc > 2)
    run_kernel (argv + 1);
  ACTION (new_thread);
  ACTION (child);
  ACTION (dereference);
  ACTION (long_copy);
  ACTION (use_after_free);
  ACTION (foreign_stream);
  ACTION (streams);
  ACTION (allocations);
  ACTION (pointers);
}
