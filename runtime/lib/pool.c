/* The worker threads.
   SPDX-License-Identifier: MIT

   Each thread has a seat, and a launch deals a run of chunks to each seat.  A
   thread takes chunks from the front of its own run, and then from the back of
   the others'.  The caller, in seat 0, waits for chunks and never for threads,
   so a worker that is asleep, starved or missing only costs its help.

   A thread reads the task only once it has claimed a chunk.  The launch cannot
   end before that chunk does, so a late worker never sees a stale one.  */

#include "lib/pool.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "lib/ambient.h"
#include "lib/cores.h"
#include "lib/machine.h"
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

enum
{
  /* Kernels were written for the main thread's stack, usually 8 MiB.  */
  STACK_BYTES = 16 << 20,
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

/* Prefetchers fetch cache lines in pairs.  */
struct seat
{
  /* The next chunk in the low half, and the end in the high.  */
  alignas (2 * CACHE_LINE) _Atomic uint64_t run;
  struct job job;
  atomic_bool taken;
};

static struct
{
  alignas (2 * CACHE_LINE) struct seat *seats;
  int threads;
  atomic_uint alarm; /* Idle workers sleep on it.  */
  atomic_int workers;

  /* Twice the chunks that are not done; the caller sleeps on it.  */
  alignas (2 * CACHE_LINE) atomic_uint unfinished;
  struct ambient ambient;

  alignas (2 * CACHE_LINE) atomic_bool busy;
  int64_t next_start;
} pool;

static _Thread_local struct pool_share *share
    __attribute__ ((tls_model ("initial-exec")));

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

/* False if no launch came.  */
static bool
await_launch (struct seat *seat)
{
  for (struct spin spin = { .time = SPIN_TIME, .yields = true };
       keep_spinning (&spin);)
    if (has_chunks (PEEK (seat->run)))
      return true;
  unsigned alarm = atomic_fetch_or (&pool.alarm, SLEEPER) | SLEEPER;
  return has_chunks (seat->run)
         || sleep_while (&pool.alarm, alarm, now () + SLEEP_TIME);
}

static void *
work (void *argument)
{
  struct seat *seat = argument;
  pthread_setname_np (pthread_self (), "davit-worker");
  do
    help ((int)(seat - pool.seats));
  while (await_launch (seat));
  seat->taken = false;
  pool.workers--;
  return NULL;
}

static void
start_workers (void)
{
  if (now () < pool.next_start)
    return;
  int saved_errno = errno;
  for (int i = 1; i < pool.threads; i++)
    if (!atomic_exchange (&pool.seats[i].taken, true))
      {
        if (!start_thread (work, &pool.seats[i], STACK_BYTES))
          {
            pool.seats[i].taken = false;
            pool.next_start = now () + RETRY_TIME;
            break;
          }
        pool.workers++;
      }
  errno = saved_errno;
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
  /* Either a worker sees its chunks, or this sees that it sleeps.  */
  if (atomic_fetch_add (&pool.alarm, 0) & SLEEPER)
    {
      pool.alarm++;
      wake_all (&pool.alarm);
    }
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
  if (pool.workers + 1 < pool.threads)
    start_workers ();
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

static bool
make_seats (void)
{
  /* Counting the cores reads files, which are cancellation points.  */
  int cancel_state;
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  int threads = cores_available ();
  pthread_setcancelstate (cancel_state, NULL);

  size_t bytes = threads * sizeof (struct seat);
  struct seat *seats = aligned_alloc (alignof (struct seat), bytes);
  if (!seats)
    return false;
  pool.seats = memset (seats, 0, bytes);
  pool.threads = threads;
  return true;
}

int
pool_acquire (davit_reason *why)
{
  *why = DAVIT_REASON_THREADS_BUSY;
  if (omp_in_parallel && omp_in_parallel ())
    return 1;
  if (share)
    return share->threads;
  if (PEEK (pool.busy) || atomic_exchange (&pool.busy, true))
    return 1;
  if (!pool.threads && !make_seats ())
    *why = DAVIT_REASON_NO_RESOURCES;
  else if (pool.threads == 1)
    *why = DAVIT_REASON_ONE_THREAD;
  else
    return pool.threads;
  pool_release ();
  return 1;
}

void
pool_release (void)
{
  if (!share)
    atomic_store_explicit (&pool.busy, false, memory_order_release);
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
