/* Reading run reports.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_RUN_REPORT_H
#define DAVIT_TOOL_RUN_REPORT_H

#include <stdint.h>
#include <stdio.h>

#include "tool/options.h"

/* What is missing or null in the file is empty or zero here.  */
typedef struct reported_region
{
  const char *kernel, *file, *hash, *reason, *cause, *remedy, *plan;
  unsigned line, reason_line, threads, lanes;
  uint64_t original_calls, variant_calls;
  double seconds;
  words variants;
} reported_region;

typedef VEC (reported_region) run_report;

/* Adds the file at PATH to REPORT, summing the figures of equal regions.
   False after saying what is wrong with it.  */
bool run_report_read (arena *, const char *path, run_report *report);

double run_report_seconds (run_report);

/* Where and how the region ran: "4 threads, 8 lanes", say.  */
const char *run_report_how (arena *, const reported_region *);

/* The first lines of its source, down to that of its reason if that is near;
   none if the file is not at hand.  */
words run_report_source (arena *, const reported_region *);

/* Writes a page that needs no other file.  */
void run_report_write_html (arena *, FILE *, run_report);

#endif
