/* Gives libdavit a clock that does not depend on the machine's speed or load.
   SPDX-License-Identifier: GPL-3.0-or-later

   One file of a program includes this.  On the main thread, each reading is
   then $CLOCK_TICK nanoseconds after the last, or 1,000, so that is how long
   every timed call takes.  The time is years ahead of the kernel's, so no wait
   of that thread runs out.  */

#ifndef DAVIT_STEADY_CLOCK_H
#define DAVIT_STEADY_CLOCK_H

#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* It is 0 on other threads, which read the kernel's clock.  */
static _Thread_local long long steady_tick;

/* A test may add to it, so that something takes longer.  */
static long long steady_elapsed;

__attribute__ ((constructor)) static void
steady_clock_start (void)
{
  const char *tick = getenv ("CLOCK_TICK");
  steady_tick = tick ? strtoll (tick, NULL, 10) : 1000;
}

int steady_clock_read (clockid_t, struct timespec *) __asm__("clock_gettime");

int
steady_clock_read (clockid_t clock, struct timespec *time)
{
  const long long second = 1000000000;
  if (!steady_tick)
    return (int)syscall (SYS_clock_gettime, clock, time);
  /* The program is taken to be busy all the time.  */
  bool is_cpu_time = clock == CLOCK_PROCESS_CPUTIME_ID;
  steady_elapsed += is_cpu_time ? 0 : steady_tick;
  *time = (struct timespec){ (is_cpu_time ? 0 : second)
                                 + steady_elapsed / second,
                             steady_elapsed % second };
  return 0;
}

#endif
