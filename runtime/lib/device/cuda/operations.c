/* The driver's operations, by NVIDIA's CUDA Driver API.
   SPDX-License-Identifier: MIT

   No toolkit is needed to build this, so the constants are spelt out.  */

#include "lib/device/operations.h"

#include <dlfcn.h>

#include "lib/process.h"

enum
{
  ERROR_INVALID_VALUE = 1,
  ERROR_OUT_OF_MEMORY = 2,
  ERROR_NOT_INITIALIZED = 3,
  ERROR_DEVICE_UNAVAILABLE = 46,
  ERROR_NO_BINARY_FOR_GPU = 209,
  ERROR_INVALID_PTX = 218,
  ERROR_NOT_FOUND = 500,

  DEVICE_KILOHERTZ = 13,
  DEVICE_MULTIPROCESSORS = 16,
  DEVICE_HAS_WATCHDOG = 17,
  DEVICE_MAJOR = 75,
  DEVICE_MINOR = 76,
  DEVICE_DOUBLE_RATIO = 87,
  /* Of the target that codegen/ptx names.  */
  LEAST_MAJOR = 7,
  LEAST_MAJOR_FOR_MMA = 8,

  POINTER_CONTEXT = 1,
  POINTER_MEMORY_TYPE = 2,
  POINTER_BUFFER_ID = 7,
  POINTER_IS_MANAGED = 8,
  POINTER_DEVICE_ORDINAL = 9,
  POINTER_RANGE_START = 11,
  POINTER_RANGE_SIZE = 12,
  MEMORY_TYPE_DEVICE = 2,

  JIT_ERROR_LOG = 5,
  JIT_ERROR_LOG_BYTES = 6,
  STREAM_BLOCKING = 0,
  CAPTURE_RELAXED = 2,
  EVENT_WITHOUT_TIMING = 2
};

static struct functions
{
#define CUDA_FUNCTION(name, suffix, ...) int (*name) (__VA_ARGS__);
#include "lib/device/cuda/functions.def"
#undef CUDA_FUNCTION
} cuda;

/* Calls the driver, and is true if that succeeds.  */
#define CUDA(name, ...) check (cuda.name (__VA_ARGS__), #name)

/* Whether STATUS concerns only one allocation, GPU or module.  */
static bool
is_recoverable (int status)
{
  return status == ERROR_OUT_OF_MEMORY || status == ERROR_DEVICE_UNAVAILABLE
         || status == ERROR_NO_BINARY_FOR_GPU || status == ERROR_INVALID_PTX;
}

static bool
check (int status, const char *function)
{
  if (status != 0)
    driver_note_failure (function, status, is_recoverable (status));
  return status == 0;
}

/* The driver.  */

