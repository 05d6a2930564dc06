/* Usage: hosts CASE.  What programs do around their calls of a kernel.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"

static struct arrays arrays[8];
static atomic_int signals_seen, signals_astray;

static void
call (void)
{
  REQUIRE (step_is_right (arrays, LARGE));
}

static void *
call_in_thread (void *own)
{
  REQUIRE (step_is_right (own, LARGE));
  return own;
}

static pthread_t
start (void *(*body) (void *), void *argument)
{
  pthread_t thread;
  REQUIRE (pthread_create (&thread, NULL, body, argument) == 0);
  return thread;
}

static void *
finish (pthread_t thread)
{
  void *result;
  REQUIRE (pthread_join (thread, &result) == 0);
  return result;
}

/* The stand-in compiler stops at a gate, so that a case can act meanwhile.  */

static void
await_compiler (void)
{
  while (access ("gate.reached", F_OK) != 0)
    usleep (1000);
}

static void
open_gate (void)
{
  REQUIRE (close (creat ("gate", 0600)) == 0);
}

static void
while_compiling (void (*act) (void))
{
  pthread_t thread = start (call_in_thread, &arrays[1]);
  await_compiler ();
  act ();
  open_gate ();
  finish (thread);
}

static int
count_files (const char *path)
{
  DIR *directory = opendir (path);
  int count = 0;
  for (struct dirent *file; (file = readdir (directory));)
    count += file->d_name[0] != '.';
  closedir (directory);
  return count;
}

/* The child's report is the one that stays.  */
static void
call_in_child (void)
{
  pid_t child = fork ();
  if (child == 0)
    {
      open_gate ();
      call ();
      exit (EXIT_SUCCESS);
    }
  int status;
  REQUIRE (wait (&status) == child && status == 0);
}

static void
forks (void)
{
  call ();
  call_in_child ();
  call ();
  _exit (EXIT_SUCCESS);
}

static void
forks_while_compiling (void)
{
  while_compiling (call_in_child);
  _exit (EXIT_SUCCESS);
}

static void *
call_often (void *own)
{
  for (int i = 0; i < 20; i++)
    call_in_thread (own);
  return NULL;
}

static void
calls_from_threads (void)
{
  pthread_t threads[8];
  for (int i = 0; i < 8; i++)
    threads[i] = start (call_often, &arrays[i]);
  for (int i = 0; i < 8; i++)
    finish (threads[i]);
}

static void
count_signal (int number)
{
  (void)number;
  signals_seen++;
  signals_astray += gettid () != getpid ();
}

static void
handle (int number)
{
  /* Without SA_RESTART, so that system calls fail with EINTR.  */
  sigaction (number, &(struct sigaction){ .sa_handler = count_signal }, NULL);
}

static void
finds_no_child (void)
{
  REQUIRE (waitpid (-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

static void
waits (void)
{
  handle (SIGCHLD);
  prctl (PR_SET_CHILD_SUBREAPER, 1);
  while_compiling (finds_no_child);
  finds_no_child ();
  REQUIRE (signals_seen == 0);
}

static void
ignores_children (void)
{
  REQUIRE (signal (SIGCHLD, SIG_IGN) != SIG_ERR);
  call ();
}

static void
runs_timers (void)
{
  handle (SIGALRM);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 200 }, { 0, 200 } }, NULL);
  do
    call ();
  while (signals_seen < 100);
  REQUIRE (signals_astray == 0);
}

/* A signal that the program blocks later must stay pending.  */
static void
blocks_signals (void)
{
  sigset_t set;
  call ();
  sigemptyset (&set);
  sigaddset (&set, SIGUSR1);
  sigprocmask (SIG_BLOCK, &set, NULL);
  kill (getpid (), SIGUSR1);
  call ();
  REQUIRE (sigtimedwait (&set, NULL, &(struct timespec){ 0 }) == SIGUSR1);
}

static void
close_all (void)
{
  for (int descriptor = 0; descriptor < 256; descriptor++)
    close (descriptor);
}

static void
closes_descriptors (void)
{
  close_all ();
  while_compiling (close_all);
  call ();
  REQUIRE (open ("/dev/null", O_RDONLY) == 0);
  REQUIRE (count_files ("/proc/self/fd") == 2);
}

static int pipe_ends[2];

static void
read_to_end (void)
{
  char byte;
  close (pipe_ends[1]);
  REQUIRE (read (pipe_ends[0], &byte, 1) == 0);
}

static void
closes_pipe (void)
{
  REQUIRE (pipe (pipe_ends) == 0);
  while_compiling (read_to_end);
}

