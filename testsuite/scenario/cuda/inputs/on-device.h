/* Small arrays on the device, and a kernel for them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ON_DEVICE_H
#define ON_DEVICE_H

#include "cases.h"
#include "cuda-api.h"

#define CUDA_KERNEL DAVIT_KERNEL_WITH ("cuda")

enum
{
  N = 1000,
  BYTES = N * sizeof (int)
};

static CUDA_KERNEL void
add (long n, int *y, const int *x)
{
  for (long i = 0; i < n; i++)
    y[i] += x[i];
}

static int *
counting_on_device (void)
{
  cuda_start (0);
  return cuda_array (counting (N), BYTES);
}

static int *
fetched (const int *on_device)
{
  int *copy = TEST_ZEROS (int, N);
  CUDA (cuMemcpyDtoH_v2 (copy, on_device, BYTES));
  return copy;
}

#endif
