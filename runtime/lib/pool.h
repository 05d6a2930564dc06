/* The worker threads.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_POOL_H
#define DAVIT_LIB_POOL_H

#include "abi/reason.h"
#include "abi/variant.h"

/* Takes the pool for one call, and returns how many threads it has, the caller
   included.  If that is 1, *WHY says why, and the pool is not taken.  */
int pool_acquire (davit_reason *why);
void pool_release (void);

/* As `run' in struct davit_host, for the thread that has the pool.  Returns
   how many threads the chunks were offered to.  */
int pool_run (davit_task *task, void *context, int64_t chunks);

void pool_after_fork (void);

#endif
