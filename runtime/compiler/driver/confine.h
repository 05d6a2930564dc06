/* The limits, priority and environment of the process that compiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_DRIVER_CONFINE_H
#define DAVIT_DRIVER_CONFINE_H

#include <stdbool.h>
#include <sys/wait.h>

#include "support/arena.h"

enum
{
  CONFINED_MEGABYTES = 2048
};

/* Limits this process to SECONDS of CPU time, and gives it an environment of
   its own, with WORKSHOP for temporary files.  */
void confine (arena *, unsigned seconds, const char *workshop);

/* Whether a process that is confined to SECONDS gets all the usual limits.  */
bool confine_is_generous (unsigned seconds);

/* Whether a confined process finds the assembler and the linker.  */
bool confine_has_binutils (arena *);

/* From now on, this process runs only where a CPU would be idle.  */
void confine_to_spare_time (void);

/* Waits until CHILD has ended, or has shown that it gets next to no CPU time.
   Does not reap it.  */
bool confine_is_starved (pid_t child);

/* Does not reap CHILD.  */
static inline bool
has_exited (pid_t child)
{
  siginfo_t info = { .si_pid = 0 };
  return waitid (P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0
         || info.si_pid != 0;
}

#endif
