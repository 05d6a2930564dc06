/* The parts of a region whose time the run report tells apart.
   SPDX-License-Identifier: GPL-3.0-or-later

   An *account* is a loop of the source that is outermost or stands beside
   another, with the loops that it alone holds.  A variant posts the number of
   the one that it is in, where libdavit's samples find it.  */

#ifndef DAVIT_PASS_ACCOUNTS_H
#define DAVIT_PASS_ACCOUNTS_H

#include "pass/job.h"

/* Finds them, while the loops are still the source's.  */
void accounts_open (jit_job *);

/* The number to post ahead of NODE, or zero.  */
unsigned accounts_number (jit_job *, const ir_node *node);

/* Those that were posted, as abi/variant.h describes them.  */
const char *accounts_text (const jit_job *);

#endif
