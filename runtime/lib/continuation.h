/* A region's continuations, each of which libdavit treats as a region.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_CONTINUATION_H
#define DAVIT_LIB_CONTINUATION_H

#include "abi/region.h"

/* Answers a poll of the call that has FRAME, and sets its countdown.  REST is
   the frame of CONTINUATION, and WORK is its estimate.  After DAVIT_DONE the
   whole call is done, and davit_finish follows at once.  */
int launch_continuation (struct davit_region *continuation, davit_slot *rest,
                         uint64_t work, davit_slot *frame);

#endif
