/* Sets of CPUs.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_CPUS_H
#define DAVIT_LIB_CPUS_H

#include <errno.h>
#include <sched.h>
#include <stdbool.h>

enum
{
  MAX_CPUS = 8192
};

struct cpus
{
  cpu_set_t bits[MAX_CPUS / CPU_SETSIZE];
};

static inline bool
cpus_have (const struct cpus *cpus, int cpu)
{
  return CPU_ISSET_S (cpu, sizeof *cpus, cpus->bits);
}

static inline void
cpus_add (struct cpus *cpus, int cpu)
{
  CPU_SET_S (cpu, sizeof *cpus, cpus->bits);
}

static inline int
cpus_count (const struct cpus *cpus)
{
  return CPU_COUNT_S (sizeof *cpus, cpus->bits);
}

/* The one that this thread is on, or -1.  It leaves errno alone.  */
static inline int
current_cpu (void)
{
  int saved_errno = errno, cpu = sched_getcpu ();
  errno = saved_errno;
  return cpu;
}

/* Whether each of PART is one of the CPUS.  */
bool cpus_include (const struct cpus *cpus, const struct cpus *part);

/* The affinity of THREAD.  None, if that cannot be told.  */
void cpus_of_thread (pid_t thread, struct cpus *);

/* Those that this process may use, whichever thread asks.  Likewise.  */
void cpus_of_process (struct cpus *);

/* Adds those that share a core, or a package, with CPU.  */
void cpus_add_core (struct cpus *, int cpu);
void cpus_add_package (struct cpus *, int cpu);

#endif
