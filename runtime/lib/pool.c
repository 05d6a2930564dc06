/* The worker threads.
   SPDX-License-Identifier: MIT

   Each thread has a seat, and a launch deals a run of chunks to each seat.  A
   thread takes chunks from the front of its own run, and then from the back of
   the others'.  The caller, in seat 0, waits for chunks and never for threads,
   so a worker that is asleep, starved or missing only costs its help.

   A thread reads the task only once it has claimed a chunk.  The launch cannot
   end before that chunk does, so a late worker never sees a stale one.

   A signal handler on the caller must find the loops standing still.  A brief
   call puts signals off.  Otherwise the workers are stopped for as long as a
   handler runs, and dismissed if it jumps out.  */

#include "lib/pool.h"

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#include "lib/ambient.h"
#include "lib/cores.h"
#include "lib/host.h"
#include "lib/imports.h"
#include "lib/intercept.h"
#include "lib/machine.h"
#include "lib/process.h"
#include "lib/settings.h"
#include "lib/system.h"

/* An idle worker spins, then sleeps, and then leaves, so that it does not keep
   alive a program whose own threads have all ended.  */
#define SPIN_TIME (200 * MICROSECOND)
#define SLEEP_TIME SECOND

/* The caller never yields, since it might not get its core back for a while.
 */
#define CALLER_SPIN_TIME (100 * MICROSECOND)

/* How long after a failure to start a thread the next try comes.  */
#define RETRY_TIME SECOND

/* The longest call for which signals are put off.  */
#define BRIEF_TIME MILLISECOND

/* A worker that is not stopped by then has no core, and stops when it gets
   one.  */
#define STOPPING_TIME (100 * MICROSECOND)

/* The work that pays for a thread that serves only one call.  */
#define PASSING_TIME (150 * MICROSECOND)

enum
{
  /* Kernels were written for the main thread's stack.  */
  USUAL_STACK_BYTES = 8 << 20,
  MAX_STACK_BYTES = 256 << 20,
  SPINS_BETWEEN_CHECKS = 256,
  MAX_DEAL = 1 << 30,
  SLEEPER = 1 /* The bit of a futex word that asks for a wake-up.  */
};

struct job
{
  davit_task *task;
  void *context;
  int64_t first_chunk;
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

/* Prefetchers fetch cache lines in pairs.  */
struct seat
{
  /* The next chunk in the low half, and the end in the high.  */
  alignas (2 * CACHE_LINE) _Atomic uint64_t run;
  struct job job;
  atomic_bool taken;
  atomic_int thread; /* Its id, while it heeds interruptions.  */
  atomic_int last_thread;
  _Atomic enum motion motion;
};

static struct
{
  alignas (2 * CACHE_LINE) struct seat *seats;
  int threads;
  atomic_uint alarm; /* Idle workers sleep on it.  */
  atomic_int workers;
  atomic_uint order;

  /* Twice the chunks that are not done; the caller sleeps on it.  */
  alignas (2 * CACHE_LINE) atomic_uint unfinished;
  struct ambient ambient;

