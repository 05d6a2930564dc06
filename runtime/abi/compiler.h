/* Finding davit-jit, and what it answers.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_ABI_COMPILER_H
#define DAVIT_ABI_COMPILER_H

#include <stdint.h>

/* The file in a cache whose bytes davit-jit locks.  */
#define DAVIT_LOCK_FILE "lock"

/* The system's read-only cache, seen from the library's directory.  */
#define DAVIT_SYSTEM_CACHE "davit/cache"

/* The exit codes of davit-jit.  */
enum davit_compiler_status
{
  /* It made the entry, which may record a decline or a failure.  */
  DAVIT_COMPILER_PUBLISHED = 0,
  DAVIT_COMPILER_BROKE = 1,
  DAVIT_COMPILER_USAGE = 2,
  /* Another process made the entry first.  */
  DAVIT_COMPILER_FOUND = 3,
  DAVIT_COMPILER_CANNOT_WRITE = 4,
  DAVIT_COMPILER_NO_BINUTILS = 5,
  /* The last code that means that it ended in good order.  */
  DAVIT_COMPILER_LAST = DAVIT_COMPILER_NO_BINUTILS
};

/* The path of davit-jit, for the caller to free; or null.  It is the one that
   DAVIT_JIT names, else the one in the build folder that DIRECTORY is part
   of, else the one in INSTALLED, which is relative to DIRECTORY.  */
char *davit_compiler_find (const char *directory, const char *installed);

/* A number that changes when the file at PATH is replaced; 0 if none is.  */
uint64_t davit_compiler_stamp (const char *path);

#endif
