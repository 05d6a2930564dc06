/* Running the nodes of a stretch side by side, on the pool's threads.
   SPDX-License-Identifier: MIT

   Each thread takes a node that is ready.  The loops in that node cut their
   work into chunks for the whole pool, as always, and its thread offers them
   to the others, who help when they find no node.  So there are never more
   threads than the pool's, and none is idle while there is work.

   As in the pool, a thread waits only for work that another has begun.  */

#include "lib/graph/crew.h"

#include <pthread.h>
#include <stdalign.h>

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
  uint32_t float_mode;
  _Atomic int64_t unclaimed, unfinished;
};

struct crew
{
  const struct links *firsts, *followers;
  crew_job *job;
  const void *context;
  struct member *members;
  int threads;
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

/* Runs chunks of OWNER as WORKER until none is left.  False if none was.  */
static bool
help (struct member *owner, int64_t worker)
{
  int64_t done = 0, left = owner->unclaimed;
  if (!left)
    return false;
  /* A kernel that a chunk calls has only this thread.  */
  struct pool_share *share = pool_set_share (NULL);
  uint32_t own_mode = float_mode (), mode = own_mode;
  while (left)
    if (atomic_compare_exchange_weak (&owner->unclaimed, &left, left - 1))
      {
        if (owner->float_mode != mode)
          set_float_mode (mode = owner->float_mode);
        owner->task (owner->context, owner->chunks - left, worker);
        done++;
        left = owner->unclaimed;
      }
  if (mode != own_mode)
    set_float_mode (own_mode);
  pool_set_share (share);
  if (done && atomic_fetch_sub (&owner->unfinished, done) == done)
    pool_announce (&owner->crew->news);
  return done;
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
  self->float_mode = float_mode ();
  self->unfinished = chunks;
  self->unclaimed = chunks;
  pool_announce (&crew->news);
  help (self, self - crew->members);
  for (unsigned seen; seen = crew->news, self->unfinished;)
    pool_await (&crew->news, seen);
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
  for (unsigned seen; seen = crew->news, crew->unfinished;)
    {
      uint32_t place;
      if (dequeue (crew, &place))
        do
          crew->job (crew->context, place);
        while (release_followers (crew, &place));
      else if (!help_any (crew, worker))
        pool_await (&crew->news, seen);
    }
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
  pool_run (serve, crew, crew->threads);
  pthread_setcancelstate (cancel_state, NULL);
}

bool
crew_run (const struct links *firsts, const struct links *followers,
          crew_job *job, const void *context)
{
  davit_reason why;
  int threads = pool_acquire (&why);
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
  if (has_memory)
    set_to_work (&crew);
  pool_release ();
  free (crew.members);
  free (crew.waits);
  free (crew.queue);
  return has_memory;
}
