/* Verdicts, settings and counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "sim.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct counts counts;
static pid_t counting_process;

static const struct
{
  const char *name;
  size_t offset;
} count_fields[] = {
#define COUNT(name) { #name, offsetof (struct counts, name) },
#include "counts.def"
#undef COUNT
};

void
violation (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  fputs ("cuda-sim: violation: ", stderr);
  vfprintf (stderr, format, arguments);
  fputc ('\n', stderr);
  va_end (arguments);
  _exit (VIOLATION_STATUS);
}

void
trace (const char *format, ...)
{
  if (!setting ("CUDA_SIM_TRACE", 0))
    return;
  va_list arguments;
  va_start (arguments, format);
  fputs ("cuda-sim: ", stderr);
  vfprintf (stderr, format, arguments);
  fputc ('\n', stderr);
  va_end (arguments);
}

int64_t
setting (const char *name, int64_t fallback)
{
  const char *text = getenv (name);
  if (!text || !*text)
    return fallback;
  char *end;
  int64_t value = strtoll (text, &end, 0);
  if (*end)
    violation ("%s must be a number, not '%s'", name, text);
  return value;
}

static void *
or_give_up (void *memory)
{
  if (!memory)
    violation ("the simulator itself is out of memory");
  return memory;
}

void *
allocate (size_t bytes)
{
  return or_give_up (calloc (bytes ? bytes : 1, 1));
}

void *
reallocate (void *memory, size_t bytes)
{
  return or_give_up (realloc (memory, bytes));
}

static uint64_t
count_at (const struct counts *all, size_t index)
{
  return *(const uint64_t *)((const char *)all + count_fields[index].offset);
}

void
trace_counts (const struct counts *before)
{
  for (size_t i = 0; i < LENGTH (count_fields); i++)
    if (count_at (&counts, i) != count_at (before, i))
      trace ("    %s %" PRIu64, count_fields[i].name,
             count_at (&counts, i) - count_at (before, i));
}

/* For tests that look at a count while they run.  */
__attribute__ ((visibility ("default"))) uint64_t
cuda_sim_count (const char *name)
{
  for (size_t i = 0; i < LENGTH (count_fields); i++)
    if (strcmp (count_fields[i].name, name) == 0)
      return count_at (&counts, i);
  violation ("there is no count '%s'", name);
}

void
write_counts_at_exit (void)
{
  counting_process = getpid ();
}

__attribute__ ((destructor)) static void
write_counts (void)
{
  const char *path = getenv ("CUDA_SIM_COUNTS");
  if (!path || counting_process != getpid ())
    return;
  FILE *file = fopen (path, "w");
  if (!file)
    violation ("cannot write %s", path);
  for (size_t i = 0; i < LENGTH (count_fields); i++)
    fprintf (file, "%s\n  \"%s\": %" PRIu64, i ? "," : "{",
             count_fields[i].name, count_at (&counts, i));
  fputs ("\n}\n", file);
  fclose (file);
}
