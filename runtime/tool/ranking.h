/* What a run's time went to, in the order of importance.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_RANKING_H
#define DAVIT_TOOL_RANKING_H

#include "tool/run-report.h"

typedef enum item_kind
{
  ITEM_REGION,
  ITEM_LOOP, /* One that was not taken.  */
  ITEM_CODE, /* Outside loops, or not built with the plugin.  */
  ITEM_REST  /* Time in which the program did not run.  */
} item_kind;

/* One of a region's loops, with those that it alone holds.  */
typedef struct nest
{
  /* All its time, and the words of the variant that ran it LONGEST.  */
  reported_place place;
  double longest, variant_seconds;
} nest;

typedef struct item
{
  item_kind kind;
  reported_place place; /* For a region, only its name, start and time.  */
  double percent, variant_seconds;
  reported_region region;
  VEC (nest) nests; /* The longest first.  */
} item;

typedef struct ranking
{
  VEC (item) items; /* The longest first.  */
  double whole_seconds;
} ranking;

ranking ranking_make (arena *, const run_report *);

/* The time that a region's variants have saved.  */
double item_saving (const item *);

#endif
