/* Reading run reports.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/run-report.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "abi/reason.h"
#include "tool/command.h"

/* Only the first fault is kept, so nothing has to stop early.  */
typedef struct reader
{
  arena *memory;
  const char *fault;
} reader;

static void
expect (reader *self, bool holds, const char *key, const char *wanted)
{
  if (!holds && !self->fault)
    self->fault = arena_printf (self->memory, "'%s' is not %s", key, wanted);
}

/* Null stands for "none", as does a key that is missing.  */
static const json_t *
optional (const json_t *object, const char *key)
{
  const json_t *value = json_object_get (object, key);
  return json_is_null (value) ? NULL : value;
}

static const char *
as_text (reader *self, const json_t *value, const char *key)
{
  expect (self, !value || json_is_string (value), key, "a string");
  return json_is_string (value)
             ? arena_strdup (self->memory, json_string_value (value))
             : "";
}

static const char *
text (reader *self, const json_t *object, const char *key)
{
  return as_text (self, optional (object, key), key);
}

/* Other tools may write 3 as 3.0.  */
static uint64_t
as_count (reader *self, const json_t *value, const char *key, uint64_t most)
{
  double number = json_number_value (value);
  bool fits = number >= 0 && number <= (double)most;
  uint64_t whole = json_is_integer (value)
                       ? (uint64_t)json_integer_value (value)
                   : fits ? (uint64_t)number
                          : 0;
  expect (self,
          !value
              || (json_is_number (value) && fits && (double)whole == number),
          key, "a count");
  return whole;
}

static unsigned
count (reader *self, const json_t *object, const char *key)
{
  return (unsigned)as_count (self, json_object_get (object, key), key,
                             UINT_MAX);
}

static uint64_t
call_count (reader *self, const json_t *calls, const char *key)
{
  return as_count (self, json_object_get (calls, key), key, INT64_MAX);
}

static reported_region
read_region (reader *self, const json_t *object)
{
  const json_t *calls = json_object_get (object, "calls"),
               *seconds = json_object_get (object, "seconds"),
               *variants = optional (object, "variants");
  expect (self, json_is_object (object), "regions", "a list of objects");
  expect (self, json_is_string (json_object_get (object, "kernel")), "kernel",
          "a string");
  expect (self, json_is_object (calls), "calls", "an object");
  expect (self, json_is_number (seconds) && json_number_value (seconds) >= 0,
          "seconds", "a time");
  expect (self, !variants || json_is_array (variants), "variants", "a list");
  reported_region region = {
    .kernel = text (self, object, "kernel"),
    .file = text (self, object, "file"),
    .hash = text (self, object, "hash"),
    .reason = text (self, object, "reason"),
    .cause = text (self, object, "cause"),
    .remedy = text (self, object, "remedy"),
    .plan = text (self, object, "plan"),
    .cuda_reason = text (self, object, "cuda_reason"),
    .cuda_error = text (self, object, "cuda_error"),
    .line = count (self, object, "line"),
    .reason_line = (unsigned)as_count (self, optional (object, "reason_line"),
                                       "reason_line", UINT_MAX),
    .threads = count (self, object, "threads"),
    .lanes = count (self, object, "lanes"),
    .original_calls = call_count (self, calls, "original"),
    .cpu_calls = call_count (self, calls, "cpu"),
    .cuda_calls = call_count (self, calls, "cuda"),
    .seconds = json_number_value (seconds),
  };
  for (size_t i = 0; i < json_array_size (variants); i++)
    VEC_PUSH (self->memory, region.variants,
              as_text (self, json_array_get (variants, i), "variants"));
  return region;
}

/* The words are those of the run that spent longer.  */
static void
merge (arena *memory, reported_region *into, reported_region other)
{
  if (other.seconds > into->seconds)
    {
      reported_region shorter = *into;
      *into = other;
      other = shorter;
    }
  into->seconds += other.seconds;
  into->original_calls += other.original_calls;
  into->cpu_calls += other.cpu_calls;
  into->cuda_calls += other.cuda_calls;
  into->threads
      = into->threads > other.threads ? into->threads : other.threads;
  into->lanes = into->lanes > other.lanes ? into->lanes : other.lanes;
  VEC_FOR_EACH (signature, other.variants)
    VEC_PUSH (memory, into->variants, *signature);
}

