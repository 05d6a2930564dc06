/* Clocks, waiting and threads, in a process that is someone else's.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_SYSTEM_H
#define DAVIT_LIB_SYSTEM_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/resource.h>

/* Times are in nanoseconds.  */
#define MICROSECOND INT64_C (1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

/* For statistics and heuristics, where a stale value does no harm.  */
#define PEEK(object) atomic_load_explicit (&(object), memory_order_relaxed)
#define POKE(object, value)                                                   \
  atomic_store_explicit (&(object), value, memory_order_relaxed)

int64_t now (void);

/* From the kernel, for the program may stand in for libc's clocks.  */
int64_t true_time (int clock);

/* Sleeps while *WORD is VALUE.  False if DEADLINE came first.  It is not a
   cancellation point, and neither changes errno.  */
bool sleep_while (atomic_uint *word, unsigned value, int64_t deadline);
void wake_all (atomic_uint *word);

rlim_t soft_limit (int resource);

/* Gives VISIT the start of each line, or string, of the file at PATH.  False
   if it cannot be read.  It does not allocate.  */
bool for_each_line (const char *path, void (*visit) (char *line, void *),
                    void *context);

/* The number after KEY on such a line, or else FALLBACK.  */
long number_after (const char *path, const char *key, long fallback);

/* Starts a detached thread that takes none of the program's signals, apart
   from its own faults.  It is bound to CPU, if that is one that it can be.  */
bool start_thread (void *(*body) (void *), void *argument, size_t stack_bytes,
                   int cpu);

#endif
