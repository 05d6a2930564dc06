/* The CUDA driver: finding it, starting it and calling it.
   SPDX-License-Identifier: MIT

   Loading the driver is harmless.  Starting it takes a good part of a second,
   and no child of a later fork can use CUDA, so that is left until a call is
   about to use a GPU.  Nothing is ever shut down.  */

#include "lib/device/driver.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>

#include "lib/host.h"
#include "lib/process.h"
#include "lib/system.h"

#define LIBRARY "libcuda.so.1"

enum
{
  CUDA_OUT_OF_MEMORY = 2,
  CUDA_NOT_INITIALIZED = 3,
  /* From here to the next, errors are those of one module.  */
  CUDA_FIRST_MODULE_ERROR = 209,
  CUDA_LAST_MODULE_ERROR = 223,

  POINTER_CONTEXT = 1,
  POINTER_MEMORY_TYPE = 2,
  POINTER_IS_MANAGED = 8,
  POINTER_DEVICE_ORDINAL = 9,
  POINTER_RANGE_START = 11,
  POINTER_RANGE_SIZE = 12,
  MEMORY_TYPE_DEVICE = 2
};

struct driver driver;

static atomic_bool loaded, asked_to_start, running;
static atomic_int gpu_count;
static _Atomic davit_reason obstacle;

/* Under the process lock.  */
static struct
{
  const char *function;
  int status;
  char explanation[DRIVER_ERROR_BYTES / 2];
} last_failure;

bool
driver_check (int status, const char *function)
{
  if (status == 0)
    return true;
  process_lock ();
  last_failure.function = function;
  last_failure.status = status;
  *last_failure.explanation = 0;
  process_unlock ();
  if (status != CUDA_OUT_OF_MEMORY
      && (status < CUDA_FIRST_MODULE_ERROR || status > CUDA_LAST_MODULE_ERROR))
    obstacle = DAVIT_REASON_GPU_FAILED;
  return false;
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
  const char *name = NULL;
  driver.cuGetErrorName (failure.status, &name);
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

static bool
find_functions (void *library, struct driver *functions)
{
  bool found = true;
#define DRIVER_FUNCTION(name, suffix, ...)                                    \
  found &= (*(void **)&functions->name = dlsym (library, #name suffix))       \
           != NULL;
#include "lib/device/driver.def"
#undef DRIVER_FUNCTION
  dlerror ();
  return found;
}

/* Threads may do this side by side, as no lock may be held around dlopen.  */
static void
load (void)
{
  struct driver functions;
  void *library = process_load (LIBRARY);
  if (!library || !find_functions (library, &functions))
    {
      obstacle = DAVIT_REASON_NO_GPU;
      return;
    }
  process_lock ();
  if (!loaded)
    driver = functions;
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

davit_reason
driver_obstacle (void)
{
  if (!loaded && !obstacle)
    load ();
  return obstacle;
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
  if (dlopen (LIBRARY, RTLD_LAZY | RTLD_NOLOAD))
    load ();
  else
    dlerror ();
  loads_when_asked = loads;
}

/* Starting.  */

bool
driver_is_running (void)
{
  if (running || obstacle == DAVIT_REASON_GPU_FORKED)
    return running;
  if (!loaded)
    load_if_the_program_has ();
  int count, status = loaded ? driver.cuDeviceGetCount (&count)
                             : CUDA_NOT_INITIALIZED;
  if (status == 0
      || (status != CUDA_NOT_INITIALIZED
          && driver.cuDeviceGetCount (&count) == 0))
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
  int count = 0;
  /* The driver's threads are not to take the program's signals.  */
  signal_set blocked = signals_block (ASYNCHRONOUS_SIGNALS);
  if (CUDA (cuInit, 0) && CUDA (cuDeviceGetCount, &count) && count > 0)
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

bool
driver_find_allocation (uintptr_t address, struct allocation *found)
{
  int attributes[]
      = { POINTER_MEMORY_TYPE,    POINTER_IS_MANAGED,  POINTER_CONTEXT,
          POINTER_DEVICE_ORDINAL, POINTER_RANGE_START, POINTER_RANGE_SIZE };
  unsigned type = 0, is_managed = 0;
  size_t bytes = 0;
  *found = (struct allocation){ 0 };
  void *values[] = { &type,           &is_managed,        &found->context,
                     &found->ordinal, &found->span.start, &bytes };
  unsigned count = sizeof values / sizeof *values;
  /* A wrong "no" would crash the program, so a failure gets a second try.  */
  for (int tries = 1;
       !CUDA (cuPointerGetAttributes, count, attributes, values, address);
       tries++)
    if (tries == 2)
      return false;
  found->span.end = found->span.start + bytes;
  found->is_managed = is_managed;
  return type == MEMORY_TYPE_DEVICE || is_managed;
}
