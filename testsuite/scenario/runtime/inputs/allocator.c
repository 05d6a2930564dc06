/* An allocator that is not reentrant.  Without -DLOCKED it knows no threads;
   with -DCALLS it calls the kernel while it is at work.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <pthread.h>
#include <stdalign.h>
#include <stddef.h>
#include <string.h>

#include "step.h"

void *
aligned_alloc (size_t alignment, size_t size)
{
  static alignas (4096) char heap[16 << 20];
  static size_t used;
  static volatile bool is_busy;
#ifdef LOCKED
  static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  pthread_mutex_lock (&lock);
#endif
  if (is_busy)
    abort ();
  is_busy = true;
#ifdef CALLS
  static struct arrays arrays;
  step (LARGE, arrays.y, arrays.x);
#endif
  used += -used % alignment;
  void *start = heap + used;
  used += size;
  is_busy = false;
#ifdef LOCKED
  pthread_mutex_unlock (&lock);
#endif
  return start;
}

void *
malloc (size_t size)
{
  return aligned_alloc (alignof (max_align_t), size);
}

void *
calloc (size_t nmemb, size_t size)
{
  return aligned_alloc (alignof (max_align_t), nmemb * size);
}

/* What follows the old block is in the heap too.  */
void *
realloc (void *ptr, size_t size)
{
  void *start = aligned_alloc (alignof (max_align_t), size);
  return ptr ? memmove (start, ptr, size) : start;
}

void
free (void *ptr)
{
  (void)ptr;
}

__attribute__ ((constructor)) static void
allocate_first (void)
{
  void *volatile block = malloc (1);
  free (block);
}
