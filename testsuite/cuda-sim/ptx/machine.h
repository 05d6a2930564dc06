/* The state of a running kernel.
   SPDX-License-Identifier: GPL-3.0-or-later

   Blocks run one after another.  Within a block each warp runs until all its
   threads have reached a barrier or ended.  Within a warp, the threads that
   are furthest behind run together.  */

#ifndef CUDA_SIM_MACHINE_H
#define CUDA_SIM_MACHINE_H

#include "ptx/code.h"

#include <string.h>

/* Runs a statement with LANE set to each bit of MASK.  */
#define EACH_LANE(lane, mask)                                                 \
  for (uint32_t rest_ = (mask), lane;                                         \
       rest_ && (lane = __builtin_ctz (rest_), true); rest_ &= rest_ - 1)

struct block
{
  const struct launch *launch;
  const struct module *module;
  struct layout layout;
  unsigned index[3], threads;
  unsigned char *shared;
  struct history shared_history;
  struct allocation *recent; /* Likely to be used again.  */

  /* Times on the clock of race.c.  */
  uint64_t launch_start, start, last_barrier;
  bool launch_has_fenced; /* A thread has published its writes.  */
  bool follows_others;    /* This block may have seen that.  */

  /* The barrier at which threads wait, and their votes there.  */
  const struct instruction *barrier;
  unsigned arrivals, votes;
};

struct warp
{
  struct block *block;
  unsigned first_thread;
  lanes *registers;
  uint32_t *is_set; /* For each register, a bit for each thread.  */
  unsigned char *local;
  uint32_t live, at_barrier, at_collective, carry;
  uint64_t last_sync, last_acquire;

  /* Threads that seem to wait for a lock give way to the rest.  */
  uint32_t yielding;
  int polls;

  /* The threads that run now, and their next instruction.  */
  uint32_t active;
  int next;
  /* Where each other thread stands, and the lowest of those.  */
  int positions[WARP_SIZE], limit;
};

/* One instruction, about to be run by the threads in MASK.  */
struct step
{
  const struct instruction *in;
  struct warp *warp;
  uint32_t mask;
  uint64_t *results[4];
  const uint64_t *sources[MOST_SOURCES];
};

/* Reports a violation by thread LANE.  */
_Noreturn void fault (const struct step *, int lane, const char *format, ...)
    PRINTF_LIKE (3);
const char *module_line (const struct module *, int line);

/* Takes the threads in MASK, which are active, out of those that run now.
   They will go on at POSITION.  */
void warp_park (struct warp *, uint32_t mask, int position);

/* Lets the threads of WARP go on from the block's barrier.  */
void warp_leave_barrier (struct warp *);

/* race.c  */

enum access
{
  ACCESS_READ,
  ACCESS_READ_ONLY, /* By ld.global.nc.  */
  ACCESS_WRITE,
  ACCESS_REWRITE, /* Of the value that is there.  */
  ACCESS_ATOMIC,
  ACCESS_POLL /* Races with nothing but a plain write.  */
};

/* Starts a new time, and returns it.  */
uint64_t clock_tick (void);

/* Records an access by thread LANE.  Returns what it races with, or null.  */
const char *race_check (const struct warp *, int lane, struct history *,
                        bool is_shared, size_t offset, size_t size,
                        enum access);

/* real.c  */

double half_from_bits (uint64_t bits);
uint64_t half_to_bits (double value);

static inline double
real_from_bits (enum type type, uint64_t bits)
{
  union
  {
    uint64_t bits;
    float single;
    double twice;
  } value = { bits };
  return type == TYPE_F32   ? value.single
         : type == TYPE_F64 ? value.twice
                            : half_from_bits (bits);
}

/* As on the hardware, only a double keeps the sign and payload of a NaN.  */
static inline uint64_t
real_to_bits (enum type type, double real)
{
  union
  {
    double twice;
    float single;
    uint64_t bits;
  } value = { real };
  if (type != TYPE_F32)
    return type == TYPE_F64 ? value.bits : half_to_bits (real);
  value.single = real;
  return real != real ? INT32_MAX : (uint32_t)value.bits;
}

/* BITS, of which those of TYPE count, extended as its sign asks.  */
static inline uint64_t
extend (enum type type, uint64_t bits)
{
  int spare = 64 - type_bits (type);
  return type_in (type, S8 | SIGNED)
             ? (uint64_t)((int64_t)(bits << spare) >> spare)
             : bits << spare >> spare;
}

/* How source 0 of thread LANE compares with source 1.  */
enum outcome compare_reals (const struct step *, int lane);

/* A float with any denormal made zero.  */
static inline uint64_t
flush_single (uint64_t bits)
{
  return bits & 0x7f800000 ? bits : bits & 0x80000000;
}

#endif
