/* The limits, priority and environment of the process that compiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "driver/confine.h"

#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "abi/compiler.h"
#include "abi/path.h"

enum
{
  STACK_MEGABYTES = 64,
  HEAP_STEP_MEGABYTES = 32,
  MILLISECONDS_BETWEEN_CHECKS = 400,
  /* Eight compiles may share one idle CPU.  Less than this is starving.  */
  LEAST_PERCENT_OF_A_CPU = 5
};

/* Limits.  */

static rlim_t
within_reach (int resource, rlim_t value)
{
  struct rlimit limit;
  getrlimit (resource, &limit);
  return value < limit.rlim_max ? value : limit.rlim_max;
}

static void
set_limit (int resource, rlim_t value)
{
  struct rlimit limit;
  getrlimit (resource, &limit);
  limit.rlim_cur = within_reach (resource, value);
  setrlimit (resource, &limit);
}

static bool
can_have (int resource, rlim_t value)
{
  return within_reach (resource, value) == value;
}

bool
confine_is_generous (unsigned seconds)
{
  return seconds >= DAVIT_USUAL_COMPILE_SECONDS
         && can_have (RLIMIT_CPU, DAVIT_USUAL_COMPILE_SECONDS)
         && can_have (RLIMIT_STACK, (rlim_t)STACK_MEGABYTES << 20)
         && can_have (RLIMIT_AS, (rlim_t)CONFINED_MEGABYTES << 20);
}

/* The environment.  */

/* The program's own PATH comes last, as it may lead to a wrapper or to tools
   for another machine.  */
static char *
search_path (arena *memory)
{
  const char *tools = davit_variable ("DAVIT_TOOLS");
  const char *path = davit_variable ("PATH");
  return arena_printf (memory, "%s%s/usr/bin:/bin%s%s", tools ? tools : "",
                       tools ? ":" : "", path ? ":" : "", path ? path : "");
}

static bool
is_on_path (arena *memory, const char *program)
{
  for (char *rest = search_path (memory); rest;)
    if (access (arena_printf (memory, "%s/%s", strsep (&rest, ":"), program),
                X_OK)
        == 0)
      return true;
  return false;
}

bool
confine_has_binutils (arena *memory)
{
  return is_on_path (memory, "as") && is_on_path (memory, "ld");
}

/* GCC and binutils heed dozens of variables, such as GCC_EXEC_PREFIX and
   LDEMULATION, so they get only what they cannot do without.  */
static void
replace_environment (arena *memory, const char *workshop)
{
  const char *const variables[][2] = {
    { "PATH", search_path (memory) },
    { "LIBRARY_PATH", davit_variable ("DAVIT_TOOLS") },
    { "LD_LIBRARY_PATH", davit_variable ("LD_LIBRARY_PATH") },
    { "TMPDIR", workshop },
  };
  clearenv ();
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
    if (variables[i][1])
      setenv (variables[i][0], variables[i][1], 1);
}

void
confine (arena *memory, unsigned seconds, const char *workshop)
{
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  set_limit (RLIMIT_CPU, seconds);
  set_limit (RLIMIT_CORE, 0);
  set_limit (RLIMIT_STACK, (rlim_t)STACK_MEGABYTES << 20);
#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__
  set_limit (RLIMIT_AS, (rlim_t)CONFINED_MEGABYTES << 20);
#endif
  replace_environment (memory, workshop);
  /* Each pass of GCC would fault in again what the last gave back.  */
  mallopt (M_TOP_PAD, HEAP_STEP_MEGABYTES << 20);
  mallopt (M_MMAP_THRESHOLD, HEAP_STEP_MEGABYTES << 20);
}

/* Priority.  */

/* Unlike a nice process, this one gives way the moment that a thread wakes,
   and the kernel takes its CPU for a free one when it places that thread.  */
void
confine_to_spare_time (void)
{
  sched_setscheduler (0, SCHED_IDLE, &(struct sched_param){ 0 });
}

static bool
has_used_under (pid_t process, int64_t milliseconds)
{
  clockid_t clock;
  struct timespec used;
  return clock_getcpuclockid (process, &clock) == 0
         && clock_gettime (clock, &used) == 0
         && used.tv_sec * 1000 + used.tv_nsec / 1000000 < milliseconds;
}

bool
confine_is_starved (pid_t child)
{
  const struct timespec pause = { 0, MILLISECONDS_BETWEEN_CHECKS * 1000000L };
  sigset_t ended, before;
  sigemptyset (&ended);
  sigaddset (&ended, SIGCHLD);
  sigprocmask (SIG_BLOCK, &ended, &before);
  bool is_starved = false;
  for (int64_t due = 0; !is_starved && !has_exited (child);)
    if (sigtimedwait (&ended, NULL, &pause) < 0)
      {
        due += MILLISECONDS_BETWEEN_CHECKS * LEAST_PERCENT_OF_A_CPU / 100;
        is_starved = has_used_under (child, due);
      }
  sigprocmask (SIG_SETMASK, &before, NULL);
  return is_starved;
}
