/* How many threads this process should use.
   SPDX-License-Identifier: MIT  */

#include "lib/cores.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/path.h"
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

/* The number that is word INDEX, 0 or 1, of a control file; or 0.  */
static long
read_control (const char *group, const char *name, int index)
{
  char *path = davit_path_join (group, name);
  FILE *file = path ? fopen (path, "re") : NULL;
  free (path);
  if (!file)
    return 0;
  char line[64];
  const char *word = fgets (line, sizeof line, file);
  fclose (file);
  if (word && index)
    word = strchr (word, ' ');
  return word ? strtol (word, NULL, 10) : 0;
}

static long
quota_of_group (const char *group, bool unified)
{
  long quota
      = read_control (group, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
  if (quota <= 0)
    return 0;
  long period = read_control (group, unified ? "cpu.max" : "cpu.cfs_period_us",
                              unified);
  return period > 0 ? (quota - 1) / period + 1 : 0;
}

/* COUNT, cut to the quota of GROUP and of each group above it.  */
static long
within_hierarchy (long count, const char *group, bool unified)
{
  const char *root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
  char *path;
  if (asprintf (&path, "%s%s/", root, strcmp (group, "/") ? group : "") < 0)
    return count;
  for (char *slash; (slash = strrchr (path + strlen (root), '/'));)
    {
      *slash = 0;
      count = within (count, quota_of_group (path, unified));
    }
  free (path);
  return count;
}

/* LINE is "ID:CONTROLLER,...:GROUP", and names none for version 2.  */
static long
within_membership (long count, char *line)
{
  strsep (&line, ":");
  char *controllers = strsep (&line, ":");
  const char *group = strsep (&line, "\n");
  if (!group)
    return count;
  if (!*controllers)
    return within_hierarchy (count, group, true);
  while (controllers)
    if (strcmp (strsep (&controllers, ","), "cpu") == 0)
      return within_hierarchy (count, group, false);
  return count;
}

static long
within_quota (long count)
{
  FILE *file = fopen ("/proc/self/cgroup", "re");
  if (!file)
    return count;
  char *line = NULL;
  for (size_t size = 0; getline (&line, &size, file) > 0;)
    count = within_membership (count, line);
  free (line);
  fclose (file);
  return count;
}

int
cores_available (void)
{
  long count = settings_number ("DAVIT_THREADS");
  if (!count)
    count = settings_number ("OMP_NUM_THREADS");
  if (!count)
    count = within_quota (within (cores_in_mask (), cores_of_rank ()));
  return count < 1 ? 1 : (int)within (count, MAX_THREADS);
}
