/* Running the nodes of a stretch side by side, on the pool's threads.
   SPDX-License-Identifier: MIT

   Each thread takes a node that is ready.  The loops in that node cut their
   work into chunks for the whole pool, as always, and its thread offers them
   to the others, who help when they find no node.  So there are never more
   threads than the pool's, and none is idle while there is work.

   As in the pool, a thread waits only for work that another has begun.  */

#include "lib/graph/crew.h"

#include <errno.h>
#include <pthread.h>
#include <stdalign.h>

#include "lib/ambient.h"
#include "lib/machine.h"
#include "lib/pool.h"

/* A thread, and the chunks that it offers.  */
struct member
{
  alignas (2 * CACHE_LINE) struct pool_share share;
  struct crew *crew;
  /* A helper reads these only once it has claimed a chunk.  */
  davit_task *task;
  void *context;
  int64_t chunks;
  struct ambient ambient;
  _Atomic int64_t unclaimed, unfinished;
};

struct crew
{
  const struct links *firsts, *followers;
  crew_job *job;
  const void *context;
  struct member *members;
  int threads;
  struct ambient ambient;
  atomic_uint *waits; /* For each node, its firsts that are not done.  */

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
run_chunks (struct member *owner, int64_t worker, struct stint *stint)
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
help (struct member *owner, int64_t worker)
{
  struct stint stint = { 0 };
  int64_t done = run_chunks (owner, worker, &stint);
  if (!done)
    return false;
  ambient_leave (&stint);
  if (atomic_fetch_sub (&owner->unfinished, done) == done)
    pool_announce (&owner->crew->news);
  return true;
}

static void
offer (struct pool_share *share, davit_task *task, void *context,
       int64_t chunks)
{
  struct member *self = (struct member *)share;
  struct crew *crew = self->crew;
  self->task = task;
  self->context = context;
  self->chunks = chunks;
  struct stint stint = ambient_open (&self->ambient);
  self->unfinished = chunks;
  self->unclaimed = chunks;
  pool_announce (&crew->news);
  self->unfinished -= run_chunks (self, self - crew->members, &stint);
  for (unsigned seen; seen = crew->news, self->unfinished;)
    pool_await (&crew->news, seen);
  ambient_close (&stint);
}

static bool
help_any (struct crew *crew, int64_t worker)
{
  for (int step = 1; step < crew->threads; step++)
    if (help (&crew->members[(worker + step) % crew->threads], worker))
      return true;
  return false;
}

/* Nodes.  */

static void
enqueue (struct crew *crew, uint32_t place)
{
  crew->queue[crew->tail++] = place + 1;
}

static bool
dequeue (struct crew *crew, uint32_t *place)
{
  for (unsigned head = crew->head, entry; (entry = crew->queue[head]);)
    if (atomic_compare_exchange_weak (&crew->head, &head, head + 1))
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
release_followers (struct crew *crew, uint32_t *place)
{
  number_list followers = links_of (crew->followers, *place);
  uint32_t ready = 0;
  LIST_FOR_EACH (follower, followers)
    if (--crew->waits[*follower] == 0)
      {
        if (ready++)
          enqueue (crew, *follower);
        else
          *place = *follower;
      }
  if (--crew->unfinished == 0 || ready > 1)
    pool_announce (&crew->news);
  return ready;
}

static void
serve (void *context, int64_t chunk, int64_t worker)
{
  (void)chunk;
  struct crew *crew = context;
  struct pool_share *outer = pool_set_share (&crew->members[worker].share);
  struct stint stint = ambient_join (&crew->ambient);
  for (unsigned seen; seen = crew->news, crew->unfinished;)
    {
      uint32_t place;
      if (dequeue (crew, &place))
        do
          {
            crew->job (crew->context, place);
            ambient_note (&stint, place);
          }
        while (release_followers (crew, &place));
      else if (!help_any (crew, worker))
        pool_await (&crew->news, seen);
    }
  ambient_leave (&stint);
  pool_set_share (outer);
}

static void
muster (struct crew *crew)
{
  for (int i = 0; i < crew->threads; i++)
    crew->members[i]
        = (struct member){ .share = { crew->threads, offer }, .crew = crew };
  for (uint32_t place = 0; place < crew->firsts->ends.count; place++)
    {
      uint32_t waits = links_of (crew->firsts, place).count;
      atomic_init (&crew->waits[place], waits);
      if (!waits)
        enqueue (crew, place);
    }
}

/* A caller that was cancelled would leave its crew behind.  */
static void
set_to_work (struct crew *crew)
{
  int cancel_state;
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  muster (crew);
  struct stint stint = ambient_open (&crew->ambient);
  pool_run (serve, crew, crew->threads);
  ambient_close (&stint);
  pthread_setcancelstate (cancel_state, NULL);
}

bool
crew_run (const struct links *firsts, const struct links *followers,
          crew_job *job, const void *context)
{
  struct lease lease = { .time = LEASE_UNBOUNDED };
  int saved_errno = errno;
  int threads = pool_acquire (&lease);
  errno = saved_errno;
  if (threads == 1)
    return false;
  size_t count = firsts->ends.count;
  struct crew crew
      = { .firsts = firsts,
          .followers = followers,
          .job = job,
          .context = context,
          .members = aligned_alloc (alignof (struct member),
                                    threads * sizeof (struct member)),
          .threads = threads,
          .waits = calloc (count, sizeof *crew.waits),
          .queue = calloc (count + 1, sizeof *crew.queue),
          .unfinished = count };
  bool has_memory = crew.members && crew.waits && crew.queue;
  errno = saved_errno;
  if (has_memory)
    set_to_work (&crew);
  pool_release ();
  free (crew.members);
  free (crew.waits);
  free (crew.queue);
  return has_memory;
}
