/* Devices, contexts, and each thread's stack of them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "driver/driver.h"

#include <stdio.h>

enum
{
  MAX_DEVICES = 16,
  MAX_DEPTH = 64
};

static struct context primary_contexts[MAX_DEVICES];
static _Thread_local struct context *stack[MAX_DEPTH];
static _Thread_local int depth;

/* By their numbers in CUdevice_attribute.  */
static const int attributes[] = {
  [1] = MAX_THREADS,       /* Threads in a block.  */
  [8] = MAX_STATIC_SHARED, /* Shared memory of a block.  */
  [10] = 32,               /* Threads in a warp.  */
  [12] = 65536,            /* Registers of a block.  */
  [13] = 1500000,          /* Clock, in kHz.  */
  [36] = 5000000,          /* Memory clock, in kHz.  */
  [37] = 256,              /* Bits of the memory bus.  */
  [38] = 4 << 20,          /* Bytes of L2 cache.  */
  [39] = 1024,             /* Threads on a multiprocessor.  */
  [41] = 1,                /* Unified addressing.  */
  [87] = 32,               /* How much slower doubles are.  */
};

/* The rest of them.  */
enum
{
  MULTIPROCESSORS = 16,
  HAS_WATCHDOG = 17,
  MAJOR = 75,
  MINOR = 76
};

static bool
is_among (const char *mask, int device)
{
  return setting (mask, 0) >> device & 1;
}

int
device_capability (int device)
{
  return is_among ("CUDA_SIM_OLD", device)
             ? 61
             : (int)setting ("CUDA_SIM_CAPABILITY", 90);
}

int
device_count (void)
{
  int64_t count = setting ("CUDA_SIM_DEVICES", 1);
  return count < MAX_DEVICES ? count : MAX_DEVICES;
}

static void
check_device (int device)
{
  if (device < 0 || device >= device_count ())
    misuse ("there is no device %d", device);
}

API
cuDeviceGetCount (int *count)
{
  ENTER (NEED_DRIVER);
  *count = device_count ();
  return SUCCESS;
}

API
cuDeviceGet (int *device, int ordinal)
{
  ENTER (NEED_DRIVER);
  *device = ordinal;
  return ordinal >= 0 && ordinal < device_count () ? SUCCESS
                                                   : ERROR_INVALID_DEVICE;
}

API
cuDeviceGetName (char *name, int size, int device)
{
  ENTER (NEED_DRIVER);
  check_device (device);
  snprintf (name, size, "Simulated GPU %d", device);
  return SUCCESS;
}

API
cuDeviceTotalMem_v2 (size_t *bytes, int device)
{
  ENTER (NEED_DRIVER);
  check_device (device);
  *bytes = memory_total ();
  return SUCCESS;
}

API
cuDeviceGetAttribute (int *value, unsigned attribute, int device)
{
  ENTER (NEED_DRIVER);
  check_device (device);
  if (attribute == MULTIPROCESSORS)
    *value = setting ("CUDA_SIM_MULTIPROCESSORS", 42);
  else if (attribute == HAS_WATCHDOG)
    *value = setting ("CUDA_SIM_WATCHDOG", 0) > 0;
  else if (attribute == MAJOR)
    *value = device_capability (device) / 10;
  else if (attribute == MINOR)
    *value = device_capability (device) % 10;
  else
    *value = attribute < LENGTH (attributes) ? attributes[attribute] : 0;
  return SUCCESS;
}

struct context *
current_context (void)
{
  return depth ? stack[depth - 1] : NULL;
}

static void
push (struct context *context)
{
  if (!context || context->references <= 0)
    misuse ("the context does not exist");
  if (depth == MAX_DEPTH)
    misuse ("contexts are pushed and never popped");
  stack[depth++] = context;
}

API
cuDevicePrimaryCtxRetain (struct context **context, int device)
{
  ENTER (NEED_DRIVER);
  check_device (device);
  counts.refused_contexts += is_among ("CUDA_SIM_BUSY", device);
  if (is_among ("CUDA_SIM_BUSY", device))
    return ERROR_DEVICE_UNAVAILABLE;
  *context = &primary_contexts[device];
  (*context)->device = device;
  counts.contexts += (*context)->references++ == 0;
  return SUCCESS;
}

API
cuDevicePrimaryCtxRelease_v2 (int device)
{
  ENTER (NEED_DRIVER);
  check_device (device);
  if (primary_contexts[device].references-- == 0)
    misuse ("the context was not retained");
  return SUCCESS;
}

API
cuDevicePrimaryCtxReset_v2 (int device)
{
  ENTER (NEED_DRIVER);
  check_device (device);
  context_destroy_streams (&primary_contexts[device]);
  memory_free_all (&primary_contexts[device]);
  return SUCCESS;
}

API
cuCtxCreate_v2 (struct context **context, unsigned flags, int device)
{
  ENTER (NEED_DRIVER);
  (void)flags;
  check_device (device);
  *context = allocate (sizeof **context);
  **context = (struct context){ .device = device, .references = 1 };
  counts.contexts++;
  push (*context);
  return SUCCESS;
}

API
cuCtxDestroy_v2 (struct context *context)
{
  ENTER (NEED_DRIVER);
  context_finish (context);
  context->references = 0;
  depth -= current_context () == context;
  return SUCCESS;
}

API
cuCtxPushCurrent_v2 (struct context *context)
{
  ENTER (NEED_DRIVER);
  push (context);
  return SUCCESS;
}

API
cuCtxPopCurrent_v2 (struct context **context)
{
  ENTER (NEED_DRIVER);
  if (!depth)
    misuse ("this thread has no current context");
  if (context)
    *context = current_context ();
  depth--;
  return SUCCESS;
}

API
cuCtxSetCurrent (struct context *context)
{
  ENTER (NEED_DRIVER);
  depth -= depth > 0;
  if (context)
    push (context);
  return SUCCESS;
}

API
cuCtxGetCurrent (struct context **context)
{
  ENTER (NEED_DRIVER);
  *context = current_context ();
  return SUCCESS;
}

API
cuCtxGetDevice (int *device)
{
  ENTER (NEED_DRIVER);
  if (!depth)
    return ERROR_INVALID_CONTEXT;
  *device = current_context ()->device;
  return SUCCESS;
}

API
cuCtxSynchronize (void)
{
  ENTER (NEED_CONTEXT);
  counts.waits++;
  context_finish (current_context ());
  return SUCCESS;
}
