/* Coming between a thread and the program's signal handlers.
   SPDX-License-Identifier: MIT

   Each handler is replaced by one that forwards to it.  They are put back
   before one of them runs, since it may look, and may never return.  */

#include "lib/intercept.h"

#include <stdatomic.h>
#include <sys/syscall.h>

#include "lib/machine.h"
#include "lib/signals.h"

/* The one with which glibc makes every thread call setuid.  No program can
   block, catch or send it.  */
#define INTERRUPT (__SIGRTMIN + 1)

static signal_handler *_Atomic handlers[NSIG];
static _Atomic signal_set wanted, replaced;

static bool (*stop_all) (void);
static void (*resume_all) (void);
static void (*_Atomic interrupt_routine) (void);

static _Thread_local volatile bool is_intercepting
    __attribute__ ((tls_model ("initial-exec")));

static signal_handler forward;

/* False if signal NUMBER has no handler.  */
static bool
replace (int number, signal_handler *ours)
{
  signal_handler *handler = signals_handler (number);
  if (!handler)
    return false;
  if (handler != ours)
    {
      handlers[number] = handler;
      signals_replace (number, handler, ours);
    }
  return true;
}

static void
replace_all (void)
{
  for (signal_set left = wanted; left; left &= left - 1)
    if (replace (__builtin_ctzll (left) + 1, forward))
      replaced |= left & -left;
}

static void
restore_all (void)
{
  for (signal_set left = replaced; left; left &= left - 1)
    {
      int number = __builtin_ctzll (left) + 1;
      signals_replace (number, forward, handlers[number]);
    }
}

static void
forward (int number, siginfo_t *info, void *context)
{
  signal_handler *handler = handlers[number];
  bool has_stopped = is_intercepting && stop_all ();
  if (has_stopped)
    restore_all ();
  handler (number, info, context);
  if (has_stopped)
    {
      replace_all ();
      resume_all ();
    }
}

void
intercept_begin (signal_set signals, bool (*stop) (void),
                 void (*resume) (void))
{
  wanted = signals;
  stop_all = stop;
  resume_all = resume;
  replace_all ();
  is_intercepting = true;
}

void
intercept_end (void)
{
  is_intercepting = false;
  restore_all ();
  replaced = 0;
}

/* glibc sends its own with tgkill.  */
static void
take_interrupt (int number, siginfo_t *info, void *context)
{
  if (info->si_code != SI_QUEUE)
    {
      handlers[number](number, info, context);
      return;
    }
  /* The routine may wait for a thread that calls setuid.  */
  signals_unblock (SIGNAL_BIT (INTERRUPT));
  interrupt_routine ();
}

void
intercept_interrupt (pid_t thread, void (*routine) (void))
{
  siginfo_t info = { .si_signo = INTERRUPT, .si_code = SI_QUEUE };
  interrupt_routine = routine;
  if (replace (INTERRUPT, take_interrupt))
    KERNEL_CALL (SYS_rt_tgsigqueueinfo, KERNEL_CALL (SYS_getpid), thread,
                 INTERRUPT, &info);
}
