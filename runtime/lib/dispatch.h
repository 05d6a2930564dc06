/* Deciding where one call runs, and running it there.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DISPATCH_H
#define DAVIT_LIB_DISPATCH_H

#include "lib/state.h"

struct verdict
{
  bool done, on_gpu; /* A variant ran.  */
  /* Why none did, or why it had one thread.  */
  davit_reason reason;
  struct variant *variant; /* The one that was chosen, or null.  */
  unsigned threads;
  int64_t nanoseconds; /* What it took, if that was measured.  */
  /* Unless null, its writes were undone, and the original loops must run.  */
  struct verification *verification;
  /* Unless null, the original loops are to be timed for this.  */
  struct trial *trial;
};

/* Sets GATE's credit too.  It may change errno.  */
struct verdict dispatch (struct state *, struct davit_region *gate,
                         davit_slot *frame, uint64_t estimate);

#endif
