/* What the calls with IR_BOUNDED in a nest touch.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_GUARD_EFFECTS_H
#define DAVIT_LOOP_GUARD_EFFECTS_H

#include "loop/analysis/nest.h"

/* Puts loops beside each such call that touch the same memory, and returns
   them.  Until they are removed the nest takes the calls to touch none, so
   nothing may be simplified.  */
ir_nodes add_stand_ins (nest *);

/* Once the guards have them apart from all else, says which of the loops
   around the calls are independent.  Then it removes STAND_INS.  */
void remove_stand_ins (nest *, ir_nodes stand_ins);

#endif
