/* What the state of the program permits libdavit to do.
   SPDX-License-Identifier: MIT

   Each answer is the reason against something, or zero.  Where a hazard cannot
   be ruled out, it counts.  A program that imports nothing that could raise
   one is not examined further.  */

#ifndef DAVIT_LIB_HOST_H
#define DAVIT_LIB_HOST_H

#include <stdbool.h>
#include <stddef.h>

#include "abi/reason.h"

void host_at_start (void);

/* Against anything but the original loops, from now on.  It makes no system
   call.  */
davit_reason host_forbids_all (void);

/* Against system calls, by this thread.  */
davit_reason host_forbids_system_calls (void);

/* Against those, and calls of libc that allocate or lock, at this moment: to
   load, to compile, or to start a thread.  */
davit_reason host_forbids_libc (void);

/* Against touching the program's memory from another thread or a GPU.  */
davit_reason host_forbids_helpers (void);

/* Whether the program may count on having one thread between calls.  WORKERS
   is how many libdavit has.  */
bool host_wants_solitude (int workers);

/* Whether a new process would be in another namespace than the program.  */
bool host_has_new_pid_namespace (void);

/* The address space that may be kept for each of stacks and buffers, or
   SIZE_MAX if the program has no limit.  */
size_t host_spare_bytes (void);

#endif