  alignas (2 * CACHE_LINE) atomic_bool busy;
  struct lease *lease;
  int64_t next_start;
  davit_reason no_start; /* Why the last try failed.  */
  bool is_passing;       /* Workers leave at the end of each call.  */
} pool;

static _Thread_local struct pool_share *share
    __attribute__ ((tls_model ("initial-exec")));

/* What a worker knows of itself.  */
static _Thread_local struct worker
{
  struct seat *seat;
  sigjmp_buf way_out;
} *volatile worker_self __attribute__ ((tls_model ("initial-exec")));

/* Present when the program uses OpenMP.  */
extern int omp_in_parallel (void)
    __attribute__ ((weak, visibility ("default")));

static bool
has_chunks (uint64_t run)
{
  return (uint32_t)run < run >> 32;
}

static bool
claim (struct seat *seat, bool own, uint32_t *chunk)
{
  uint64_t run = PEEK (seat->run);
  while (has_chunks (run))
    if (atomic_compare_exchange_weak (
            &seat->run, &run, own ? run + 1 : run - (UINT64_C (1) << 32)))
      {
        *chunk = own ? (uint32_t)run : (uint32_t)(run >> 32) - 1;
        return true;
      }
  return false;
}

/* Runs chunks as WORKER until none is left to claim, and counts them.  The
   first starts the STINT, unless that has started.  */
static unsigned
run_chunks (int worker, struct stint *stint)
{
  unsigned done = 0;
  for (int step = 0, at = worker; step < pool.threads; step++)
    {
      struct seat *seat = &pool.seats[at];
      for (uint32_t chunk; claim (seat, step == 0, &chunk); done++)
        {
          const struct job *job = &seat->job;
          if (!stint->ambient)
            *stint = ambient_join (&pool.ambient);
          job->task (job->context, job->first_chunk + chunk, worker);
          ambient_note (stint, chunk);
        }
      at = at + 1 < pool.threads ? at + 1 : 0;
    }
  return done;
}

static void
help (int worker)
{
  struct stint stint = { 0 };
  unsigned done = run_chunks (worker, &stint);
  if (!done)
    return;
  ambient_leave (&stint);
  if (atomic_fetch_sub (&pool.unfinished, 2 * done) == 2 * done + SLEEPER)
    wake_all (&pool.unfinished);
}

struct spin
{
  int64_t time;
  bool yields; /* Whether to let other threads have the core meanwhile.  */
  unsigned count;
  int64_t deadline;
};

/* Lets a moment pass.  False once it is time to sleep instead.  */
static bool
keep_spinning (struct spin *spin)
{
  spin_pause ();
  if (++spin->count % SPINS_BETWEEN_CHECKS != 0)
    return true;
  if (spin->yields)
    sched_yield ();
  if (!spin->deadline)
    spin->deadline = now () + spin->time;
  return now () < spin->deadline;
}

/* False if no launch came, or the workers are to leave.  */
static bool
await_launch (struct seat *seat)
{
  for (struct spin spin = { .time = SPIN_TIME, .yields = true };
       keep_spinning (&spin);)
    if (has_chunks (PEEK (seat->run)))
      return true;
    else if (PEEK (pool.order) == ORDER_LEAVE)
      return false;
  unsigned alarm = atomic_fetch_or (&pool.alarm, SLEEPER) | SLEEPER;
  return pool.order != ORDER_LEAVE
         && (has_chunks (seat->run)
             || sleep_while (&pool.alarm, alarm, now () + SLEEP_TIME));
}

/* Either a worker sees the news, or this sees that it sleeps.  */
static void
sound_alarm (void)
{
  if (atomic_fetch_add (&pool.alarm, 0) & SLEEPER)
    {
      pool.alarm++;
      wake_all (&pool.alarm);
    }
}

/* Starting, stopping and dismissing workers.  */

static void
heed_order (void)
{
  struct worker *self = worker_self;
  if (!self)
    return;
  do
    {
      self->seat->motion = STOPPED;
      sleep_while (&pool.order, ORDER_STOP, INT64_MAX);
      self->seat->motion = RUNNING;
    }
  while (pool.order == ORDER_STOP);
  if (pool.order == ORDER_LEAVE)
    {
      worker_self = NULL;
      siglongjmp (self->way_out, 1);
    }
}

static void *
work (void *argument)
{
  struct worker self = { .seat = argument };
  pthread_setname_np (pthread_self (), "davit-worker");
  if (!sigsetjmp (self.way_out, false))
    {
      worker_self = &self;
      self.seat->last_thread = self.seat->thread
          = (int)KERNEL_CALL (SYS_gettid);
      heed_order ();
      do
        help ((int)(self.seat - pool.seats));
      while (await_launch (self.seat));
      worker_self = NULL;
    }
  self.seat->thread = 0;
  self.seat->taken = false;
  pool.workers--;
  return NULL;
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

/* False if there is no room for as many as WANTED.  */
static bool
fill_seats (int wanted)
{
  size_t spare = host_spare_bytes (), bytes = stack_bytes (spare);
  for (int i = 1; i <= wanted; i++)
    if (!atomic_exchange (&pool.seats[i].taken, true))
      {
        if ((size_t)i * (bytes / 2) > spare
            || !start_thread (work, &pool.seats[i], bytes))
          {
            pool.seats[i].taken = false;
            return false;
          }
        pool.workers++;
      }
  return true;
}

static void
start_workers (int wanted)
{
  if (pool.workers >= wanted || now () < pool.next_start)
    return;
  struct status status = status_get ();
  pool.no_start = host_forbids_libc ();
  if (!pool.no_start)
    {
      struct caller caller = process_come_in ();
      if (!fill_seats (wanted))
        pool.no_start = DAVIT_REASON_NO_RESOURCES;
      process_go_out (caller);
    }
  if (pool.no_start && pool.no_start != DAVIT_REASON_IN_HANDLER)
    pool.next_start = now () + RETRY_TIME;
  status_set (status);
}

static bool
stop_workers (void)
{
  bool were_working = atomic_exchange (&pool.order, ORDER_STOP) == ORDER_WORK;
  int64_t deadline = 0;
  for (struct seat *seat = pool.seats; seat < pool.seats + pool.threads;
       seat++)
    {
      enum motion running = RUNNING;
      int thread = seat->thread;
      if (thread
          && atomic_compare_exchange_strong (&seat->motion, &running,
                                             INTERRUPTED))
        {
          intercept_interrupt (thread, heed_order);
          deadline = now () + STOPPING_TIME;
        }
    }
  for (struct seat *seat = pool.seats; seat < pool.seats + pool.threads;
       seat++)
    while (seat->thread && seat->motion == INTERRUPTED && now () < deadline)
      spin_pause ();
  /* The handler is to have the program's own mask.  */
  if (were_working)
    signals_unblock (pool.lease->deferred);
  return were_working;
}

static void
give_order (enum order order)
{
  pool.order = order;
  wake_all (&pool.order);
}

static void
resume_workers (void)
{
  signals_block (pool.lease->deferred);
  give_order (ORDER_WORK);
}

/* Returns when the kernel too has forgotten them.  */
static void
dismiss_workers (void)
{
  signal_set blocked = signals_defer (), pending;
  give_order (ORDER_LEAVE);
  sound_alarm ();
  long process = KERNEL_CALL (SYS_getpid);
  for (struct seat *seat = pool.seats; seat < pool.seats + pool.threads;
       seat++)
    {
      while (
          pool.workers
          || (seat->last_thread
              && KERNEL_CALL (SYS_tgkill, process, seat->last_thread, 0) == 0))
        sched_yield ();
      seat->last_thread = 0;
      seat->run = 0;
    }
  /* This takes the lock under which the last is struck off.  */
  KERNEL_CALL (SYS_rt_sigpending, &pending, sizeof pending);
  pool.order = ORDER_WORK;
  signals_unblock (blocked);
}

/* Leases.  */

static void
unlock (void)
{
  atomic_store_explicit (&pool.busy, false, memory_order_release);
}

/* A handler is jumping out of the call, perhaps to be followed by another.  */
static void
abandon (void *argument)
{
  struct lease *lease = argument;
  signal_set blocked = signals_defer ();
  if (lease->has_begun && pool.lease == lease)
    {
      stop_workers ();
      intercept_end ();
      dismiss_workers ();
      share = NULL;
    }
  if (pool.lease == lease)
    {
      pool.lease = NULL;
      unlock ();
    }
  signals_unblock (blocked | lease->deferred);
}

/* The signals that must not wait for the end of the call.  Each costs a system
   call, so one that should be brief picks those that break off a program.  */
static signal_set
urgent_signals (const struct lease *lease)
{
  if (lease->time >= BRIEF_TIME)
    return ASYNCHRONOUS_SIGNALS;
  return lease->is_certain
             ? 0
             : SIGNAL_BIT (SIGINT) | SIGNAL_BIT (SIGTERM)
                   | SIGNAL_BIT (SIGALRM) | SIGNAL_BIT (SIGVTALRM)
                   | SIGNAL_BIT (SIGXCPU) | SIGNAL_BIT (SIGUSR1);
}

static int
workers_for (const struct lease *lease)
{
  int64_t most = pool.threads - 1, earned = lease->time / PASSING_TIME;
  return (int)(pool.is_passing && !settings.force && earned < most ? earned
                                                                   : most);
}

/* It comes before the first launch, which a call need not make.  */
static void
begin (struct lease *lease)
{
  start_workers (workers_for (lease));
  if (pool.no_start)
    lease->why = pool.no_start;
  lease->has_begun = true;
  if (!imports_have (IMPORTS_HANDLERS))
    return;
  signal_set urgent = urgent_signals (lease);
  lease->deferred = signals_block (ASYNCHRONOUS_SIGNALS & ~urgent);
  intercept_begin (urgent, stop_workers, resume_workers);
}

static void
deal (struct job job, uint64_t chunks)
{
  uint64_t threads = (uint64_t)pool.threads;
  uint64_t hands = chunks < threads ? chunks : threads;
  POKE (pool.unfinished, (unsigned)(2 * chunks));
  for (uint64_t i = hands, end = chunks; i-- > 0;)
    {
      uint64_t start = chunks * i / hands;
      pool.seats[i].job = job;
      atomic_store_explicit (&pool.seats[i].run, end << 32 | start,
                             memory_order_release);
      end = start;
    }
  sound_alarm ();
}

static void
await_chunks (void)
{
  for (struct spin spin = { .time = CALLER_SPIN_TIME };
       pool.unfinished > SLEEPER;)
    if (!keep_spinning (&spin))
      for (unsigned left;
           (left = atomic_fetch_or (&pool.unfinished, SLEEPER)) > SLEEPER;)
        sleep_while (&pool.unfinished, left | SLEEPER, now () + SLEEP_TIME);
}

int
pool_run (davit_task *task, void *context, int64_t chunks)
{
  if (share)
    {
      share->run (share, task, context, chunks);
      return chunks < share->threads ? (int)chunks : share->threads;
    }
  if (!pool.lease->has_begun)
    begin (pool.lease);
  int offered = PEEK (pool.workers) + 1;
  for (struct job job = { task, context, 0 }; job.first_chunk < chunks;
       job.first_chunk += MAX_DEAL)
    {
      int64_t left = chunks - job.first_chunk;
      struct stint stint = ambient_open (&pool.ambient);
      deal (job, left < MAX_DEAL ? left : MAX_DEAL);
      pool.unfinished -= 2 * run_chunks (0, &stint);
      await_chunks ();
      ambient_close (&stint);
    }
  return chunks < offered ? (int)chunks : offered;
}

static davit_reason
make_seats (void)
{
  davit_reason why = host_forbids_libc ();
  if (why)
    return why;
  struct caller caller = process_come_in ();
  int threads = cores_available ();
  size_t bytes = threads * sizeof (struct seat);
  struct seat *seats = aligned_alloc (alignof (struct seat), bytes);
  if (seats)
    {
      pool.seats = memset (seats, 0, bytes);
      pool.threads = threads;
    }
  process_go_out (caller);
  return seats ? DAVIT_REASON_NONE : DAVIT_REASON_NO_RESOURCES;
}

/* Why LEASE cannot have workers, or zero.  */
static davit_reason
objection (const struct lease *lease)
{
  davit_reason why = pool.threads ? DAVIT_REASON_NONE : make_seats ();
  if (!why && pool.threads == 1)
    why = DAVIT_REASON_ONE_THREAD;
  if (!why)
    why = host_forbids_helpers ();
  if (why)
    return why;
  if (!pool.workers || lease->time >= BRIEF_TIME)
    pool.is_passing = host_wants_solitude (pool.workers);
  return pool.workers || workers_for (lease) ? DAVIT_REASON_NONE
                                             : DAVIT_REASON_NAMESPACES;
}

int
pool_acquire (struct lease *lease)
{
  lease->why = DAVIT_REASON_THREADS_BUSY;
  if (omp_in_parallel && omp_in_parallel ())
    return 1;
  if (share)
    {
      lease->why = DAVIT_REASON_NO_RESOURCES;
      return share->threads;
    }
  if (PEEK (pool.busy) || atomic_exchange (&pool.busy, true))
    return 1;
  lease->has_begun = false;
  lease->deferred = 0;
  pool.lease = lease;
  jump_watch_arm (&lease->watch, abandon, lease);
  lease->why = objection (lease);
  if (lease->why)
    {
      pool_release ();
      return 1;
    }
  lease->why = DAVIT_REASON_NO_RESOURCES;
  return pool.threads;
}

void
pool_release (void)
{
  if (share)
    return;
  struct lease *lease = pool.lease;
  if (lease->has_begun)
    intercept_end ();
  if (lease->has_begun && pool.is_passing)
    dismiss_workers ();
  pool.lease = NULL;
  unlock ();
  jump_watch_disarm (&lease->watch);
  signals_unblock (lease->deferred);
}

bool
pool_is_awake (void)
{
  return PEEK (pool.workers) && !(PEEK (pool.alarm) & SLEEPER);
}

struct pool_share *
pool_set_share (struct pool_share *next)
{
  struct pool_share *before = share;
  share = next;
  return before;
}

void
pool_await (atomic_uint *news, unsigned seen)
{
  seen |= SLEEPER;
  for (struct spin spin = { .time = SPIN_TIME, .yields = true };
       keep_spinning (&spin);)
    if ((PEEK (*news) | SLEEPER) != seen)
      return;
  atomic_fetch_or (news, SLEEPER);
  sleep_while (news, seen, now () + SLEEP_TIME);
}

void
pool_announce (atomic_uint *news)
{
  if (atomic_fetch_add (news, 2 * SLEEPER) & SLEEPER)
    {
      atomic_fetch_and (news, ~(unsigned)SLEEPER);
      wake_all (news);
    }
}

/* The child has no workers, and counts its cores afresh.  */
void
pool_after_fork (void)
{
  free (pool.seats);
  memset (&pool, 0, sizeof pool);
  share = NULL;
}
