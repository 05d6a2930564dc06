/* DAVIT_AUTOTUNE: choosing among values by timing real calls.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_TUNE_H
#define DAVIT_LIB_TUNE_H

#include "abi/reason.h"

/* Takes note of WHY a call of this thread did not run at its best.  If that is
   yet to come, the call's time says nothing about its values.  */
void tune_note_fallback (davit_reason why);

#endif
