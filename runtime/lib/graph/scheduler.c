/* Running the nodes of a segment side by side, on the pool's threads.
   SPDX-License-Identifier: MIT

   Each thread takes a node that is ready.  The loops in that node cut their
   work into chunks for the whole pool, as always, and its thread offers them
   to the others, who help when they find no node.  So there are never more
   threads than the pool's, and none is idle while there is work.

   As in the pool, a thread waits only for work that another has begun.  */

#include "lib/graph/scheduler.h"

#include <errno.h>
#include <pthread.h>
#include <stdalign.h>

#include "lib/ambient.h"
#include "lib/machine.h"
#include "lib/pool.h"

/* A thread, and the chunks that it offers.  */
struct worker_state
{
  alignas (2 * CACHE_LINE) struct pool_share share;
  struct scheduler *scheduler;
  /* A helper reads these only once it has claimed a chunk.  */
  davit_task *task;
  void *context;
  int64_t chunks;
  struct ambient ambient;
  _Atomic int64_t unclaimed, unfinished;
};

struct scheduler
{
  const struct edges *predecessors, *successors;
  scheduler_job *job;
  const void *context;
  struct worker_state *workers;
  int threads, hands; /* As in struct pool_share.  */
  struct ambient ambient;
  atomic_uint *waits; /* For each node, its predecessors that are not done.  */

  /* Nodes that are ready, numbered from 1.  None comes twice, so the queue
     does not wrap, and a zero ends it.  */
  atomic_uint *queue;
  alignas (CACHE_LINE) atomic_uint head;
  alignas (CACHE_LINE) atomic_uint tail;
  alignas (CACHE_LINE) atomic_uint unfinished;
  alignas (CACHE_LINE) atomic_uint news;
};

/* Chunks.  */

/* Runs chunks of OWNER as WORKER until none is left, and counts them.  The
   first starts the STINT, unless that has started.  */
static int64_t
run_chunks (struct worker_state *owner, int64_t worker, struct stint *stint)
{
  int64_t done = 0, left = owner->unclaimed;
  /* A kernel that a chunk calls has only this thread.  */
  struct pool_share *share = pool_set_share (NULL);
  while (left)
    if (atomic_compare_exchange_weak (&owner->unclaimed, &left, left - 1))
      {
        if (!stint->ambient)
          *stint = ambient_join (&owner->ambient);
        owner->task (owner->context, owner->chunks - left, worker);
        ambient_note (stint, owner->chunks - left);
        done++;
        left = owner->unclaimed;
      }
  pool_set_share (share);
  return done;
}

/* False if OWNER had no chunk left.  */
static bool
help (struct worker_state *owner, int64_t worker)
{
  struct stint stint = { 0 };
  int64_t done = run_chunks (owner, worker, &stint);
  if (!done)
    return false;
  ambient_leave (&stint);
  if (atomic_fetch_sub (&owner->unfinished, done) == done)
    pool_announce (&owner->scheduler->news);
  return true;
}

static void
offer (struct pool_share *share, davit_task *task, void *context,
       int64_t chunks)
{
  struct worker_state *self = (struct worker_state *)share;
  struct scheduler *scheduler = self->scheduler;
  self->task = task;
  self->context = context;
  self->chunks = chunks;
  struct stint stint = ambient_open (&self->ambient);
  self->unfinished = chunks;
  self->unclaimed = chunks;
  pool_announce (&scheduler->news);
  self->unfinished -= run_chunks (self, self - scheduler->workers, &stint);
  for (unsigned seen; seen = scheduler->news, self->unfinished;)
    pool_await (&scheduler->news, seen);
  ambient_close (&stint);
}

static bool
help_any (struct scheduler *scheduler, int64_t worker)
{
  for (int step = 1; step < scheduler->hands; step++)
    if (help (&scheduler->workers[(worker + step) % scheduler->hands], worker))
      return true;
  return false;
}

/* Nodes.  */

static void
enqueue (struct scheduler *scheduler, uint32_t place)
{
  scheduler->queue[scheduler->tail++] = place + 1;
}

