/* The functions of libc whose names programs use for things of their own.
   SPDX-License-Identifier: MIT

   A program that has a variable `time', or a function `unlink' for its lists,
   would have libdavit call that.  These definitions are local to the library,
   and reach libc by names that nobody takes by chance.  */

#undef _FORTIFY_SOURCE

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "lib/machine.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)  */

#define FROM_LIBC __attribute__ ((visibility ("default")))
FROM_LIBC ssize_t __read (int, void *, size_t);
FROM_LIBC ssize_t __write (int, const void *, size_t);
FROM_LIBC int __close (int);

/* F (result, name, parameters, the same by another name).  */
#define FORWARDED(F)                                                          \
  F (int, access, (const char *path, int how),                                \
     faccessat (AT_FDCWD, path, how, 0))                                      \
  F (char *, basename, (const char *path),                                    \
     strchr (path, '/') ? strrchr (path, '/') + 1 : (char *)path)             \
  F (int, close, (int file), __close (file))                                  \
  F (int, flock, (int file, int how), (int)syscall (SYS_flock, file, how))    \
  F (int, fstat, (int file, struct stat *into),                               \
     fstat64 (file, (struct stat64 *)into))                                   \
  F (int, lstat, (const char *path, struct stat *into),                       \
     lstat64 (path, (struct stat64 *)into))                                   \
  F (int, mkdir, (const char *path, mode_t mode),                             \
     mkdirat (AT_FDCWD, path, mode))                                          \
  F (ssize_t, read, (int file, void *into, size_t bytes),                     \
     __read (file, into, bytes))                                              \
  F (int, rmdir, (const char *path), unlinkat (AT_FDCWD, path, AT_REMOVEDIR)) \
  F (int, stat, (const char *path, struct stat *into),                        \
     stat64 (path, (struct stat64 *)into))                                    \
  F (int, unlink, (const char *path), unlinkat (AT_FDCWD, path, 0))           \
  F (ssize_t, write, (int file, const void *from, size_t bytes),              \
     __write (file, from, bytes))

#define DEFINE(result, name, parameters, call)                                \
  result name parameters { return call; }

FORWARDED (DEFINE)

int
open (const char *path, int flags, ...)
{
  va_list rest;
  va_start (rest, flags);
  mode_t mode = flags & O_CREAT ? va_arg (rest, mode_t) : 0;
  va_end (rest);
  return open64 (path, flags, mode);
}

int
dprintf (int file, const char *format, ...)
{
  va_list rest;
  va_start (rest, format);
  int length = vdprintf (file, format, rest);
  va_end (rest);
  return length;
}

long
syscall (long number, ...)
{
  va_list rest;
  long it[6];
  va_start (rest, number);
  for (size_t i = 0; i < sizeof it / sizeof *it; i++)
    it[i] = va_arg (rest, long);
  va_end (rest);
  long result = KERNEL_CALL (number, it[0], it[1], it[2], it[3], it[4], it[5]);
  if (result >= 0)
    return result;
  errno = (int)-result;
  return -1;
}

time_t
time (time_t *into)
{
  struct timespec present = { 0 };
  KERNEL_CALL (SYS_clock_gettime, CLOCK_REALTIME, &present);
  if (into)
    *into = present.tv_sec;
  return present.tv_sec;
}

typedef int comparison (const void *, const void *);

static int
compare_with (const void *left, const void *right, void *compare)
{
  return ((comparison *)compare) (left, right);
}

void
qsort (void *items, size_t count, size_t size, comparison *compare)
{
  qsort_r (items, count, size, compare_with, (void *)compare);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name)  */
