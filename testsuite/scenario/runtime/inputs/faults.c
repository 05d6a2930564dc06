/* Usage: faults N [always].  Calls `step' while libdavit's Nth request to the
   system fails, or all from the Nth on.  Exits with 3 if there was no Nth.
   SPDX-License-Identifier: GPL-3.0-or-later

   The program's definitions take the place of libc's.  The processes that
   share its memory share the count.  */

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "failing-allocator.h"
#include "step.h"

static atomic_long requests, first_to_fail;
static bool always;
static _Thread_local bool is_spared;

static bool
fails (int error)
{
  if (first_to_fail == 0 || is_spared)
    return false;
  long number = ++requests;
  if (always ? number < first_to_fail : number != first_to_fail)
    return false;
  errno = error;
  return true;
}

/* F (result, name, parameters, arguments, errno, the result of a failure).  */
#define FUNCTIONS(F)                                                          \
  F (int, open64, (const char *a, int b, int c), (a, b, c), ESTALE, -1)       \
  F (ssize_t, __read, (int a, void *b, size_t c), (a, b, c), EIO, -1)         \
  F (int, fstat64, (int a, void *b), (a, b), ESTALE, -1)                      \
  F (int, stat64, (const char *a, void *b), (a, b), ENOENT, -1)               \
  F (int, lstat64, (const char *a, void *b), (a, b), ESTALE, -1)              \
  F (int, faccessat, (int a, const char *b, int c, int d), (a, b, c, d),      \
     EACCES, -1)                                                              \
  F (int, mkdirat, (int a, const char *b, mode_t c), (a, b, c), EBUSY, -1)    \
  F (char *, mkdtemp, (char *a), (a), ENOSPC, NULL)                           \
  F (char *, realpath, (const char *a, char *b), (a, b), EBUSY, NULL)         \
  F (FILE *, fopen, (const char *a, const char *b), (a, b), EMFILE, NULL)     \
  F (void *, dlopen, (const char *a, int b), (a, b), ENOMEM, NULL)            \
  F (int, pthread_create, (void *a, void *b, void *c, void *d), (a, b, c, d), \
     EAGAIN, EAGAIN)                                                          \
  F (int, ftruncate, (int a, off_t b), (a, b), ENOSPC, -1)                    \
  F (int, __clone, (void *a, void *b, int c, void *d), (a, b, c, d), EAGAIN,  \
     -1)

/* `main' finds them all, but a sanitizer calls some before that.  */
#define FIND(result, name, ...) real_##name = dlsym (RTLD_NEXT, #name);
#define DEFINE(result, name, parameters, arguments, error, failure)           \
  static result (*real_##name) parameters;                                    \
  result failing_##name parameters __asm__(#name);                            \
  result failing_##name parameters                                            \
  {                                                                           \
    if (!real_##name)                                                         \
      FIND (result, name)                                                     \
    return fails (error) ? (failure) : real_##name arguments;                 \
  }

FUNCTIONS (DEFINE)

bool
allocation_fails (const void *caller)
{
  (void)caller;
  return fails (ENOMEM);
}

/* A sanitizer calls this in each new thread, and dies if it gets no memory. */
int
pthread_getattr_np (pthread_t thread, pthread_attr_t *attributes)
{
  is_spared = true;
  int (*real) (pthread_t, pthread_attr_t *) = dlsym (RTLD_NEXT, __func__);
  int error = real (thread, attributes);
  is_spared = false;
  return error;
}

static struct arrays arrays;

int
main (int argc, char **argv)
{
  FUNCTIONS (FIND)
  long chosen = strtol (argv[1], NULL, 10);
  always = argc > 2;
  first_to_fail = chosen;
  for (int call = 0; call < 2; call++)
    {
      errno = EDOM;
      REQUIRE (step_is_right (&arrays, LARGE) && errno == EDOM);
    }
  first_to_fail = 0;
  return requests < chosen ? 3 : 0;
}
