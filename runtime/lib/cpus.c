/* Sets of CPUs.
   SPDX-License-Identifier: MIT  */

#include "lib/cpus.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/system.h"

/* Present when the program uses OpenMP.  */
#define OPENMP __attribute__ ((weak, visibility ("default")))
extern int omp_get_proc_bind (void) OPENMP;
extern int omp_get_num_places (void) OPENMP;
extern int omp_get_place_num_procs (int place) OPENMP;
extern void omp_get_place_proc_ids (int place, int *ids) OPENMP;

bool
cpus_include (const struct cpus *cpus, const struct cpus *part)
{
  struct cpus both;
  CPU_AND_S (sizeof both, both.bits, cpus->bits, part->bits);
  return memcmp (&both, part, sizeof both) == 0;
}

void
cpus_of_thread (pid_t thread, struct cpus *cpus)
{
  if (sched_getaffinity (thread, sizeof *cpus, cpus->bits) != 0)
    memset (cpus, 0, sizeof *cpus);
}

static void
add_place (struct cpus *cpus, int place)
{
  int count = omp_get_place_num_procs (place);
  int *ids = calloc ((size_t)count, sizeof *ids);
  if (!ids)
    return;
  omp_get_place_proc_ids (place, ids);
  for (int i = 0; i < count; i++)
    cpus_add (cpus, ids[i]);
  free (ids);
}

/* They are the main thread's.  But OpenMP may have bound that to its first
   place, before libdavit could look, and then only its places tell.  */
void
cpus_of_process (struct cpus *cpus)
{
  cpus_of_thread (getpid (), cpus);
  if (!omp_get_num_places || !omp_get_proc_bind ())
    return;
  struct cpus first = { 0 };
  add_place (&first, 0);
  if (memcmp (&first, cpus, sizeof first) == 0)
    for (int place = 1; place < omp_get_num_places (); place++)
      add_place (cpus, place);
}

/* LIST is like "0-3,8".  */
static void
add_list (char *list, void *cpus)
{
  for (char *range; (range = strsep (&list, ",")) && *range;)
    {
      long cpu = strtol (range, &range, 10);
      long last = *range == '-' ? strtol (range + 1, NULL, 10) : cpu;
      for (; cpu <= last && cpu < MAX_CPUS; cpu++)
        cpus_add (cpus, (int)cpu);
    }
}

static void
add_siblings (struct cpus *cpus, int cpu, const char *kind)
{
  char path[80];
  snprintf (path, sizeof path,
            "/sys/devices/system/cpu/cpu%d/topology/%s_siblings_list", cpu,
            kind);
  cpus_add (cpus, cpu);
  for_each_line (path, add_list, cpus);
}

void
cpus_add_core (struct cpus *cpus, int cpu)
{
  add_siblings (cpus, cpu, "thread");
}

void
cpus_add_package (struct cpus *cpus, int cpu)
{
  add_siblings (cpus, cpu, "core");
}
