/* The run report.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_REPORT_H
#define DAVIT_LIB_REPORT_H

#include "lib/dispatch.h"

/* Notes why a call did not run on the GPU, unless it did.  */
void report_offload (struct state *, const struct verdict *);

/* Counts one call, and the time of one that ran the original loops.  */
void report_call (struct state *, const struct verdict *);
void report_original (struct state *, int64_t nanoseconds, bool has_resumed);

/* A child reports only its own calls.  */
void report_after_fork (void);

void report_at_exit (void);

#endif
