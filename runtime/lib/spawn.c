/* Running davit-jit where the program cannot notice it.
   SPDX-License-Identifier: MIT

     program ---- go-between ---- davit-jit ---- compile ---- as, ld

   A child that has no exit signal sends no SIGCHLD and is invisible to `wait',
   but execve would give it one.  So the child is a go-between that never calls
   execve.  It shares the program's memory, which makes it cheap however large
   that is, and borrows the stack and the errno of the thread that waits for
   it.  It calls the kernel directly, since the program may have replaced or
   instrumented the functions of libc.  */

#include "lib/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "abi/compiler.h"
#include "lib/system.h"

/* Sanitizers know nothing of these processes and their stacks.  */
#define UNINSTRUMENTED __attribute__ ((no_sanitize ("address", "thread")))

enum
{
  STACK_BYTES = 64 << 10,
  BACKGROUND_NICENESS = 10,
  TIDY_SECONDS = 10,
  KERNEL_SIGSET_BYTES = 8,
  /* The parent is suspended until the child has called execve or exited.  */
  SHARING = CLONE_VM | CLONE_VFORK
};

/* glibc's other name for `clone', which sanitizers do not take for a fork.  */
extern int untraced_clone (int (*) (void *), void *stack, int flags, void *,
                           ...) __asm__("__clone");

struct go_between
{
  const struct spawn *spawn;
  const char *const *command;
  pid_t program;
  alignas (16) char stack[STACK_BYTES], child_stack[STACK_BYTES];
};

UNINSTRUMENTED static int
execute (void *argument)
{
  const struct go_between *self = argument;
  syscall (SYS_setpgid, 0, 0);
  syscall (SYS_execve, self->command[0], self->command,
           self->spawn->environment);
  return SPAWN_NOT_RUN;
}

UNINSTRUMENTED static bool
is_orphaned (const struct go_between *self)
{
  return syscall (SYS_getppid) != self->program;
}

enum ending
{
  CHILD_EXITED,
  TIME_RAN_OUT,
  PROGRAM_EXITED
};

/* Waits for the first of these.  CHILD is not reaped.  */
UNINSTRUMENTED static enum ending
await_ending (const struct go_between *self, pid_t child, int seconds)
{
  const uint64_t signals = UINT64_C (1) << (SIGCHLD - 1);
  const struct timespec limit = { seconds, 0 };
  for (;;)
    {
      siginfo_t info;
      info.si_pid = 0;
      if (syscall (SYS_waitid, P_PID, child, &info,
                   WEXITED | WNOHANG | WNOWAIT, NULL)
              != 0
          || info.si_pid != 0)
        return CHILD_EXITED;
      if (self->command != self->spawn->tidy_command && is_orphaned (self))
        return PROGRAM_EXITED;
      if (syscall (SYS_rt_sigtimedwait, &signals, NULL, &limit,
                   KERNEL_SIGSET_BYTES)
              < 0
          && errno != EINTR)
        return TIME_RAN_OUT;
    }
}

/* Kills and reaps CHILD and all that it started.  Returns its status.  */
UNINSTRUMENTED static int
reap (pid_t child)
{
  int status = SIGKILL;
  syscall (SYS_kill, -child, SIGKILL);
  syscall (SYS_kill, child, SIGKILL);
  syscall (SYS_wait4, child, &status, 0, NULL);
  while (syscall (SYS_wait4, -child, NULL, 0, NULL) > 0)
    continue;
  return status;
}

UNINSTRUMENTED static int
run (struct go_between *self, const char *const *command, int seconds)
{
  self->command = command;
  pid_t child = untraced_clone (execute, self->child_stack + STACK_BYTES,
                                SHARING | SIGCHLD, self);
  if (child < 0)
    return SPAWN_REFUSED;
  enum ending ending = await_ending (self, child, seconds);
  /* To stay would keep the program's memory, and its file busy.  */
  if (ending == PROGRAM_EXITED && !self->spawn->abandon)
    return DAVIT_COMPILER_PUBLISHED;
  int status = reap (child);
  if (ending == TIME_RAN_OUT)
    return SPAWN_TIMED_OUT;
  return WIFEXITED (status) ? WEXITSTATUS (status) : SPAWN_KILLED;
}

