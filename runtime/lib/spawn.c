/* Running davit-watch where the program cannot notice it.
   SPDX-License-Identifier: MIT

     program ---- go-between ---- davit-watch ---- davit-jit

   A child that has no exit signal sends no SIGCHLD and is invisible to `wait',
   but execve would give it one.  So the child is a go-between, which starts
   the command and exits.  It shares the program's memory, which makes it cheap
   however large that is, and calls only the kernel.  The calling thread
   waits.  After that nothing ties the command to the program but one page.

   Orphans come back to process 1 and to a subreaper.  There the go-between
   stays, having given up all but the means to wait.  */

#include "lib/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "lib/host.h"
#include "lib/machine.h"
#include "lib/signals.h"
#include "lib/system.h"

/* Sanitizers know nothing of these processes and their stacks, and the thread
   whose canary they would use may end.  */
#define UNINSTRUMENTED                                                        \
  __attribute__ ((no_sanitize ("address", "thread"), no_stack_protector))

/* How often a thread that waits makes sure that the command is still there. */
#define CHECKING_TIME (100 * MILLISECOND)

#if defined __x86_64__
#define OWN_ARCH AUDIT_ARCH_X86_64
#elif defined __aarch64__
#define OWN_ARCH AUDIT_ARCH_AARCH64
#endif

enum
{
  STACK_BYTES = 32 << 10,
  /* The parent is suspended until the child has called execve or exited.  */
  SHARING = CLONE_VM | CLONE_VFORK
};

/* glibc's other name for `clone', which sanitizers do not take for a fork.  */
extern int untraced_clone (int (*) (void *), void *stack, int flags, void *,
                           ...) __asm__("__clone");

struct go_between
{
  struct go_between *next;
  pid_t program, own;
  bool stays;
  atomic_uint is_busy; /* The program's thread waits for this to be 0.  */

  const char *const *command;
  char **environment;
  const void *input;
  size_t input_size;
  struct davit_watch_page *page;
  int page_file;
  alignas (16) char stack[STACK_BYTES], child_stack[STACK_BYTES];
};

static struct go_between *unreaped;

/* In the other processes.  */

UNINSTRUMENTED static int
execute (void *argument)
{
  const struct go_between *self = argument;
  KERNEL_CALL (SYS_execve, self->command[0], self->command, self->environment);
  self->page->outcome = DAVIT_WATCH_NOT_RUN;
  return EXIT_FAILURE;
}

UNINSTRUMENTED static void
close_from (unsigned first)
{
#ifdef SYS_close_range
  if (KERNEL_CALL (SYS_close_range, first, ~0u, 0) == 0)
    return;
#endif
  struct rlimit limit;
  limit.rlim_cur = FD_SETSIZE;
  KERNEL_CALL (SYS_prlimit64, 0, RLIMIT_NOFILE, NULL, &limit);
  for (rlim_t descriptor = first; descriptor < limit.rlim_cur; descriptor++)
    KERNEL_CALL (SYS_close, descriptor);
}

/* Closes the program's descriptors, since a pipe that stayed open would keep
   its reader waiting.  What goes to 1 and 2 is discarded.  */
UNINSTRUMENTED static bool
open_streams (const struct go_between *self)
{
  KERNEL_CALL (SYS_dup3, self->page_file, DAVIT_WATCH_PAGE_FILE, 0);
  close_from (DAVIT_WATCH_PAGE_FILE + 1);
  for (int descriptor = 0; descriptor < DAVIT_WATCH_PAGE_FILE; descriptor++)
    KERNEL_CALL (SYS_close, descriptor);
  return KERNEL_CALL (SYS_fcntl, DAVIT_WATCH_PAGE_FILE, F_SETFD, 0) == 0
         && KERNEL_CALL (SYS_memfd_create, "davit-region", 0) == STDIN_FILENO
         && KERNEL_CALL (SYS_pwrite64, STDIN_FILENO, self->input,
                         self->input_size, 0L)
                == (long)self->input_size
         && (KERNEL_CALL (SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY) >= 0
             || KERNEL_CALL (SYS_memfd_create, "davit-output", 0) >= 0)
         && KERNEL_CALL (SYS_dup, STDOUT_FILENO) == STDERR_FILENO;
}

