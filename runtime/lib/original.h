/* Timing the original loops.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_ORIGINAL_H
#define DAVIT_LIB_ORIGINAL_H

#include "lib/dispatch.h"

/* What a frame's reserved slots hold, from a launch to its finish.  */
struct __attribute__ ((may_alias)) watch
{
  int64_t countdown;
  int64_t start;
  uint64_t estimate;
  void *subject; /* The verification, or the variant that is raced.  */

  /* At the first poll for the checkpoint, and the iterations since.  Once the
     call has resumed, when it did.  */
  int64_t polled_at;
  uint64_t first_work;
  uint32_t iterations;
  uint8_t checkpoint;

  uint8_t errand;
  bool polls, has_resumed;
  int64_t saved; /* By the continuation.  */
};

/* Notes in FRAME the VERDICT's errand, and starts the clock.  */
void original_begin (struct davit_region *, davit_slot *frame,
                     uint64_t estimate, const struct verdict *verdict);

#endif