/* A pipe that stayed open here would keep its reader waiting.  */
UNINSTRUMENTED static void
close_descriptors (void)
{
#ifdef SYS_close_range
  if (syscall (SYS_close_range, 0, ~0u, 0) == 0)
    return;
#endif
  struct rlimit limit;
  limit.rlim_cur = FD_SETSIZE;
  syscall (SYS_prlimit64, 0, RLIMIT_NOFILE, NULL, &limit);
  for (rlim_t descriptor = 0; descriptor < limit.rlim_cur; descriptor++)
    syscall (SYS_close, descriptor);
}

/* Makes the input descriptor 0, and discards what goes to 1 and 2.  */
UNINSTRUMENTED static bool
open_streams (const struct spawn *spawn)
{
  return syscall (SYS_memfd_create, "davit-region", 0) == STDIN_FILENO
         && syscall (SYS_pwrite64, STDIN_FILENO, spawn->input,
                     spawn->input_size, 0L)
                == (long)spawn->input_size
         && (syscall (SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY) >= 0
             || syscall (SYS_memfd_create, "davit-output", 0) >= 0)
         && syscall (SYS_dup, STDOUT_FILENO) == STDERR_FILENO;
}

/* Leaves the program's process group and its way with SIGCHLD, and adopts
   orphans, which could otherwise go to the program.  The program's exit sends
   a SIGCHLD too.  */
UNINSTRUMENTED static void
detach (const struct spawn *spawn)
{
  const unsigned long default_action[4] = { 0, SA_NOCLDSTOP, 0, 0 };
  syscall (SYS_setpgid, 0, 0);
  syscall (SYS_rt_sigaction, SIGCHLD, default_action, NULL,
           KERNEL_SIGSET_BYTES);
  syscall (SYS_prctl, PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L);
  syscall (SYS_prctl, PR_SET_PDEATHSIG, (long)SIGCHLD, 0L, 0L, 0L);
  if (spawn->background)
    syscall (SYS_setpriority, PRIO_PROCESS, 0, BACKGROUND_NICENESS);
  close_descriptors ();
  atomic_store (spawn->started, 1);
  syscall (SYS_futex, spawn->started, FUTEX_WAKE_PRIVATE, 1);
}

UNINSTRUMENTED static int
go_between (void *argument)
{
  struct go_between *self = argument;
  const struct spawn *spawn = self->spawn;
  detach (spawn);
  int outcome = open_streams (spawn)
                    ? run (self, spawn->command, spawn->seconds)
                    : SPAWN_REFUSED;
  if (outcome > DAVIT_COMPILER_LAST)
    run (self, spawn->tidy_command, TIDY_SECONDS);
  if (spawn->abandon && is_orphaned (self))
    spawn->abandon (spawn->context);
  return outcome;
}

int
spawn_and_wait (const struct spawn *spawn)
{
  /* The program's handlers must not run in the go-between.  */
  const uint64_t every_signal = UINT64_MAX;
  uint64_t previous;
  struct go_between self;
  self.spawn = spawn;
  self.program = getpid ();
  pthread_setname_np (pthread_self (), "davit-compile");
  syscall (SYS_rt_sigprocmask, SIG_SETMASK, &every_signal, &previous,
           KERNEL_SIGSET_BYTES);
  pid_t child
      = untraced_clone (go_between, self.stack + STACK_BYTES, SHARING, &self);
  syscall (SYS_rt_sigprocmask, SIG_SETMASK, &previous, NULL,
           KERNEL_SIGSET_BYTES);
  if (child < 0)
    return SPAWN_REFUSED;
  int status;
  if (TEMP_FAILURE_RETRY (waitpid (child, &status, __WALL)) != child
      || !WIFEXITED (status))
    return SPAWN_KILLED;
  return WEXITSTATUS (status);
}