static bool
dequeue (struct scheduler *scheduler, uint32_t *place)
{
  for (unsigned head = scheduler->head, entry;
       (entry = scheduler->queue[head]);)
    if (atomic_compare_exchange_weak (&scheduler->head, &head, head + 1))
      {
        *place = entry - 1;
        return true;
      }
  return false;
}

/* The node at *PLACE is done.  Of those that are ready now, one is left in
   *PLACE for this thread, whose cache has its data; if none is, the result is
   false.  */
static bool
release_successors (struct scheduler *scheduler, uint32_t *place)
{
  number_list successors = edges_of (scheduler->successors, *place);
  uint32_t ready = 0;
  LIST_FOR_EACH (successor, successors)
    if (--scheduler->waits[*successor] == 0)
      {
        if (ready++)
          enqueue (scheduler, *successor);
        else
          *place = *successor;
      }
  if (--scheduler->unfinished == 0 || ready > 1)
    pool_announce (&scheduler->news);
  return ready;
}

static void
serve (void *context, int64_t chunk, int64_t worker)
{
  (void)chunk;
  struct scheduler *scheduler = context;
  struct pool_share *outer
      = pool_set_share (&scheduler->workers[worker].share);
  struct stint stint = ambient_join (&scheduler->ambient);
  for (unsigned seen; seen = scheduler->news, scheduler->unfinished;)
    {
      uint32_t place;
      if (dequeue (scheduler, &place))
        do
          {
            scheduler->job (scheduler->context, place);
            ambient_note (&stint, place);
          }
        while (release_successors (scheduler, &place));
      else if (!help_any (scheduler, worker))
        pool_await (&scheduler->news, seen);
    }
  ambient_leave (&stint);
  pool_set_share (outer);
}

static void
initialise (struct scheduler *scheduler)
{
  for (int i = 0; i < scheduler->hands; i++)
    scheduler->workers[i]
        = (struct worker_state){ .share = { scheduler->threads,
                                            scheduler->hands, offer },
                                 .scheduler = scheduler };
  for (uint32_t place = 0; place < scheduler->predecessors->ends.count;
       place++)
    {
      uint32_t waits = edges_of (scheduler->predecessors, place).count;
      atomic_init (&scheduler->waits[place], waits);
      if (!waits)
        enqueue (scheduler, place);
    }
}

/* A caller that was cancelled would leave the workers behind.  */
static void
schedule (struct scheduler *scheduler)
{
  int cancel_state;
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  initialise (scheduler);
  struct stint stint = ambient_open (&scheduler->ambient);
  pool_run (serve, scheduler, scheduler->hands);
  ambient_close (&stint);
  pthread_setcancelstate (cancel_state, NULL);
}

bool
scheduler_run (const struct edges *predecessors,
               const struct edges *successors, scheduler_job *job,
               const void *context, uint64_t useful)
{
  struct lease lease = { .time = LEASE_UNBOUNDED };
  int saved_errno = errno;
  int threads = pool_acquire (&lease);
  errno = saved_errno;
  if (threads == 1)
    return false;
  size_t count = predecessors->ends.count;
  int hands = useful < (uint64_t)threads ? (int)useful : threads;
  struct scheduler scheduler
      = { .predecessors = predecessors,
          .successors = successors,
          .job = job,
          .context = context,
          .workers = aligned_alloc (alignof (struct worker_state),
                                    hands * sizeof (struct worker_state)),
          .threads = threads,
          .hands = hands,
          .waits = calloc (count, sizeof *scheduler.waits),
          .queue = calloc (count + 1, sizeof *scheduler.queue),
          .unfinished = count };
  bool has_memory = scheduler.workers && scheduler.waits && scheduler.queue;
  errno = saved_errno;
  if (has_memory)
    schedule (&scheduler);
  pool_release ();
  free (scheduler.workers);
  free (scheduler.waits);
  free (scheduler.queue);
  return has_memory;
}
