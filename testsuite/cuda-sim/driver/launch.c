/* The entry points that load modules and launch their kernels.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "driver/driver.h"

#include <stdlib.h>
#include <string.h>

/* From CUjit_option, CUfunction_attribute, and a launch's extra list.  */
enum
{
  JIT_INFO_LOG = 3,
  JIT_ERROR_LOG = 5,
  FUNCTION_MAX_THREADS = 0,
  FUNCTION_SHARED_BYTES = 1,
  FUNCTION_LOCAL_BYTES = 3,
  EXTRA_BUFFER = 1,
  EXTRA_SIZE = 2
};

struct loaded_module
{
  struct module *module; /* Null once it is unloaded.  */
  struct context *context;
  struct loaded_kernel *kernels;
};

struct loaded_kernel
{
  struct function *function;
  const struct loaded_module *owner;
  struct loaded_kernel *next;
};

struct launch_task
{
  struct task task;
  struct launch launch;
  struct context *context;
};

static int
load (struct loaded_module **loaded, const char *text)
{
  const char *target = strstr (text, ".target sm_");
  if (target
      && strtol (strchr (target, '_') + 1, NULL, 10)
             > device_capability (current_context ()->device))
    return ERROR_INVALID_PTX;
  inspect_module (text);
  *loaded = allocate (sizeof **loaded);
  (*loaded)->context = current_context ();
  (*loaded)->module = module_parse (text, current_context ()->device);
  counts.modules++;
  return SUCCESS;
}

static void
check_module (const struct loaded_module *loaded)
{
  if (!loaded || !loaded->module || loaded->context != current_context ())
    misuse ("the module is not loaded in the current context");
}

API
cuModuleLoadData (struct loaded_module **loaded, const char *text)
{
  ENTER (NEED_CONTEXT);
  return load (loaded, text);
}

API
cuModuleLoadDataEx (struct loaded_module **loaded, const char *text,
                    unsigned count, const int *options, void **values)
{
  ENTER (NEED_CONTEXT);
  for (unsigned i = 0; i < count; i++)
    if (options[i] == JIT_INFO_LOG || options[i] == JIT_ERROR_LOG)
      *(char *)values[i] = 0;
  return load (loaded, text);
}

API
cuModuleUnload (struct loaded_module *loaded)
{
  ENTER (NEED_CONTEXT);
  check_module (loaded);
  context_finish (loaded->context);
  module_free (loaded->module);
  loaded->module = NULL;
  return SUCCESS;
}

API
cuModuleGetFunction (struct loaded_kernel **kernel,
                     struct loaded_module *loaded, const char *name)
{
  ENTER (NEED_CONTEXT);
  check_module (loaded);
  struct function *function = module_kernel (loaded->module, name);
  if (!function)
    misuse ("the module has no kernel %s", name);
  *kernel = allocate (sizeof **kernel);
  **kernel = (struct loaded_kernel){ function, loaded, loaded->kernels };
  loaded->kernels = *kernel;
  return SUCCESS;
}

API
cuModuleGetGlobal_v2 (uint64_t *address, size_t *size,
                      const struct loaded_module *loaded, const char *name)
{
  ENTER (NEED_CONTEXT);
  check_module (loaded);
  const struct allocation *memory = module_global (loaded->module, name);
  if (memory && address)
    *address = memory->address;
  if (memory && size)
    *size = memory->size;
  return memory ? SUCCESS : ERROR_NOT_FOUND;
}

API
cuFuncGetAttribute (int *value, int attribute,
                    const struct loaded_kernel *kernel)
{
  ENTER (NEED_CONTEXT);
  check_module (kernel->owner);
  if (attribute == FUNCTION_MAX_THREADS)
    *value = kernel_max_threads (kernel->function);
  else if (attribute == FUNCTION_SHARED_BYTES)
    *value = kernel_shared_bytes (kernel->function);
  else if (attribute == FUNCTION_LOCAL_BYTES)
    *value = kernel_local_bytes (kernel->function);
  else
    misuse ("the simulator has no function attribute %d", attribute);
  return SUCCESS;
}

static void
copy_extra (struct launch *launch, void *const *extra)
{
  const void *buffer = NULL;
  size_t size = 0, needed = kernel_parameter_bytes (launch->kernel);
  for (; *extra; extra += 2)
    if ((uintptr_t)extra[0] == EXTRA_BUFFER)
      buffer = extra[1];
    else if ((uintptr_t)extra[0] == EXTRA_SIZE)
      size = *(const size_t *)extra[1];
  if (!buffer || size != needed)
    misuse ("%s takes %zu bytes of parameters, not %zu",
            kernel_name (launch->kernel), needed, size);
  memcpy (launch->parameters, buffer, size);
}

static void
run_launch (struct task *task)
{
  const struct launch *launch = &((struct launch_task *)task)->launch;
  struct counts before = counts;
  trace ("  %s runs on (%u, %u, %u) blocks of (%u, %u, %u)",
         kernel_name (launch->kernel), launch->grid[0], launch->grid[1],
         launch->grid[2], launch->block[0], launch->block[1],
         launch->block[2]);
  launch_run (launch);
  trace_counts (&before);
  uint64_t limit = setting ("CUDA_SIM_WATCHDOG", 0);
  if (limit && counts.instructions - before.instructions > limit)
    ((struct launch_task *)task)->context->sticky_error = ERROR_LAUNCH_TIMEOUT;
}

API
cuLaunchKernel (const struct loaded_kernel *kernel, unsigned grid_x,
                unsigned grid_y, unsigned grid_z, unsigned block_x,
                unsigned block_y, unsigned block_z, unsigned dynamic_shared,
                struct stream *stream, void **parameters, void **extra)
{
  ENTER (NEED_CONTEXT);
  check_module (kernel ? kernel->owner : NULL);
  struct launch_task *task = allocate (sizeof *task);
  struct launch *launch = &task->launch;
  task->task.run = run_launch;
  task->context = current_context ();
  *launch = (struct launch){ .kernel = kernel->function,
                             .grid = { grid_x, grid_y, grid_z },
                             .block = { block_x, block_y, block_z },
                             .dynamic_shared = dynamic_shared,
                             .device = current_context ()->device };
  launch_check (launch);
  if (parameters && !extra)
    launch_pack (launch, parameters);
  else if (extra && !parameters)
    copy_extra (launch, extra);
  else if (kernel_parameter_bytes (launch->kernel))
    misuse ("the parameters must be given in just one way");
  counts.launches++;
  counts.launch_devices |= 1U << launch->device;
  stream_add (stream_from (stream), &task->task);
  return SUCCESS;
}
