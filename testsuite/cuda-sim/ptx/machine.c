/* Runs a launch: its blocks, their warps, and one instruction at a time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ptx/machine.h"

#include <fenv.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void
fault (const struct step *step, int lane, const char *format, ...)
{
  const struct block *block = step->warp->block;
  char message[400];
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (message, sizeof message, format, arguments);
  va_end (arguments);
  violation ("%s\n  in %s, block (%u, %u, %u), thread %u\n  line %d: %s",
             message, block->launch->kernel->name, block->index[0],
             block->index[1], block->index[2], step->warp->first_thread + lane,
             step->in->line, module_line (block->module, step->in->line));
}

/* Instructions.  */

static inline const uint64_t *
values_of (const struct warp *warp, const struct operand *operand)
{
  return operand->constant ? operand->constant
                           : warp->registers[operand->number];
}

static inline uint32_t
set_lanes (const struct warp *warp, const struct operand *operand)
{
  return operand->constant ? UINT32_MAX : warp->is_set[operand->number];
}

static inline void
require_set (const struct step *step, const struct operand *operand)
{
  uint32_t unset = step->mask & ~set_lanes (step->warp, operand);
  if (unset)
    fault (step, __builtin_ctz (unset), "%s is read before it is set",
           operand->name);
}

/* The threads for which PREDICATE holds.  */
static uint32_t
lanes_where (const struct step *step, const struct operand *predicate)
{
  require_set (step, predicate);
  const uint64_t *values = values_of (step->warp, predicate);
  uint32_t mask = 0;
  for (int lane = 0; lane < WARP_SIZE; lane++)
    mask |= (uint32_t)(values[lane] & 1) << lane;
  return step->mask & (predicate->negated ? ~mask : mask);
}

/* The threads in which a move or a selection copies a value that was set.  */
static uint32_t
copied_lanes (const struct step *step)
{
  const struct operand *sources = step->in->sources;
  uint32_t first = set_lanes (step->warp, &sources[0]);
  if (step->in->source_count == 1)
    return first;
  uint32_t chosen = lanes_where (step, &sources[2]);
  return (first & chosen) | (set_lanes (step->warp, &sources[1]) & ~chosen);
}

/* Whether all the threads that a collective names have come to it.  If not,
   those that have wait there.  */
static bool
gather (const struct step *step)
{
  struct warp *warp = step->warp;
  const uint64_t *members = step->sources[step->in->source_count - 1];
  uint32_t awaited = 0;
  EACH_LANE (lane, step->mask)
    {
      if (!(members[lane] >> lane & 1))
        fault (step, lane, "a thread is not in its own member mask");
      awaited |= members[lane] & warp->live & ~step->mask;
    }
  if (awaited)
    {
      warp->at_collective |= step->mask;
      warp_park (warp, step->mask, warp->next - 1);
    }
  return !awaited;
}

static void
run_instruction (struct warp *warp, const struct instruction *in)
{
  struct step step;
  lanes negation;
  step.in = in;
  step.warp = warp;
  step.mask = warp->active;
  if (in->is_guarded && !(step.mask = lanes_where (&step, &in->guard)))
    return;

  step.sources[1] = step.sources[2] = step.sources[3] = NULL;
  for (int i = 0; i < in->source_count; i++)
    {
      if (!in->copies)
        require_set (&step, &in->sources[i]);
      step.sources[i] = values_of (warp, &in->sources[i]);
      if (!in->sources[i].negated)
        continue;
      for (int lane = 0; lane < WARP_SIZE; lane++)
        negation[lane] = !step.sources[i][lane];
      step.sources[i] = negation;
    }
  if ((in->modifiers & COLLECTIVE) && !gather (&step))
    return;

  uint32_t set = in->copies ? step.mask & copied_lanes (&step) : step.mask;
  for (int i = 0; i < in->result_count; i++)
    {
      int number = in->results[i].number;
      step.results[i] = warp->registers[number];
      warp->is_set[number] = (warp->is_set[number] & ~step.mask) | set;
    }
  if (in->rounding != FE_TONEAREST)
    fesetround (in->rounding);
  in->run (&step);
  if (in->rounding != FE_TONEAREST)
    fesetround (FE_TONEAREST);
}

/* Warps.  */

void
warp_park (struct warp *warp, uint32_t mask, int position)
{
  EACH_LANE (lane, mask)
    warp->positions[lane] = position;
  warp->active &= ~mask;
  warp->limit = 0;
}

static int
lowest_position (const struct warp *warp, uint32_t mask)
{
  int lowest = INT_MAX;
  EACH_LANE (lane, mask)
    if (warp->positions[lane] < lowest)
      lowest = warp->positions[lane];
  return lowest;
}

/* Makes active the threads that are furthest behind, if any can run.  */
static bool
regroup (struct warp *warp)
{
  warp_park (warp, warp->active, warp->next);
  uint32_t unblocked = warp->live & ~warp->at_barrier;
  uint32_t ready = unblocked & ~warp->at_collective;
  if (!(ready & ~warp->yielding))
    warp->yielding = 0;
  warp->next = lowest_position (warp, ready & ~warp->yielding);
  EACH_LANE (lane, unblocked)
    warp->active |= (uint32_t)(warp->positions[lane] == warp->next) << lane;
  warp->at_collective &= ~warp->active;
  warp->yielding &= ~warp->active;
  warp->limit = lowest_position (warp, unblocked & ~warp->active);
  return warp->active;
}

