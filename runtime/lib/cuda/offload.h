/* Deciding whether a call runs on a GPU, and running it there.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_CUDA_OFFLOAD_H
#define DAVIT_LIB_CUDA_OFFLOAD_H

#include "lib/dispatch.h"

/* While it is set, this thread's calls prefer the GPU whatever their size, and
   one that runs on the CPU is taken to reach every resident array.  */
extern _Thread_local bool offload_preferred
    __attribute__ ((tls_model ("initial-exec")));

/* Runs the call on a GPU.  Or else the verdict says why not, and the host has
   the data that the call needs; if that cannot be, the program ends.  It may
   change errno.  */
struct verdict offload (struct state *, davit_slot *frame, uint64_t estimate);

/* Whether ADDRESS is resident or a device pointer.  It starts no driver.  */
bool offload_is_on_device (const void *address);

/* Whether WORK, in LAUNCHES calls, should go to a GPU if BYTES of the host's
   have to be copied.  It starts no driver.  */
bool offload_pays (uint64_t work, uint64_t launches, size_t bytes);

#endif
