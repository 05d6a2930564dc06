/* A variant that gets no memory for its private copies still does its work.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <errno.h>
#include <sys/syscall.h>

#include "test.h"

static int is_refusing;

/* It takes the place of libc's, also for libdavit.  */
void *refusing_mmap (void *, size_t, int, int, int, off_t) __asm__("mmap");

__attribute__ ((used)) void *
refusing_mmap (void *at, size_t bytes, int access, int flags, int file,
               off_t offset)
{
  if (!is_refusing || !(flags & MAP_ANONYMOUS))
    return (void *)syscall (SYS_mmap, at, bytes, access, flags, file, offset);
  errno = ENOMEM;
  return MAP_FAILED;
}

#define DEFINE(name)                                                          \
  KERNEL void name (long n, unsigned *counts, const uint16_t *data)           \
  {                                                                           \
    for (long i = 0; i < n; i++)                                              \
      counts[data[i]]++;                                                      \
  }

/* The GPU needs memory on the host too, even to load its driver.
   { dg-cuda refused calls.cuda==0 cuda_reason~no-gpu|gpu-failed }
   { dg-cuda granted cuda_reason!=compiler-failed } */
/* { dg-report refused serial reason==no-scratch } */
DEFINE (refused)
/* { dg-report granted cpu threads } */
DEFINE (granted)

int
main (void)
{
  unsigned *counts = TEST_ZEROS (unsigned, 1 << 16);
  uint16_t *data = TEST_ARRAY (uint16_t, 9999, 0, 1 << 16);
  is_refusing = 1;
  refused (9999, counts, data);
  is_refusing = 0;
  granted (9999, counts, data);
  TEST_PRINT (counts, 1 << 16);
}