static void
run_warp (struct warp *warp)
{
  const struct instruction *code = warp->block->module->code;
  while (regroup (warp))
    do
      {
        counts.instructions++;
        run_instruction (warp, &code[warp->next++]);
      }
    while (warp->next < warp->limit);
  EACH_LANE (lane, warp->at_collective)
    fault (&(struct step){ .in = &code[warp->positions[lane]], .warp = warp },
           lane, "deadlock: a thread in the member mask never comes");
}

static uint64_t
special_value (const struct warp *warp, int special, unsigned lane)
{
  const struct launch *launch = warp->block->launch;
  unsigned thread = warp->first_thread + lane;
  if (special < SPECIAL_NTID)
    {
      for (int i = 0; i < special; i++)
        thread /= launch->block[i];
      return thread % launch->block[special];
    }
  return special < SPECIAL_CTAID     ? launch->block[special - SPECIAL_NTID]
         : special < SPECIAL_NCTAID  ? warp->block->index[special % 3]
         : special < SPECIAL_LANEID  ? launch->grid[special % 3]
         : special == SPECIAL_LANEID ? lane
         : special == SPECIAL_WARPID ? thread / WARP_SIZE
         : special == SPECIAL_LANEMASK_LT ? low_bits (lane)
                                          : launch->dynamic_shared;
}

static size_t
register_count (const struct block *block)
{
  return block->module->function_registers
         + block->launch->kernel->register_count;
}

static void
start_warp (struct warp *warp, unsigned first_thread)
{
  const struct block *block = warp->block;
  unsigned threads = block->threads - first_thread;
  warp->first_thread = first_thread;
  warp->last_acquire = 0;
  warp->live = warp->active = threads < WARP_SIZE ? low_bits (threads) : ~0U;
  warp->next = block->launch->kernel->entry;
  memset (warp->is_set - block->module->function_registers, 0,
          register_count (block) * sizeof *warp->is_set);
  memset (warp->local, JUNK_BYTE, WARP_SIZE * block->layout.local_bytes);
  EACH_LANE (special, block->module->specials)
    {
      warp->is_set[special] = UINT32_MAX;
      for (int lane = 0; lane < WARP_SIZE; lane++)
        warp->registers[special][lane] = special_value (warp, special, lane);
    }
}

static void
create_warp (struct warp *warp, struct block *block)
{
  int below = block->module->function_registers;
  size_t count = register_count (block);
  warp->block = block;
  warp->registers = (lanes *)allocate (count * sizeof (lanes)) + below;
  warp->is_set = (uint32_t *)allocate (count * sizeof (uint32_t)) + below;
  warp->local = allocate (WARP_SIZE * block->layout.local_bytes);
}

static void
destroy_warp (struct warp *warp)
{
  int below = warp->block->module->function_registers;
  free (warp->registers - below);
  free (warp->is_set - below);
  free (warp->local);
}

/* Blocks.  */

/* With no barrier, each warp ends before the next starts, and COUNT is one. */
static void
run_block (struct block *block, struct warp *warps, unsigned count)
{
  block->start = block->last_barrier = clock_tick ();
  block->follows_others = false;
  memset (block->shared, JUNK_BYTE, block->layout.shared_bytes);
  for (unsigned i = 0; i * WARP_SIZE < block->threads; i++)
    {
      start_warp (&warps[i % count], i * WARP_SIZE);
      run_warp (&warps[i % count]);
    }
  while (block->barrier)
    {
      counts.barriers++;
      block->last_barrier = clock_tick ();
      for (unsigned i = 0; i < count; i++)
        warp_leave_barrier (&warps[i]);
      block->barrier = NULL;
      block->arrivals = block->votes = 0;
      for (unsigned i = 0; i < count; i++)
        run_warp (&warps[i]);
    }
  counts.threads += block->threads;
}

/* The last block runs first, to upset a kernel that counts on their order.  */
static void
run_blocks (struct block *block, struct warp *warps, unsigned count)
{
  const unsigned *grid = block->launch->grid;
  unsigned *index = block->index;
  for (index[2] = grid[2]; index[2]--;)
    for (index[1] = grid[1]; index[1]--;)
      for (index[0] = grid[0]; index[0]--;)
        run_block (block, warps, count);
}

void
launch_run (const struct launch *launch)
{
  struct block block = {
    .launch = launch,
    .module = launch->kernel->module,
    .layout = kernel_lay_out (launch->kernel, launch->dynamic_shared),
    .threads = launch->block[0] * launch->block[1] * launch->block[2],
    .launch_start = clock_tick (),
  };
  block.shared = allocate (block.layout.shared_bytes);
  block.shared_history.bytes = block.layout.shared_bytes;
  unsigned count
      = block.layout.has_barrier ? (block.threads - 1) / WARP_SIZE + 1 : 1;
  struct warp *warps = allocate (count * sizeof *warps);
  for (unsigned i = 0; i < count; i++)
    create_warp (&warps[i], &block);

  /* A device knows nothing of the host's rounding mode or exceptions.  */
  fenv_t environment;
  fegetenv (&environment);
  fesetenv (FE_DFL_ENV);
  run_blocks (&block, warps, count);
  fesetenv (&environment);

  for (unsigned i = 0; i < count; i++)
    destroy_warp (&warps[i]);
  free (warps);
  free (block.shared);
  history_free (&block.shared_history);
}
