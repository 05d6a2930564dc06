/* How the chunks of a launch reach the threads.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_SEATS_H
#define DAVIT_LIB_SEATS_H

#include <stdbool.h>

#include "abi/variant.h"

/* For the caller, in seat 0.  */

/* Has the first HANDS seats run TASK on each of the CHUNKS, and returns when
   all are done.  If a chunk IS_BRIEF, the caller may try one to see whether
   the rest are worth a wake-up.  */
void seats_launch (davit_task *task, void *context, int64_t chunks, int hands,
                   bool is_brief);

/* Comes before a worker starts in SEAT.  */
void seat_open (int seat);

/* Makes seat_serve return, once it has no chunk.  */
void seat_close (int seat);

/* Forgets the chunks of the first COUNT seats, which have no workers.  */
void seats_clear (int count);

bool seat_is_awake (int seat);

/* For a worker.  It runs chunks, until it is idle for long or SEAT closes.  */
void seat_serve (int seat);

#endif
