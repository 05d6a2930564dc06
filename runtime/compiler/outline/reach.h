/* Which inputs a region's accesses go through.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_REACH_H
#define DAVIT_OUTLINE_REACH_H

#include "outline/frame.h"

/* Gives DAVIT_ROLE_READ or DAVIT_ROLE_WRITTEN to every input of FN that may be
   so used, and sets FRAME->is_indirect if there is any other way to memory.
   Unlike the survey's roles, these leave nothing out.  */
void reach_find (const ir_function *fn, region_frame *frame);

#endif