static void
add (arena *memory, run_report *report, reported_region region)
{
  VEC_FOR_EACH (known, *report)
    if (known->line == region.line && strcmp (known->hash, region.hash) == 0
        && strcmp (known->kernel, region.kernel) == 0
        && strcmp (known->file, region.file) == 0)
      {
        merge (memory, known, region);
        return;
      }
  VEC_PUSH (memory, *report, region);
}

static const char *
read_regions (arena *memory, const char *path, const json_t *root,
              run_report *report)
{
  const json_t *list = json_object_get (root, "regions");
  if (!json_is_array (list))
    return arena_printf (memory, "%s is not a run report", path);
  if (json_number_value (json_object_get (root, "version")) != 1)
    return arena_printf (memory, "%s is a run report of an unknown version",
                         path);
  reader self = { .memory = memory };
  for (size_t i = 0; i < json_array_size (list); i++)
    {
      reported_region region = read_region (&self, json_array_get (list, i));
      if (self.fault)
        return arena_printf (memory, "%s: region %zu: %s", path, i + 1,
                             self.fault);
      add (memory, report, region);
    }
  return NULL;
}

/* Editors on Windows add one, and JSON has no place for it.  */
static void
skip_byte_order_mark (FILE *stream)
{
  for (const char *mark = u8"\ufeff"; *mark; mark++)
    {
      int byte = getc (stream);
      if (byte != (unsigned char)*mark)
        {
          ungetc (byte, stream);
          return;
        }
    }
}

static const char *
read_file (arena *memory, const char *path, run_report *report)
{
  FILE *stream = fopen (path, "re");
  if (!stream)
    return arena_printf (memory, "%s: %s", path, strerror (errno));
  skip_byte_order_mark (stream);
  json_error_t error;
  json_t *root = json_loadf (stream, JSON_REJECT_DUPLICATES, &error);
  const char *problem
      = root ? read_regions (memory, path, root, report)
        : ferror (stream)
            ? arena_printf (memory, "%s: %s", path, strerror (errno))
            : arena_printf (memory, "%s:%d:%d: not JSON: %s", path, error.line,
                            error.column, error.text);
  json_decref (root);
  fclose (stream);
  return problem;
}

bool
run_report_read (arena *memory, const char *path, run_report *report)
{
  const char *error = read_file (memory, path, report);
  if (error)
    fail ("%s", error);
  return !error;
}

static int
compare_times (const void *left, const void *right)
{
  const reported_region *first = left, *second = right;
  if (first->seconds != second->seconds)
    return first->seconds > second->seconds ? -1 : 1;
  return (first->line > second->line) - (first->line < second->line);
}

void
run_report_rank (run_report report)
{
  double total = 0;
  VEC_FOR_EACH (region, report)
    total += region->seconds;
  VEC_FOR_EACH (region, report)
    region->percent = total > 0 ? 100 * region->seconds / total : 0;
  if (report.count)
    qsort (report.items, report.count, sizeof *report.items, compare_times);
}

const char *
run_report_how (arena *memory, const reported_region *region)
{
  const struct
  {
    uint64_t calls;
    const char *name;
  } places[] = {
    { region->cuda_calls, "the GPU" },
    { region->cpu_calls,
      arena_printf (memory, "%u thread%s, %u lane%s", region->threads,
                    plural (region->threads), region->lanes,
                    plural (region->lanes)) },
    { region->original_calls, "the original loops" },
  };
  const char *how = "";
  for (size_t i = 0; i < sizeof places / sizeof *places; i++)
    if (places[i].calls)
      how = arena_printf (memory, "%s%s%s (%" PRIu64 " call%s)", how,
                          *how ? " and on " : "", places[i].name,
                          places[i].calls, plural (places[i].calls));
  return *how ? how : "nothing";
}

const char *
run_report_gpu_obstacle (arena *memory, const reported_region *region)
{
  davit_reason code = davit_reason_find (region->cuda_reason);
  if (!code || code == DAVIT_REASON_NO_GPU || code == DAVIT_REASON_GPU_OFF
      || code == DAVIT_REASON_TOO_SMALL
      || strcmp (region->cuda_reason, region->reason) == 0)
    return NULL;
  const struct davit_reason_text *words = davit_reason_text (code);
  return arena_printf (memory, "%s [%s]; %s",
                       *region->cuda_error ? region->cuda_error : words->cause,
                       words->key, words->remedy);
}
