/* Usage: confined CASE.  A program that changes its process.
   SPDX-License-Identifier: GPL-3.0-or-later

   With -DOPENLY, the plugin can see that it installs filters.  */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"

#ifdef BY_NUMBER
#define unshare(flags) syscall (SYS_unshare, flags)
#endif

static struct arrays arrays;

static void
call (void)
{
  REQUIRE (step_is_right (&arrays, LARGE));
}

static void
install (int mode, const struct sock_fprog *program)
{
#ifdef OPENLY
  const int option = PR_SET_SECCOMP;
#else
  volatile int option = PR_SET_SECCOMP;
#endif
  REQUIRE (prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  REQUIRE (prctl (option, mode, program) == 0);
}

static void
forbid (unsigned one, unsigned other, unsigned how)
{
  struct sock_filter filter[]
      = { BPF_STMT (BPF_LD | BPF_W | BPF_ABS,
                    offsetof (struct seccomp_data, nr)),
          BPF_JUMP (BPF_JMP | BPF_JEQ, one, 1, 0),
          BPF_JUMP (BPF_JMP | BPF_JEQ, other, 0, 1), BPF_STMT (BPF_RET, how),
          BPF_STMT (BPF_RET, SECCOMP_RET_ALLOW) };
  install (SECCOMP_MODE_FILTER,
           &(struct sock_fprog){ sizeof filter / sizeof *filter, filter });
}

static void
just_calls (void)
{
  call ();
}

static void
forbids_threads (void)
{
  forbid (SYS_clone, SYS_clone3, SECCOMP_RET_KILL_PROCESS);
  call ();
}

static void
forbids_futexes_later (void)
{
  call ();
  forbid (SYS_futex, SYS_futex, SECCOMP_RET_KILL_PROCESS);
  call ();
}

static void
forbids_everything (void)
{
  install (SECCOMP_MODE_STRICT, NULL);
  call ();
  syscall (SYS_exit, 0);
}

/* Starts again under a container's kind of filter, for the case in $NEXT.  */
static void
is_contained (void)
{
  static const unsigned calls[]
      = { SYS_reboot,   SYS_close_range, SYS_memfd_create,
          SYS_pwrite64, SYS_dup,         SYS_clone };
  const char *index = getenv ("REFUSED");
  forbid (SYS_swapon, calls[index ? strtol (index, NULL, 10) : 0],
          SECCOMP_RET_ERRNO | EPERM);
  execl ("/proc/self/exe", "confined", getenv ("NEXT"), NULL);
  REQUIRE (false);
}

/* Sharing nothing with other threads takes no privilege, but having none.  */
static void
unshares (void)
{
  for (int i = 0; i < 50; i++)
    {
      call ();
      REQUIRE (unshare (CLONE_VM) == 0);
    }
}

static void
makes_pid_namespace (void)
{
  REQUIRE (unshare (CLONE_NEWPID) == 0);
  call ();
  pid_t child = fork ();
  if (child == 0)
    _exit (getpid () != 1);
  int status;
  REQUIRE (wait (&status) == child && status == 0);
}

/* The stand-in compiler stops at a gate.  */
static void
start_compile (void)
{
  while (access ("gate.reached", F_OK) != 0)
    call ();
}

static bool
is_confined (const char *process)
{
  char path[300], line[256];
  snprintf (path, sizeof path, "/proc/%s/status", process);
  FILE *status = fopen (path, "r");
  bool found = false;
  while (status && fgets (line, sizeof line, status))
    found |= strcmp (line, "Seccomp:\t2\n") == 0;
  return status && fclose (status) == 0 && found;
}

/* A process that shares this one's memory has its very file.  */
static int
count_sharers (void)
{
  char own[256] = "", path[300];
  int count = 0;
  REQUIRE (readlink ("/proc/self/exe", own, sizeof own - 1) > 0);
  DIR *all = opendir ("/proc");
  for (struct dirent *it; (it = readdir (all));)
    {
      char other[sizeof own] = "";
      long id = strtol (it->d_name, NULL, 10);
      snprintf (path, sizeof path, "/proc/%s/exe", it->d_name);
      if (id && id != getpid () && readlink (path, other, sizeof own - 1) > 0
          && strcmp (own, other) == 0)
        {
          REQUIRE (is_confined (it->d_name));
          count++;
        }
    }
  closedir (all);
  return count;
}

static void
shares_no_memory (void)
{
  start_compile ();
  REQUIRE (count_sharers () == 0);
  REQUIRE (setuid (getuid ()) == 0);
}

static void
shares_it_safely (void)
{
  prctl (PR_SET_CHILD_SUBREAPER, 1);
  start_compile ();
  REQUIRE (count_sharers () == 1);
}

static void
executes (void)
{
  sigset_t set;
  sigemptyset (&set);
  sigaddset (&set, SIGCHLD);
  sigprocmask (SIG_BLOCK, &set, NULL);
  start_compile ();
  execl ("/proc/self/exe", "confined", "succeeds", NULL);
  REQUIRE (false);
}

static void
succeeds (void)
{
  sigset_t set;
  REQUIRE (waitpid (-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD);
  REQUIRE (close (creat ("gate", 0600)) == 0);
  while (!is_mapped ("/step-"))
    call ();
  REQUIRE (sigpending (&set) == 0 && !sigismember (&set, SIGCHLD));
}

/* The most that can be mapped in one piece, to within a MiB.  */
static size_t
room (void)
{
  size_t bytes = 0;
  for (size_t more = (size_t)1 << 34; more >= 1 << 20; more /= 2)
    {
      void *start = mmap (NULL, bytes + more, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (start != MAP_FAILED && munmap (start, bytes + more) == 0)
        bytes += more;
    }
  return bytes;
}

static void
limits_addresses (void)
{
  struct rlimit limit;
  getrlimit (RLIMIT_AS, &limit);
  limit.rlim_cur = strtoul (getenv ("MEBIBYTES"), NULL, 10) << 20;
  REQUIRE (setrlimit (RLIMIT_AS, &limit) == 0);
  size_t before = room ();
  call ();
  REQUIRE (before - room () <= limit.rlim_cur / 32 + (1 << 20));
}

RUN_CASES (CASE (just_calls), CASE (forbids_threads),
           CASE (forbids_futexes_later), CASE (forbids_everything),
           CASE (is_contained), CASE (unshares), CASE (makes_pid_namespace),
           CASE (shares_no_memory), CASE (shares_it_safely), CASE (executes),
           CASE (succeeds), CASE (limits_addresses))
