/* How the chunks of a launch reach the threads.
   SPDX-License-Identifier: MIT

   Each thread has a seat.  A launch deals a run of chunks to each of the first
   seats, its hands, in order, so a thread meets the same part of an array each
   time.  It takes chunks from the front of its own run, and then from the back
   of a few others.  The caller looks at every run, and waits for chunks and
   never for threads, so a worker that is asleep, starved or missing only costs
   its help.

   A thread reads the task only once it has claimed a chunk.  The launch cannot
   end before that chunk does, so a late worker never sees a stale one.

   A launch touches no seat beyond its hands, and no cache line is written by
   more than a few dozen threads: wake-ups spread down a tree, and finished
   chunks are counted by rows of seats.  */

#include "lib/seats.h"

#include <stdalign.h>

#include "lib/ambient.h"
#include "lib/cores.h"
#include "lib/cpus.h"
#include "lib/homes.h"
#include "lib/spin.h"

/* A worker that is idle for so long leaves, so that it does not keep alive a
   program whose own threads have all ended.  */
#define SLEEP_TIME SECOND

/* The caller never yields, since it might not get its core back for a while.
 */
#define CALLER_SPIN_TIME (100 * MICROSECOND)

/* Less work than this is done before a sleeping worker can be of much use.  */
#define WAKING_TIME (100 * MICROSECOND)

/* Steps of this length reach every seat, and soon lie evenly among them.  */
#define SCATTERING_PRIME 2654435761U

/* A run is one word: the low bits of its launch's number, the hands of that,
   its end, and its next chunk.  */
enum
{
  CHUNK_BITS = 20,
  HAND_BITS = 11,
  MAX_DEAL = (1 << CHUNK_BITS) - 1
};

_Static_assert(MAX_THREADS < 1 << HAND_BITS, "a run can count the hands");

enum
{
  CHILDREN = 4, /* In the tree of wake-ups.  */
  FREE_LOOKS = 4,
  ROW = 16,
  SLEEPER = 1 /* The bit of a tally that asks for a wake-up.  */
};

enum bell
{
  CLOSED,
  AWAKE,
  ASLEEP
};

struct job
{
  davit_task *task;
  void *context;
  int64_t first_chunk;
};

/* Prefetchers fetch cache lines in pairs.  */
static struct seat
{
  alignas (2 * CACHE_LINE) _Atomic uint64_t run;
  uint64_t dealt; /* The run, before any claim.  */
  struct job job;

  /* These stay in their readers' caches while the worker spins.  */
  alignas (2 * CACHE_LINE) atomic_uint bell;
  _Atomic int64_t rung_at;
} seats[MAX_THREADS];

/* Twice the chunks of a row that are not done.  The first row counts each of
   the others as one more, and the caller sleeps on it.  */
static struct
{
  alignas (2 * CACHE_LINE) atomic_uint tally;
} rows[MAX_THREADS / ROW];

static struct
{
  alignas (2 * CACHE_LINE) struct ambient ambient;
  atomic_int cpu;
  int64_t cold_end; /* Of the last launch that found the workers asleep.  */
} caller;

/* Runs.  */

static uint32_t
next_of (uint64_t run)
{
  return run & MAX_DEAL;
}

static uint32_t
end_of (uint64_t run)
{
  return run >> CHUNK_BITS & MAX_DEAL;
}

static int
hands_of (uint64_t run)
{
  return (int)(run >> 2 * CHUNK_BITS) & ((1 << HAND_BITS) - 1);
}

static bool
has_chunks (uint64_t run)
{
  return next_of (run) < end_of (run);
}

/* Whether WORKER has been dealt its part of RUN's launch, and has claimed it.
   If one that lingers from an earlier launch took another's chunks first,
   nobody would wake that other to take its own.  */
static bool
may_help (int worker, uint64_t run)
{
  uint64_t own = PEEK (seats[worker].run);
  return !((own ^ run) >> 2 * CHUNK_BITS) && !has_chunks (own)
         && worker < hands_of (run);
}

/* Returns the run of seat AT from which WORKER has taken a chunk, or 0.  */
static uint64_t
claim (int at, int worker)
{
  uint64_t run = PEEK (seats[at].run);
  while (has_chunks (run) && (at == worker || may_help (worker, run)))
    if (atomic_compare_exchange_weak (
            &seats[at].run, &run,
            at == worker ? run + 1 : run - (UINT64_C (1) << CHUNK_BITS)))
      return run;
  return 0;
}

