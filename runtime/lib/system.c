/* Clocks, waiting and threads, in a process that is someone else's.
   SPDX-License-Identifier: MIT  */

#include "lib/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>

#include "lib/cpus.h"
#include "lib/machine.h"
#include "lib/signals.h"

int64_t
true_time (int clock)
{
  struct timespec time = { 0 };
  KERNEL_CALL (SYS_clock_gettime, clock, &time);
  return time.tv_sec * SECOND + time.tv_nsec;
}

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

rlim_t
soft_limit (int resource)
{
  struct rlimit limit = { RLIM_INFINITY, RLIM_INFINITY };
  KERNEL_CALL (SYS_prlimit64, 0, resource, NULL, &limit);
  return limit.rlim_cur;
}

bool
for_each_line (const char *path, void (*visit) (char *, void *), void *context)
{
  long file = KERNEL_CALL (SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  char text[1024] = "", line[512];
  size_t length = 0;
  long bytes;
  while ((bytes = KERNEL_CALL (SYS_read, file, text, sizeof text)) > 0)
    for (const char *next = text; next < text + bytes; next++)
      if (*next == '\n' || !*next)
        {
          line[length] = 0;
          visit (line, context);
          length = 0;
        }
      else if (length + 1 < sizeof line)
        line[length++] = *next;
  KERNEL_CALL (SYS_close, file);
  return bytes == 0;
}

struct field
{
  const char *key;
  long value;
};

static void
match_field (char *line, void *context)
{
  struct field *field = context;
  size_t length = strlen (field->key);
  if (strncmp (line, field->key, length) == 0)
    field->value = strtol (line + length, NULL, 10);
}

long
number_after (const char *path, const char *key, long fallback)
{
  struct field field = { key, fallback };
  for_each_line (path, match_field, &field);
  return field.value;
}

/* Returns the error, as pthread_create does.  */
static int
create_thread (void *(*body) (void *), void *argument, size_t stack_bytes,
               int cpu)
{
  pthread_attr_t attributes;
  if (pthread_attr_init (&attributes) != 0)
    return EAGAIN;
  if (cpu >= 0)
    {
      struct cpus one = { 0 };
      cpus_add (&one, cpu);
      pthread_attr_setaffinity_np (&attributes, sizeof one, one.bits);
    }
  pthread_attr_setdetachstate (&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize (&attributes, stack_bytes);

  pthread_t thread;
  signal_set blocked = signals_block (ASYNCHRONOUS_SIGNALS);
  int error = pthread_create (&thread, &attributes, body, argument);
  signals_unblock (blocked);
  pthread_attr_destroy (&attributes);
  return error;
}

bool
start_thread (void *(*body) (void *), void *argument, size_t stack_bytes,
              int cpu)
{
  int error = create_thread (body, argument, stack_bytes, cpu);
  if (error && error != EAGAIN && cpu >= 0)
    error = create_thread (body, argument, stack_bytes, -1);
  return error == 0;
}
