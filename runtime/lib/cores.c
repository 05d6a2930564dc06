/* How many threads this process should use.
   SPDX-License-Identifier: MIT  */

#include "lib/cores.h"

#include <limits.h>
#include <sched.h>
#include <unistd.h>

#include "lib/cgroup.h"
#include "lib/host.h"
#include "lib/settings.h"

enum
{
  MAX_CPUS = 8192
};

/* The lesser of COUNT and LIMIT, where a limit below 1 is none.  */
static long
within (long count, long limit)
{
  return limit >= 1 && limit < count ? limit : count;
}

static long
cores_in_mask (void)
{
  cpu_set_t mask[MAX_CPUS / CPU_SETSIZE];
  return sched_getaffinity (getpid (), sizeof mask, mask) == 0
             ? CPU_COUNT_S (sizeof mask, mask)
             : sysconf (_SC_NPROCESSORS_ONLN);
}

/* Ranks that their launcher did not bind share the machine evenly.  */
static long
cores_of_rank (void)
{
  static const char *const names[]
      = { "OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
          "SLURM_STEP_TASKS_PER_NODE" };
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    {
      long ranks = settings_number (names[i]);
      if (ranks)
        {
          long share = sysconf (_SC_NPROCESSORS_ONLN) / ranks;
          return share > 1 ? share : 1;
        }
    }
  return 0;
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

int
cores_available (void)
{
  long count = settings_number ("DAVIT_THREADS");
  if (!count)
    count = settings_number ("OMP_NUM_THREADS");
  if (!count && !host_forbids_system_calls ())
    count = cgroup_least (within (cores_in_mask (), cores_of_rank ()), "cpu",
                          quota_of_group);
  return count < 1 ? 1 : (int)within (count, MAX_THREADS);
}
