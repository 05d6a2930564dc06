/* Usage: handlers CASE.  What signal handlers do to a kernel.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "cases.h"

enum
{
  LANES = 64,
  GAP = 16,
  BYTES = LANES * GAP * sizeof (unsigned)
};

static struct arrays arrays;
static unsigned *counts;
static sigjmp_buf way_out;
static volatile sig_atomic_t ticks;

/* With an odd GOAL no iteration ends.  */
__attribute__ ((davit_kernel ("independent"), noipa)) void
churn (int n, unsigned *counts, unsigned goal, void (*visit) (unsigned *))
{
  for (int i = 0; i < n; i++)
    for (unsigned at = 0; at != goal; at += 2)
      visit (&counts[i * GAP]);
}

static void
count (unsigned *counter)
{
  ++*(volatile unsigned *)counter;
}

static unsigned
total (void)
{
  unsigned sum = 0;
  for (int i = 0; i < LANES; i++)
    sum += ((volatile unsigned *)counts)[i * GAP];
  return sum;
}

static bool
all_three_are_busy (void)
{
  int busy = 0;
  for (int i = 0; i < LANES; i++)
    busy += ((volatile unsigned *)counts)[i * GAP] != 0;
  return busy >= 3;
}

static void
require_stillness (void)
{
  unsigned before = total ();
  usleep (30000);
  REQUIRE (total () == before);
}

static void
set_timer (long microseconds)
{
  struct timeval time = { 0, microseconds };
  setitimer (ITIMER_REAL, &(struct itimerval){ time, time }, NULL);
}

static void
handle (int number, void (*handler) (int), int flags)
{
  sigaction (number,
             &(struct sigaction){ .sa_handler = handler, .sa_flags = flags },
             NULL);
}

static void
churn_briefly (void)
{
  memset (counts, 0, BYTES);
  churn (LANES, counts, 2000, count);
  REQUIRE (total () == LANES * 1000);
}

static void (*action) (void);

static void
act_when_busy (int number)
{
  struct sigaction seen;
  sigaction (number, NULL, &seen);
  REQUIRE (seen.sa_handler == act_when_busy);
  if (all_three_are_busy ())
    action ();
}

/* Has ACT done by a handler, in the midst of a call that has no end.  */
static void
interrupt_with (void (*act) (void))
{
  churn_briefly ();
  memset (counts, 0, BYTES);
  action = act;
  handle (SIGALRM, act_when_busy, 0);
  set_timer (2000);
  churn (LANES, counts, 1, count);
  REQUIRE (false);
}

static void
jump (void)
{
  set_timer (0);
  siglongjmp (way_out, 1);
}

static void
jumps_out (void)
{
  for (volatile int round = 0; round < 3; round++)
    if (!sigsetjmp (way_out, true))
      interrupt_with (jump);
    else
      require_stillness ();
  churn_briefly ();
}

static void
free_and_exit (void)
{
  munmap (counts, BYTES);
  usleep (30000);
  exit (EXIT_SUCCESS);
}

static void
frees_and_exits (void)
{
  interrupt_with (free_and_exit);
}

/* setuid waits for every thread.  */
static void
look_and_go_on (void)
{
  static unsigned last;
  if (total () == last)
    return;
  require_stillness ();
  REQUIRE (setuid (getuid ()) == 0);
  last = total ();
  set_timer (2000);
  if (++ticks == 3)
    exit (EXIT_SUCCESS);
}

static void
looks_and_returns (void)
{
  interrupt_with (look_and_go_on);
}

