/* Running davit-jit where the program cannot notice it.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_SPAWN_H
#define DAVIT_LIB_SPAWN_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* The outcomes beside an enum davit_compiler_status.  */
enum
{
  SPAWN_KILLED = 120,
  SPAWN_TIMED_OUT,
  SPAWN_REFUSED,      /* No process could be made.  */
  SPAWN_NOT_RUN = 127 /* As the dynamic loader says it too.  */
};

struct spawn
{
  const char *const *command;
  const char *const *tidy_command; /* Follows a COMMAND that ends badly.  */
  char *const *environment;
  const void *input;
  size_t input_size;
  int seconds;
  bool background; /* It gives way to the program's own threads.  */

  /* Becomes 1 once the program's exit cannot stop the command.  */
  atomic_uint *started;
  /* If it is null the command outlives the program.  Otherwise the program's
     exit kills the command and has this called, in a process that may only
     make system calls.  */
  void (*abandon) (void *context);
  void *context;
};

/* Runs the command to its end, and returns the outcome.  The calling thread
   must be libdavit's own, and have 256 KiB of stack.  */
int spawn_and_wait (const struct spawn *);

#endif
