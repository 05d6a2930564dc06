/* Sampling where the program's threads are, for the run report.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_SAMPLER_H
#define DAVIT_LIB_SAMPLER_H

#include "abi/variant.h"
#include "lib/system.h"

/* The CPU time that a sample stands for.  */
#define SAMPLE_TIME MILLISECOND

enum
{
  SAMPLED_ADDRESSES = 1 << 16
};

struct sampled_address
{
  _Atomic uintptr_t address; /* Zero if this one is unused.  */
  _Atomic uint64_t count;
};

/* The samples that found a thread in one variant.  */
struct variant_samples
{
  _Atomic uint32_t accounts[DAVIT_ACCOUNTS];
  _Atomic uint32_t unclocked; /* Those of calls that were not timed.  */
};

/* The variant that a thread is running.  */
struct whereabouts
{
  struct variant_samples *samples; /* Null if there is none.  */
  const struct davit_host *host;   /* May be null.  */
  bool is_clocked;
};

extern _Thread_local struct whereabouts sampler_whereabouts
    __attribute__ ((tls_model ("initial-exec")));

/* Returns what it replaces.  */
static inline struct whereabouts
sampler_move (struct whereabouts next)
{
  struct whereabouts before = sampler_whereabouts;
  sampler_whereabouts.samples = NULL;
  atomic_signal_fence (memory_order_seq_cst);
  sampler_whereabouts.host = next.host;
  sampler_whereabouts.is_clocked = next.is_clocked;
  atomic_signal_fence (memory_order_seq_cst);
  sampler_whereabouts.samples = next.samples;
  return before;
}

/* Has this thread sampled from now on, if it is not yet.  */
void sampler_enrol (void);

unsigned sampler_threads (void);

/* The time on the clock since the first thread was enrolled.  */
int64_t sampler_elapsed (void);

/* The samples outside variants: SAMPLED_ADDRESSES of them, or null.  */
const struct sampled_address *sampler_samples (void);

/* A child starts afresh.  */
void sampler_after_fork (void);

#endif
