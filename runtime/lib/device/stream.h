/* A lane: a stream on one GPU, and the pinned memory that feeds it.
   SPDX-License-Identifier: MIT

   What is put on a lane happens in order.  Functions that return a bool give
   false if the driver fails.  */

#ifndef DAVIT_LIB_DEVICE_STREAM_H
#define DAVIT_LIB_DEVICE_STREAM_H

#include "lib/device/gpu.h"

/* Makes the GPU's context current, and returns a lane that no other thread is
   using; or null.  */
struct lane *lane_acquire (struct gpu *);

/* Waits for the lane, drops the downloads that have not landed, gives back the
   lane's blocks, and restores the thread's context.  */
void lane_release (struct lane *);

struct gpu *lane_gpu (const struct lane *);

/* BYTES on the device that last until the lane is released, or zero.  */
uintptr_t lane_allocate (struct lane *, size_t bytes);

/* Copies BYTES to the device.  The source may change as soon as this returns.
   Unless it is null, KEPT receives exactly what was sent.  */
bool lane_upload (struct lane *, uintptr_t into, const void *from,
                  size_t bytes, char *kept);

/* Takes the next BYTES of a download.  */
typedef void lane_receiver (void *context, const char *data, size_t bytes);

/* Hands BYTES of the device to RECEIVE, in order, by the time that lane_wait
   succeeds.  */
bool lane_download (struct lane *, uintptr_t from, size_t bytes,
                    lane_receiver *receive, void *context);

/* Downloads to INTO, and waits.  */
bool lane_fetch (struct lane *, void *into, uintptr_t from, size_t bytes);

/* The same, slowly, but with no need of a lane or of any other memory.  */
bool lane_fetch_unstaged (struct gpu *, void *into, uintptr_t from,
                          size_t bytes);

bool lane_copy (struct lane *, uintptr_t into, uintptr_t from, size_t bytes);
bool lane_clear (struct lane *, uintptr_t address, size_t bytes);
bool lane_launch (struct lane *, struct driver_kernel *, unsigned blocks,
                  unsigned threads, const void *parameter);
bool lane_wait (struct lane *);

/* Makes what comes next on the lane wait for all that is on LEADER now.  */
bool lane_follow (struct lane *, struct lane *leader);

/* Makes sure that no earlier download will land.  */
void lane_drop_downloads (struct lane *);

#endif
