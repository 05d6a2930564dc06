/* The part of the CUDA Driver API that tests call for themselves.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TEST_CUDA_API_H
#define TEST_CUDA_API_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Handles and device addresses are all passed as pointers.  */
int cuInit (unsigned);
int cuDevicePrimaryCtxRetain (void **context, int device);
int cuCtxSetCurrent (void *context);
int cuCtxSynchronize (void);
int cuMemAlloc_v2 (void **, size_t);
int cuMemFree_v2 (void *);
int cuMemHostAlloc (void **, size_t, unsigned flags);
int cuMemcpyHtoD_v2 (void *to, const void *from, size_t);
int cuMemcpyDtoH_v2 (void *to, const void *from, size_t);
int cuMemcpyDtoD_v2 (void *to, const void *from, size_t);
int cuMemcpyHtoDAsync_v2 (void *to, const void *from, size_t, void *stream);
int cuMemcpyDtoHAsync_v2 (void *to, const void *from, size_t, void *stream);
int cuMemsetD8_v2 (void *to, unsigned char value, size_t);
int cuPointerGetAttribute (void *value, int attribute, const void *);
int cuStreamCreate (void **stream, unsigned flags);
int cuStreamSynchronize (void *stream);
int cuStreamWaitEvent (void *stream, void *event, unsigned flags);
int cuEventCreate (void **event, unsigned flags);
int cuEventRecord (void *event, void *stream);
int cuModuleLoadData (void **module, const void *text);
int cuModuleUnload (void *module);
int cuModuleGetFunction (void **kernel, void *module, const char *name);
int cuLaunchKernel (void *kernel, unsigned grid_x, unsigned grid_y,
                    unsigned grid_z, unsigned block_x, unsigned block_y,
                    unsigned block_z, unsigned shared_bytes, void *stream,
                    void **parameters, void **extra);

#define CUDA(call) cuda_check (call, #call)

static inline void
cuda_check (int error, const char *call)
{
  if (!error)
    return;
  fprintf (stderr, "%s: error %d\n", call, error);
  exit (1);
}

/* Makes the primary context of DEVICE current.  */
static inline void
cuda_start (int device)
{
  void *context;
  CUDA (cuInit (0));
  CUDA (cuDevicePrimaryCtxRetain (&context, device));
  CUDA (cuCtxSetCurrent (context));
}

/* New device memory, with a copy of CONTENTS unless that is null.  */
static inline void *
cuda_array (const void *contents, size_t bytes)
{
  void *array;
  CUDA (cuMemAlloc_v2 (&array, bytes));
  if (contents)
    CUDA (cuMemcpyHtoD_v2 (array, contents, bytes));
  return array;
}

/* Loads the PTX in the file at PATH.  */
static inline void *
cuda_load (const char *path)
{
  char *text = NULL;
  size_t room = 0;
  FILE *file = fopen (path, "r");
  if (!file || getdelim (&text, &room, 0, file) < 0)
    {
      perror (path);
      exit (1);
    }
  fclose (file);
  void *module;
  CUDA (cuModuleLoadData (&module, text));
  free (text);
  return module;
}

#endif
