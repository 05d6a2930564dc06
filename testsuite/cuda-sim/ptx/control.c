/* Branches, calls, barriers, and the instructions that span a warp.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ptx/machine.h"

enum
{
  PATIENCE = 8
};

static void
jump (const struct step *step, int target)
{
  if (step->mask == step->warp->active)
    step->warp->next = target;
  else
    warp_park (step->warp, step->mask, target);
}

/* Threads that have polled for long give way, since the one that they wait for
   may be further on in this warp.  */
static void
run_branch (const struct step *step)
{
  struct warp *warp = step->warp;
  if (warp->polls < PATIENCE || step->in->target >= warp->next)
    {
      jump (step, step->in->target);
      return;
    }
  warp->polls = 0;
  warp->yielding |= step->mask;
  warp_park (warp, step->mask, step->in->target);
}

static void
run_uniform_branch (const struct step *step)
{
  if (step->mask != step->warp->active)
    fault (step, __builtin_ctz (step->mask), "a uniform branch diverges");
  run_branch (step);
}

void
run_call (const struct step *step)
{
  struct warp *warp = step->warp;
  const struct function *callee = step->in->function;
  EACH_LANE (lane, step->mask & warp->is_set[callee->return_register])
    fault (step, lane, "the simulator does not take recursion");
  warp->is_set[callee->return_register] |= step->mask;
  EACH_LANE (lane, step->mask)
    warp->registers[callee->return_register][lane] = warp->next;
  jump (step, callee->entry);
}

void
run_return (const struct step *step)
{
  struct warp *warp = step->warp;
  int number = step->in->function->return_register;
  warp->is_set[number] &= ~step->mask;
  EACH_LANE (lane, step->mask)
    warp_park (warp, 1U << lane, warp->registers[number][lane]);
}

/* Nothing waits for a thread that has ended.  */
void
run_exit (const struct step *step)
{
  step->warp->live &= ~step->mask;
  step->warp->at_collective = 0;
  warp_park (step->warp, step->mask, 0);
}

static void
run_trap (const struct step *step)
{
  fault (step, __builtin_ctz (step->mask),
         "a trap, which would end the program's context");
}

/* Barriers.  */

static void
run_barrier (const struct step *step)
{
  struct warp *warp = step->warp;
  struct block *block = warp->block;
  int first = __builtin_ctz (step->mask);
  if (step->sources[0][first] != 0)
    fault (step, first, "the simulator has only barrier 0");
  if (!block->barrier)
    block->barrier = step->in;
  warp->at_barrier |= step->mask;
  warp_park (warp, step->mask, warp->next);
}

static void
run_aligned_barrier (const struct step *step)
{
  const struct instruction *other = step->warp->block->barrier;
  if (other && other != step->in)
    fault (step, __builtin_ctz (step->mask),
           "divergent barrier: other threads wait at line %d", other->line);
  run_barrier (step);
}

static void
run_barrier_count (const struct step *step)
{
  struct block *block = step->warp->block;
  EACH_LANE (lane, step->mask)
    {
      block->arrivals++;
      block->votes += step->sources[1][lane];
    }
  run_aligned_barrier (step);
}

static void
run_barrier_all (const struct step *step)
{
  run_barrier_count (step);
}

void
warp_leave_barrier (struct warp *warp)
{
  const struct block *block = warp->block;
  const struct instruction *in = block->barrier;
  uint64_t result = in->type != TYPE_PRED ? block->votes
                    : in->run == run_barrier_all
                        ? block->votes == block->arrivals
                        : block->votes != 0;
  if (in->result_count)
    EACH_LANE (lane, warp->at_barrier)
      warp->registers[in->results[0].number][lane] = result;
  warp->at_barrier = 0;
}

static void
run_warp_barrier (const struct step *step)
{
  step->warp->last_sync = clock_tick ();
}

static void
run_fence (const struct step *step)
{
  step->warp->block->launch_has_fenced = true;
}

/* Shuffles and votes.  */

enum shuffle
{
  SHUFFLE_UP,
  SHUFFLE_DOWN,
  SHUFFLE_BUTTERFLY,
  SHUFFLE_INDEX
};

/* The thread that LANE reads from, or -1 if that is out of range.  */
static int
shuffle_source (enum shuffle mode, int lane, int amount, unsigned bounds)
{
  int segment = bounds >> 8 & 31, first = lane & segment;
  int last = first | (bounds & 31 & ~segment);
  if (mode == SHUFFLE_UP)
    return lane - amount >= last ? lane - amount : -1;
  int source = mode == SHUFFLE_DOWN        ? lane + amount
               : mode == SHUFFLE_BUTTERFLY ? lane ^ amount
                                           : first | (amount & ~segment);
  return source <= last ? source : -1;
}

