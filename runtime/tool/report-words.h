/* What `davit report' says, in a terminal or on a page.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_REPORT_WORDS_H
#define DAVIT_TOOL_REPORT_WORDS_H

#include "tool/excerpt.h"
#include "tool/ranking.h"

typedef struct remark
{
  const char *label; /* May be empty.  */
  const char *text;
} remark;

/* All that is said of one item.  */
typedef struct account
{
  const item *item;
  const char *name, *where; /* "blur", "at blur.c:12".  */
  const char *reason;       /* The key of what cost most; or empty.  */
  VEC (remark) remarks;
  /* The loop to show, and the line in it that REASON is about.  */
  const char *file;
  unsigned line, reason_line;
  excerpt source; /* For the caller to fill in.  */
} account;

typedef VEC (account) accounts;

account account_of (arena *, const ranking *, const item *);

/* Where a region's calls ran.  With HAS_WIDTHS, a variant is "4 threads, 8
   lanes", say: the most that any of its loops had.  */
const char *how_it_ran (arena *, const reported_region *, bool has_widths);

/* A sentence or two on the whole run.  */
const char *summary_of (arena *, const run_report *, const ranking *);

#endif
