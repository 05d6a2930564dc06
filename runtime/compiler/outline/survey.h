/* What the guard in front of a region needs to know about it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_SURVEY_H
#define DAVIT_OUTLINE_SURVEY_H

#include "ir/ir.h"

enum
{
  /* Where a survey's probe puts the work.  No input or hint is there.  */
  SURVEY_WORK_SLOT
};

/* An input of the region, or a hint.  */
typedef struct survey_slot
{
  unsigned slot;
  bool is_hint;
  ir_type type;
  const char *name; /* May be null.  */
  unsigned roles;   /* Bits of enum davit_slot_role, up to WRITTEN.  */
  /* Where a hint lies, as in davit_slot_info.  */
  unsigned base;
  int64_t offset;
} survey_slot;

typedef struct region_survey
{
  /* Straight-line code on the region's inputs: `input', `output', `speculative
     load', `ptradd', `select', `bitcast' between pointer and i64, and ops on
     integers and bools of at most 64 bits that cannot trap.  Arithmetic has
     no flags, so it must wrap.  Each output is an i64.

     SURVEY_WORK_SLOT gets the work, which may be negative if there is none.

     The address of a `speculative_load' is good if its SAFE is true.  If not,
     it must not be loaded, and the value is zero.  */
  ir_function *probe;

  bool work_guessed; /* See DAVIT_REGION_WORK_GUESSED.  */
  VEC (survey_slot) slots;
  unsigned slot_limit; /* The first slot that is still free.  */
} region_survey;

/* Surveys FN, which has been promoted and simplified.  The only change to FN
   is that some loads get IR_HINTED, with slots from FIRST_FREE_SLOT on.
   Without MAY_SPECULATE there are no hints, and the probe reads no memory.  */
region_survey opt_survey (ir_function *fn, unsigned first_free_slot,
                          bool may_speculate);

#endif
