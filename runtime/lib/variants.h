/* Finding, loading or compiling the variant for a call.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_VARIANTS_H
#define DAVIT_LIB_VARIANTS_H

#include "lib/state.h"

struct request
{
  struct state *state;
  davit_slot *frame;
  uint64_t estimate;
  struct demand demand;
};

struct answer
{
  /* Null, or a settled variant, which may have no code.  */
  struct variant *variant;
  davit_reason reason; /* Why there is no code to run, if there is none.  */
  bool provisional;    /* A better variant is still to come.  */
};

/* The answer if it is known and final; else one with no variant.  It takes no
   lock and makes no system call.  */
struct answer variants_find (const struct request *);

/* Does whatever the cost model allows to get an answer.  */
struct answer variants_obtain (const struct request *);

#endif
