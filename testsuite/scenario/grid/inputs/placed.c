/* Launches a small grid on memory that only the GPU has.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <davit.h>

#include "cuda-api.h"

struct vector
{
  long length;
  int data[100];
};

DAVIT_KERNEL void
number (struct vector *v)
{
  long base = davit_program_id (0) * 64;
  for (long i = base; i < base + 64 && i < v->length; i++)
    v->data[i] = (int)i;
}

int
main (void)
{
  void *context, *placed;
  struct vector v = { .length = 99 };
  CUDA (cuInit (0));
  CUDA (cuDevicePrimaryCtxRetain (&context, 0));
  CUDA (cuCtxSetCurrent (context));
  CUDA (cuMemAlloc_v2 (&placed, sizeof v));
  CUDA (cuMemcpyHtoD_v2 (placed, &v, sizeof v));
  DAVIT_LAUNCH (number, (2), placed);
  CUDA (cuMemcpyDtoH_v2 (&v, placed, sizeof v));
  printf ("%d %d\n", v.data[98], v.data[99]);
}
