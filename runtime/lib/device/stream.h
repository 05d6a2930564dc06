/* A stream on one GPU, and the pinned memory that feeds it.
   SPDX-License-Identifier: MIT

   What is put on a stream happens in order.  Functions that return a bool give
   false if the driver fails.  */

#ifndef DAVIT_LIB_DEVICE_STREAM_H
#define DAVIT_LIB_DEVICE_STREAM_H

#include "lib/device/gpu.h"

/* Makes the GPU's context current, and returns a stream that no other thread
   is using; or null.  */
struct stream *stream_acquire (struct gpu *);

/* Waits for the stream, drops the downloads that have not arrived, gives back
   the stream's blocks, and restores the thread's context.  */
void stream_release (struct stream *);

/* The program's stream for this thread's work, or null.  What stream_acquire
   gives waits for all that is on it.  */
extern _Thread_local struct driver_stream *stream_of_caller
    __attribute__ ((tls_model ("initial-exec")));

/* Makes that wait for STREAM, so that stream_release need not.  */
bool stream_hand_over (struct stream *);

struct gpu *stream_gpu (const struct stream *);

/* BYTES on the device that last until the stream is released, or zero.  */
uintptr_t stream_allocate (struct stream *, size_t bytes);

/* Copies BYTES to the device.  The source may change as soon as this returns.
   Unless it is null, KEPT receives exactly what was sent.  */
bool stream_upload (struct stream *, uintptr_t into, const void *from,
                    size_t bytes, char *kept);

/* Takes the next BYTES of a download.  */
typedef void stream_receiver (void *context, const char *data, size_t bytes);

/* Hands BYTES of the device to RECEIVE, in order, by the time that stream_wait
   succeeds.  */
bool stream_download (struct stream *, uintptr_t from, size_t bytes,
                      stream_receiver *receive, void *context);

/* Downloads to INTO, and waits.  */
bool stream_fetch (struct stream *, void *into, uintptr_t from, size_t bytes);

/* The same, slowly, but with no need of a stream or of any other memory.  */
bool stream_fetch_unstaged (struct gpu *, void *into, uintptr_t from,
                            size_t bytes);

bool stream_copy (struct stream *, uintptr_t into, uintptr_t from,
                  size_t bytes);
bool stream_clear (struct stream *, uintptr_t address, size_t bytes);
bool stream_launch (struct stream *, struct driver_kernel *, unsigned blocks,
                    unsigned threads, const void *parameter);
bool stream_wait (struct stream *);

/* Makes what comes next on the stream wait for all that is on LEADER now.  */
bool stream_follow (struct stream *, struct stream *leader);

/* Makes sure that no earlier download will arrive.  */
void stream_drop_downloads (struct stream *);

#endif
