/* Usage: chooses CASE.  A program that has its own ideas about threads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <davit.h>
#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "cases.h"

static struct arrays arrays;

static void
sets_five (void)
{
  REQUIRE (davit_set_threads (5) == 0);
  REQUIRE (step_is_right (&arrays, LARGE));
}

static void
sets_one_later (void)
{
  sets_five ();
  REQUIRE (davit_set_threads (1) == 5);
  REQUIRE (step_is_right (&arrays, LARGE));
}

static void
sets_nonsense (void)
{
  davit_set_threads (1 << 30);
  REQUIRE (davit_set_threads (-1) == 1024);
  REQUIRE (step_is_right (&arrays, LARGE));
}

static void
is_bound (void)
{
  cpu_set_t own, workers;
  int found = 0;
  REQUIRE (sched_getaffinity (0, sizeof own, &own) == 0
           && CPU_COUNT (&own) == 1 && step_is_right (&arrays, LARGE));
  DIR *threads = opendir ("/proc/self/task");
  for (struct dirent *entry; (entry = readdir (threads));)
    {
      pid_t thread = (pid_t)strtol (entry->d_name, NULL, 10);
      if (thread && thread != getpid () && thread != gettid ()
          && sched_getaffinity (thread, sizeof workers, &workers) == 0)
        {
          REQUIRE (!CPU_EQUAL (&workers, &own));
          found++;
        }
    }
  closedir (threads);
  REQUIRE (found);
}

static void *
bind_and_call (void *unused)
{
  cpu_set_t one = { 0 };
  CPU_SET (sched_getcpu (), &one);
  REQUIRE (sched_setaffinity (0, sizeof one, &one) == 0);
  is_bound ();
  return unused;
}

static void
calls_from_bound_thread (void)
{
  pthread_t thread;
  REQUIRE (pthread_create (&thread, NULL, bind_and_call, NULL) == 0
           && pthread_join (thread, NULL) == 0);
}

RUN_CASES (CASE (sets_five), CASE (sets_one_later), CASE (sets_nonsense),
           CASE (is_bound), CASE (calls_from_bound_thread))
