/* The GPU's driver: loading it, starting it, and its failures.
   SPDX-License-Identifier: MIT

   Loading the driver is harmless.  Starting it takes a good part of a second,
   and no child of a later fork can use a GPU, so that is left until a call is
   about to.  Nothing is ever shut down.  */

#include "lib/device/driver.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>

#include "lib/host.h"
#include "lib/process.h"
#include "lib/system.h"

static atomic_bool asked_to_load, loaded, asked_to_start, running, shared;
static atomic_int gpu_count;
static _Atomic davit_reason obstacle;

/* Under the process lock.  */
static struct
{
  const char *function;
  int status;
  char explanation[DRIVER_ERROR_BYTES / 2];
} last_failure;

void
driver_note_failure (const char *function, int status, bool is_recoverable)
{
  process_lock ();
  last_failure.function = function;
  last_failure.status = status;
  *last_failure.explanation = 0;
  process_unlock ();
  if (!is_recoverable)
    obstacle = DAVIT_REASON_GPU_FAILED;
}

void
driver_note_obstacle (davit_reason reason)
{
  obstacle = reason;
}

void
driver_explain (const char *message)
{
  process_lock ();
  snprintf (last_failure.explanation, sizeof last_failure.explanation, "%.*s",
            (int)strcspn (message, "\n"), message);
  process_unlock ();
}

const char *
driver_error (char text[DRIVER_ERROR_BYTES])
{
  process_lock ();
  __typeof__ (last_failure) failure = last_failure;
  process_unlock ();
  if (!failure.function)
    return NULL;
  const char *name = driver.error_name (failure.status);
  snprintf (text, DRIVER_ERROR_BYTES, "%s gave %s (%d)%s%s", failure.function,
            name ? name : "an error", failure.status,
            *failure.explanation ? ": " : "", failure.explanation);
  return text;
}

void
driver_give_up (const char *what, davit_reason reason)
{
  const struct davit_reason_text *words = davit_reason_text (reason);
  char text[DRIVER_ERROR_BYTES];
  const char *error
      = reason == DAVIT_REASON_GPU_FAILED ? driver_error (text) : NULL;
  fprintf (stderr, "davit: %s: %s [%s]\n", what, error ? error : words->cause,
           words->key);
  abort ();
}

/* Loading.  */

/* Threads may do this side by side, as no lock may be held around dlopen.  */
static void
load (void)
{
  void *library = process_load (driver.library_name);
  if (!library || !driver.bind (library))
    {
      obstacle = DAVIT_REASON_NO_GPU;
      return;
    }
  process_lock ();
  loaded = true;
  if (obstacle == DAVIT_REASON_NO_GPU)
    obstacle = DAVIT_REASON_NONE;
  process_unlock ();
}

davit_reason
driver_known_obstacle (void)
{
  return PEEK (obstacle);
}

static int
count_loads (struct dl_phdr_info *object, size_t size, void *count)
{
  (void)size;
  *(unsigned long long *)count = object->dlpi_adds;
  return 1;
}

/* Asking the loader searches the disk, so it is done only after a change.  */
static void
load_if_the_program_has (void)
{
  static _Atomic unsigned long long loads_when_asked;
  unsigned long long loads = 0;
  process_visit_objects (count_loads, &loads);
  if (loads == loads_when_asked || host_forbids_libc ())
    return;
  if (dlopen (driver.library_name, RTLD_LAZY | RTLD_NOLOAD))
    {
      if (!asked_to_load)
        shared = true;
      load ();
    }
  else
    dlerror ();
  loads_when_asked = loads;
}

davit_reason
driver_obstacle (void)
{
  if (!loaded && !obstacle)
    load_if_the_program_has ();
  if (!loaded && !obstacle)
    {
      asked_to_load = true;
      load ();
    }
  return obstacle;
}

/* Sharing.  */

void
driver_note_sharing (void)
{
  shared = true;
}

static int
look_for_runtime (struct dl_phdr_info *object, size_t size, void *unused)
{
  (void)size, (void)unused;
  const char *name = basename (object->dlpi_name);
  if (strncmp (name, driver.runtime_name, strlen (driver.runtime_name)) == 0)
    shared = true;
  return shared;
}

bool
driver_is_shared (void)
{
  process_visit_objects (look_for_runtime, NULL);
  return shared;
}

/* Starting.  */

bool
driver_is_running (void)
{
  if (running || obstacle == DAVIT_REASON_GPU_FORKED)
    return running;
  if (!loaded)
    load_if_the_program_has ();
  if (loaded && driver.is_started ())
    running = true;
  return running;
}

int
driver_start (void)
{
  if (gpu_count || obstacle == DAVIT_REASON_GPU_FORKED)
    return gpu_count;
  if (driver_obstacle () == DAVIT_REASON_NO_GPU)
    return 0;
  asked_to_start = true;
  /* The driver's threads are not to take the program's signals.  */
  signal_set blocked = signals_block (ASYNCHRONOUS_SIGNALS);
  int count = driver.start ();
  if (count > 0)
    {
      running = true;
      gpu_count = count;
    }
  else
    obstacle = DAVIT_REASON_NO_GPU;
  signals_unblock (blocked);
  return gpu_count;
}

void
driver_after_fork (void)
{
  if ((asked_to_start || running) && obstacle != DAVIT_REASON_NO_GPU)
    obstacle = DAVIT_REASON_GPU_FORKED;
  running = false;
  gpu_count = 0;
}
