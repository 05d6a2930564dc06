/* Clocks, waiting and threads, in a process that is someone else's.
   SPDX-License-Identifier: MIT  */

#include "lib/system.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <time.h>

#include "lib/machine.h"

int64_t
now (void)
{
  struct timespec time;
  clock_gettime (CLOCK_MONOTONIC, &time);
  return time.tv_sec * SECOND + time.tv_nsec;
}

bool
sleep_while (atomic_uint *word, unsigned value, int64_t deadline)
{
  struct timespec until = { deadline / SECOND, deadline % SECOND };
  while (atomic_load (word) == value)
    if (KERNEL_CALL (SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, value, &until,
                     NULL, FUTEX_BITSET_MATCH_ANY)
            != 0
        && now () >= deadline)
      return false;
  return true;
}

void
wake_all (atomic_uint *word)
{
  KERNEL_CALL (SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void
block_asynchronous_signals (sigset_t *previous)
{
  static const int faults[]
      = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS };
  sigset_t blocked;
  sigfillset (&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    sigdelset (&blocked, faults[i]);
  pthread_sigmask (SIG_SETMASK, &blocked, previous);
}

bool
start_thread (void *(*body) (void *), void *argument, size_t stack_bytes)
{
  pthread_attr_t attributes;
  if (pthread_attr_init (&attributes) != 0)
    return false;
  pthread_attr_setdetachstate (&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize (&attributes, stack_bytes);

  sigset_t previous;
  pthread_t thread;
  block_asynchronous_signals (&previous);
  int error = pthread_create (&thread, &attributes, body, argument);
  pthread_sigmask (SIG_SETMASK, &previous, NULL);
  pthread_attr_destroy (&attributes);
  return error == 0;
}
