/* The cost model of the GPU: whether a call would be done sooner there.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_COST_MODEL_H
#define DAVIT_LIB_DEVICE_COST_MODEL_H

#include "abi/device.h"
#include "abi/reason.h"
#include "lib/cost.h"
#include "lib/device/device.h"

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

void weigh_learn_gpu (const struct scales *, int64_t time);

#endif
