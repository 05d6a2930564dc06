/* The program's signal handlers.
   SPDX-License-Identifier: MIT

   It asks the kernel, since a sanitizer or a virtual machine stands in for
   libc's functions, and gives answers of its own.  */

#include "lib/signals.h"

#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>

#include "lib/imports.h"
#include "lib/machine.h"
#include "lib/system.h"

enum
{
  PAGE_BYTES = 4096, /* Or a divisor of it.  */
  MAX_SEARCHED_BYTES = 1 << 20,
  CONTEXT_ALIGNMENT = 16
};

/* The kernel's struct sigaction.  */
struct action
{
  signal_handler *handler;
  unsigned long flags;
  void *restorer;
  signal_set mask;
};

static signal_set
change_mask (int how, signal_set set)
{
  signal_set before = 0;
  KERNEL_CALL (SYS_rt_sigprocmask, how, &set, &before, sizeof set);
  return before;
}

signal_set
signals_block (signal_set set)
{
  return set ? set & ~change_mask (SIG_BLOCK, set) : 0;
}

void
signals_unblock (signal_set set)
{
  if (set)
    change_mask (SIG_UNBLOCK, set);
}

signal_set
signals_defer (void)
{
  return imports_have (IMPORTS_HANDLERS) && !imports_have (IMPORTS_SECCOMP)
             ? signals_block (ASYNCHRONOUS_SIGNALS)
             : 0;
}

/* Handlers.  */

/* Returns the action of signal NUMBER, and sets it to NEXT if there is one. */
static struct action
swap_action (int number, const struct action *next)
{
  struct action before = { 0 };
  KERNEL_CALL (SYS_rt_sigaction, number, next, &before, sizeof before.mask);
  return before;
}

static bool
has_handler (const struct action *action)
{
  return (uintptr_t)action->handler > (uintptr_t)SIG_IGN;
}

signal_handler *
signals_handler (int number)
{
  struct action action = swap_action (number, NULL);
  return has_handler (&action) ? action.handler : NULL;
}

signal_set
signals_handled (void)
{
  signal_set handled = 0;
  if (imports_have (IMPORTS_HANDLERS))
    for (int number = 1; number < NSIG; number++)
      if (ASYNCHRONOUS_SIGNALS & SIGNAL_BIT (number)
          && signals_handler (number))
        handled |= SIGNAL_BIT (number);
  return handled;
}

void
signals_replace (int number, signal_handler *current, signal_handler *next)
{
  struct action action = swap_action (number, NULL);
  if (action.handler != current)
    return;
  action.handler = next;
  action = swap_action (number, &action);
  /* Another thread has just set it.  */
  if (action.handler != current)
    swap_action (number, &action);
}

#ifdef __x86_64__
/* Unwinders know the way back from a handler by these very instructions.  */
__asm__(".pushsection .text\n\tnop\nleave_handler:\n\tmovq $15, %rax\n"
        "\tsyscall\n\t.popsection");
__attribute__ ((visibility ("hidden"))) void leave_handler (void);
#define RESTORER_FLAG 0x04000000
#define RESTORER ((void *)leave_handler)
#else
#define RESTORER_FLAG 0
#define RESTORER NULL
#endif

signal_handler *
signals_install (int number, signal_handler *handler)
{
  struct action before = swap_action (
      number,
      &(struct action){ handler, SA_SIGINFO | SA_RESTART | RESTORER_FLAG,
                        RESTORER, ASYNCHRONOUS_SIGNALS });
  return has_handler (&before) ? before.handler : NULL;
}

/* Faults.  */

/* To survive, a handler must jump, change a mapping, or edit the context that
   SA_SIGINFO gives it.  One that only reports and raises the signal again, as
   an interpreter's or MPI's does, asks to be reset or not to be deferred.  */
static bool
may_survive (const struct action *action)
{
  unsigned kinds = imports_of ((void *)action->handler);
  if (kinds & OBJECT_IS_DISCREET)
    return false;
  if (kinds & (IMPORTS_JUMPS | IMPORTS_CONTEXTS)
      || (action->flags & SA_SIGINFO && !(action->flags & SA_RESETHAND)))
    return true;
  return kinds & (IMPORTS_MAPPINGS | IMPORTS_PROTECTIONS)
         && (kinds & IMPORTS_KERNELS
             || !(action->flags & (SA_RESETHAND | SA_NODEFER)));
}

bool
signals_may_survive_fault (void)
{
  static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE };
  /* For each, a handler and its flags, mixed, above the answer for it.  */
  static _Atomic uint64_t known[sizeof faults / sizeof *faults];
  if (!imports_have (IMPORTS_HANDLERS) || !imports_have (IMPORTS_RECOVERY))
    return false;
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    {
      struct action action = swap_action (faults[i], NULL);
      if (!has_handler (&action))
        continue;
      uint64_t key = ((uintptr_t)action.handler ^ action.flags << 30) << 1;
      uint64_t entry = PEEK (known[i]);
      if ((entry ^ key) > 1)
        POKE (known[i], entry = key | may_survive (&action));
      if (entry & 1)
        return true;
    }
  return false;
}

