/* Deciding whether a call runs on a GPU, and running it there.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_OFFLOAD_H
#define DAVIT_LIB_DEVICE_OFFLOAD_H

#include "lib/device/device.h"
#include "lib/dispatch.h"

/* What a graph knows of the calls that one of its nodes makes.  */
struct offload_hints
{
  bool has_device_pointers; /* Any kernel may be given some.  */
  /* Gives the host the resident arrays that a call on the CPU can reach.  */
  void (*acquire) (const struct offload_hints *);
};

/* While they are set, this thread's calls prefer the GPU whatever their size.
 */
extern _Thread_local const struct offload_hints *offload_hints
    __attribute__ ((tls_model ("initial-exec")));

/* Whether ADDRESS is resident or a device pointer.  It starts no driver.  */
bool offload_is_on_device (const void *address);

/* Whether WORK, in LAUNCHES calls, should go to a GPU if BYTES of the host's
   have to be copied.  It starts no driver.  */
bool offload_pays (uint64_t work, uint64_t launches, size_t bytes);

#endif
