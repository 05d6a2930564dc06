/* What the state of the program permits libdavit to do.
   SPDX-License-Identifier: MIT  */

#include "lib/host.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/imports.h"
#include "lib/machine.h"
#include "lib/signals.h"
#include "lib/system.h"

enum
{
  SPARE_SHARE = 64 /* One part in so many of a limit.  */
};

/* The allocator.  libc calls it from dlopen and pthread_create.  One that has
   kernels may be what called us, and one that knows no threads would be
   corrupted by a worker.  */

static bool
is_unsafe_allocator (const void *function)
{
  unsigned kinds = imports_of (function);
  /* A function's address may be that of a stub in an importer.  */
  if (kinds & (OBJECT_IS_DISCREET | IMPORTS_MALLOC))
    return false;
  return kinds & IMPORTS_KERNELS || !(kinds & IMPORTS_LOCKS);
}

static bool
has_own_malloc (void)
{
  static atomic_int answer = -1;
  if (answer < 0)
    answer = is_unsafe_allocator ((void *)malloc)
             || is_unsafe_allocator ((void *)calloc);
  return answer;
}

davit_reason
host_forbids_all (void)
{
  /* Under a strict filter it would be fatal to ask, or to read the clock.  */
  if (imports_find () & IMPORTS_SECCOMP)
    return DAVIT_REASON_SANDBOXED;
  return has_own_malloc () ? DAVIT_REASON_OWN_MALLOC : DAVIT_REASON_NONE;
}

/* Filters.  Those that the program started under are its container's, and were
   made to suit any program.  */

static long inherited_mode, inherited_filters;

static long
seccomp_mode (void)
{
  return KERNEL_CALL (SYS_prctl, PR_GET_SECCOMP);
}

static long
count_filters (void)
{
  return number_after ("/proc/thread-self/status", "Seccomp_filters:", 0);
}

void
host_at_start (void)
{
  /* So the first call knows at once whether a handler can interrupt it.  */
  imports_find ();
  inherited_mode = seccomp_mode ();
  inherited_filters = inherited_mode > 0 ? count_filters () : 0;
}

davit_reason
host_forbids_system_calls (void)
{
  static _Thread_local bool is_sandboxed
      __attribute__ ((tls_model ("initial-exec")));
  is_sandboxed
      = is_sandboxed || imports_have (IMPORTS_SECCOMP)
        || seccomp_mode () != inherited_mode
        || (inherited_filters && count_filters () > inherited_filters);
  return is_sandboxed ? DAVIT_REASON_SANDBOXED : DAVIT_REASON_NONE;
}

davit_reason
host_forbids_libc (void)
{
  davit_reason reason = host_forbids_all ();
  if (!reason)
    reason = host_forbids_system_calls ();
  if (!reason && signals_may_be_in_handler ())
    reason = DAVIT_REASON_IN_HANDLER;
  return reason;
}

/* Threads.  */

static bool
may_be_cancelled_at_once (void)
{
  int type;
  pthread_setcanceltype (PTHREAD_CANCEL_DEFERRED, &type);
  if (type != PTHREAD_CANCEL_DEFERRED)
    pthread_setcanceltype (type, NULL);
  return type != PTHREAD_CANCEL_DEFERRED;
}

davit_reason
host_forbids_helpers (void)
{
  if (imports_have (IMPORTS_SECCOMP)
      || (imports_have (IMPORTS_PRCTL) && seccomp_mode () != inherited_mode))
    return DAVIT_REASON_SANDBOXED;
  return may_be_cancelled_at_once () || signals_may_survive_fault ()
             ? DAVIT_REASON_OWN_HANDLER
             : DAVIT_REASON_NONE;
}

/* An interpreter imports such functions only to offer them.  While it has
   threads of its own, it is not counting on them.  */
bool
host_wants_solitude (int workers)
{
  const unsigned links_with_one_thread = 3;
  struct stat tasks;
  return imports_have (IMPORTS_SOLITUDE)
         && (imports_have (IMPORTS_OWN_SOLITUDE)
             || stat ("/proc/self/task", &tasks) != 0
             || tasks.st_nlink <= links_with_one_thread + (unsigned)workers);
}

bool
host_has_new_pid_namespace (void)
{
  struct stat own, childrens;
  return stat ("/proc/thread-self/ns/pid", &own) == 0
         && lstat ("/proc/thread-self/ns/pid_for_children", &childrens) == 0
         && (stat ("/proc/thread-self/ns/pid_for_children", &childrens) != 0
             || own.st_ino != childrens.st_ino);
}

size_t
host_spare_bytes (void)
{
  rlim_t space = soft_limit (RLIMIT_AS), data = soft_limit (RLIMIT_DATA);
  rlim_t limit = space < data ? space : data;
  return limit == RLIM_INFINITY ? SIZE_MAX : limit / SPARE_SHARE;
}
