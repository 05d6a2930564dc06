/* One call of a variant, and the services that it gets.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_CALL_H
#define DAVIT_LIB_CALL_H

#include "abi/variant.h"
#include "lib/scratch.h"
#include "lib/signals.h"

struct call
{
  struct davit_host host; /* First, so that a service can find the rest.  */
  struct scratch *scratch;
  struct jump_watch watch; /* For the scratch buffers.  */
  struct verification *verification;
  /* The most threads that one `run' has had; 0 if none used the pool.  */
  int64_t threads_offered;
};

/* A call on one thread, to copy.  With more, the caller must have the pool. */
extern const struct call call_template;

void call_drop_scratch (void *call);

/* Returns what ENTRY does.  */
static inline int
call_variant (struct call *call, davit_variant_entry *entry, davit_slot *frame)
{
  int reason = entry (frame, &call->host);
  if (call->scratch)
    {
      call_drop_scratch (call);
      jump_watch_disarm (&call->watch);
    }
  return reason;
}

#endif
