/* Timing a variant against the original loops, and threads against one.
   SPDX-License-Identifier: MIT

   A variant has a race for each size of call.  The runners take turns, each of
   a few real calls in a row, so no work is done twice.  A turn gives a lap,
   and a runner whose laps are clearly slower than another's is out.  */

#ifndef DAVIT_LIB_RACE_H
#define DAVIT_LIB_RACE_H

#include "lib/pace.h"

/* In the order of their first turns.  */
enum runner
{
  RUNNER_SHARED, /* The variant, with the threads that it wants.  */
  RUNNER_ALONE,  /* The variant on the caller's thread.  */
  RUNNER_ORIGINAL,
  RUNNERS
};

enum
{
  LAPS = 5
};

/* What later runs are told of a race.  All zero, it has not begun.  */
struct standings
{
  uint64_t laps[RUNNERS][LAPS]; /* Paces; the latest first.  */
  uint8_t is_out[RUNNERS];
  uint8_t runner; /* As in struct race, when they were saved.  */
  uint8_t had_threads;
  uint8_t defeats;      /* How often in a row the threads have lost.  */
  int64_t lost_at, ban; /* When they last did; for how long they are out.  */
};

struct race
{
  _Atomic enum runner runner; /* Whose turn it is, or the winner.  */
  atomic_bool is_over;

  atomic_bool is_locked; /* It guards the rest.  Nobody waits for it.  */
  struct standings standings;
  unsigned calls; /* Of this turn.  */
  int64_t time, lead_time;
  uint64_t estimate;
};

/* One timed call.  */
struct timing
{
  enum runner runner;
  uint64_t estimate;
  int64_t time;
  unsigned threads;
};

/* What is known of the original loops from outside the race.  */
struct form
{
  uint64_t lap;    /* At this size, or none.  */
  uint64_t pace;   /* At some size, or none.  */
  bool is_erratic; /* Calls with one estimate differ.  */
};

enum race_news
{
  RACE_NO_NEWS,
  RACE_NEWS,        /* Something that a later run should not find out again. */
  RACE_VARIANT_WINS /* The original loops have just dropped out.  */
};

/* Whose turn it is.  Threads that lost some time ago get another chance, since
   the machine may have been busy.  */
enum runner race_runner (struct race *);

enum race_news race_record (struct race *, const struct timing *,
                            const struct form *);

/* How much of TIME on the original loops the variant would have saved.  */
int64_t race_saving (struct race *, int64_t time);

/* The usual pace of RUNNER, or zero if it has had no turn.  */
uint64_t race_pace (struct race *, enum runner);

/* Copies the standings, unless they are being changed.  */
void race_save (struct race *, struct standings *);

/* Takes up a race that is not yet in use where STANDINGS left it.  */
void race_restore (struct race *, const struct standings *);

#endif
