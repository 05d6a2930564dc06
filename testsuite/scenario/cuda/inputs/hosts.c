/* The GPU in programs that have threads, children and contexts of their own.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "cases.h"
#include "cuda-api.h"

enum
{
  N = 1000,
  BYTES = N * sizeof (int)
};

int cuCtxCreate_v2 (void **context, unsigned flags, int device);
int cuCtxGetCurrent (void **context);
int cuDevicePrimaryCtxReset_v2 (int device);

KERNEL void
bump (long n, int *a)
{
  for (long i = 0; i < n; i++)
    a[i] += 1;
}

static void
once (void)
{
  int *a = counting (N);
  errno = EDOM;
  bump (N, a);
  EXPECT (errno == EDOM && is_line (a, N, 1, 1));
}

static void *
current_context (void)
{
  void *context;
  CUDA (cuCtxGetCurrent (&context));
  return context;
}

static void *
call_with_no_context (void *unused)
{
  once ();
  EXPECT (!current_context ());
  return unused;
}

static void
contexts (void)
{
  void *own;
  CUDA (cuInit (0));
  CUDA (cuCtxCreate_v2 (&own, 0, 0));
  once ();
  EXPECT (current_context () == own);
  pthread_t thread;
  pthread_create (&thread, NULL, call_with_no_context, NULL);
  pthread_join (thread, NULL);
}

static void
chosen_gpu (void)
{
  cuda_start (2);
  once ();
}

static void
reset (void)
{
  once ();
  CUDA (cuDevicePrimaryCtxReset_v2 (0));
  once ();
}

/* Ends as a child that runs BODY does, and leaves the report to that.  */
static void
end_in_child (void (*body) (void))
{
  int status;
  if (fork () == 0)
    body (), exit (0);
  wait (&status);
  if (WIFSIGNALED (status))
    raise (WTERMSIG (status));
  _exit (WEXITSTATUS (status));
}

static void
start_cuda (void)
{
  cuda_start (0);
}

static void
child_starts_cuda (void)
{
  bump (1 << 20, counting (1 << 20));
  end_in_child (start_cuda);
}

static int *resident;

static void
bump_resident (void)
{
  bump (N, resident);
  davit_exit_data (resident, BYTES);
  EXPECT (is_line (resident, N, 1, 2));
}

static void
fork_with_resident (int is_updated)
{
  resident = counting (N);
  davit_enter_data (resident, BYTES);
  bump (N, resident);
  if (is_updated)
    davit_update_host (resident, BYTES);
  end_in_child (bump_resident);
}

static void
child (void)
{
  fork_with_resident (1);
}

static void
child_without_data (void)
{
  fork_with_resident (0);
}

static void
reset_with_resident (int is_updated)
{
  resident = counting (N);
  davit_enter_data (resident, BYTES);
  bump (N, resident);
  if (is_updated)
    davit_update_host (resident, BYTES);
  CUDA (cuDevicePrimaryCtxReset_v2 (0));
  bump_resident ();
}

static void
reset_after_update (void)
{
  reset_with_resident (1);
}

static void
reset_without_data (void)
{
  reset_with_resident (0);
}

static void
at_exit (void)
{
  once ();
  atexit (once);
}

/* The driver's own handler comes later, and so runs first.  */
static void
after_the_driver (void)
{
  resident = counting (N);
  atexit (bump_resident);
  davit_enter_data (resident, BYTES);
  bump (N, resident);
}

static void
abandoned (void)
{
  int *gone = mmap (NULL, BYTES, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  davit_enter_data (gone, BYTES);
  bump (N, gone);
  munmap (gone, BYTES);
}

/* The entry opens the gates of all regions, and that one's is gone.  */
static void
unloaded (void)
{
  void *library = dlopen ("./kernels.so", RTLD_NOW);
  EXPECT (library);
  ((void (*) (long, int *))dlsym (library, "bump")) (N, counting (N));
  dlclose (library);
  resident = counting (N);
  davit_enter_data (resident, BYTES);
  bump (N, resident);
  bump_resident ();
}

MAIN (CASE (once), CASE (contexts), CASE (chosen_gpu),
      CASE (child_starts_cuda), CASE (child), CASE (child_without_data),
      CASE (at_exit), CASE (after_the_driver), CASE (abandoned),
      CASE (unloaded), CASE (reset), CASE (reset_after_update),
      CASE (reset_without_data))