/* Working.  */

/* Either a child sees its run, or this sees that it sleeps.  */
static void
wake_children (int parent, int hands)
{
  int first = parent * CHILDREN + 1;
  for (int at = first; at < first + CHILDREN && at < hands; at++)
    {
      struct seat *child = &seats[at];
      unsigned asleep = ASLEEP;
      if (child->bell != ASLEEP || !has_chunks (PEEK (child->run)))
        continue;
      POKE (child->rung_at, now ());
      if (atomic_compare_exchange_strong (&child->bell, &asleep, AWAKE))
        wake_all (&child->bell);
    }
}

/* Runs chunks of seat AT as WORKER until none is left to claim, and counts
   them.  The first starts the STINT, unless that has started.  */
static unsigned
run_chunks (int at, int worker, struct stint *stint)
{
  const struct seat *seat = &seats[at];
  unsigned done = 0;
  for (uint64_t run; (run = claim (at, worker)); done++)
    {
      if (run == seat->dealt)
        wake_children (at, hands_of (run));
      if (!stint->ambient)
        *stint = ambient_join (&caller.ambient);
      uint32_t chunk = at == worker ? next_of (run) : end_of (run) - 1;
      seat->job.task (seat->job.context, seat->job.first_chunk + chunk,
                      worker);
      ambient_note (stint, chunk);
    }
  return done;
}

/* Reports that DONE chunks of seat AT are.  */
static void
count_off (int at, unsigned done)
{
  if (at >= ROW)
    {
      if (atomic_fetch_sub (&rows[at / ROW].tally, 2 * done) != 2 * done)
        return;
      done = 1;
    }
  if (atomic_fetch_sub (&rows[0].tally, 2 * done) == 2 * done + SLEEPER)
    wake_all (&rows[0].tally);
}

/* The caller.  */

static uint64_t
first_of (int at, int hands, uint64_t chunks)
{
  return at < hands ? chunks * (uint64_t)at / (uint64_t)hands : chunks;
}

/* A seat is dealt to after its children.  */
static void
deal (struct job job, uint64_t chunks, int hands)
{
  int others = (hands - 1) / ROW;
  for (int row = 0; row <= others; row++)
    {
      uint64_t count = first_of ((row + 1) * ROW, hands, chunks)
                       - first_of (row * ROW, hands, chunks);
      POKE (rows[row].tally, 2 * (unsigned)(row ? count : count + others));
    }
  uint64_t number = (seats[0].dealt >> (2 * CHUNK_BITS + HAND_BITS)) + 1;
  uint64_t end = chunks, name = number << HAND_BITS | (uint64_t)hands;
  for (int at = hands; at-- > 0;)
    {
      struct seat *seat = &seats[at];
      uint64_t start = first_of (at, hands, chunks);
      uint64_t run = (name << CHUNK_BITS | end) << CHUNK_BITS | start;
      seat->job = job;
      seat->dealt = run;
      atomic_store_explicit (&seat->run, run, memory_order_release);
      end = start;
    }
}

static void
await_chunks (void)
{
  atomic_uint *tally = &rows[0].tally;
  for (struct spin spin = { .limit = CALLER_SPIN_TIME }; *tally > SLEEPER;)
    if (!keep_spinning (&spin))
      for (unsigned left; (left = atomic_fetch_or (tally, SLEEPER)) > SLEEPER;)
        sleep_while (tally, left | SLEEPER, now () + SLEEP_TIME);
}

static void
launch (struct job job, uint64_t chunks, int hands)
{
  struct stint stint = ambient_open (&caller.ambient);
  deal (job, chunks, hands);
  for (int at = 0; at < hands; at++)
    {
      unsigned done = run_chunks (at, 0, &stint);
      if (done)
        count_off (at, done);
    }
  await_chunks ();
  ambient_close (&stint);
}

/* Runs the first chunks, for as long as the rest are too little to wake anyone
   for, and counts them.  Close behind another launch, anything is enough.  */