#define LOAD(member)                                                          \
  BPF_STMT (BPF_LD | BPF_W | BPF_ABS, offsetof (struct seccomp_data, member))
#define ALLOW(number)                                                         \
  BPF_JUMP (BPF_JMP | BPF_JEQ, number, 0, 1),                                 \
      BPF_STMT (BPF_RET, SECCOMP_RET_ALLOW)

/* The program can write this process's memory, and may drop its own
   privileges.  */
UNINSTRUMENTED static bool
give_up_privileges (void)
{
  static const struct sock_filter filter[]
      = { LOAD (arch),
          BPF_JUMP (BPF_JMP | BPF_JEQ, OWN_ARCH, 1, 0),
          BPF_STMT (BPF_RET, SECCOMP_RET_ERRNO | EPERM),
          LOAD (nr),
          ALLOW (SYS_futex),
          ALLOW (SYS_wait4),
          ALLOW (SYS_getppid),
          ALLOW (SYS_rt_sigtimedwait),
          ALLOW (SYS_exit),
          BPF_STMT (BPF_RET, SECCOMP_RET_ERRNO | EPERM) };
  static const struct sock_fprog program
      = { sizeof filter / sizeof *filter, (struct sock_filter *)filter };
  return KERNEL_CALL (SYS_prctl, PR_SET_NO_NEW_PRIVS, 1) == 0
         && KERNEL_CALL (SYS_prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                         &program)
                == 0;
}

/* It leaves with the program, whose memory and file it would keep.  */
UNINSTRUMENTED static void
stay (struct go_between *self)
{
  const signal_set ended = SIGNAL_BIT (SIGCHLD);
  KERNEL_CALL (SYS_prctl, PR_SET_PDEATHSIG, SIGCHLD);
  if (!give_up_privileges ())
    return;
  self->is_busy = 0;
  KERNEL_CALL (SYS_futex, &self->is_busy, FUTEX_WAKE, 1);
  while (KERNEL_CALL (SYS_getppid) == self->program)
    {
      long child = KERNEL_CALL (SYS_wait4, -1, NULL, WNOHANG);
      if (child < 0)
        return;
      if (child == 0)
        KERNEL_CALL (SYS_rt_sigtimedwait, &ended, NULL, NULL, sizeof ended);
    }
}

UNINSTRUMENTED static int
go_between (void *argument)
{
  struct go_between *self = argument;
  const unsigned long default_action[4] = { 0, SA_NOCLDSTOP, 0, 0 };
  KERNEL_CALL (SYS_setpgid, 0, 0);
  KERNEL_CALL (SYS_rt_sigaction, SIGCHLD, default_action, NULL,
               sizeof (signal_set));
  if (self->stays)
    KERNEL_CALL (SYS_prctl, PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L);
  if (open_streams (self))
    self->page->watcher = untraced_clone (
        execute, self->child_stack + STACK_BYTES, SHARING | SIGCHLD, self);
  if (self->page->outcome == DAVIT_WATCH_NOT_RUN)
    KERNEL_CALL (SYS_wait4, -1, NULL, 0, NULL);
  else if (self->stays)
    stay (self);
  return EXIT_SUCCESS;
}

/* In the program.  */

static bool
is_passed_on (const char *variable)
{
  return !getauxval (AT_SECURE) && strncmp (variable, "LD_PRELOAD=", 11) != 0
         && strncmp (variable, "LD_AUDIT=", 9) != 0;
}

static char **
list_environment (void)
{
  size_t count = 0;
  while (environ && environ[count])
    count++;
  char **list = calloc (count + 1, sizeof *list), **next = list;
  for (size_t i = 0; list && i < count; i++)
    if (is_passed_on (environ[i]))
      *next++ = environ[i];
  return list;
}

