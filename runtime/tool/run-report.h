/* Reading run reports.
   SPDX-License-Identifier: GPL-3.0-or-later

   What a file may leave out, or give as null, is empty or zero here.  */

#ifndef DAVIT_TOOL_RUN_REPORT_H
#define DAVIT_TOOL_RUN_REPORT_H

#include <stdint.h>

#include "tool/options.h"

/* The time of the calls that had one reason.  */
typedef struct charge
{
  const char *reason;
  double seconds;
} charge;

typedef struct reported_variant
{
  const char *signature;
  double seconds;
} reported_variant;

typedef struct reported_region
{
  const char *kernel, *file, *hash, *reason, *cause, *remedy, *plan;
  const char *cuda_reason, *cuda_error;
  unsigned line, reason_line, threads, lanes;
  uint64_t original_calls, cpu_calls, cuda_calls;
  bool calls_are_estimated;
  double seconds, waiting_seconds, speed_up;
  VEC (charge) charges;
  VEC (reported_variant) variants;
  const char *unlinked_hash; /* Only if it has LINKS.  */
  words links;
  unsigned checkpoint; /* Only of a continuation.  */
} reported_region;

/* A loop, a function or an object, and the time that was its alone.  */
typedef struct reported_place
{
  const char *object, *function, *file, *obstacle, *compared, *steps;
  unsigned line, region_line, obstacle_line;
  bool is_variant;
  double seconds;
} reported_place;

typedef struct run_report
{
  VEC (reported_region) regions;
  VEC (reported_place) places;
  unsigned processes;
  /* Each is a sum over the processes.  The whole is the time on the clock, or
     that of all threads if it is more; zero if no file has it.  */
  double wall_seconds, whole_seconds, compile_seconds;
} run_report;

/* Adds the file at PATH to REPORT, with those of the processes that its own
   has forked.  The figures of equal regions are summed.  False after saying
   what is wrong.  */
bool run_report_read (arena *, const char *path, run_report *report);

/* Adds the figures of OTHER.  The words are those of the one that took longer.
 */
void run_report_merge (arena *, reported_region *into, reported_region other);

#endif
