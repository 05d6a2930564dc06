/* A strict interpreter of PTX, as the driver sees it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CUDA_SIM_PTX_H
#define CUDA_SIM_PTX_H

#include "memory.h"

enum
{
  MAX_THREADS = 1024,
  MAX_STATIC_SHARED = 48 << 10,
  MAX_PARAMETER_BYTES = 4096
};

struct module;
struct function;

struct launch
{
  struct function *kernel;
  unsigned grid[3], block[3];
  unsigned dynamic_shared;
  int device;
  unsigned char parameters[MAX_PARAMETER_BYTES];
};

/* Reads TEXT.  What is wrong or unknown in it is a violation.  */
struct module *module_parse (const char *text, int device);
void module_free (struct module *);

/* Each returns null if there is none of that NAME.  */
struct function *module_kernel (const struct module *, const char *name);
struct allocation *module_global (const struct module *, const char *name);

const char *kernel_name (const struct function *);
size_t kernel_shared_bytes (struct function *);
size_t kernel_local_bytes (struct function *);
unsigned kernel_max_threads (const struct function *);
size_t kernel_parameter_bytes (const struct function *);

/* Lays out the parameters that POINTERS point to.  */
void launch_pack (struct launch *, void *const *pointers);

/* Checks the shape of a launch against the limits of the hardware.  */
void launch_check (const struct launch *);
void launch_run (const struct launch *);

#endif
