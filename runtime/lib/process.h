/* The library's one lock, and its part in fork and exit.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_PROCESS_H
#define DAVIT_LIB_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/ambient.h"
#include "lib/signals.h"

/* Set while this thread runs libdavit's own code.  A kernel that it then
   calls, such as a loop in the program's own malloc, must not come back in. */
extern _Thread_local bool process_in_library
    __attribute__ ((tls_model ("initial-exec")));

/* What the program gets back when this thread leaves the library.  */
extern _Thread_local struct status process_status
    __attribute__ ((tls_model ("initial-exec")));

/* A launch enters the library, and leaves it for as long as a variant runs. */
void process_enter (void);
void process_leave (void);

/* The same around a whole call of the library, which a signal handler may jump
   out of.  */
void process_begin_visit (struct jump_watch *);
void process_end_visit (struct jump_watch *);

/* The state of a thread that has called the library.  */
struct caller
{
  struct status status;
  signal_set deferred;
  int cancel_state;
  bool was_in_library;
};

/* Between these the thread is in the library, cannot be cancelled, and runs no
   signal handler.  Then it has its status back.  */
struct caller process_come_in (void);
void process_go_out (struct caller);

/* It is never held across a wait, a variant or a call of the dynamic loader,
   whose own lock a constructor that calls a kernel holds.  */
void process_lock (void);
void process_unlock (void);

/* dlopen, at a moment when no other thread forks.  */
void *process_load (const char *path);

/* dl_iterate_phdr, likewise: a child would inherit the loader's lock.  */
struct dl_phdr_info;
void process_visit_objects (int (*visit) (struct dl_phdr_info *, size_t,
                                          void *),
                            void *context);

/* PATH as seen from the directory that the program started in, for the caller
   to free.  Null if PATH is, or memory is short.  */
char *process_absolute_path (const char *path);

/* The same, but it is never freed, and malloc is not called.  */
char *process_keep_path (const char *path);

/* PATTERN with the process id for each "%p", for the caller to free.  */
char *process_expand_pid (const char *pattern);

#endif
