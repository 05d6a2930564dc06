/* All that the rest of libdavit knows of GPUs.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_DEVICE_H
#define DAVIT_LIB_DEVICE_DEVICE_H

#include <stdatomic.h>
#include <stdbool.h>

#include "abi/region.h"

struct state;
struct verdict;

/* Runs the call on a GPU.  Or else the verdict says why not, and the host has
   the data that the call needs; if that cannot be, the program ends.  It may
   change errno.  */
struct verdict offload (struct state *, davit_slot *frame, uint64_t estimate);

/* Whether any array of the host is being kept on a GPU.  */
bool resident_any (void);

/* Brings them all up to date on the host, which may then write them.  */
void resident_acquire_all (void);

/* The cost model's memory.  */

enum
{
  SIZE_CLASSES = 24, /* Each has four times the work of the last.  */
  /* Smaller calls are not worth timing for the sake of the GPU.  */
  LEAST_TIMED_WORK = 1 << 19
};

/* Nanoseconds for each 2^16 of work, in the calls of one size.  */
struct rate
{
  atomic_uint value, samples;
};

/* What a region's earlier calls have shown.  It starts as zero.  */
struct gpu_record
{
  struct rate cpu[SIZE_CLASSES];
  struct rate gpu[2][SIZE_CLASSES]; /* With resident data in [1].  */
  _Atomic int64_t cpu_time;         /* Of the calls that might have gained.  */
  _Atomic int64_t missed_gain;      /* What those would have gained.  */
  _Atomic int64_t gpu_time;         /* Since the CPU was last timed again.  */
  atomic_uint retimings;
  const struct card *_Atomic card; /* The last that a call has reached.  */
};

void cost_model_learn_cpu (struct gpu_record *, uint64_t work, int64_t time);

/* Failures.  */

enum
{
  DRIVER_ERROR_BYTES = 512
};

/* Describes the last call of the driver that failed in TEXT, and returns that;
   or null.  */
const char *driver_error (char text[DRIVER_ERROR_BYTES]);

/* Forking.  A child has no GPU, but may use the arrays that are clean.  */

void resident_before_fork (void);
void resident_after_fork_in_child (void); /* And then the next.  */
void resident_after_fork (void);
void driver_after_fork (void); /* In the child.  */

#endif