static void
changes_directory (void)
{
  REQUIRE (chdir ("tmp") == 0);
  call ();
}

__attribute__ ((constructor, destructor)) static void
call_outside_main (void)
{
  if (getenv ("OUTSIDE_MAIN"))
    call ();
}

static void
calls_at_exit (void)
{
  REQUIRE (atexit (call) == 0);
}

static void *
call_then_pause (void *own)
{
  call_in_thread (own);
  signals_seen = 1;
  pause ();
  return NULL;
}

/* The loops have no cancellation point, so the call must end first.  */
static void
cancels (void)
{
  pthread_t thread = start (call_then_pause, &arrays[1]);
  await_compiler ();
  pthread_cancel (thread);
  open_gate ();
  REQUIRE (finish (thread) == PTHREAD_CANCELED && signals_seen);
  call ();
}

size_t __sanitizer_get_current_allocated_bytes (void) __attribute__ ((weak));

/* A sanitizer doubles libdavit's frames.  */
static void
has_small_stack (void)
{
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (
      &attributes,
      PTHREAD_STACK_MIN * (__sanitizer_get_current_allocated_bytes ? 2 : 1));
  REQUIRE (pthread_create (&thread, &attributes, call_in_thread, arrays) == 0);
  finish (thread);
}

static void
keeps_errno (void)
{
  for (int i = 0; i < 2; i++)
    {
      errno = EDOM;
      call ();
      REQUIRE (errno == EDOM && !dlerror ());
    }
}

static void
ends_main_thread (void)
{
  call ();
  pthread_exit (NULL);
}

/* Under a sanitizer, whose own memory grows, only the heap counts.  */
static long
resident_pages (void)
{
  if (__sanitizer_get_current_allocated_bytes)
    return (long)__sanitizer_get_current_allocated_bytes () / getpagesize ();
  char line[128];
  FILE *file = fopen ("/proc/self/statm", "r");
  REQUIRE (file && fgets (line, sizeof line, file) && fclose (file) == 0);
  return strtol (strchr (line, ' '), NULL, 10);
}

/* Tiny, small, large, equal and overlapping arguments.  */
static void
call_mixed (long calls)
{
  static const int sizes[] = { 1, 2, 3, 5, 8, 0, 4, 150, 7, 6, 9 };
  for (long i = 0; i < calls; i++)
    step (i % 20000 ? sizes[i % 11] : LARGE - 1,
          i % 7 ? arrays->y : arrays->x + i % 2, arrays->x);
}

void __tsan_init (void) __attribute__ ((weak));

/* Idle workers leave.  TSan's stays.  */
static void
await_other_threads (void)
{
  while (count_files ("/proc/self/task") > (__tsan_init ? 2 : 1))
    usleep (10000);
}

static void
soaks (void)
{
  /* Or one more thread's stack could count for megabytes.  */
  prctl (PR_SET_THP_DISABLE, 1, 0, 0, 0);
  call ();
  memset (arrays, 0, sizeof *arrays);
  /* Among mixed calls, the large may have too small a share for a compile. */
  while (!is_mapped ("/step-"))
    for (int i = 0; i < 100; i++)
      step (LARGE - 1, arrays->y, arrays->x);
  call_mixed (1000000);
  long pages = resident_pages ();
  int descriptors = count_files ("/proc/self/fd");
  call_mixed (10000000);
  /* A compile that was under way may have added a variant since.  */
  REQUIRE (resident_pages () - pages < 256);
  REQUIRE (count_files ("/proc/self/fd") == descriptors);
  call ();
  await_other_threads ();
}

static void
gains_privilege (void)
{
  REQUIRE (getauxval (AT_SECURE));
}

/* It cannot write a report, so it looks for the variant itself.  */
static void
is_privileged (void)
{
  for (; !is_mapped ("/step-"); usleep (1000))
    call ();
  REQUIRE (is_mapped ("/tmp/davit-") && !is_mapped ("/cache/"));
}

RUN_CASES (CASE (forks), CASE (forks_while_compiling),
           CASE (calls_from_threads), CASE (waits), CASE (ignores_children),
           CASE (runs_timers), CASE (blocks_signals),
           CASE (closes_descriptors), CASE (closes_pipe),
           CASE (changes_directory), CASE (calls_at_exit), CASE (cancels),
           CASE (has_small_stack), CASE (keeps_errno), CASE (ends_main_thread),
           CASE (soaks), CASE (gains_privilege), CASE (is_privileged))
