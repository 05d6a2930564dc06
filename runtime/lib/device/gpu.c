/* The GPUs, and the kernels that have been loaded on each.
   SPDX-License-Identifier: MIT  */

#include "lib/device/gpu.h"

#include "abi/path.h"
#include "lib/settings.h"
#include "lib/signals.h"
#include "lib/system.h"

enum
{
  MAX_GPUS = 64,
  /* At most this part of a GPU's memory is kept while it is not in use.  */
  IDLE_SHARE = 4
};

struct module
{
  const char *text;
  struct driver_module *code; /* Null if it could not be loaded.  */
  struct module *next;
};

struct kernel
{
  const char *module, *name;
  struct driver_kernel *function;
  struct kernel *next;
};

static struct gpu *_Atomic gpus[MAX_GPUS];
static _Atomic davit_reason unfitness[MAX_GPUS];
static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool any_is_open;

static void
release (uintptr_t address, size_t bytes)
{
  (void)bytes;
  driver.release (address);
}

static bool
furnish (struct gpu *gpu)
{
  if (!driver.push_context (gpu->context))
    return false;
  if ((gpu->spare_stream = driver.new_stream ()))
    gpu->sentinel = driver.allocate_pinned (1);
  driver.pop_context ();
  return gpu->sentinel && driver.identify (gpu->sentinel, &gpu->sentinel_id);
}

static bool
is_intact (const struct gpu *gpu)
{
  uint64_t id;
  return gpu && driver.identify (gpu->sentinel, &id) && id == gpu->sentinel_id;
}

bool
gpu_enter (const struct gpu *gpu)
{
  return is_intact (gpu) && driver.push_context (gpu->context);
}

static struct gpu *
new_gpu (int ordinal)
{
  struct gpu *gpu = calloc (1, sizeof *gpu);
  if (!gpu || !driver.describe (ordinal, &gpu->card)
      || !(gpu->context = driver.open (ordinal)) || !furnish (gpu))
    {
      free (gpu);
      return NULL;
    }
  gpu->ordinal = ordinal;
  gpu->memory = (struct memory_pool){ driver.allocate, release,
                                      gpu->card.memory_bytes / IDLE_SHARE,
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
  struct gpu *gpu = gpus[ordinal];
  if (is_intact (gpu))
    return gpu;
  /* A new context starts threads.  */
  signal_set blocked = signals_block (ASYNCHRONOUS_SIGNALS);
  pthread_mutex_lock (&opening);
  gpu = gpus[ordinal];
  /* Resident arrays may still point to one that was reset, so it is kept.  */
  if (!is_intact (gpu) && (gpu = new_gpu (ordinal)))
    {
      gpu->replaced = gpus[ordinal];
      gpus[ordinal] = gpu;
    }
  pthread_mutex_unlock (&opening);
  signals_unblock (blocked);
  return gpu;
}

void
gpu_release_idle (struct gpu *gpu)
{
  if (!gpu_enter (gpu))
    return;
  memory_pool_empty (&gpu->memory);
  driver.pop_context ();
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

/* GPU number ORDINAL, if new work may go to it.  A context is made only for a
   card that can use one, and one that cannot be had is not asked for again. */
static struct gpu *
open_for_work (int ordinal)
{
  struct gpu *gpu = gpus[ordinal];
  struct card card;
  if (unfitness[ordinal])
    return NULL;
  if (gpu)
    card = gpu->card;
  if ((gpu || driver.describe (ordinal, &card)) && card.is_too_old)
    unfitness[ordinal] = DAVIT_REASON_GPU_OLD;
  else if ((gpu = gpu_open (ordinal)))
    return gpu;
  else
    unfitness[ordinal] = DAVIT_REASON_GPU_FAILED;
  return NULL;
}

static struct gpu *
open_any (int count)
{
  int first = local_rank () % count;
  for (int i = 0; i < count; i++)
    {
      struct gpu *gpu = open_for_work ((first + i) % count);
      if (gpu)
        return gpu;
    }
  driver_note_obstacle (unfitness[first]);
  return NULL;
}

struct gpu *
gpu_open_usual (void)
{
  int count = driver_start (), ordinal = -1;
  if (!count || !driver.find_current_gpu (&ordinal))
    return NULL;
  if (ordinal < 0)
    return open_any (count < MAX_GPUS ? count : MAX_GPUS);
  driver_note_sharing ();
  return ordinal < MAX_GPUS ? open_for_work (ordinal) : NULL;
}

/* Kernels.  */

static struct driver_module *
module_for (struct gpu *gpu, const char *text)
{
  struct module *module = gpu->modules;
  while (module && module->text != text)
    module = module->next;
  if (!module && (module = malloc (sizeof *module)))
    {
      *module
          = (struct module){ text, driver.load_module (text), gpu->modules };
      gpu->modules = module;
    }
  return module ? module->code : NULL;
}

/* Two threads may each add a kernel, which does no harm.  */
static struct driver_kernel *
add_kernel (struct gpu *gpu, struct kernel *_Atomic *bucket,
            struct kernel wanted)
{
  struct driver_module *code = module_for (gpu, wanted.module);
  if (!code || !(wanted.function = driver.find_kernel (code, wanted.name)))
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

struct driver_kernel *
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
  struct driver_kernel *function = add_kernel (
      gpu, bucket, (struct kernel){ .module = module, .name = name });
  pthread_mutex_unlock (&gpu->lock);
  *clock += now ();
  return function;
}
