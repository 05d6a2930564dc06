/* What all parts of the simulated CUDA driver use: verdicts, settings and
   counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CUDA_SIM_SIM_H
#define CUDA_SIM_SIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) (sizeof (array) / sizeof *(array))
#define PRINTF_LIKE(n) __attribute__ ((format (printf, n, n + 1)))

enum
{
  VIOLATION_STATUS = 86,
  /* Fills memory that nothing has written.  */
  JUNK_BYTE = 0xcd
};

/* Ends the process.  An error code would not do: Davit would run the call on
   the CPU, and the test would pass.  */
_Noreturn void violation (const char *format, ...) PRINTF_LIKE (1);

/* Prints a line if CUDA_SIM_TRACE is set.  */
void trace (const char *format, ...) PRINTF_LIKE (1);

/* The number in the environment variable NAME, or else FALLBACK.  */
int64_t setting (const char *name, int64_t fallback);

/* Like calloc and realloc, but they do not fail.  */
void *allocate (size_t bytes);
void *reallocate (void *memory, size_t bytes);

struct counts
{
#define COUNT(name) uint64_t name;
#include "counts.def"
#undef COUNT
};

extern struct counts counts;

/* Traces the counts that have changed since they were BEFORE.  */
void trace_counts (const struct counts *before);

/* Has this process write its counts to CUDA_SIM_COUNTS when it exits.  */
void write_counts_at_exit (void);

#endif
