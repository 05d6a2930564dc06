/* Graphs on the simulated GPU.  Each case checks its results, and what the
   last run copied.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "checks.h"
#include "cuda-api.h"
#include "steady-clock.h"

enum
{
  SIZE = 1000,
  BYTES = SIZE * sizeof (int),
  RUNS = 3
};

uint64_t cuda_sim_count (const char *name);

static int *in, *middle, *out;
static uint64_t up, down;

static KERNEL void
twice (int *to, const int *from, int n)
{
  for (int i = 0; i < n; i++)
    to[i] = 2 * from[i];
}

static KERNEL void
accumulate (int *to, const int *from, int n)
{
  for (int i = 0; i < n; i++)
    to[i] += from[i];
}

static davit_graph *
start (void)
{
  in = TEST_ARRAY (int, SIZE, 1, 1000);
  middle = TEST_ZEROS (int, SIZE), out = TEST_ZEROS (int, SIZE);
  return davit_graph_new ();
}

/* Runs GRAPH a few times, and then frees it.  */
static void
run_and_count (davit_graph *graph)
{
  for (int i = 0; i < RUNS; i++)
    {
      up = cuda_sim_count ("bytes_up"), down = cuda_sim_count ("bytes_down");
      run (graph);
    }
  davit_graph_free (graph);
  up = cuda_sim_count ("bytes_up") - up;
  down = cuda_sim_count ("bytes_down") - down;
}

static void
expect_multiple (const int *array, int factor)
{
  for (int i = 0; i < SIZE; i++)
    EXPECT (array[i] == factor * in[i]);
}

static void
buffers (void)
{
  davit_graph *graph = start ();
  int *total = davit_graph_buffer (graph, BYTES);
  DAVIT_GRAPH_CALL (graph, accumulate, total, in, SIZE);
  DAVIT_GRAPH_CALL (graph, accumulate, total, in, SIZE);
  DAVIT_GRAPH_CALL (graph, twice, out, total, SIZE);
  run_and_count (graph);
  expect_multiple (out, 4 * RUNS);
  EXPECT (up == BYTES && down == BYTES);
}

static void
own_arrays (void)
{
  davit_graph *graph = start ();
  DAVIT_GRAPH_CALL (graph, twice, middle, in, SIZE);
  for (int i = 0; i < 5; i++)
    DAVIT_GRAPH_CALL (graph, accumulate, middle, in, SIZE);
  DAVIT_GRAPH_CALL (graph, twice, out, middle, SIZE);
  run_and_count (graph);
  expect_multiple (middle, 7), expect_multiple (out, 14);
  EXPECT (up == BYTES && down == 2 * BYTES);
}

/* The call of strlen keeps the plugin from knowing what it does.  */
static void
negate (int *array, const char *text)
{
  for (int i = 0; i < SIZE; i++)
    array[i] *= -(int)strlen (text);
}

static void
with_host_function (bool declares)
{
  davit_graph *graph = start ();
  int *one = davit_graph_buffer (graph, BYTES);
  int *other = davit_graph_buffer (graph, BYTES);
  DAVIT_GRAPH_CALL (graph, twice, one, in, SIZE);
  DAVIT_GRAPH_CALL (graph, twice, other, one, SIZE);
  davit_node *node = DAVIT_GRAPH_CALL (graph, negate, one, "x");
  if (declares)
    davit_graph_writes (graph, node, one, BYTES);
  DAVIT_GRAPH_CALL (graph, accumulate, other, one, SIZE);
  DAVIT_GRAPH_CALL (graph, twice, out, other, SIZE);
  run_and_count (graph);
  expect_multiple (out, 4);
}

static void
opaque (void)
{
  with_host_function (false);
}

static void
declared (void)
{
  with_host_function (true);
  EXPECT (up == 2 * BYTES && down == 2 * BYTES);
}

static KERNEL void
around_loop (int *to, const int *from, int *last, int n)
{
  int first = from[0];
  memset (to, 0, n * sizeof *to);
  for (int i = 0; i < n; i++)
    to[i] += from[i] + first;
  *last = to[n - 1];
}

static void
outside_loops (void)
{
  davit_graph *graph = start ();
  int *buffer = davit_graph_buffer (graph, BYTES), last;
  DAVIT_GRAPH_CALL (graph, twice, buffer, in, SIZE);
  DAVIT_GRAPH_CALL (graph, twice, middle, in, SIZE);
  DAVIT_GRAPH_CALL (graph, around_loop, middle, buffer, &last, SIZE);
  DAVIT_GRAPH_CALL (graph, twice, out, middle, SIZE);
  run_and_count (graph);
  for (int i = 0; i < SIZE; i++)
    EXPECT (out[i] == 4 * (in[i] + in[0]));
  EXPECT (last == out[SIZE - 1] / 2);
}

/* A GPU has no long double.  */
static KERNEL void
cube_root (int *array, int n)
{
  for (int i = 0; i < n; i++)
    array[i] = (int)(cbrtl (1.0L * array[i] * array[i] * array[i]) + 1.5);
}

static void
on_the_cpu (void)
{
  davit_graph *graph = start ();
  int *buffer = davit_graph_buffer (graph, BYTES);
  davit_enter_data (in, BYTES);
  DAVIT_GRAPH_CALL (graph, twice, buffer, in, SIZE);
  DAVIT_GRAPH_CALL (graph, cube_root, buffer, SIZE);
  DAVIT_GRAPH_CALL (graph, accumulate, buffer, in, SIZE);
  DAVIT_GRAPH_CALL (graph, twice, out, buffer, SIZE);
  run_and_count (graph);
  for (int i = 0; i < SIZE; i++)
    EXPECT (out[i] == 6 * in[i] + 2);
  EXPECT (up == BYTES && down == 2 * BYTES);
}

