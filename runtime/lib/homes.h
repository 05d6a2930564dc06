/* The CPU on which each worker starts.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_HOMES_H
#define DAVIT_LIB_HOMES_H

/* Finds the process's CPUs.  There must be no worker.  */
void homes_survey (void);

/* The CPU for the worker in SEAT, or -1 if none is left.  */
int home_of (int seat);

/* Lets this thread run on any of the process's CPUs.  */
void home_leave (void);

#endif
