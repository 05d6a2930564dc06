/* qemu-user refuses a child that has no exit signal, such as libdavit's
   go-between.  Preloading this gives it one.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <sched.h>
#include <signal.h>

int clone_with_signal (int (*) (void *), void *, int,
                       void *) __asm__("__clone");

int
clone_with_signal (int (*start) (void *), void *stack, int flags,
                   void *argument)
{
  return clone (start, stack, flags | SIGCHLD, argument);
}
