/* Calls on cards and drivers that have a mind of their own.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <pthread.h>

#include "cases.h"
#include "cuda-api.h"

enum
{
  N = 1024,
  BYTES = N * sizeof (int),
  CALLS = 20,
  CAPTURE_GLOBAL = 0
};

int cuStreamBeginCapture_v2 (void *stream, int mode);
int cuStreamEndCapture (void *stream, void **graph);
int cuThreadExchangeStreamCaptureMode (int *mode);
int cuMemAddressReserve (void **, size_t, size_t alignment, void *wish,
                         uint64_t flags);
int cuMemMap (void *, size_t, size_t offset, uint64_t handle, uint64_t flags);

KERNEL void
bump (long n, int *a)
{
  for (long i = 0; i < n; i++)
    a[i] += 1;
}

KERNEL void
churn (long n, long rounds, unsigned *a)
{
  for (long i = 0; i < n; i++)
    for (long round = 0; round < rounds; round++)
      a[i] = a[i] * a[i] + 1;
}

KERNEL void
collatz (long n, int *a)
{
  for (long i = 0; i < n; i++)
    {
      int steps = 0;
      for (long x = a[i]; x > 1; steps++)
        x = x % 2 ? 3 * x + 1 : x / 2;
      a[i] = steps;
    }
}

/* The hulls are larger than what is reached.  The second nest is declined if C
   overlaps A.  */
DAVIT_KERNEL_WITH ("cuda")
void
two_nests (long n, int *a, int *c, const int *is_used)
{
  for (long i = 0; i < n; i++)
    if (is_used[i])
      a[i] += 1;
  long count = N - 1 + (a[0] < 0);
  for (long i = 0; i < count; i++)
    c[i] = a[i] + 1;
}

static void
repeated (void)
{
  int *a = counting (N);
  for (int call = 0; call < CALLS; call++)
    bump (N, a);
  EXPECT (is_line (a, N, 1, CALLS));
}

/* The program's own use of the GPU goes on afterwards.  */

static void
long_launch (void)
{
  cuda_start (0);
  churn (64, 10000000, TEST_ZEROS (unsigned, 64));
  CUDA (cuCtxSynchronize ());
}

static void
open_ended (void)
{
  cuda_start (0);
  int *a = counting (N);
  collatz (N, a);
  EXPECT (a[27] == 111);
  CUDA (cuCtxSynchronize ());
}

static void *
work_beside (void *unused)
{
  repeated ();
  int *a = counting (N);
  EXPECT (davit_enter_data (a, BYTES));
  bump (N, a);
  davit_exit_data (a, BYTES);
  EXPECT (is_line (a, N, 1, 1));
  int mode = CAPTURE_GLOBAL;
  CUDA (cuThreadExchangeStreamCaptureMode (&mode));
  EXPECT (mode == CAPTURE_GLOBAL);
  return unused;
}

static void
capturing (void)
{
  void *stream, *graph;
  pthread_t other;
  cuda_start (0);
  CUDA (cuStreamCreate (&stream, 0));
  CUDA (cuStreamBeginCapture_v2 (stream, CAPTURE_GLOBAL));
  EXPECT (pthread_create (&other, NULL, work_beside, NULL) == 0);
  pthread_join (other, NULL);
  CUDA (cuStreamEndCapture (stream, &graph));
}

/* N numbers from zero up, in four pieces at the start of a larger range.  */
static int *
mapped_numbers (void)
{
  void *range;
  cuda_start (0);
  CUDA (cuMemAddressReserve (&range, 4L * BYTES, 0, NULL, 0));
  for (size_t at = 0; at < BYTES; at += BYTES / 4)
    CUDA (cuMemMap ((char *)range + at, BYTES / 4, 0, 0, 0));
  CUDA (cuMemcpyHtoD_v2 (range, counting (N), BYTES));
  return range;
}

static int *
after_two_nests (long n, int *a, int *c)
{
  int *is_used = TEST_ZEROS (int, n), *result = TEST_ZEROS (int, N);
  memset (is_used, 1, BYTES);
  two_nests (n, a, c, cuda_array (is_used, n * sizeof (int)));
  CUDA (cuMemcpyDtoH_v2 (result, a, BYTES));
  return result;
}

static void
past_the_mapping (void)
{
  int *a = mapped_numbers ();
  EXPECT (is_line (after_two_nests (2L * N, a, counting (N)), N, 1, 1));
}

static void
across_pieces (void)
{
  int *a = mapped_numbers ();
  EXPECT (is_line (after_two_nests (N, a, a + 1), N, 1, 1));
}

MAIN (CASE (repeated), CASE (long_launch), CASE (open_ended), CASE (capturing),
      CASE (past_the_mapping), CASE (across_pieces))
