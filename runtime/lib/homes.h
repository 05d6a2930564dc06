/* The CPUs on which workers start and wake.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_HOMES_H
#define DAVIT_LIB_HOMES_H

#include "lib/system.h"

/* Finds the process's CPUs.  There must be no worker.  */
void homes_survey (void);

/* The CPU for the worker in SEAT, or -1 if none is left.  */
int home_of (int seat);

/* Lets this thread run on any of the process's CPUs.  */
void home_leave (void);

/* As sleep_while, but the thread does not wake on CPU if it has another.  */
bool sleep_away_from (int cpu, atomic_uint *word, unsigned value,
                      int64_t deadline);

#endif
