/* Finding, loading or compiling the variant for a call.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_LOOKUP_H
#define DAVIT_LIB_LOOKUP_H

#include "lib/state.h"

struct request
{
  struct state *state;
  struct cost *cost; /* That of the device.  */
  davit_slot *frame;
  uint64_t estimate;
  struct demand demand;
  davit_reason failed_guard; /* Why it demands levels, if it does.  */
};

struct answer
{
  /* Null, or a settled variant, which may have no code.  */
  struct variant *variant;
  davit_reason reason; /* Why there is no code to run, if there is none.  */
  bool provisional;    /* A better variant is still to come.  */
};

/* Does whatever the cost model allows to get an answer.  One that is known and
   final takes no lock and no system call.  */
struct answer lookup_variant (const struct request *);

/* Whether another kind of variant might run, where VARIANT, which may be null,
   did not for the REASON.  If so, it changes the request's demand.  */
bool lookup_change_demand (struct request *, davit_reason reason,
                           const struct variant *variant);

#endif
