/* The CPUs on which workers start and wake.
   SPDX-License-Identifier: MIT

   A small launch uses the first seats, so those get a core each, in the
   caller's package before the next.  SMT siblings come last.

   A worker is not pinned.  The kernel leaves it where it is while that CPU is
   free, and knows better than we do when another program wants it.  But it
   likes to wake a thread on its waker's CPU, where a worker is of no use.  */

#include "lib/homes.h"

#include <string.h>

#include "lib/cores.h"
#include "lib/cpus.h"

/* Homes are chosen as they are needed, since each costs a file.  */
static struct
{
  struct cpus allowed, taken;
  struct cpus crowded;  /* On the cores that have had a seat in this round.  */
  struct cpus packages; /* Those that have had one, likewise.  */
  int count;
  short homes[MAX_THREADS];
} plan;

static void
take (int cpu)
{
  plan.homes[plan.count++] = (short)cpu;
  if (cpu < 0)
    return;
  cpus_add (&plan.taken, cpu);
  cpus_add_core (&plan.crowded, cpu);
  if (!cpus_have (&plan.packages, cpu))
    cpus_add_package (&plan.packages, cpu);
}

/* The first CPU of WITHIN, from the caller's on, that has a core to itself in
   this round; or -1.  */
static int
find_free (const struct cpus *within)
{
  for (int step = 1; step <= MAX_CPUS; step++)
    {
      int cpu = (plan.homes[0] + step) % MAX_CPUS;
      if (cpus_have (within, cpu) && cpus_have (&plan.allowed, cpu)
          && !cpus_have (&plan.taken, cpu) && !cpus_have (&plan.crowded, cpu))
        return cpu;
    }
  return -1;
}

static void
start_round (void)
{
  memset (&plan.crowded, 0, sizeof plan.crowded);
  memset (&plan.packages, 0, sizeof plan.packages);
}

static int
next_home (void)
{
  int cpu = find_free (&plan.packages);
  if (cpu < 0)
    cpu = find_free (&plan.allowed);
  if (cpu >= 0)
    return cpu;
  start_round ();
  return find_free (&plan.allowed);
}

void
homes_survey (void)
{
  struct cpus allowed;
  cpus_of_process (&allowed);
  if (plan.count && memcmp (&allowed, &plan.allowed, sizeof allowed) == 0)
    return;
  memset (&plan, 0, sizeof plan);
  plan.allowed = allowed;
  take (current_cpu ());
}

int
home_of (int seat)
{
  while (plan.count <= seat)
    take (next_home ());
  /* If the caller has moved there, its own is free.  */
  return plan.homes[plan.homes[seat] == current_cpu () ? 0 : seat];
}

void
home_leave (void)
{
  sched_setaffinity (0, sizeof plan.allowed, plan.allowed.bits);
}

bool
sleep_away_from (int cpu, atomic_uint *word, unsigned value, int64_t deadline)
{
  struct cpus before, after;
  cpus_of_thread (0, &before);
  struct cpus others = before;
  CPU_CLR_S (cpu, sizeof others, others.bits);
  sched_setaffinity (0, sizeof others, others.bits);
  bool is_woken = sleep_while (word, value, deadline);
  /* The user may have moved the process meanwhile.  */
  cpus_of_thread (0, &after);
  if (memcmp (&after, &others, sizeof after) == 0)
    sched_setaffinity (0, sizeof before, before.bits);
  return is_woken;
}
