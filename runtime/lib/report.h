/* The run report.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_REPORT_H
#define DAVIT_LIB_REPORT_H

/* Starts the clock, if the program has been started for a report.  */
void report_at_start (void);

void report_after_fork (void);

/* A child may end with _exit, so it also writes its report as it goes.  */
void report_keep_up (void);

void report_at_exit (void);

#endif
