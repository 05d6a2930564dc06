/* Estimating how much a region will do.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_WORK_H
#define DAVIT_ANALYSIS_WORK_H

#include "ir/ir.h"

enum
{
  /* Of a loop whose count cannot be worked out ahead of it.  */
  GUESSED_TRIPS = 16,
  /* What each iteration takes beside its body.  */
  ITERATION_WORK = 1
};

/* What NODE alone counts for.  The guard, the variants and libdavit all reckon
   in this unit: about one arithmetic op or access of the original loops.  */
int64_t work_of (const ir_node *node);

/* Adds to the end of FN, whose loops have been counted, an i64 that estimates
   its work from its inputs and speculative loads alone.  It may be negative
   where there is nothing to do.  Sets *GUESSED if some trip count could not be
   worked out. */
ir_node *work_estimate (ir_function *fn, bool *guessed, arena *scratch);

#endif
