/* Calls on a stream of the program's.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "on-device.h"

enum
{
  NON_BLOCKING = 1
};

static CUDA_KERNEL void
add_one (int *y, const int *x)
{
  y[davit_program_id (0)] += x[davit_program_id (0)];
}

/* It needs a copy of the array on the device.  */
static CUDA_KERNEL void
shift (long n, int *a)
{
  for (long i = 0; i < n - 1; i++)
    a[i] = a[i + 1];
}

/* The simulator runs nothing until it is waited for.  */
static void
on_a_stream (void)
{
  int *y = counting_on_device (), *x = counting_on_device (),
      *z = counting_on_device ();
  void *zeros, *streams[2];
  CUDA (cuMemHostAlloc (&zeros, BYTES, 0));
  memset (zeros, 0, BYTES);
  for (int i = 0; i < 2; i++)
    CUDA (cuStreamCreate (&streams[i], NON_BLOCKING));
  CUDA (cuStreamSynchronize (NULL));
  CUDA (cuMemcpyHtoDAsync_v2 (y, zeros, BYTES, streams[0]));
  EXPECT (!davit_set_stream (streams[0]));
  davit_graph *graph = davit_graph_new ();
  DAVIT_GRAPH_LAUNCH (graph, add_one, (N), y, x);
  DAVIT_GRAPH_CALL (graph, shift, N, z);
  for (int round = 0; round < 20; round++)
    {
      DAVIT_LAUNCH (add_one, (N), y, x);
      EXPECT (davit_graph_run (graph) == 0);
    }
  EXPECT (davit_set_stream (streams[1]) == streams[0]);
  add (N, counting_on_device (), x);
  CUDA (cuStreamSynchronize (streams[0]));
  EXPECT (is_line (fetched (y), N, 40, 0));
  EXPECT (is_line (fetched (z), N - 20, 1, 20));
  davit_graph_free (graph);
}

static void
on_a_stream_with_host_data (void)
{
  int *y = counting (N), *x = counting_on_device ();
  void *stream;
  CUDA (cuStreamCreate (&stream, NON_BLOCKING));
  davit_set_stream (stream);
  add (N, x, counting_on_device ());
  add (N, y, x);
  EXPECT (is_line (y, N, 3, 0));
}

MAIN (CASE (on_a_stream), CASE (on_a_stream_with_host_data))
