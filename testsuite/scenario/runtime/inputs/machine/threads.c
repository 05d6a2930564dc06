/* Stands between the pool and the system's threads, futexes and clock.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdlib.h>
#include <unistd.h>

#include "lib/host.h"
#include "lib/imports.h"
#include "lib/process.h"
#include "lib/settings.h"
#include "lib/system.h"
#include "machine.h"

struct thread threads[CPUS];
_Thread_local int own_seat;
int threads_started;
bool is_clock_real;

static _Atomic int64_t clock_time = SECOND;
static atomic_long glances;

__typeof__ (now) __real_now;
__typeof__ (sleep_while) __real_sleep_while;
__typeof__ (wake_all) __real_wake_all;
__typeof__ (start_thread) __real_start_thread;

int64_t
__wrap_now (void)
{
  long glance = glances;
  int64_t time = is_clock_real ? __real_now () : clock_time;
  threads[own_seat].glance = glance;
  return time;
}

/* On its way to sleep a worker looks at the clock twice.  */
void
await_idleness (void)
{
  for (int look = 0; look < 3; look++)
    {
      long glance = ++glances;
      for (struct thread *it = threads + 1; it <= threads + threads_started;
           it++)
        while (!it->is_asleep && it->glance != glance)
          usleep (20);
    }
}

void
let_time_pass (int64_t nanoseconds)
{
  await_idleness ();
  clock_time += nanoseconds;
  await_idleness ();
}

/* No worker tires of waiting.  */
bool
__wrap_sleep_while (atomic_uint *word, unsigned value, int64_t deadline)
{
  if (*word != value)
    return true;
  threads[own_seat].is_asleep = true;
  __real_sleep_while (word, value, INT64_MAX);
  threads[own_seat].is_asleep = false;
  return true;
}

void
__wrap_wake_all (atomic_uint *word)
{
  threads[own_seat].wakes++;
  __real_wake_all (word);
}

static struct start
{
  void *(*body) (void *);
  void *argument;
} starts[CPUS];

static void *
begin (void *argument)
{
  struct start *start = argument;
  own_seat = (int)(start - starts);
  return start->body (start->argument);
}

bool
__wrap_start_thread (void *(*body) (void *), void *argument, size_t bytes,
                     int cpu)
{
  int seat = ++threads_started;
  threads[seat].cpu = threads[seat].first_cpu = cpu;
  starts[seat] = (struct start){ body, argument };
  return __real_start_thread (begin, &starts[seat], 1 << 18, -1);
}

/* The rest of libdavit, in a program that gives it nothing to object to.  */

#define STUB(type, name, parameters, ...)                                     \
  type name parameters { return __VA_ARGS__; }

struct settings settings;
atomic_uint imports_found;
STUB (unsigned, imports_of, (const void *address), 0)
STUB (davit_reason, host_forbids_system_calls, (void), DAVIT_REASON_NONE)
STUB (davit_reason, host_forbids_libc, (void), DAVIT_REASON_NONE)
STUB (davit_reason, host_forbids_helpers, (void), DAVIT_REASON_NONE)
STUB (bool, host_wants_solitude, (int workers), false)
STUB (size_t, host_spare_bytes, (void), SIZE_MAX)
STUB (struct caller, process_come_in, (void), (struct caller){ 0 })
STUB (void, process_go_out, (struct caller caller), )
STUB (int, settings_number, (const char *name),
      getenv (name) ? (int)strtol (getenv (name), NULL, 10) : 0)