/* This stands for another thread, which has the odd elements.  */
static void
bump_odd (const char *text)
{
  for (int i = 1; i < SIZE; i += 2)
    middle[i] += (int)strlen (text);
}

static KERNEL void
bump_even (int *array, int n)
{
  for (int i = 0; i < n; i++)
    array[2 * i]++;
}

static void
gaps (void)
{
  davit_graph *graph = start ();
  DAVIT_GRAPH_CALL (graph, bump_even, middle, SIZE / 2);
  davit_graph_reads (graph, DAVIT_GRAPH_CALL (graph, bump_odd, "xx"), NULL, 0);
  DAVIT_GRAPH_CALL (graph, bump_even, middle, SIZE / 2);
  run_and_count (graph);
  for (int i = 0; i < SIZE; i++)
    EXPECT (middle[i] == 2 * RUNS);
}

int meet (int value) __attribute__ ((const)); /* In meet.c.  */

static KERNEL void
copy_first (int *to, const int *from)
{
  *to = meet (*from);
}

static void
side_by_side (void)
{
  davit_graph *graph = start ();
  int *buffer = davit_graph_buffer (graph, BYTES), firsts[2];
  DAVIT_GRAPH_CALL (graph, twice, buffer, in, SIZE);
  for (int i = 0; i < 2; i++)
    DAVIT_GRAPH_CALL (graph, copy_first, &firsts[i], buffer);
  DAVIT_GRAPH_CALL (graph, twice, middle, buffer, SIZE);
  DAVIT_GRAPH_CALL (graph, twice, out, buffer, SIZE);
  run_and_count (graph);
  expect_multiple (middle, 4), expect_multiple (out, 4);
  EXPECT (firsts[0] == 2 * in[0] && firsts[1] == firsts[0]);
}

/* A graph that lacks memory runs in full, or not at all.  */
static void
short_of_memory (void)
{
  davit_graph *graph = start ();
  int *total = davit_graph_buffer (graph, BYTES), runs = 0;
  DAVIT_GRAPH_CALL (graph, accumulate, total, in, SIZE);
  DAVIT_GRAPH_CALL (graph, accumulate, middle, total, SIZE);
  DAVIT_GRAPH_CALL (graph, twice, out, total, SIZE);
  for (int i = 0; i < RUNS; i++)
    if (davit_graph_run (graph) == 0)
      runs++;
    else
      EXPECT (strstr (davit_graph_error (graph), "not enough memory"));
  davit_graph_free (graph);
  expect_multiple (middle, runs * (runs + 1) / 2);
  expect_multiple (out, 2 * runs);
}

/* The rest are run with DAVIT_DEVICE=auto, and are far too small to pay.  */

static void
host_data (void)
{
  davit_graph *graph = start ();
  DAVIT_GRAPH_CALL (graph, twice, middle, in, SIZE);
  DAVIT_GRAPH_CALL (graph, twice, out, middle, SIZE);
  run_and_count (graph);
  expect_multiple (out, 4);
}

static void
resident_data (void)
{
  davit_graph *graph = start ();
  int *buffer = davit_graph_buffer (graph, BYTES);
  davit_enter_data (out, BYTES);
  DAVIT_GRAPH_CALL (graph, twice, buffer, in, SIZE);
  DAVIT_GRAPH_CALL (graph, accumulate, out, buffer, SIZE);
  run_and_count (graph);
  davit_exit_data (out, BYTES);
  expect_multiple (out, 2 * RUNS);
  EXPECT (up == BYTES && down == 0);
}

static void
device_pointers (void)
{
  cuda_start (0);
  davit_graph *graph = start ();
  int *buffer = davit_graph_buffer (graph, BYTES);
  int *from = cuda_array (in, BYTES), *to = cuda_array (NULL, BYTES);
  DAVIT_GRAPH_CALL (graph, twice, buffer, from, SIZE);
  DAVIT_GRAPH_CALL (graph, twice, to, buffer, SIZE - 2);
  DAVIT_GRAPH_CALL (graph, twice, to + SIZE - 2, buffer + SIZE - 2, 2);
  run_and_count (graph);
  CUDA (cuMemcpyDtoH_v2 (out, to, BYTES));
  expect_multiple (out, 4);
  EXPECT (up == 0 && down == 0);
}

/* It ends at once, but counts as days of work.  */
static KERNEL void
search (int *found, const int *array, long n)
{
  for (long i = 0; i < n; i++)
    if (array[i % SIZE] > 0)
      {
        *found = 1;
        break;
      }
}

static void
beside_search (long n)
{
  davit_graph *graph = start ();
  DAVIT_GRAPH_CALL (graph, search, middle, in, n);
  DAVIT_GRAPH_CALL (graph, twice, out, in, SIZE);
  for (int i = 0; i < 100; i++)
    run (graph);
  davit_graph_free (graph);
  expect_multiple (out, 2);
}

/* The cost model leaves the start to a program that links the driver.  */
static void
little_work (void)
{
  cuda_start (0);
  beside_search (SIZE);
}

static void
much_work (void)
{
  cuda_start (0);
  beside_search (1L << 48);
}

MAIN (CASE (little_work), CASE (much_work), CASE (buffers), CASE (own_arrays),
      CASE (opaque), CASE (declared), CASE (outside_loops), CASE (on_the_cpu),
      CASE (gaps), CASE (side_by_side), CASE (host_data), CASE (resident_data),
      CASE (device_pointers), CASE (short_of_memory))
