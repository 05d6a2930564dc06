/* Reading run reports.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_RUN_REPORT_H
#define DAVIT_TOOL_RUN_REPORT_H

#include <stdint.h>

#include "tool/excerpt.h"
#include "tool/options.h"

/* What the file may leave out, or give as null, is empty or zero here.  */
typedef struct reported_region
{
  const char *kernel, *file, *hash, *reason, *cause, *remedy, *plan;
  const char *cuda_reason, *cuda_error;
  unsigned line, reason_line, threads, lanes;
  uint64_t original_calls, cpu_calls, cuda_calls;
  double seconds;
  words variants;

  /* Not from the file.  */
  double percent; /* Of the time in all regions.  */
  excerpt source;
} reported_region;

typedef VEC (reported_region) run_report;

/* Adds the file at PATH to REPORT, summing the figures of equal regions.
   False after saying what is wrong with it.  */
bool run_report_read (arena *, const char *path, run_report *report);

/* Puts the regions that took longest first, and gives each its share.  */
void run_report_rank (run_report);

/* Where and how the region ran: "4 threads, 8 lanes", say.  */
const char *run_report_how (arena *, const reported_region *);

/* What held it back on a GPU, and what would help; or null if nothing did, or
   no GPU was in question.  */
const char *run_report_gpu_obstacle (arena *, const reported_region *);

#endif
