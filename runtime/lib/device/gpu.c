/* The GPUs, and the kernels that have been loaded on each.
   SPDX-License-Identifier: MIT

   libdavit shares each GPU's primary context with the CUDA runtime, so the
   program's allocations are valid in it.  */

#include "lib/device/gpu.h"

#include "abi/path.h"
#include "lib/settings.h"
#include "lib/signals.h"
#include "lib/system.h"

enum
{
  MAX_GPUS = 64,
  /* At most this part of a GPU's memory is kept while it is not in use.  */
  IDLE_SHARE = 4,
  JIT_ERROR_LOG = 5,
  JIT_ERROR_LOG_BYTES = 6
};

struct module
{
  const char *text;
  struct cu_module *code; /* Null if it could not be loaded.  */
  struct module *next;
};

struct kernel
{
  const char *module, *name;
  struct cu_function *function;
  struct kernel *next;
};

static struct gpu *_Atomic gpus[MAX_GPUS];
static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool any_is_open;

static uintptr_t
allocate (size_t bytes)
{
  uintptr_t address;
  return CUDA (cuMemAlloc, &address, bytes) ? address : 0;
}

static void
release (uintptr_t address, size_t bytes)
{
  (void)bytes;
  CUDA (cuMemFree, address);
}

static struct gpu *
new_gpu (int ordinal)
{
  struct gpu *gpu = calloc (1, sizeof *gpu);
  int device;
  if (!gpu || !CUDA (cuDeviceGet, &device, ordinal)
      || !CUDA (cuDeviceTotalMem, &gpu->memory_bytes, device)
      || !CUDA (cuDevicePrimaryCtxRetain, &gpu->context, device))
    {
      free (gpu);
      return NULL;
    }
  gpu->ordinal = ordinal;
  gpu->memory
      = (struct stock){ allocate, release, gpu->memory_bytes / IDLE_SHARE,
                        PTHREAD_MUTEX_INITIALIZER, NULL };
  pthread_mutex_init (&gpu->lock, NULL);
  any_is_open = true;
  return gpu;
}

struct gpu *
gpu_open (int ordinal)
{
  if (ordinal < 0 || ordinal >= MAX_GPUS || ordinal >= driver_start ())
    return NULL;
  if (gpus[ordinal])
    return gpus[ordinal];
  /* A new context starts threads.  */
  signal_set blocked = signals_block (ASYNCHRONOUS_SIGNALS);
  pthread_mutex_lock (&opening);
  if (!gpus[ordinal])
    gpus[ordinal] = new_gpu (ordinal);
  pthread_mutex_unlock (&opening);
  signals_unblock (blocked);
  return gpus[ordinal];
}

bool
gpu_is_open (void)
{
  return any_is_open;
}

static int
local_rank (void)
{
  static const char *const names[]
      = { "OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
          "MPI_LOCALRANKID", "SLURM_LOCALID" };
  static atomic_int rank = -1;
  for (size_t i = 0; rank < 0 && i < sizeof names / sizeof *names; i++)
    if (davit_variable (names[i]))
      rank = settings_number (names[i]);
  if (rank < 0)
    rank = 0;
  return rank;
}

struct gpu *
gpu_open_usual (void)
{
  int count = driver_start ();
  struct cu_context *current;
  if (!count || !CUDA (cuCtxGetCurrent, &current))
    return NULL;
  /* A device's handle is its ordinal.  */
  int device = local_rank () % count;
  return !current || CUDA (cuCtxGetDevice, &device) ? gpu_open (device) : NULL;
}

/* Kernels.  */

static struct cu_module *
compile (const char *text)
{
  char messages[DRIVER_ERROR_BYTES] = "";
  int options[] = { JIT_ERROR_LOG, JIT_ERROR_LOG_BYTES };
  void *values[] = { messages, (void *)(sizeof messages - 1) };
  struct cu_module *code;
  if (CUDA (cuModuleLoadDataEx, &code, text, 2, options, values))
    return code;
  driver_explain (messages);
  return NULL;
}

static struct cu_module *
module_for (struct gpu *gpu, const char *text)
{
  struct module *module = gpu->modules;
  while (module && module->text != text)
    module = module->next;
  if (!module && (module = malloc (sizeof *module)))
    {
      *module = (struct module){ text, compile (text), gpu->modules };
      gpu->modules = module;
    }
  return module ? module->code : NULL;
}

/* Two threads may each add a kernel, which does no harm.  */
static struct cu_function *
add_kernel (struct gpu *gpu, struct kernel *_Atomic *bucket,
            struct kernel wanted)
{
  struct cu_module *code = module_for (gpu, wanted.module);
  if (!code
      || !CUDA (cuModuleGetFunction, &wanted.function, code, wanted.name))
    return NULL;
  struct kernel *kernel = malloc (sizeof *kernel);
  if (kernel)
    {
      *kernel = wanted;
      kernel->next = *bucket;
      *bucket = kernel;
    }
  return wanted.function;
}

struct cu_function *
gpu_kernel (struct gpu *gpu, const char *module, const char *name,
            int64_t *clock)
{
  uintptr_t hash = (uintptr_t)name ^ (uintptr_t)name >> 12;
  struct kernel *_Atomic *bucket = &gpu->kernels[hash % GPU_KERNEL_BUCKETS];
  for (struct kernel *kernel = *bucket; kernel; kernel = kernel->next)
    if (kernel->name == name && kernel->module == module)
      return kernel->function;
  *clock -= now ();
  pthread_mutex_lock (&gpu->lock);
  struct cu_function *function = add_kernel (
      gpu, bucket, (struct kernel){ .module = module, .name = name });
  pthread_mutex_unlock (&gpu->lock);
  *clock += now ();
  return function;
}
