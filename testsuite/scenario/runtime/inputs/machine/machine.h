/* A machine with 256 CPUs, for the pool's own source to run on.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef MACHINE_H
#define MACHINE_H

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum
{
  CPUS = 256
};

/* topology.c: the CPUs, and who may use them.  */

struct range
{
  int first, count;
};

extern struct topology
{
  int packages, siblings;
  bool are_siblings_adjacent; /* Else each core is listed before any is again.
                               */
  int callers_cpu;
  struct range own, launchers; /* Affinity masks.  */
  struct range places;         /* OpenMP's, of one CPU each.  */
  int launchers_quota;
} topology;

int core_of (int cpu);
int package_of (int cpu);

/* threads.c: threads, by their seats, and a clock that moves when told to.  */

extern struct thread
{
  int first_cpu;
  atomic_int cpu;
  cpu_set_t cpus;
  atomic_bool is_asleep;
  atomic_long glance; /* The last call of await_idleness that it saw.  */
  atomic_int wakes;   /* Of other threads.  */
} threads[CPUS];

extern _Thread_local int own_seat;
extern int threads_started;
extern bool is_clock_real;

/* Returns when each worker is asleep, or has seen the time.  */
void await_idleness (void);
void let_time_pass (int64_t nanoseconds);

/* caches.c: lines that pass from one thread's cache to another's.  */

struct traffic
{
  int transfers;
  int threads;      /* That had any.  */
  int most_writers; /* Of one line.  */
};

/* What there has been since the last call.  */
struct traffic take_traffic (void);

#endif