static int64_t
go_alone (davit_task *task, void *context, int64_t chunks)
{
  int64_t start = now (), time = start, done = 0;
  if (start - caller.cold_end <= LONGEST_SPIN)
    return 0;
  while (done < chunks
         && (done + 1 == chunks
             || (time - start) * (chunks - done) <= WAKING_TIME * done))
    {
      task (context, done++, 0);
      time = now ();
    }
  return done;
}

/* Runs the chunks from JOB's first up to END.  */
static void
share_out (struct job job, int64_t end, int hands)
{
  int cpu = current_cpu ();
  if (PEEK (caller.cpu) != cpu)
    POKE (caller.cpu, cpu);
  for (int64_t left; (left = end - job.first_chunk) > 0;
       job.first_chunk += MAX_DEAL)
    launch (job, left < MAX_DEAL ? (uint64_t)left : MAX_DEAL,
            left < hands ? (int)left : hands);
}

void
seats_launch (davit_task *task, void *context, int64_t chunks, int hands,
              bool is_brief)
{
  bool is_cold = PEEK (seats[1].bell) == ASLEEP;
  int64_t done = is_cold && is_brief ? go_alone (task, context, chunks) : 0;
  share_out ((struct job){ task, context, done }, chunks, hands);
  if (is_cold)
    caller.cold_end = now ();
}

/* Workers.  */

/* Each chunk earns a look at one more seat.  So looks are no more than the
   chunks, of which a loop with uneven iterations has many.  */
static void
help (int worker)
{
  unsigned hands = (unsigned)hands_of (PEEK (seats[worker].run));
  unsigned at = (unsigned)worker, looks = FREE_LOOKS;
  for (unsigned look = 0; look < looks && look < hands; look++)
    {
      struct stint stint = { 0 };
      unsigned done = run_chunks ((int)at, worker, &stint);
      if (done)
        {
          ambient_leave (&stint);
          count_off ((int)at, done);
        }
      looks += done;
      at = (at + SCATTERING_PRIME) % hands;
    }
}

/* Returns when SEAT was called on, or 0 if it has closed.  */
static int64_t
sleep_in (struct seat *seat)
{
  unsigned bell = AWAKE;
  int64_t start = now ();
  POKE (seat->rung_at, start);
  if (!atomic_compare_exchange_strong (&seat->bell, &bell, ASLEEP))
    return 0;
  bool is_called = has_chunks (seat->run)
                   || sleep_away_from (PEEK (caller.cpu), &seat->bell, ASLEEP,
                                       start + SLEEP_TIME);
  bell = ASLEEP;
  atomic_compare_exchange_strong (&seat->bell, &bell,
                                  is_called ? AWAKE : CLOSED);
  return seat->bell == AWAKE ? PEEK (seat->rung_at) : 0;
}

/* Spins for up to LIMIT, and then sleeps.  Returns how long it was until a
   launch came, or -1 if SEAT has closed.  */
static int64_t
await_launch (struct seat *seat, int64_t limit)
{
  int cpu = current_cpu ();
  bool is_in_the_way = cpu >= 0 && cpu == PEEK (caller.cpu);
  struct spin spin = { .limit = is_in_the_way ? 0 : limit, .yields = true };
  while (PEEK (seat->bell) == AWAKE && keep_spinning (&spin))
    if (has_chunks (PEEK (seat->run)))
      return spin.time;
  int64_t called = sleep_in (seat);
  return !called ? -1 : called > spin.start ? called - spin.start : 0;
}

/* Each worker goes by the launches that reach its own seat.  */
void
seat_serve (int seat)
{
  int64_t limit = LONGEST_SPIN / SPIN_MARGIN;
  for (int64_t waited = 0; waited >= 0;
       waited = await_launch (&seats[seat], limit))
    {
      help (seat);
      limit = next_spin_limit (limit, waited);
    }
}

void
seat_open (int seat)
{
  seats[seat].bell = AWAKE;
}

void
seat_close (int seat)
{
  if (atomic_exchange (&seats[seat].bell, CLOSED) == ASLEEP)
    wake_all (&seats[seat].bell);
}

void
seats_clear (int count)
{
  for (struct seat *seat = seats; seat < seats + count; seat++)
    {
      seat->run = 0;
      seat->bell = CLOSED;
    }
}

bool
seat_is_awake (int seat)
{
  return PEEK (seats[seat].bell) == AWAKE;
}