static void *
churn_and_pause (void *unused)
{
  /* NOLINTNEXTLINE(*-canceltype-asynchronous,cert-pos47-c): it is the case. */
  pthread_setcanceltype (PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  churn_briefly ();
  ticks = 1;
  pause ();
  return unused;
}

static void
may_be_cancelled (void)
{
  pthread_t thread;
  REQUIRE (pthread_create (&thread, NULL, churn_and_pause, NULL) == 0);
  while (!ticks)
    usleep (1000);
  REQUIRE (pthread_cancel (thread) == 0 && pthread_join (thread, NULL) == 0);
}

/* Calls from a handler.  */

static void
call (void)
{
  REQUIRE (step_is_right (&arrays, LARGE));
}

static void
call_in_handler (int number)
{
  (void)number;
  call ();
}

static void
unblock_and_call (int number)
{
  sigset_t none;
  sigemptyset (&none);
  handle (number, SIG_DFL, 0);
  sigprocmask (SIG_SETMASK, &none, NULL);
  call ();
}

static void
calls_in_handler (void)
{
  handle (SIGUSR1, call_in_handler, 0);
  raise (SIGUSR1);
}

static void
calls_with_nothing_blocked (void)
{
  handle (SIGUSR1, unblock_and_call, 0);
  raise (SIGUSR1);
  handle (SIGUSR1, call_in_handler, SA_NODEFER | SA_RESETHAND);
  raise (SIGUSR1);
}

static void
calls_on_other_stack (void)
{
  static char stack[1 << 16];
  sigaltstack (&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
  handle (SIGUSR1, call_in_handler, SA_ONSTACK);
  raise (SIGUSR1);
}

static void
calls_outside_and_in (void)
{
  calls_in_handler ();
  call ();
  calls_in_handler ();
}

static void
calls_with_signals_blocked (void)
{
  sigset_t all;
  sigfillset (&all);
  handle (SIGUSR1, call_in_handler, 0);
  sigprocmask (SIG_BLOCK, &all, NULL);
  call ();
}

/* Faults.  */

static float *guarded;
static size_t page;

static void
open_page (int number, siginfo_t *info, void *context)
{
  (void)number, (void)context;
  char *start = (char *)info->si_addr - (uintptr_t)info->si_addr % page;
  REQUIRE (gettid () == getpid ());
  REQUIRE (start == (char *)guarded + ticks++ * page);
  mprotect (start, page, PROT_READ | PROT_WRITE);
}

/* The handler comes after the workers.  */
static void
guard_pages (void)
{
  page = (size_t)getpagesize ();
  guarded = mmap (NULL, sizeof arrays.y, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  step (LARGE, guarded, arrays.x);
  mprotect (guarded, sizeof arrays.y, PROT_READ);
}

static void
repairs_faults (void)
{
  guard_pages ();
  sigaction (
      SIGSEGV,
      &(struct sigaction){ .sa_sigaction = open_page, .sa_flags = SA_SIGINFO },
      NULL);
  step (LARGE, guarded, arrays.x);
  REQUIRE (ticks * page == sizeof arrays.y);
}

static void
jump_from_fault (int number)
{
  REQUIRE (gettid () == getpid ());
  siglongjmp (way_out, number);
}

static void
jumps_from_faults (void)
{
  guard_pages ();
  mprotect (guarded, sizeof arrays.y / 2, PROT_READ | PROT_WRITE);
  handle (SIGSEGV, jump_from_fault, 0);
  for (volatile int round = 0; round < 20; round++)
    if (!sigsetjmp (way_out, true))
      {
        step (LARGE, guarded, arrays.x);
        REQUIRE (false);
      }
  step (LARGE / 2, guarded, arrays.x);
}

__attribute__ ((davit_kernel, noipa)) void
tally (int n, unsigned *bins, const uint16_t *data)
{
  for (int i = 0; i < n; i++)
    bins[data[i]]++;
}

static void
jump_always (int number)
{
  siglongjmp (way_out, number);
}

/* The jumps come at any point of a call, in the library or in the variant.  */
static void
jumps_at_random (void)
{
  static unsigned bins[1 << 16];
  static uint16_t data[1 << 20];
  tally (1 << 20, bins, data);
  handle (SIGALRM, jump_always, 0);
  for (volatile int round = 0; round < 600; round++)
    if (!sigsetjmp (way_out, true))
      {
        struct timeval soon = { 0, 1 + round };
        setitimer (ITIMER_REAL, &(struct itimerval){ .it_value = soon }, NULL);
        for (;;)
          tally (1 << 20, bins, data);
      }
  bins[0] = 0;
  tally (1 << 20, bins, data);
  REQUIRE (bins[0] == 1 << 20);
}

__attribute__ ((constructor)) static void
map_counts (void)
{
  counts = mmap (NULL, BYTES, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

RUN_CASES (CASE (jumps_out), CASE (frees_and_exits), CASE (looks_and_returns),
           CASE (jumps_at_random), CASE (may_be_cancelled),
           CASE (calls_in_handler), CASE (calls_with_nothing_blocked),
           CASE (calls_on_other_stack), CASE (calls_outside_and_in),
           CASE (calls_with_signals_blocked), CASE (repairs_faults),
           CASE (jumps_from_faults))