static bool
bind (void *library)
{
  struct functions found;
  bool has_all = true;
#define CUDA_FUNCTION(name, suffix, ...)                                      \
  has_all &= (*(void **)&found.name = dlsym (library, #name suffix)) != NULL;
#include "lib/device/cuda/functions.def"
#undef CUDA_FUNCTION
  dlerror ();
  process_lock ();
  if (has_all && !cuda.cuInit)
    cuda = found;
  process_unlock ();
  return has_all;
}

static const char *
error_name (int status)
{
  const char *name = NULL;
  cuda.cuGetErrorName (status, &name);
  return name;
}

static int
start (void)
{
  int count;
  return CUDA (cuInit, 0) && CUDA (cuDeviceGetCount, &count) ? count : 0;
}

static bool
is_started (void)
{
  int count, status = cuda.cuDeviceGetCount (&count);
  return status == 0
         || (status != ERROR_NOT_INITIALIZED
             && cuda.cuDeviceGetCount (&count) == 0);
}

static bool
find_allocation (uintptr_t address, struct allocation *found)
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

static bool
describe (int ordinal, struct card *card)
{
  int device, major, minor, units, kilohertz, ratio, has_watchdog;
  if (!CUDA (cuDeviceGet, &device, ordinal)
      || !CUDA (cuDeviceTotalMem, &card->memory_bytes, device)
      || !CUDA (cuDeviceGetAttribute, &major, DEVICE_MAJOR, device)
      || !CUDA (cuDeviceGetAttribute, &minor, DEVICE_MINOR, device)
      || !CUDA (cuDeviceGetAttribute, &units, DEVICE_MULTIPROCESSORS, device)
      || !CUDA (cuDeviceGetAttribute, &kilohertz, DEVICE_KILOHERTZ, device)
      || !CUDA (cuDeviceGetAttribute, &ratio, DEVICE_DOUBLE_RATIO, device)
      || !CUDA (cuDeviceGetAttribute, &has_watchdog, DEVICE_HAS_WATCHDOG,
                device))
    return false;
  int64_t lanes = 10 * major + minor > 80 ? 128 : 64;
  card->peak_operations = lanes * units * kilohertz / 1000000;
  card->double_slowdown = ratio;
  card->is_too_old = major < LEAST_MAJOR;
  card->has_tensor_cores = major >= LEAST_MAJOR_FOR_MMA;
  card->has_watchdog = has_watchdog;
  return true;
}

/* Contexts.  */

/* The CUDA runtime uses the primary context.  */
static struct driver_context *
open_gpu (int ordinal)
{
  int device;
  struct driver_context *context;
  return CUDA (cuDeviceGet, &device, ordinal)
                 && CUDA (cuDevicePrimaryCtxRetain, &context, device)
             ? context
             : NULL;
}

/* A device's handle is its ordinal.  */
static bool
find_current_gpu (int *ordinal)
{
  struct driver_context *current;
  return CUDA (cuCtxGetCurrent, &current)
         && (!current || CUDA (cuCtxGetDevice, ordinal));
}

/* In a thread's usual mode, an allocation or a wait spoils any capture that
   another thread is making.  */
static _Thread_local int pushed_contexts, program_capture_mode;

/* What the program had must come back, so this and the next try twice.  */
static void
restore_capture_mode (void)
{
  if (!pushed_contexts
      && !CUDA (cuThreadExchangeStreamCaptureMode, &program_capture_mode))
    CUDA (cuThreadExchangeStreamCaptureMode, &program_capture_mode);
}

static void
pop_context (void)
{
  struct driver_context *ours;
  if (!CUDA (cuCtxPopCurrent, &ours))
    CUDA (cuCtxPopCurrent, &ours);
  pushed_contexts--;
  restore_capture_mode ();
}

static bool
push_context (struct driver_context *context)
{
  if (!pushed_contexts)
    {
      program_capture_mode = CAPTURE_RELAXED;
      if (!CUDA (cuThreadExchangeStreamCaptureMode, &program_capture_mode))
        return false;
    }
  if (CUDA (cuCtxPushCurrent, context))
    return ++pushed_contexts;
  restore_capture_mode ();
  return false;
}

/* Memory.  */

static bool
find_piece (uintptr_t address, struct span *piece)
{
  uintptr_t start = 0;
  size_t bytes = 0;
  int status = cuda.cuMemGetAddressRange (&start, &bytes, address);
  *piece = (struct span){ start, status ? 0 : start + bytes };
  return status == ERROR_NOT_FOUND || status == ERROR_INVALID_VALUE
         || check (status, "cuMemGetAddressRange");
}

static uintptr_t
allocate (size_t bytes)
{
  uintptr_t address;
  return CUDA (cuMemAlloc, &address, bytes) ? address : 0;
}

static void
release (uintptr_t address)
{
  CUDA (cuMemFree, address);
}

static void *
allocate_pinned (size_t bytes)
{
  void *pinned;
  return CUDA (cuMemHostAlloc, &pinned, bytes, 0) ? pinned : NULL;
}

static bool
identify (const void *pinned, uint64_t *id)
{
  int attribute = POINTER_BUFFER_ID;
  void *value = id;
  *id = 0;
  return CUDA (cuPointerGetAttributes, 1, &attribute, &value,
               (uintptr_t)pinned);
}

/* Code.  */

static struct driver_module *
load_module (const char *text)
{
  char messages[512] = "";
  int options[] = { JIT_ERROR_LOG, JIT_ERROR_LOG_BYTES };
  void *values[] = { messages, (void *)(sizeof messages - 1) };
  struct driver_module *module;
  if (CUDA (cuModuleLoadDataEx, &module, text, 2, options, values))
    return module;
  driver_explain (messages);
  return NULL;
}

static struct driver_kernel *
find_kernel (struct driver_module *module, const char *name)
{
  struct driver_kernel *kernel;
  return CUDA (cuModuleGetFunction, &kernel, module, name) ? kernel : NULL;
}

/* Streams and events.  */

static struct driver_stream *
new_stream (void)
{
  struct driver_stream *stream;
  return CUDA (cuStreamCreate, &stream, STREAM_BLOCKING) ? stream : NULL;
}

static struct driver_event *
new_event (void)
{
  struct driver_event *event;
  return CUDA (cuEventCreate, &event, EVENT_WITHOUT_TIMING) ? event : NULL;
}

static bool
upload (struct driver_stream *stream, uintptr_t into, const void *pinned,
        size_t bytes)
{
  return CUDA (cuMemcpyHtoDAsync, into, pinned, bytes, stream);
}

static bool
download (struct driver_stream *stream, void *pinned, uintptr_t from,
          size_t bytes)
{
  return CUDA (cuMemcpyDtoHAsync, pinned, from, bytes, stream);
}

static bool
copy (struct driver_stream *stream, uintptr_t into, uintptr_t from,
      size_t bytes)
{
  return CUDA (cuMemcpyDtoDAsync, into, from, bytes, stream);
}

static bool
clear (struct driver_stream *stream, uintptr_t address, size_t bytes)
{
  return CUDA (cuMemsetD8Async, address, 0, bytes, stream);
}

static bool
launch (struct driver_stream *stream, struct driver_kernel *kernel,
        unsigned blocks, unsigned threads, const void *parameter)
{
  void *parameters[] = { (void *)parameter };
  return CUDA (cuLaunchKernel, kernel, blocks, 1, 1, threads, 1, 1, 0, stream,
               parameters, NULL);
}

static bool
record_event (struct driver_stream *stream, struct driver_event *event)
{
  return CUDA (cuEventRecord, event, stream);
}

static bool
follow_event (struct driver_stream *stream, struct driver_event *event)
{
  return CUDA (cuStreamWaitEvent, stream, event, 0);
}

static bool
wait_for_stream (struct driver_stream *stream)
{
  return CUDA (cuStreamSynchronize, stream);
}

static bool
wait_for_event (struct driver_event *event)
{
  return CUDA (cuEventSynchronize, event);
}

/* The blocking copy uses the default stream, which would spoil a capture.  */
static bool
download_unpinned (struct driver_stream *stream, void *into, uintptr_t from,
                   size_t bytes)
{
  return download (stream, into, from, bytes) && wait_for_stream (stream);
}

const struct driver_operations driver = {
  .library_name = "libcuda.so.1",
  .bind = bind,
  .error_name = error_name,
  .runtime_name = "libcudart.so",
  .start = start,
  .is_started = is_started,
  .find_allocation = find_allocation,
  .describe = describe,
  .open = open_gpu,
  .find_current_gpu = find_current_gpu,
  .push_context = push_context,
  .pop_context = pop_context,
  .find_piece = find_piece,
  .allocate = allocate,
  .release = release,
  .allocate_pinned = allocate_pinned,
  .identify = identify,
  .load_module = load_module,
  .find_kernel = find_kernel,
  .new_stream = new_stream,
  .new_event = new_event,
  .upload = upload,
  .download = download,
  .copy = copy,
  .clear = clear,
  .launch = launch,
  .record_event = record_event,
  .follow_event = follow_event,
  .wait_for_stream = wait_for_stream,
  .wait_for_event = wait_for_event,
  .download_unpinned = download_unpinned,
};
