/* Deciding where one call runs, and running it there.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DISPATCH_H
#define DAVIT_LIB_DISPATCH_H

#include "lib/state.h"

/* Why davit_finish is to follow the original loops.  */
enum errand
{
  ERRAND_NONE,
  ERRAND_REPORT, /* To time them for the report alone.  */
  ERRAND_PACE,   /* To learn their pace.  */
  ERRAND_HEAT,   /* That, and to count their time towards a compile.  */
  ERRAND_RACE,   /* It is their turn against the variant.  */
  ERRAND_VERIFY
};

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
  enum errand errand;
};

/* Sets GATE's credit too.  It may change errno.  */
struct verdict dispatch (struct state *, struct davit_region *gate,
                         davit_slot *frame, uint64_t estimate);

/* Gets a variant for calls like this one under way, if that has been earned.
 */
void dispatch_prepare (struct state *, davit_slot *frame, uint64_t estimate);

/* Adds TIMING to VARIANT's race, and acts on the outcome.  */
void dispatch_record (struct state *, struct variant *, const struct timing *);

#endif
