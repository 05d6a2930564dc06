/* The cost model of the GPU: whether a call would be done sooner there.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_COST_MODEL_H
#define DAVIT_LIB_DEVICE_COST_MODEL_H

#include "abi/device.h"
#include "abi/reason.h"
#include "lib/cost.h"
#include "lib/device/device.h"

/* One call's time on the CPU, to be compared with a GPU's.  */
struct comparison
{
  struct gpu_record *record;
  bool repeatable; /* As in struct cost.  */
  bool has_residents;
  uint64_t work;
  int64_t cpu_time;
  bool has_begun; /* The first workload was accepted.  */
  bool is_trial;  /* ... in the hope that the GPU is better than assumed.  */
};

/* Starts the comparison for a call with WORK.  On the CPU it would also cause
   MOVING bytes of resident arrays to be copied.  */
struct comparison cost_model_begin (struct gpu_record *, bool repeatable,
                                    uint64_t work, bool has_residents,
                                    size_t moving);

/* Why the call is not worth even a look at the GPU, if there is a reason.  */
davit_reason cost_model_screen (struct comparison *);

/* Whether to go on with WORKLOAD, which needs BYTES moved in COPIES.  */
bool cost_model_accepts (struct comparison *, const struct davit_workload *,
                         size_t bytes, size_t copies);

/* Whether that still holds, now that the call has reached CARD.  */
bool cost_model_confirms (struct comparison *, const struct card *,
                          const struct davit_workload *, size_t bytes,
                          size_t copies);

/* Whether no launch of WORKLOAD can trouble the watchdog of CARD.  */
bool cost_model_is_brief (const struct card *, const struct davit_workload *);

/* Whether the call is bound for the GPU, before or after a workload.  */
bool cost_model_has_decided (const struct comparison *);

/* As cost_model_accepts, for work that has no region.  */
bool cost_model_accepts_once (uint64_t work, uint64_t launches, size_t bytes);

void cost_model_learn_gpu (const struct comparison *, int64_t time);

#endif
