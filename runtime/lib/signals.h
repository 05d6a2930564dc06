/* The program's signal handlers.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_SIGNALS_H
#define DAVIT_LIB_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* As the kernel has it: a bit for each signal, from 1.  */
typedef uint64_t signal_set;

#define SIGNAL_BIT(number) (UINT64_C (1) << ((number)-1))

/* All but the faults, those that cannot be caught, and glibc's own two.  */
#define ASYNCHRONOUS_SIGNALS                                                  \
  (~(SIGNAL_BIT (SIGSEGV) | SIGNAL_BIT (SIGBUS) | SIGNAL_BIT (SIGFPE)         \
     | SIGNAL_BIT (SIGILL) | SIGNAL_BIT (SIGTRAP) | SIGNAL_BIT (SIGSYS)       \
     | SIGNAL_BIT (SIGKILL) | SIGNAL_BIT (SIGSTOP) | SIGNAL_BIT (__SIGRTMIN)  \
     | SIGNAL_BIT (__SIGRTMIN + 1)))

typedef void signal_handler (int, siginfo_t *, void *);

/* None of these changes errno.  */

/* Returns those of SET that were not blocked before.  */
signal_set signals_block (signal_set set);
void signals_unblock (signal_set);

/* Blocks the asynchronous signals, if the program can have handlers.  */
signal_set signals_defer (void);

/* The asynchronous signals that have handlers.  */
signal_set signals_handled (void);

/* Null if signal NUMBER has none.  */
signal_handler *signals_handler (int number);

/* Gives signal NUMBER the handler NEXT, if it has CURRENT.  Its flags stay. */
void signals_replace (int number, signal_handler *current,
                      signal_handler *next);

/* Gives signal NUMBER a HANDLER that interrupts no system call and that no
   other handler interrupts.  Returns the one that it had.  */
signal_handler *signals_install (int number, signal_handler *handler);

/* Keeps CONTEXT, which stays behind on the stack, from being taken for that of
   a handler that is running.  */
static inline void
signals_disown (ucontext_t *context)
{
  context->uc_link = context;
}

/* Whether this thread may be running a handler.  */
bool signals_may_be_in_handler (void);

/* Whether a handler of faults may do more than end the program.  */
bool signals_may_survive_fault (void);

/* Has a routine called if a handler leaves the frame that holds this with
   longjmp or pthread_exit.  */
struct jump_watch
{
  void (*routine) (void *); /* Null unless it is armed.  */
  void *reserved[3];
};

/* The last to be armed is the first to be disarmed.  */
void jump_watch_arm (struct jump_watch *, void (*routine) (void *), void *);
void jump_watch_disarm (struct jump_watch *);

#endif
