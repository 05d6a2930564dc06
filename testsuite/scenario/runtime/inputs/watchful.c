/* Calls a kernel from a handler, in sizes that take every path of libdavit,
   and fails if that allocates.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <signal.h>

#include "failing-allocator.h"
#include "step.h"

static struct arrays arrays;
static volatile sig_atomic_t size;

bool
allocation_fails (const void *caller)
{
  (void)caller;
  if (size)
    _Exit (EXIT_FAILURE);
  return false;
}

static void
call (int number)
{
  (void)number;
  REQUIRE (step_is_right (&arrays, size));
}

int
main (void)
{
  sigaction (SIGUSR1, &(struct sigaction){ .sa_handler = call }, NULL);
  for (int round = 0; round < 100; round++)
    for (size = LARGE; size; size /= 4)
      raise (SIGUSR1);
  return EXIT_SUCCESS;
}
