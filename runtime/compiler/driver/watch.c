/* davit-watch: sees one run of davit-jit through, for libdavit.
   SPDX-License-Identifier: GPL-3.0-or-later

   It is nobody's child, and holds nothing of the program that started it.  It
   ends a compile that hangs, kills and reaps whatever is left, and posts the
   outcome.  abi/compiler.h has its arguments.  */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "abi/compiler.h"
#include "driver/confine.h"
#include "support/store.h"

enum
{
  BACKGROUND_NICENESS = 10,
  TIDY_SECONDS = 10,
  CHECKS_A_SECOND = 20
};

static const struct timespec between_checks
    = { 0, 1000000000 / CHECKS_A_SECOND };

/* The seal takes only once nobody has the page mapped.  */
static bool
program_is_gone (void)
{
  return fcntl (DAVIT_WATCH_PAGE_FILE, F_ADD_SEALS, F_SEAL_WRITE) == 0;
}

/* Kills and reaps CHILD and all that it started.  Returns its status.  */
static int
reap (pid_t child)
{
  int status = SIGKILL;
  kill (-child, SIGKILL);
  kill (child, SIGKILL);
  waitpid (child, &status, 0);
  while (waitpid (-child, NULL, 0) > 0)
    continue;
  return status;
}

/* False if time runs out, or the only program that wants the result goes.  */
static bool
await_exit (pid_t child, long seconds, bool is_of_no_other_use)
{
  sigset_t ended;
  sigemptyset (&ended);
  sigaddset (&ended, SIGCHLD);
  for (long checks = seconds * CHECKS_A_SECOND; !has_exited (child);)
    if (checks == 0 || (is_of_no_other_use && program_is_gone ()))
      return false;
    else
      checks -= sigtimedwait (&ended, NULL, &between_checks) < 0;
  return true;
}

static unsigned
run (char **command, long seconds, bool is_of_no_other_use)
{
  pid_t child = fork ();
  if (child < 0)
    return DAVIT_WATCH_REFUSED;
  if (child == 0)
    {
      setpgid (0, 0);
      execv (command[0], command);
      _exit (DAVIT_WATCH_NOT_RUN);
    }
  bool has_ended = await_exit (child, seconds, is_of_no_other_use);
  int status = reap (child);
  if (!has_ended)
    return DAVIT_WATCH_TIMED_OUT;
  return WIFEXITED (status) ? WEXITSTATUS (status) : DAVIT_WATCH_KILLED;
}

/* As a subreaper, this process has reaped all that the compile started.  */
static int64_t
cpu_nanoseconds (int whose)
{
  struct rusage usage;
  struct timeval total;
  getrusage (whose, &usage);
  timeradd (&usage.ru_utime, &usage.ru_stime, &total);
  return (total.tv_sec * INT64_C (1000000) + total.tv_usec) * 1000;
}

static void
post (unsigned outcome)
{
  struct davit_watch_page *page
      = mmap (NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED,
              DAVIT_WATCH_PAGE_FILE, 0);
  if (page == MAP_FAILED)
    return;
  page->cpu_nanoseconds
      = cpu_nanoseconds (RUSAGE_SELF) + cpu_nanoseconds (RUSAGE_CHILDREN);
  page->outcome = outcome;
  syscall (SYS_futex, &page->outcome, FUTEX_WAKE, INT_MAX);
  munmap (page, sizeof *page);
}

/* The program removes it once it has loaded the variant, if it gets so far. */
static void
see_removed (const char *directory)
{
  while (access (directory, F_OK) == 0)
    if (program_is_gone ())
      {
        store_remove_tree (directory);
        return;
      }
    else
      nanosleep (&between_checks, NULL);
}

int
main (int argc, char **argv)
{
  if (argc < 7 || fcntl (DAVIT_WATCH_PAGE_FILE, F_SETFD, FD_CLOEXEC) != 0)
    {
      fputs ("davit-watch: only libdavit runs this program\n", stderr);
      return DAVIT_COMPILER_USAGE;
    }
  bool is_background = strcmp (argv[2], "background") == 0;
  long seconds
      = davit_hang_seconds (strtol (argv[1], NULL, 10), is_background);
  bool is_temporary = strcmp (argv[3], "temporary") == 0;
  char **command = argv + 4;
  char *tidy[] = { command[0], command[1], command[2], "--tidy", NULL };
  if (is_background)
    setpriority (PRIO_PROCESS, 0, BACKGROUND_NICENESS);
  prctl (PR_SET_CHILD_SUBREAPER, 1L);

  unsigned outcome = run (command, seconds, is_temporary);
  if (outcome > DAVIT_COMPILER_LAST)
    run (tidy, TIDY_SECONDS, false);
  post (outcome);
  if (is_temporary)
    see_removed (command[2]);
  return EXIT_SUCCESS;
}
