/* Laying out a region's frame.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_FRAME_H
#define DAVIT_OUTLINE_FRAME_H

#include "abi/region.h"
#include "ir/ir.h"

typedef struct frame_entry
{
  enum davit_slot_kind kind;
  ir_type type;
  const char *name; /* May be null.  */
  unsigned roles;
  int64_t lower, upper; /* As in davit_slot_info.  */
  /* What an input's or an output's IMM was before it had a slot.  */
  unsigned origin;
  unsigned checkpoint; /* With DAVIT_SLOT_STATE.  */
} frame_entry;

typedef struct region_frame
{
  VEC (frame_entry) slots; /* An entry for each, used or not.  */
  ir_function *probe;      /* See region_survey.  */
  bool is_indirect;        /* See DAVIT_REGION_INDIRECT.  */
  bool work_guessed;
  unsigned checkpoint_count;
  unsigned links_slot; /* As in davit_region_info.  */
} region_frame;

/* Gives NODE, an input or an output, the next slot that suits it.  */
frame_entry *frame_assign_slot (arena *, region_frame *, ir_node *node);

/* Gives FN's inputs and outputs their slots, and surveys it.  MAY_SPECULATE is
   as for opt_survey.  */
region_frame frame_lay_out (ir_function *fn, bool may_speculate);

#endif
