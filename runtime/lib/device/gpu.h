/* The GPUs, and the kernels that have been loaded on each.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_GPU_H
#define DAVIT_LIB_DEVICE_GPU_H

#include "abi/mma.h"
#include "lib/device/driver.h"
#include "lib/device/memory-pool.h"

enum
{
  GPU_KERNEL_BUCKETS = 256
};

struct gpu
{
  int ordinal;
  struct driver_context *context; /* The program shares it.  */
  /* The program may reset the context, which frees all that is in it.  This
     allocation then goes too.  */
  const void *sentinel;
  uint64_t sentinel_id;
  struct gpu *replaced; /* What was here before the last reset.  */
  struct card card;
  struct driver_stream *spare_stream; /* For when no other can be had.  */
  struct memory_pool memory; /* To be used with the context current.  */

  pthread_mutex_t lock;
  struct stream *idle_streams, *abandoned_streams;
  struct stream *running_streams; /* Handed over; the latest comes first.  */
  struct module *modules;
  struct block *_Atomic libm_constants;     /* A copy, once it has arrived.  */
  atomic_int mma_verdicts[DAVIT_MMA_FORMS]; /* Zero until it is checked.  */
  struct kernel *_Atomic kernels[GPU_KERNEL_BUCKETS];
};

/* Each starts the driver if need be, and returns null if it fails.  */
struct gpu *gpu_open (int ordinal);

/* The GPU for data that has none yet: that of this thread's context, or else
   the first that will do, from that of the process's local rank on.  */
struct gpu *gpu_open_usual (void);

/* Makes its context current, until driver.pop_context.  False after a reset,
   when nothing that GPU refers to may be used; gpu_open then gives a new one.
 */
bool gpu_enter (const struct gpu *);

/* Gives the driver back the memory that no call is using.  */
void gpu_release_idle (struct gpu *);

/* Whether any has been opened.  */
bool gpu_is_open (void);

/* As `launch' in struct davit_device names it, or null.  The GPU's context
   must be current.  The time that it takes to load code is added to *CLOCK. */
struct driver_kernel *gpu_kernel (struct gpu *, const char *module,
                                  const char *name, int64_t *clock);

#endif
