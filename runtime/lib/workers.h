/* Starting, stopping and dismissing the worker threads.
   SPDX-License-Identifier: MIT

   These are for the thread that has the pool.  */

#ifndef DAVIT_LIB_WORKERS_H
#define DAVIT_LIB_WORKERS_H

#include <stdbool.h>

#include "abi/reason.h"

int workers_count (void);

/* How many of the seats from 1 to WANTED have workers, with no gap.  */
int workers_seated (int wanted);

/* Fills those seats, or says why it could not.  */
davit_reason workers_start (int wanted);

/* Makes them stand still, wherever they are.  False if they did already.  */
bool workers_stop (void);
void workers_resume (void);

/* Returns when the kernel too has forgotten them.  Unless they are stopped,
   they must be idle.  */
void workers_dismiss (void);

void workers_after_fork (void);

#endif
