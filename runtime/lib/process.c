/* The library's one lock, and its part in fork and exit.
   SPDX-License-Identifier: MIT  */

#include "lib/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "abi/path.h"
#include "lib/compile.h"
#include "lib/device/device.h"
#include "lib/gate.h"
#include "lib/host.h"
#include "lib/keep.h"
#include "lib/pool.h"
#include "lib/report.h"
#include "lib/sampler.h"
#include "lib/system.h"

_Thread_local bool process_in_library;
_Thread_local struct status process_status;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t visiting
    = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static atomic_uint loads_in_progress;
static char first_directory[PATH_MAX];

void
process_enter (void)
{
  process_in_library = true;
  atomic_signal_fence (memory_order_seq_cst);
  process_status = status_get ();
}

void
process_leave (void)
{
  status_set (process_status);
  atomic_signal_fence (memory_order_seq_cst);
  process_in_library = false;
}

static void
leave_by_jump (void *unused)
{
  (void)unused;
  process_in_library = false;
  sampler_move ((struct whereabouts){ 0 });
}

void
process_begin_visit (struct jump_watch *watch)
{
  jump_watch_arm (watch, leave_by_jump, NULL);
  process_enter ();
}

void
process_end_visit (struct jump_watch *watch)
{
  process_leave ();
  jump_watch_disarm (watch);
}

struct caller
process_come_in (void)
{
  struct caller caller
      = { status_get (), signals_defer (), 0, process_in_library };
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &caller.cancel_state);
  process_in_library = true;
  return caller;
}

void
process_go_out (struct caller caller)
{
  process_in_library = caller.was_in_library;
  status_set (caller.status);
  pthread_setcancelstate (caller.cancel_state, NULL);
  signals_unblock (caller.deferred);
}

void
process_lock (void)
{
  pthread_mutex_lock (&lock);
}

void
process_unlock (void)
{
  pthread_mutex_unlock (&lock);
}

void *
process_load (const char *path)
{
  process_lock ();
  loads_in_progress++;
  process_unlock ();
  void *object = dlopen (path, RTLD_NOW | RTLD_LOCAL);
  if (!object)
    dlerror (); /* The program must not find our message there.  */
  loads_in_progress--;
  wake_all (&loads_in_progress);
  return object;
}

void
process_visit_objects (int (*visit) (struct dl_phdr_info *, size_t, void *),
                       void *context)
{
  struct caller caller = process_come_in ();
  pthread_rwlock_rdlock (&visiting);
  dl_iterate_phdr (visit, context);
  pthread_rwlock_unlock (&visiting);
  process_go_out (caller);
}

/* Null if PATH needs none.  */
static const char *
directory_for (const char *path)
{
  return *path != '/' && *first_directory == '/' ? first_directory : NULL;
}

char *
process_absolute_path (const char *path)
{
  if (!path)
    return NULL;
  return directory_for (path) ? davit_path_join (first_directory, path)
                              : strdup (path);
}

char *
process_keep_path (const char *path)
{
  return keep_path (directory_for (path), path);
}

char *
process_expand_pid (const char *pattern)
{
  char *path = NULL;
  size_t size;
  FILE *out = open_memstream (&path, &size);
  if (!out)
    return NULL;
  for (const char *mark; (mark = strstr (pattern, "%p")); pattern = mark + 2)
    fprintf (out, "%.*s%d", (int)(mark - pattern), pattern, getpid ());
  fputs (pattern, out);
  fclose (out);
  return path;
}

/* A child would inherit a half-done dlopen.  The wait is bounded because a
   constructor that forks holds the lock that such a dlopen needs.  */
static void
before_fork (void)
{
  int saved_errno = errno;
  process_in_library = true;
  pthread_rwlock_wrlock (&visiting);
  resident_before_fork ();
  process_lock ();
  for (unsigned loads; (loads = loads_in_progress) != 0;)
    if (!sleep_while (&loads_in_progress, loads, now () + SECOND))
      break;
  errno = saved_errno;
}

static void
after_fork (void)
{
  process_unlock ();
  resident_after_fork ();
  pthread_rwlock_unlock (&visiting);
  process_in_library = false;
}

static void
after_fork_in_child (void)
{
  loads_in_progress = 0;
  pool_after_fork ();
  compile_after_fork ();
  report_after_fork ();
  driver_after_fork ();
  gates_after_fork ();
  resident_after_fork_in_child ();
  /* Its owner is known by a thread id, which has changed.  */
  visiting
      = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
  pthread_rwlock_wrlock (&visiting);
  after_fork ();
}

__attribute__ ((constructor)) static void
at_start (void)
{
  int saved_errno = errno;
  host_at_start ();
  if (!getcwd (first_directory, sizeof first_directory))
    *first_directory = 0;
  pthread_atfork (before_fork, after_fork, after_fork_in_child);
  report_at_start ();
  errno = saved_errno;
}

/* It runs after the program's exit handlers and destructors.  Nothing is torn
   down, since other threads may still be calling kernels.  */
__attribute__ ((destructor)) static void
at_exit (void)
{
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, NULL);
  process_in_library = true;
  report_at_exit ();
}