/* Being in a handler.  The kernel leaves the context that it interrupted on
   the stack.  One that has been returned to may lie there yet, under a local
   that is not set, so the signal mask must bear it out.  */

/* The kernel makes the copy, so one past the stack's end is just short.  */
static long
read_memory (uintptr_t address, void *into, size_t bytes)
{
  struct iovec from = { (void *)address, bytes }, to = { into, bytes };
  return KERNEL_CALL (SYS_process_vm_readv, KERNEL_CALL (SYS_getpid), &to, 1,
                      &from, 1, 0);
}

#if defined __x86_64__

/* How much of a context tells what it is.  */
#define CONTEXT_BYTES (offsetof (ucontext_t, uc_sigmask) + sizeof (signal_set))

static bool
is_context (const ucontext_t *copy, uintptr_t address)
{
  const greg_t user_code_segment = 0x33;
  return (copy->uc_mcontext.gregs[REG_CSGSFS] & 0xffff) == user_code_segment
         && !copy->uc_link
         && (uintptr_t)copy->uc_mcontext.fpregs - address < PAGE_BYTES;
}

#elif defined __aarch64__

#define CONTEXT_BYTES                                                         \
  (offsetof (ucontext_t, uc_mcontext.__reserved)                              \
   + sizeof (struct _aarch64_ctx))

static bool
is_context (const ucontext_t *copy, uintptr_t address)
{
  (void)address;
  struct _aarch64_ctx first;
  memcpy (&first, copy->uc_mcontext.__reserved, sizeof first);
  return first.magic == FPSIMD_MAGIC && !copy->uc_link
         && first.size == sizeof (struct fpsimd_context);
}

#endif

/* Whether a handler could be running with nothing more blocked.  */
static bool
may_leave_mask_alone (void)
{
  if (imports_have (IMPORTS_MASKS))
    return true;
  for (int number = 1; number < NSIG; number++)
    if (swap_action (number, NULL).flags & SA_NODEFER)
      return true;
  return false;
}

extern void *__libc_stack_end __attribute__ ((visibility ("default")));

/* A thread's descriptor lies just above its stack.  */
static uintptr_t
stack_end (uintptr_t inside)
{
  uintptr_t own = (uintptr_t)pthread_self ();
  return inside < own ? own : (uintptr_t)__libc_stack_end;
}

/* MASK is the thread's.  If ANY, every context counts.  */
static bool
finds_live_context (signal_set mask, bool any)
{
  _Alignas(CONTEXT_ALIGNMENT) char window[PAGE_BYTES / 2];
  uintptr_t start
      = (uintptr_t)__builtin_frame_address (0) & -(uintptr_t)CONTEXT_ALIGNMENT;
  uintptr_t end = stack_end (start), at = start;
  long bytes;
  while (
      at - start < MAX_SEARCHED_BYTES
      && (bytes = read_memory (
              at, window, end - at < sizeof window ? end - at : sizeof window))
             >= (long)CONTEXT_BYTES)
    for (const char *copy = window; copy + CONTEXT_BYTES <= window + bytes;
         copy += CONTEXT_ALIGNMENT, at += CONTEXT_ALIGNMENT)
      {
        signal_set before;
        memcpy (&before, copy + offsetof (ucontext_t, uc_sigmask),
                sizeof before);
        if (is_context ((const ucontext_t *)copy, at)
            && (any || mask != before))
          return true;
      }
  /* If the stack could not be read, the mask alone must tell.  */
  return at == start && mask & signals_handled ();
}

bool
signals_may_be_in_handler (void)
{
  stack_t other = { .ss_flags = 0 };
  if (!imports_have (IMPORTS_HANDLERS))
    return false;
  KERNEL_CALL (SYS_sigaltstack, NULL, &other);
  if (other.ss_flags & SS_ONSTACK)
    return true;
  signal_set mask = change_mask (SIG_BLOCK, 0);
  bool any = may_leave_mask_alone ();
  return (any || mask) && finds_live_context (mask, any);
}

/* Jumps.  glibc's longjmp runs the handlers that these register.  */

extern void _pthread_cleanup_push (struct jump_watch *, void (*) (void *),
                                   void *)
    __attribute__ ((visibility ("default")));
extern void _pthread_cleanup_pop (struct jump_watch *, int execute)
    __attribute__ ((visibility ("default")));

_Static_assert(sizeof (struct jump_watch)
                       == sizeof (struct _pthread_cleanup_buffer)
                   && offsetof (struct _pthread_cleanup_buffer, __routine)
                          == 0,
               "the one stands for the other");

/* After setcontext, glibc would be left with a pointer to a dead frame.  */
void
jump_watch_arm (struct jump_watch *watch, void (*routine) (void *),
                void *argument)
{
  watch->routine = NULL;
  if (imports_have (IMPORTS_HANDLERS) && !imports_have (IMPORTS_CONTEXTS))
    _pthread_cleanup_push (watch, routine, argument);
}

void
jump_watch_disarm (struct jump_watch *watch)
{
  if (watch->routine)
    _pthread_cleanup_pop (watch, 0);
}