/* A thread that takes no part gives junk.  */
static void
shuffle (const struct step *step, enum shuffle mode)
{
  lanes values;
  memcpy (values, step->sources[0], sizeof values);
  EACH_LANE (lane, step->mask)
    {
      int source = shuffle_source (mode, lane, step->sources[1][lane] & 31,
                                   step->sources[2][lane]);
      uint32_t members = step->mask & step->sources[3][lane];
      step->results[0][lane] = source < 0 ? values[lane]
                               : members >> source & 1
                                   ? values[source]
                                   : JUNK_BYTE * 0x1010101U;
      if (step->in->result_count == 2)
        step->results[1][lane] = source >= 0;
    }
}

#define SHUFFLE(name, mode)                                                   \
  static void name (const struct step *step) { shuffle (step, mode); }

SHUFFLE (run_shuffle_up, SHUFFLE_UP)
SHUFFLE (run_shuffle_down, SHUFFLE_DOWN)
SHUFFLE (run_shuffle_butterfly, SHUFFLE_BUTTERFLY)
SHUFFLE (run_shuffle_index, SHUFFLE_INDEX)

static uint32_t
ballot (const struct step *step)
{
  uint32_t votes = 0;
  EACH_LANE (lane, step->mask)
    votes |= step->sources[0][lane] << lane;
  return votes;
}

/* RESULT is an expression in the MEMBERS and their VOTES.  */
#define VOTE(name, result)                                                    \
  static void name (const struct step *step)                                  \
  {                                                                           \
    uint32_t all_votes = ballot (step);                                       \
    EACH_LANE (lane, step->mask)                                              \
      {                                                                       \
        uint32_t members = step->mask & step->sources[1][lane];               \
        uint32_t votes = all_votes & members;                                 \
        step->results[0][lane] = (result);                                    \
      }                                                                       \
  }

VOTE (run_ballot, votes)
VOTE (run_vote_any, votes != 0)
VOTE (run_vote_all, votes == members)
VOTE (run_vote_uniform, votes == 0 || votes == members)

static void
run_active_mask (const struct step *step)
{
  EACH_LANE (lane, step->mask)
    step->results[0][lane] = step->mask;
}

const struct form control_forms[] = {
  { "bra", NO_TYPE, 0, "l", run_branch },
  { "bra.uni", NO_TYPE, 0, "l", run_uniform_branch },
  { "ret", NO_TYPE, 0, "", run_return },
  { "ret.uni", NO_TYPE, 0, "", run_return },
  { "exit", NO_TYPE, 0, "", run_exit },
  { "trap", NO_TYPE, 0, "", run_trap },
  { "bar.sync", NO_TYPE, ORDERED, "u", run_aligned_barrier },
  { "barrier.sync", NO_TYPE, ORDERED, "u", run_barrier },
  { "barrier.sync.aligned", NO_TYPE, ORDERED, "u", run_aligned_barrier },
  { "bar.red.popc", U32, 0, "Tup", run_barrier_count },
  { "bar.red.or", PRED, 0, "Tup", run_barrier_count },
  { "bar.red.and", PRED, 0, "Tup", run_barrier_all },
  { "bar.warp.sync", NO_TYPE, COLLECTIVE, "u", run_warp_barrier },
  { "membar", NO_TYPE, ORDERED, "", run_fence },
  { "fence", NO_TYPE, ORDERED, "", run_fence },
  { "shfl.sync.up", B32, COLLECTIVE, "T|tuuu", run_shuffle_up },
  { "shfl.sync.down", B32, COLLECTIVE, "T|tuuu", run_shuffle_down },
  { "shfl.sync.bfly", B32, COLLECTIVE, "T|tuuu", run_shuffle_butterfly },
  { "shfl.sync.idx", B32, COLLECTIVE, "T|tuuu", run_shuffle_index },
  { "vote.sync.ballot", B32, COLLECTIVE, "Tpu", run_ballot },
  { "vote.sync.any", PRED, COLLECTIVE, "Tpu", run_vote_any },
  { "vote.sync.all", PRED, COLLECTIVE, "Tpu", run_vote_all },
  { "vote.sync.uni", PRED, COLLECTIVE, "Tpu", run_vote_uniform },
  { "activemask", B32, 0, "T", run_active_mask },
  { 0 },
};
