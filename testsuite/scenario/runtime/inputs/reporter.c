/* Linked into a program, it reports faults as a crash handler does.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <signal.h>
#include <unistd.h>

static void
report (int number)
{
  _exit (128 + number + (write (STDERR_FILENO, "fault\n", 6) < 0));
}

__attribute__ ((constructor)) static void
install (void)
{
  struct sigaction action = { .sa_handler = report };
  sigaction (SIGSEGV, &action, NULL);
  sigaction (SIGBUS, &action, NULL);
}