/* To pass a limit on the size of files would raise a signal.  */
static bool
make_page (struct go_between *self)
{
  size_t size = sizeof *self->page;
  self->page_file = (int)KERNEL_CALL (SYS_memfd_create, DAVIT_WATCH_PAGE_NAME,
                                      MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (self->page_file < 0 || soft_limit (RLIMIT_FSIZE) < size
      || ftruncate (self->page_file, (off_t)size) != 0)
    return false;
  void *page = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED,
                     self->page_file, 0);
  if (page == MAP_FAILED)
    return false;
  self->page = page;
  self->page->outcome = DAVIT_WATCH_RUNNING;
  return true;
}

static bool
adopts_orphans (void)
{
  int is_subreaper = 0;
  prctl (PR_GET_CHILD_SUBREAPER, &is_subreaper);
  return is_subreaper || getpid () == 1;
}

/* The program's handlers must not run in the go-between.  Blocking glibc's
   signals also holds up another thread's setuid until this is over.  */
static void
start (struct go_between *self)
{
  self->program = getpid ();
  self->is_busy = self->stays = adopts_orphans ();
  signal_set blocked = signals_block (~(signal_set)0);
  self->own = untraced_clone (go_between, self->stack + STACK_BYTES,
                              self->stays ? CLONE_VM | CLONE_CHILD_CLEARTID
                                          : SHARING,
                              self, NULL, NULL, &self->is_busy);
  while (self->own > 0 && self->is_busy)
    KERNEL_CALL (SYS_futex, &self->is_busy, FUTEX_WAIT, 1);
  if (self->own > 0 && !self->stays)
    KERNEL_CALL (SYS_wait4, self->own, NULL, __WALL);
  signals_unblock (blocked);
  /* Not sooner: under an emulator the go-between is a fork.  */
  madvise (self->page, sizeof *self->page, MADV_DONTFORK);
  if (self->page->watcher <= 0)
    self->page->outcome = DAVIT_WATCH_REFUSED;
}

struct davit_watch_page *
spawn (const char *const *command, const void *input, size_t input_size)
{
  /* Its first process would be the namespace's last.  */
  if (host_has_new_pid_namespace ())
    return NULL;
  struct go_between *self = calloc (1, sizeof *self);
  if (!self)
    return NULL;
  self->command = command;
  self->input = input;
  self->input_size = input_size;
  self->environment = list_environment ();
  if (make_page (self) && self->environment)
    start (self);
  else if (self->page)
    self->page->outcome = DAVIT_WATCH_REFUSED;
  if (self->page_file >= 0)
    close (self->page_file);
  free (self->environment);

  struct davit_watch_page *page = self->page;
  if (self->own > 0 && self->stays)
    self->next = unreaped, unreaped = self;
  else
    free (self);
  return page;
}

void
spawn_reap (void)
{
  for (struct go_between **link = &unreaped, *it; (it = *link);)
    if (KERNEL_CALL (SYS_wait4, it->own, NULL, __WALL | WNOHANG) == 0)
      link = &it->next;
    else
      {
        *link = it->next;
        free (it);
      }
}

/* The clock that a futex goes by, which the program's need not be.  */
static int64_t
kernel_time (void)
{
  struct timespec time = { 0 };
  KERNEL_CALL (SYS_clock_gettime, CLOCK_MONOTONIC, &time);
  return time.tv_sec * SECOND + time.tv_nsec;
}

bool
spawn_await (struct davit_watch_page *page, int64_t deadline)
{
  for (int64_t left; page->outcome == DAVIT_WATCH_RUNNING;)
    {
      unsigned running = DAVIT_WATCH_RUNNING;
      if ((left = deadline - kernel_time ()) <= 0)
        return false;
      struct timespec time
          = { 0, left < CHECKING_TIME ? left : CHECKING_TIME };
      KERNEL_CALL (SYS_futex, &page->outcome, FUTEX_WAIT, running, &time);
      if (KERNEL_CALL (SYS_kill, page->watcher, 0) == -ESRCH)
        atomic_compare_exchange_strong (&page->outcome, &running,
                                        DAVIT_WATCH_KILLED);
    }
  return true;
}
