/* The job of which this process may be one rank, under MPI or Slurm.
   SPDX-License-Identifier: MIT  */

#include "lib/ranks.h"

#include <stdio.h>
#include <unistd.h>

#include "lib/settings.h"
#include "lib/system.h"

enum
{
  MAX_WRAPPERS = 16
};

/* The variables that each launcher sets.  */
static const struct
{
  const char *count, *cpus;
} launchers[] = { { "OMPI_COMM_WORLD_LOCAL_SIZE", NULL },
                  { "MPI_LOCALNRANKS", NULL },
                  { "SLURM_STEP_TASKS_PER_NODE", "SLURM_CPUS_ON_NODE" } };

static long
read_field (pid_t process, const char *file, const char *key)
{
  char path[40];
  snprintf (path, sizeof path, "/proc/%d/%s", process, file);
  return number_after (path, key, 0);
}

/* The scripts that wrap a rank have its VARIABLE too.  */
static pid_t
find_launcher (const char *variable)
{
  char key[40];
  snprintf (key, sizeof key, "%s=", variable);
  pid_t process = getppid ();
  for (int depth = 0; depth < MAX_WRAPPERS; depth++)
    {
      if (!read_field (process, "environ", key))
        return process;
      process = (pid_t)read_field (process, "status", "PPid:");
    }
  return 0;
}

struct ranks
ranks_find (void)
{
  for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++)
    {
      int count = settings_number (launchers[i].count);
      const char *cpus = launchers[i].cpus;
      if (count)
        return (struct ranks){ count, cpus ? settings_number (cpus) : 0,
                               find_launcher (launchers[i].count) };
    }
  return (struct ranks){ 0 };
}
