/* How many threads this process should use.
   SPDX-License-Identifier: MIT  */

#include "lib/cores.h"

#define DAVIT_BUILDING_LIBRARY_
#include <davit.h>
#include <limits.h>
#include <unistd.h>

#include "lib/cgroup.h"
#include "lib/cpus.h"
#include "lib/export.h"
#include "lib/host.h"
#include "lib/ranks.h"
#include "lib/settings.h"
#include "lib/system.h"

/* By the program, and by its surroundings.  Zero until then.  */
static atomic_int chosen, given;

/* The lesser of COUNT and LIMIT, where a limit below 1 is none.  */
static long
within (long count, long limit)
{
  return limit >= 1 && limit < count ? limit : count;
}

static long
quota_of_group (const char *group, bool unified)
{
  long quota
      = cgroup_read (group, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
  if (quota <= 0)
    return LONG_MAX;
  long period = cgroup_read (group, unified ? "cpu.max" : "cpu.cfs_period_us",
                             unified);
  return period > 0 ? (quota - 1) / period + 1 : LONG_MAX;
}

/* A job has what its launcher has, unless that is bound more tightly than this
   rank, which has the CPUs OWN.  */
static long
cores_of_job (const struct ranks *ranks, const struct cpus *own)
{
  long count = within (sysconf (_SC_NPROCESSORS_ONLN), ranks->cpus);
  if (!ranks->launcher)
    return count;
  struct cpus job;
  cpus_of_thread (ranks->launcher, &job);
  if (cpus_include (&job, own))
    count = within (count, cpus_count (&job));
  return cgroup_least (ranks->launcher, count, "cpu", quota_of_group);
}

static long
cores_of_process (void)
{
  struct cpus own;
  cpus_of_process (&own);
  long count = cpus_count (&own);
  if (!count)
    count = sysconf (_SC_NPROCESSORS_ONLN);
  struct ranks ranks = ranks_find ();
  if (ranks.count)
    {
      long share = cores_of_job (&ranks, &own) / ranks.count;
      count = within (count, share > 1 ? share : 1);
    }
  return cgroup_least (0, count, "cpu", quota_of_group);
}

int
cores_known (void)
{
  int count = PEEK (chosen);
  return count ? count : PEEK (given);
}

int
cores_available (void)
{
  long count = cores_known ();
  if (count)
    return (int)count;
  count = settings_number ("DAVIT_THREADS");
  if (!count)
    count = settings_number ("OMP_NUM_THREADS");
  if (!count && !host_forbids_system_calls ())
    count = cores_of_process ();
  count = count < 1 ? 1 : within (count, MAX_THREADS);
  POKE (given, (int)count);
  return (int)count;
}

EXPORT int
davit_set_threads (int count)
{
  return atomic_exchange (&chosen,
                          count < 1 ? 0 : (int)within (count, MAX_THREADS));
}

/* The child counts its cores afresh.  */
void
cores_after_fork (void)
{
  POKE (given, 0);
}
