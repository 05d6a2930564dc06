/* Lending the worker threads to one call at a time.
   SPDX-License-Identifier: MIT

   workers.c has the threads, and seats.c gets a launch's chunks to them.

   A signal handler on the caller must find the loops standing still.  A brief
   call puts signals off.  Otherwise the workers are stopped for as long as a
   handler runs, and dismissed if it jumps out.  */

#include "lib/pool.h"

#include <stdalign.h>
#include <string.h>

#include "lib/cores.h"
#include "lib/host.h"
#include "lib/imports.h"
#include "lib/intercept.h"
#include "lib/process.h"
#include "lib/seats.h"
#include "lib/settings.h"
#include "lib/spin.h"
#include "lib/workers.h"

/* The longest call for which signals are put off.  */
#define BRIEF_TIME MILLISECOND

/* The longest chunk for which a wake-up is put off.  */
#define BRIEF_CHUNK_TIME (50 * MICROSECOND)

/* The work that pays for a thread that serves only one call.  */
#define PASSING_TIME (150 * MICROSECOND)

enum
{
  SLEEPER = 1 /* The bit of a futex word that asks for a wake-up.  */
};

static struct
{
  /* One step takes the pool and says for whom, since a handler may jump out
     between any two.  */
  alignas (2 * CACHE_LINE) struct lease *_Atomic lease;
  bool is_passing; /* Workers leave at the end of each call.  */
} pool;

static _Thread_local struct pool_share *share
    __attribute__ ((tls_model ("initial-exec")));

/* Present when the program uses OpenMP.  */
extern int omp_in_parallel (void)
    __attribute__ ((weak, visibility ("default")));

/* Signals.  */

static bool
stop_for_handler (void)
{
  bool were_working = workers_stop ();
  /* The handler is to have the program's own mask.  */
  if (were_working)
    signals_unblock (pool.lease->deferred);
  return were_working;
}

static void
resume_after_handler (void)
{
  signals_block (pool.lease->deferred);
  workers_resume ();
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

/* It comes before the first launch, which a call need not make.  */
static void
take_signals (struct lease *lease)
{
  lease->has_begun = true;
  if (!imports_have (IMPORTS_HANDLERS))
    return;
  signal_set urgent = urgent_signals (lease);
  lease->deferred = signals_block (ASYNCHRONOUS_SIGNALS & ~urgent);
  intercept_begin (urgent, stop_for_handler, resume_after_handler);
}

static void
give_back_signals (struct lease *lease)
{
  if (!lease->has_begun)
    return;
  intercept_end ();
  signals_unblock (lease->deferred);
  lease->deferred = 0;
}

/* Launches.  */

/* A blocked signal could be taken for a sign of a handler, in which no thread
   may start.  So between launches they are given back for that.  */
static void
start_workers (struct lease *lease, int wanted)
{
  give_back_signals (lease);
  davit_reason why = workers_start (wanted);
  if (why)
    {
      lease->why = why;
      lease->workers = workers_seated (wanted);
    }
  take_signals (lease);
}

int
pool_run (davit_task *task, void *context, int64_t chunks)
{
  if (share)
    {
      share->run (share, task, context, chunks);
      return chunks < share->hands ? (int)chunks : share->hands;
    }
  struct lease *lease = pool.lease;
  int wanted = chunks <= lease->workers ? (int)chunks - 1 : lease->workers;
  if (workers_seated (wanted) < wanted)
    start_workers (lease, wanted);
  else if (!lease->has_begun)
    take_signals (lease);
  int hands = workers_seated (wanted) + 1;
  seats_launch (task, context, chunks, hands,
                lease->is_certain && !settings.force
                    && lease->time < BRIEF_TIME
                    && lease->time / BRIEF_CHUNK_TIME < chunks);
  return hands;
}

bool
pool_is_awake (void)
{
  return seat_is_awake (1);
}

/* Leases.  */

static void
unlock (void)
{
  atomic_store_explicit (&pool.lease, NULL, memory_order_release);
}

/* A handler is jumping out of the call, perhaps to be followed by another.  */
static void
abandon (void *argument)
{
  struct lease *lease = argument;
  signal_set blocked = signals_defer ();
  if (lease->has_begun && pool.lease == lease)
    {
      stop_for_handler ();
      intercept_end ();
      workers_dismiss ();
      share = NULL;
    }
  if (pool.lease == lease)
    unlock ();
  signals_unblock (blocked | lease->deferred);
}

/* Zero if this is no moment to find out; LEASE then says why.  */
static int
count_threads (struct lease *lease)
{
  int threads = cores_known ();
  if (threads || (lease->why = host_forbids_libc ()))
    return threads;
  struct caller caller = process_come_in ();
  threads = cores_available ();
  process_go_out (caller);
  return threads;
}

/* Why LEASE cannot have workers, of THREADS threads; or zero.  */
static davit_reason
allot_workers (struct lease *lease, int threads)
{
  davit_reason why
      = threads == 1 ? DAVIT_REASON_ONE_THREAD : host_forbids_helpers ();
  if (why)
    return why;
  int present = workers_count ();
  if (!present || lease->time >= BRIEF_TIME)
    pool.is_passing = host_wants_solitude (present);
  int64_t earned = lease->time / PASSING_TIME;
  lease->workers = pool.is_passing && !settings.force && earned < threads
                       ? (int)earned
                       : threads - 1;
  return lease->workers ? DAVIT_REASON_NONE : DAVIT_REASON_NAMESPACES;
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
  if (PEEK (pool.lease))
    return 1;
  lease->has_begun = false;
  lease->deferred = 0;
  jump_watch_arm (&lease->watch, abandon, lease);
  if (!atomic_compare_exchange_strong (&pool.lease, &(struct lease *){ NULL },
                                       lease))
    {
      jump_watch_disarm (&lease->watch);
      return 1;
    }
  int threads = count_threads (lease);
  if (!threads || (lease->why = allot_workers (lease, threads)))
    {
      pool_release ();
      return 1;
    }
  lease->why = DAVIT_REASON_NO_RESOURCES;
  return threads;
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
    workers_dismiss ();
  unlock ();
  jump_watch_disarm (&lease->watch);
  signals_unblock (lease->deferred);
}

void
pool_after_fork (void)
{
  cores_after_fork ();
  workers_after_fork ();
  memset (&pool, 0, sizeof pool);
  share = NULL;
}

/* Shares.  */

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
  for (struct spin spin = { .limit = LONGEST_SPIN, .yields = true };
       keep_spinning (&spin);)
    if ((PEEK (*news) | SLEEPER) != seen)
      return;
  atomic_fetch_or (news, SLEEPER);
  sleep_while (news, seen, now () + SECOND);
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
