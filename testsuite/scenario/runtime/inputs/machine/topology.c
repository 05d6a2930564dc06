/* Answers what the pool asks about CPUs, of the kernel and of OpenMP.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "machine.h"

/* A script stands between this process and its launcher.  */
enum
{
  LAUNCHER = 1 << 23,
  WRAPPER
};

struct topology topology
    = { .packages = 2, .siblings = 2, .own = { 0, CPUS } };

int
core_of (int cpu)
{
  return topology.are_siblings_adjacent ? cpu / topology.siblings
                                        : cpu % (CPUS / topology.siblings);
}

/* They alternate, as on some machines they do.  */
int
package_of (int cpu)
{
  return core_of (cpu) % topology.packages;
}

static void
list_siblings (char *line, int cpu, int (*owner_of) (int))
{
  for (int other = 0; other < CPUS; other++)
    if (owner_of (other) == owner_of (cpu))
      {
        int first = other;
        while (other + 1 < CPUS && owner_of (other + 1) == owner_of (cpu))
          other++;
        line += first == other ? sprintf (line, "%d,", first)
                               : sprintf (line, "%d-%d,", first, other);
      }
  line[-1] = 0;
}

static bool
is_about (const char *path, int process)
{
  return strtol (path + strlen ("/proc/"), NULL, 10) == process;
}

bool
__wrap_for_each_line (const char *path, void (*visit) (char *, void *),
                      void *context)
{
  static const char cpus[] = "/sys/devices/system/cpu/cpu";
  char line[4 * CPUS + 1];
  if (strstr (path, cpus))
    list_siblings (line, (int)strtol (path + strlen (cpus), NULL, 10),
                   strstr (path, "thread_siblings") ? core_of : package_of);
  else if (is_about (path, LAUNCHER))
    sprintf (line, "0::/job");
  else if (strcmp (path, "/sys/fs/cgroup/job/cpu.max") == 0)
    sprintf (line, "%d 1000", 1000 * topology.launchers_quota);
  else
    return false;
  visit (line, context);
  return true;
}

long
__wrap_number_after (const char *path, const char *key, long fallback)
{
  if (!is_about (path, WRAPPER))
    return fallback;
  return strcmp (key, "PPid:") == 0 ? LAUNCHER : 1;
}

pid_t
__wrap_getppid (void)
{
  return WRAPPER;
}

long
__wrap_sysconf (int name)
{
  return CPUS;
}

int
__wrap_sched_getcpu (void)
{
  return own_seat ? threads[own_seat].cpu : topology.callers_cpu;
}

/* The calling thread has bound itself.  */
int
__wrap_sched_getaffinity (pid_t thread, size_t bytes, cpu_set_t *set)
{
  struct range range = thread == LAUNCHER ? topology.launchers
                       : thread           ? topology.own
                                : (struct range){ topology.callers_cpu, 1 };
  CPU_ZERO_S (bytes, set);
  for (int i = 0; i < range.count; i++)
    CPU_SET_S (range.first + i, bytes, set);
  if (own_seat)
    *set = threads[own_seat].cpus;
  return 0;
}

int
__wrap_sched_setaffinity (pid_t thread, size_t bytes, const cpu_set_t *set)
{
  struct thread *self = &threads[own_seat];
  self->cpus = *set;
  while (!CPU_ISSET (self->cpu, set))
    self->cpu = (self->cpu + 1) % CPUS;
  return 0;
}

int
omp_get_proc_bind (void)
{
  return topology.places.count > 0;
}

int
omp_get_num_places (void)
{
  return topology.places.count;
}

int
omp_get_place_num_procs (int place)
{
  return 1;
}

void
omp_get_place_proc_ids (int place, int *ids)
{
  *ids = topology.places.first + place;
}
