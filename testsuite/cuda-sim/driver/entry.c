/* What happens at every call of the driver: the lock, the checks of the
   caller's state, and injected failures.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "driver/driver.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct error
{
  const char *name;
  int code;
  bool is_sticky;
} errors[] = {
#define X(name, code, is_sticky) { "CUDA_ERROR_" #name, code, is_sticky },
  ERRORS (X)
#undef X
      { "CUDA_SUCCESS", SUCCESS, false }
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic pid_t owner; /* The process that called cuInit.  */
static bool is_ready;
static atomic_bool has_shut_down;
static const char *current_function;

static const struct error *
find_error (int code)
{
  for (size_t i = 0; i < LENGTH (errors); i++)
    if (errors[i].code == code)
      return &errors[i];
  return NULL;
}

void
misuse (const char *format, ...)
{
  char message[300];
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (message, sizeof message, format, arguments);
  va_end (arguments);
  violation ("%s: %s", current_function, message);
}

static int
injected_error (const char *function)
{
  static int64_t candidates;
  const char *only = getenv ("CUDA_SIM_FAIL_IN");
  if (only && strncmp (function, only, strlen (only)) != 0)
    return SUCCESS;
  int64_t first = setting ("CUDA_SIM_FAIL_AT", only != NULL);
  if (++candidates < first || !first
      || (candidates > first && !setting ("CUDA_SIM_FAIL_ALWAYS", 0)))
    return SUCCESS;

  int code = setting ("CUDA_SIM_FAIL_WITH", ERROR_UNKNOWN);
  const struct error *error = find_error (code);
  if (error && error->is_sticky && current_context ())
    current_context ()->sticky_error = code;
  counts.injected++;
  trace ("  fails with %d", code);
  return code;
}

static int
admit (const char *function, enum need need)
{
  current_function = function;
  counts.calls++;
  trace ("%s", function);
  if (has_shut_down)
    return ERROR_DEINITIALIZED;
  if (need != NEED_NOTHING && !is_ready)
    return ERROR_NOT_INITIALIZED;
  if (need == NEED_CONTEXT && !current_context ())
    misuse ("this thread has no current context");
  if (need == NEED_CONTEXT && current_context ()->sticky_error)
    return current_context ()->sticky_error;
  capture_note_call (function);
  return injected_error (function);
}

/* A forked child may ask whether it can use the driver, but no more.  */
struct entry
driver_enter (const char *function, enum need need)
{
  if (owner && owner != getpid ())
    {
      if (need == NEED_CONTEXT)
        violation ("%s: called after a fork", function);
      return (struct entry){ ERROR_NOT_INITIALIZED, false };
    }
  pthread_mutex_lock (&lock);
  return (struct entry){ admit (function, need), true };
}

void
driver_leave (const struct entry *entry)
{
  if (entry->is_locked)
    pthread_mutex_unlock (&lock);
}

/* NVIDIA's driver does so too, ahead of the exit handlers that came first.  */
static void
shut_down (void)
{
  has_shut_down = true;
}

API
cuInit (unsigned flags)
{
  pid_t nobody = 0;
  if (atomic_compare_exchange_strong (&owner, &nobody, getpid ()))
    {
      write_counts_at_exit ();
      atexit (shut_down);
    }
  ENTER (NEED_NOTHING);
  if (flags)
    misuse ("the flags must be zero");
  is_ready = device_count () > 0;
  return is_ready ? SUCCESS : ERROR_NO_DEVICE;
}

API
cuDriverGetVersion (int *version)
{
  *version = 12000;
  return SUCCESS;
}

API
cuGetErrorName (int code, const char **name)
{
  const struct error *error = find_error (code);
  *name = error ? error->name : NULL;
  return error ? SUCCESS : ERROR_INVALID_VALUE;
}

API
cuGetErrorString (int code, const char **text)
{
  return cuGetErrorName (code, text);
}
