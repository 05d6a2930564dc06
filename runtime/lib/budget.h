/* Which regions have earned a compile.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_BUDGET_H
#define DAVIT_LIB_BUDGET_H

#include "lib/cost.h"

/* The heat below which no measured region earns anything.  */
#define NOTABLE_HEAT (2 * MILLISECOND)

/* Whether it is time to ask, which takes system calls.  This makes none.  */
bool budget_is_due (struct cost *);

/* Whether a region that is due has earned one, if so many EARLIER_RUNS have
   found it notable.  */
bool budget_allows (const struct cost *, unsigned earlier_runs);

/* Notes that the region has got a variant that it waited for, or would have.
 */
void budget_count_wait (const struct cost *);

/* Notes that a compile of this process is expected to save TIME.  */
void budget_refund (int64_t time);

#endif
