/* Finding davit-jit, and what it answers.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_ABI_COMPILER_H
#define DAVIT_ABI_COMPILER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The file in a cache whose bytes davit-jit locks.  */
#define DAVIT_LOCK_FILE "lock"

/* The system's read-only cache, seen from the library's directory.  */
#define DAVIT_SYSTEM_CACHE "davit/cache"

enum
{
  DAVIT_USUAL_COMPILE_SECONDS = 30 /* Of CPU time.  */
};

/* A compile that may use CPU_SECONDS is taken to hang after this many on the
   clock.  On a busy machine, one in the background gets few turns.  */
static inline int64_t
davit_hang_seconds (int64_t cpu_seconds, bool is_background)
{
  return cpu_seconds * (is_background ? 40 : 4);
}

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

/* libdavit runs davit-jit through

     davit-watch CPU-SECONDS background|foreground temporary|lasting
       davit-jit --cache DIRECTORY ...

   which starts with every signal blocked, and posts the outcome in a page that
   the two share.  */
struct davit_watch_page
{
  atomic_uint
      outcome; /* A futex: davit-jit's status, or one of those below.  */
  int watcher; /* Its process id.  */
  /* What all the compile's processes used.  Written before the outcome.  */
  int64_t cpu_nanoseconds;
};

#define DAVIT_WATCH_PAGE_NAME "davit-watch"

enum
{
  DAVIT_WATCH_PAGE_FILE = 3, /* The descriptor that it comes on.  */

  DAVIT_WATCH_KILLED = 120,
  DAVIT_WATCH_TIMED_OUT,
  DAVIT_WATCH_REFUSED,       /* No process could be made.  */
  DAVIT_WATCH_NOT_RUN = 127, /* As the dynamic loader says it too.  */
  DAVIT_WATCH_RUNNING = 256
};

/* The path of davit-jit, for the caller to free; or null.  It is the one that
   DAVIT_JIT names, else the one in the build folder that DIRECTORY is part
   of, else the one in INSTALLED, which is relative to DIRECTORY.  */
char *davit_compiler_find (const char *directory, const char *installed);

/* Likewise davit-watch, which is first looked for beside the COMPILER.  */
char *davit_watcher_find (const char *compiler, const char *directory,
                          const char *installed);

/* A number that changes when the file at PATH is replaced; 0 if none is.  */
uint64_t davit_compiler_stamp (const char *path);

#endif
