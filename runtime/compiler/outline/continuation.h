/* Choosing where a call may move from the original loops to a variant.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_CONTINUATION_H
#define DAVIT_OUTLINE_CONTINUATION_H

#include "outline/frame.h"

/* The rest of a region, from between two iterations of an outermost loop.  */
typedef struct continuation
{
  /* As the translation made it.  Its slots are frame_entry::origins.  */
  ir_node *checkpoint;
  ir_node *loop;
  /* As in region_survey, but it takes all from the frame, and no other memory.
   */
  ir_function *probe;
} continuation;

typedef VEC (continuation) continuations;

/* Takes the checkpoints out of FN, which has been simplified, and must not be
   again.  Returns those that still stand in their loops.  */
continuations continuations_detach (ir_function *fn);

/* Returns those of OFFERED that are possible and worth a poll; number I has
   the checkpoint I + 1.  Puts those back into FN, with slots in FRAME for what
   they need.  */
continuations continuations_choose (ir_function *fn, region_frame *frame,
                                    continuations offered);

#endif
