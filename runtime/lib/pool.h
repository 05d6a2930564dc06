/* Lending the worker threads to one call at a time.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_POOL_H
#define DAVIT_LIB_POOL_H

#include <stdatomic.h>

#include "abi/reason.h"
#include "abi/variant.h"
#include "lib/signals.h"

/* A thread's hold on the pool, which lies in its stack.  */
struct lease
{
  /* How long the work should take, or LEASE_UNBOUNDED.  */
  int64_t time;
  bool is_certain; /* It cannot take very much longer.  */

  davit_reason why; /* Why there is only one thread, if so.  */

  /* The pool's own.  */
  int workers; /* The most that it may have.  */
  bool has_begun;
  signal_set deferred;
  struct jump_watch watch;
};

#define LEASE_UNBOUNDED INT64_MAX

/* Takes the pool for one call, and returns how many threads it has, the caller
   included.  If that is 1, the pool is not taken.  Until it is released, no
   worker runs while a signal handler does on this thread.  */
int pool_acquire (struct lease *);
void pool_release (void);

/* As `run' in struct davit_host, for the thread that has the pool.  Returns
   how many threads the chunks were offered to.  */
int pool_run (davit_task *task, void *context, int64_t chunks);

/* True while launches come so close together that a worker spins between
   them.  A launch then costs about a microsecond.  */
bool pool_is_awake (void);

/* What stands for the pool in a thread that is running one of its chunks, if
   that is to have helpers of its own.  */
struct pool_share
{
  int threads; /* For how many a loop cuts its work.  */
  int hands;   /* How many take part.  */
  void (*run) (struct pool_share *, davit_task *, void *context,
               int64_t chunks);
};

/* Makes SHARE, which may be null, this thread's.  Returns the one before.  */
struct pool_share *pool_set_share (struct pool_share *share);

/* Waits as an idle worker does, until pool_announce has been called on NEWS
   since that was SEEN.  It may return sooner.  */
void pool_await (atomic_uint *news, unsigned seen);
void pool_announce (atomic_uint *news);

void pool_after_fork (void);

#endif
