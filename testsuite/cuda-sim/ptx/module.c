/* Modules and their kernels, once decoded.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ptx/code.h"

#include <stdlib.h>
#include <string.h>

struct chunk
{
  struct chunk *next;
  max_align_t bytes[];
};

void *
module_allocate (struct module *module, size_t bytes)
{
  struct chunk *chunk = allocate (sizeof *chunk + bytes);
  chunk->next = module->chunks;
  module->chunks = chunk;
  return chunk->bytes;
}

void
module_free (struct module *module)
{
  for (struct variable *v = module->globals; v; v = v->next)
    memory_free (v->allocation);
  for (int space = 0; space < SPACE_GENERIC; space++)
    free (module->variables[space]);
  for (struct chunk *chunk = module->chunks, *next; chunk; chunk = next)
    {
      next = chunk->next;
      free (chunk);
    }
  free (module->code);
  free (module);
}

struct function *
module_kernel (const struct module *module, const char *name)
{
  for (struct function *f = module->functions; f; f = f->next)
    if (f->is_kernel && strcmp (f->name, name) == 0)
      return f;
  return NULL;
}

struct allocation *
module_global (const struct module *module, const char *name)
{
  for (struct variable *v = module->globals; v; v = v->next)
    if (strcmp (v->name, name) == 0)
      return v->allocation;
  return NULL;
}

static void
place_variable (struct variable *variable, struct layout *layout,
                size_t dynamic_shared)
{
  if (variable->is_dynamic)
    {
      variable->size = dynamic_shared;
      variable->offset = 0;
    }
  else if (variable->space == SPACE_SHARED || variable->space == SPACE_LOCAL)
    {
      size_t *end = variable->space == SPACE_SHARED ? &layout->shared_bytes
                                                    : &layout->local_bytes;
      variable->offset
          = (*end + variable->alignment - 1) & -variable->alignment;
      *end = variable->offset + variable->size;
    }
}

static void
place_uses (struct function *function, struct layout *layout,
            size_t dynamic_shared)
{
  uint64_t current = function->module->layout;
  if (!function->is_defined)
    violation ("the function %s is called but not defined", function->name);
  function->layout = current;
  layout->has_barrier |= function->has_barrier;
  for (struct use *use = function->uses; use; use = use->next)
    if (use->callee && use->callee->layout != current)
      place_uses (use->callee, layout, dynamic_shared);
    else if (use->variable && use->variable->layout != current)
      {
        use->variable->layout = current;
        place_variable (use->variable, layout, dynamic_shared);
      }
}

struct layout
kernel_lay_out (struct function *kernel, size_t dynamic_shared)
{
  struct layout layout = { .shared_bytes = dynamic_shared };
  kernel->module->layout++;
  place_uses (kernel, &layout, dynamic_shared);
  return layout;
}

const char *
kernel_name (const struct function *kernel)
{
  return kernel->name;
}

size_t
kernel_shared_bytes (struct function *kernel)
{
  return kernel_lay_out (kernel, 0).shared_bytes;
}

size_t
kernel_local_bytes (struct function *kernel)
{
  return kernel_lay_out (kernel, 0).local_bytes;
}

unsigned
kernel_max_threads (const struct function *kernel)
{
  return kernel->max_threads;
}

size_t
kernel_parameter_bytes (const struct function *kernel)
{
  return kernel->parameter_bytes;
}

void
launch_pack (struct launch *launch, void *const *pointers)
{
  for (int i = 0; i < launch->kernel->parameter_count; i++)
    {
      const struct variable *variable = launch->kernel->parameters[i].variable;
      memcpy (launch->parameters + variable->offset, pointers[i],
              variable->size);
    }
}

static void
check_extents (const struct launch *launch, const char *what,
               const unsigned extents[3], const unsigned limits[3])
{
  for (int i = 0; i < 3; i++)
    if (extents[i] == 0 || extents[i] > limits[i])
      violation ("%s is launched with a %s of (%u, %u, %u)",
                 launch->kernel->name, what, extents[0], extents[1],
                 extents[2]);
}

void
launch_check (const struct launch *launch)
{
  struct function *kernel = launch->kernel;
  check_extents (launch, "grid", launch->grid,
                 (const unsigned[]){ INT32_MAX, 65535, 65535 });
  check_extents (launch, "block", launch->block,
                 (const unsigned[]){ MAX_THREADS, MAX_THREADS, 64 });
  unsigned threads = launch->block[0] * launch->block[1] * launch->block[2];
  if (threads > kernel->max_threads
      || (kernel->required_threads && threads != kernel->required_threads))
    violation ("%s is launched with %u threads in a block, but is made for %u",
               kernel->name, threads, kernel->max_threads);
  size_t shared = kernel_lay_out (kernel, launch->dynamic_shared).shared_bytes;
  if (shared > MAX_STATIC_SHARED)
    violation ("%s is launched with %zu bytes of shared memory", kernel->name,
               shared);
}
