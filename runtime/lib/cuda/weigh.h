/* The cost model of the GPU: whether a call would be done sooner there.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_CUDA_WEIGH_H
#define DAVIT_LIB_CUDA_WEIGH_H

#include "abi/device.h"
#include "abi/reason.h"
#include "lib/cost.h"

enum
{
  WEIGHED_SIZES = 24, /* Each has four times the work of the last.  */
  /* Smaller calls are not worth timing for the sake of the GPU.  */
  LEAST_WEIGHED_WORK = 1 << 19
};

/* Nanoseconds for each 2^16 of work, in the calls of one size.  */
struct pace
{
  atomic_uint value, samples;
};

/* What a region's earlier calls have shown.  It starts as zero.  */
struct gpu_record
{
  struct pace cpu[WEIGHED_SIZES];
  struct pace gpu[2][WEIGHED_SIZES]; /* With resident data in [1].  */
  _Atomic int64_t cpu_time; /* Of the calls that might have gained.  */
  _Atomic int64_t foregone; /* What those would have gained.  */
  _Atomic int64_t gpu_time; /* Since the last rematch.  */
  atomic_uint rematches;
};

/* One call, on the scales.  */
struct scales
{
  struct gpu_record *record;
  bool repeatable; /* As in struct cost.  */
  bool has_residents;
  uint64_t work;
  int64_t cpu_time;
  bool has_begun; /* The first workload was accepted.  */
  bool is_trial;  /* ... in the hope that the GPU is better than assumed.  */
};

/* Returns the scales for a call with WORK.  On the CPU it would also cause
   MOVING bytes of resident arrays to be copied.  */
struct scales weigh_call (struct gpu_record *, bool repeatable, uint64_t work,
                          bool has_residents, size_t moving);

/* Why the call is not worth even a look at the GPU, if there is a reason.  */
davit_reason weigh_roughly (struct scales *);

/* Whether to go on with WORKLOAD, which needs BYTES moved in COPIES.  */
bool weigh_workload (struct scales *, const struct davit_workload *,
                     size_t bytes, size_t copies);

/* Whether the call is bound for the GPU, before or after a workload.  */
bool weigh_is_decided (const struct scales *);

/* As weigh_workload, for work that has no region.  */
bool weigh_once (uint64_t work, uint64_t launches, size_t bytes);

void weigh_learn_cpu (struct gpu_record *, uint64_t work, int64_t time);
void weigh_learn_gpu (const struct scales *, int64_t time);

#endif
