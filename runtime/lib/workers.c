/* Starting, stopping and dismissing the worker threads.
   SPDX-License-Identifier: MIT  */

#include "lib/workers.h"

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <string.h>
#include <sys/syscall.h>

#include "lib/cores.h"
#include "lib/homes.h"
#include "lib/host.h"
#include "lib/intercept.h"
#include "lib/machine.h"
#include "lib/process.h"
#include "lib/seats.h"
#include "lib/system.h"

/* How long after a failure to start a thread the next try comes.  */
#define RETRY_TIME SECOND

/* A worker that is not stopped by then has no core, and stops when it gets
   one.  */
#define STOPPING_TIME (100 * MICROSECOND)

enum
{
  /* Kernels were written for the main thread's stack.  */
  USUAL_STACK_BYTES = 8 << 20,
  MAX_STACK_BYTES = 256 << 20
};

enum order
{
  ORDER_WORK,
  ORDER_STOP,
  ORDER_LEAVE
};

enum motion
{
  RUNNING,
  INTERRUPTED,
  STOPPED
};

/* One for each seat but the caller's.  */
static struct worker
{
  atomic_bool exists;
  atomic_int thread; /* Its id, while it heeds interruptions.  */
  atomic_int last_thread;
  _Atomic enum motion motion;
} workers[MAX_THREADS];

static struct
{
  atomic_int count;
  atomic_uint order;
  int last;             /* No later seat has had a worker.  */
  int seated;           /* The seats up to this have workers, */
  atomic_bool has_left; /* unless one has left since.  */
  int64_t next_start;
  davit_reason no_start; /* Why the last try failed.  */
} crew;

/* What a worker knows of itself.  */
static _Thread_local struct self
{
  struct worker *worker;
  sigjmp_buf way_out;
} *volatile this_thread __attribute__ ((tls_model ("initial-exec")));

static void
heed_order (void)
{
  struct self *self = this_thread;
  if (!self)
    return;
  do
    {
      self->worker->motion = STOPPED;
      sleep_while (&crew.order, ORDER_STOP, INT64_MAX);
      self->worker->motion = RUNNING;
    }
  while (crew.order == ORDER_STOP);
  if (crew.order == ORDER_LEAVE)
    {
      this_thread = NULL;
      siglongjmp (self->way_out, 1);
    }
}

static void *
work (void *argument)
{
  struct self self = { .worker = argument };
  home_leave ();
  pthread_setname_np (pthread_self (), "davit-worker");
  if (!sigsetjmp (self.way_out, false))
    {
      this_thread = &self;
      self.worker->last_thread = self.worker->thread
          = (int)KERNEL_CALL (SYS_gettid);
      heed_order ();
      seat_serve ((int)(self.worker - workers));
      this_thread = NULL;
    }
  self.worker->thread = 0;
  self.worker->exists = false;
  crew.has_left = true;
  crew.count--;
  return NULL;
}

/* Starting.  */

int
workers_count (void)
{
  return PEEK (crew.count);
}

int
workers_seated (int wanted)
{
  if (PEEK (crew.has_left) && atomic_exchange (&crew.has_left, false))
    crew.seated = 0;
  while (crew.seated < wanted && workers[crew.seated + 1].exists)
    crew.seated++;
  return crew.seated < wanted ? crew.seated : wanted;
}

static size_t
stack_bytes (size_t spare)
{
  rlim_t own = soft_limit (RLIMIT_STACK);
  if (own == RLIM_INFINITY && spare != SIZE_MAX)
    own = USUAL_STACK_BYTES;
  /* A variant's frames are larger than the source's.  */
  size_t bytes = own < MAX_STACK_BYTES / 2 ? 2 * own : MAX_STACK_BYTES;
  return spare == SIZE_MAX && bytes < 2UL * USUAL_STACK_BYTES
             ? 2UL * USUAL_STACK_BYTES
             : bytes;
}

static bool
fill_seat (int seat, size_t bytes)
{
  if (seat > crew.last)
    crew.last = seat;
  workers[seat].exists = true;
  crew.count++;
  seat_open (seat);
  if (start_thread (work, &workers[seat], bytes, home_of (seat)))
    return true;
  seat_close (seat);
  crew.count--;
  workers[seat].exists = false;
  return false;
}

/* False if there is no room for as many as WANTED.  */
static bool
fill_seats (int wanted)
{
  size_t spare = host_spare_bytes (), bytes = stack_bytes (spare);
  if (!crew.count)
    homes_survey ();
  for (int seat = 1; seat <= wanted; seat++)
    if (!workers[seat].exists
        && ((size_t)seat * (bytes / 2) > spare || !fill_seat (seat, bytes)))
      return false;
  return true;
}

davit_reason
workers_start (int wanted)
{
  if (now () < crew.next_start)
    return crew.no_start;
  struct status status = status_get ();
  crew.no_start = host_forbids_libc ();
  if (!crew.no_start)
    {
      struct caller caller = process_come_in ();
      if (!fill_seats (wanted))
        crew.no_start = DAVIT_REASON_NO_RESOURCES;
      process_go_out (caller);
    }
  if (crew.no_start && crew.no_start != DAVIT_REASON_IN_HANDLER)
    crew.next_start = now () + RETRY_TIME;
  status_set (status);
  return crew.no_start;
}

/* Orders.  */

bool
workers_stop (void)
{
  bool were_working = atomic_exchange (&crew.order, ORDER_STOP) == ORDER_WORK;
  int64_t deadline = 0;
  for (struct worker *it = workers + 1; it <= workers + crew.last; it++)
    {
      enum motion running = RUNNING;
      int thread = it->thread;
      if (thread
          && atomic_compare_exchange_strong (&it->motion, &running,
                                             INTERRUPTED))
        {
          intercept_interrupt (thread, heed_order);
          deadline = now () + STOPPING_TIME;
        }
    }
  for (struct worker *it = workers + 1; it <= workers + crew.last; it++)
    while (it->thread && it->motion == INTERRUPTED && now () < deadline)
      spin_pause ();
  return were_working;
}

static void
give_order (enum order order)
{
  crew.order = order;
  wake_all (&crew.order);
}

void
workers_resume (void)
{
  give_order (ORDER_WORK);
}

void
workers_dismiss (void)
{
  signal_set blocked = signals_defer (), pending;
  give_order (ORDER_LEAVE);
  for (int seat = 1; seat <= crew.last; seat++)
    seat_close (seat);
  long process = KERNEL_CALL (SYS_getpid);
  for (struct worker *it = workers + 1; it <= workers + crew.last; it++)
    {
      while (
          crew.count
          || (it->last_thread
              && KERNEL_CALL (SYS_tgkill, process, it->last_thread, 0) == 0))
        sched_yield ();
      it->last_thread = 0;
    }
  /* This takes the lock under which the last is struck off.  */
  KERNEL_CALL (SYS_rt_sigpending, &pending, sizeof pending);
  seats_clear (crew.last + 1);
  crew.order = ORDER_WORK;
  signals_unblock (blocked);
}

void
workers_after_fork (void)
{
  seats_clear (crew.last + 1);
  memset (workers, 0, (size_t)(crew.last + 1) * sizeof *workers);
  memset (&crew, 0, sizeof crew);
}
