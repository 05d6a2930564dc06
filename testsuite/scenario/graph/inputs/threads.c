/* Which threads run a graph's nodes.  A case that needs two nodes at once
   hangs if it does not get them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <fenv.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "checks.h"

enum
{
  THREADS = 3,
  SIZE = 5000
};

static pthread_barrier_t meeting;
static float arrays[8][SIZE];

static KERNEL void
thirds (float *to, int n)
{
  for (int i = 0; i < n; i++)
    to[i] = (to[i] + (float)i) / 3;
}

static void
meet (void)
{
  pthread_barrier_wait (&meeting);
}

static void
meet_and_work (float *to)
{
  static _Atomic int at_work;
  EXPECT (++at_work <= THREADS);
  meet ();
  thirds (to, SIZE);
  at_work--;
}

/* COUNT nodes, which must run all at once, or as many as there are threads. */
static davit_graph *
meeting_of (int count)
{
  pthread_barrier_init (&meeting, NULL, count < THREADS ? count : THREADS);
  davit_graph *graph = davit_graph_new ();
  for (int i = 0; i < count; i++)
    davit_graph_writes (graph,
                        DAVIT_GRAPH_CALL (graph, meet_and_work, arrays[i]),
                        arrays[i], sizeof arrays[i]);
  return graph;
}

static void
run_and_free (davit_graph *graph, int times)
{
  for (int i = 0; i < times; i++)
    run (graph);
  davit_graph_free (graph);
}

static void
expect_alike (int count)
{
  for (int i = 1; i < count; i++)
    EXPECT (memcmp ((char *)arrays[0], (char *)arrays[i], sizeof arrays[i])
                == 0
            && arrays[i][SIZE - 1] > 0);
}

static void
side_by_side (void)
{
  run_and_free (meeting_of (2 * THREADS), 20);
  expect_alike (2 * THREADS);
}

static DAVIT_KERNEL_WITH ("independent") void meet_in_loop (int n)
{
  for (int i = 0; i < n; i++)
    meet ();
}

static void
nothing (void)
{
}

/* The two iterations meet only if a thread that has no node helps.  */
static void
helping (void)
{
  static volatile int two = 2;
  pthread_barrier_init (&meeting, NULL, 2);
  davit_graph *graph = davit_graph_new ();
  davit_graph_reads (graph, DAVIT_GRAPH_CALL (graph, meet_in_loop, two), NULL,
                     0);
  davit_graph_reads (graph, DAVIT_GRAPH_CALL (graph, nothing), NULL, 0);
  run_and_free (graph, 1);
}

static void
expect_thread (pthread_t thread)
{
  EXPECT (pthread_equal (thread, pthread_self ()));
  expect_alike (2);
}

static void
host_function (void)
{
  davit_graph *graph = meeting_of (2);
  DAVIT_GRAPH_CALL (graph, expect_thread, pthread_self ());
  run_and_free (graph, 20);
}

static void
rounding (void)
{
  fesetround (FE_UPWARD);
  run_and_free (meeting_of (THREADS), 1);
  thirds (arrays[THREADS], SIZE);
  expect_alike (THREADS + 1);
}

static davit_graph *
pair_from (int first)
{
  davit_graph *graph = davit_graph_new ();
  DAVIT_GRAPH_CALL (graph, thirds, arrays[first], SIZE);
  DAVIT_GRAPH_CALL (graph, thirds, arrays[first + 1], SIZE);
  return graph;
}

static void
nested (void)
{
  davit_graph *graph = davit_graph_new (), *pairs[4];
  for (int i = 0; i < 4; i++)
    {
      pairs[i] = pair_from (2 * i);
      davit_graph_writes (graph, DAVIT_GRAPH_CALL (graph, run, pairs[i]),
                          arrays[2 * i], 2 * sizeof *arrays);
    }
  run_and_free (graph, 20);
  for (int i = 0; i < 4; i++)
    davit_graph_free (pairs[i]);
  expect_alike (8);
}

static void
after_fork (void)
{
  davit_graph *graph = meeting_of (2);
  run (graph);
  int status;
  if (fork () == 0)
    _exit (davit_graph_run (graph));
  EXPECT (wait (&status) > 0 && status == 0);
  davit_graph_free (graph);
}

static void
small (void)
{
  static float halves[2][20 * SIZE];
  davit_graph *graph = davit_graph_new ();
  for (int i = 0; i < 2; i++)
    DAVIT_GRAPH_CALL (graph, thirds, halves[i], 20 * SIZE);
  run_and_free (graph, 1);
  struct stat tasks;
  EXPECT (stat ("/proc/self/task", &tasks) == 0);
  /* A folder has two links of its own.  */
  EXPECT (tasks.st_nlink - 2 > 1 && tasks.st_nlink - 2 < 64);
}

MAIN (CASE (small), CASE (side_by_side), CASE (helping), CASE (host_function),
      CASE (rounding), CASE (nested), CASE (after_fork))
