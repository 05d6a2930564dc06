/* Copying while kernels run.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_PIPELINE_H
#define DAVIT_LIB_DEVICE_PIPELINE_H

#include "abi/device.h"
#include "lib/device/mirror.h"

/* It starts as zero.  */
struct pipeline
{
  struct stream *up, *down; /* Null until they are needed.  */
  /* `map' sets these.  */
  bool is_first_chunk, may_write_back_early;
};

/* How many chunks suit so much traffic; zero if it is to go at once.  */
int64_t pipeline_chunk_count (struct traffic, bool may_be_short);

/* As `start_chunk' in struct davit_device, for the kernels on WORK.  */
davit_reason pipeline_start_chunk (struct pipeline *, struct mirrors *,
                                   struct stream *work,
                                   const struct davit_reach *, size_t count);

/* Brings back the rest of what they wrote, and waits for them.  */
davit_reason pipeline_finish (struct pipeline *, struct mirrors *,
                              struct stream *work);

/* Waits for its streams.  Nothing is written back after this.  */
void pipeline_release (struct pipeline *);

#endif
