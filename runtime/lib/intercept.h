/* Coming between a thread and the program's signal handlers.
   SPDX-License-Identifier: MIT

   A handler counts on the code that it has interrupted standing still.  It may
   free that code's arrays, exit, or jump out.  */

#ifndef DAVIT_LIB_INTERCEPT_H
#define DAVIT_LIB_INTERCEPT_H

#include <stdbool.h>
#include <sys/types.h>

#include "lib/signals.h"

/* Until the end, a handler of one of the SIGNALS runs on this thread only
   between a call of STOP and one of RESUME.  STOP may interrupt itself, and
   returns false if things were stopped already.  One thread at a time may do
   this.  */
void intercept_begin (signal_set signals, bool (*stop) (void),
                      void (*resume) (void));
void intercept_end (void);

/* Has THREAD, which blocks the program's signals, call ROUTINE as a handler.
   That is the same function each time.  */
void intercept_interrupt (pid_t thread, void (*routine) (void));

#endif
