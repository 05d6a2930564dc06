/* Takes the place of the process's allocator, and fails on demand.
   SPDX-License-Identifier: GPL-3.0-or-later

   It is a shared library, since libdavit does not call an allocator that lies
   beside kernels.  */

#include "failing-allocator.h"

#include <pthread.h>

/* This import tells libdavit that it may be called from any thread.  */
int (*const allocator_lock) (pthread_mutex_t *) = pthread_mutex_lock;

/* It must come before a sanitizer's runtime.  */
const char *
__asan_default_options (void)
{
  return "verify_asan_link_order=0";
}

/* dlsym allocates, so the real allocator goes by its other names: a
   sanitizer's if there is one, else glibc's.  */
#define DECLARE_REAL(name, parameters)                                        \
  void *__libc_##name parameters;                                             \
  void *__interceptor_##name parameters __attribute__ ((weak));
#define UNLESS_FAILING(name, ...)                                             \
  (allocation_fails (__builtin_return_address (0))                            \
       ? (errno = ENOMEM, NULL)                                               \
       : (__interceptor_##name ? __interceptor_##name                         \
                               : __libc_##name) (__VA_ARGS__))

DECLARE_REAL (malloc, (size_t))
DECLARE_REAL (calloc, (size_t, size_t))
DECLARE_REAL (realloc, (void *, size_t))
DECLARE_REAL (memalign, (size_t, size_t))

void *
malloc (size_t size)
{
  return UNLESS_FAILING (malloc, size);
}

void *
calloc (size_t nmemb, size_t size)
{
  return UNLESS_FAILING (calloc, nmemb, size);
}

void *
realloc (void *ptr, size_t size)
{
  return UNLESS_FAILING (realloc, ptr, size);
}

void *
aligned_alloc (size_t alignment, size_t size)
{
  return UNLESS_FAILING (memalign, alignment, size);
}

int
posix_memalign (void **memptr, size_t alignment, size_t size)
{
  return (*memptr = UNLESS_FAILING (memalign, alignment, size)) ? 0 : ENOMEM;
}
