/* Reading run reports.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/run-report.h"

#include <errno.h>
#include <glob.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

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

static unsigned
optional_count (reader *self, const json_t *object, const char *key)
{
  return (unsigned)as_count (self, optional (object, key), key, UINT_MAX);
}

static double
as_amount (reader *self, const json_t *value, const char *key)
{
  expect (self,
          !value || (json_is_number (value) && json_number_value (value) >= 0),
          key, "a time");
  return json_number_value (value);
}

static double
amount (reader *self, const json_t *object, const char *key)
{
  return as_amount (self, optional (object, key), key);
}

static void
add_charge (arena *memory, reported_region *region, charge more)
{
  VEC_FOR_EACH (known, region->charges)
    if (strcmp (known->reason, more.reason) == 0)
      {
        known->seconds += more.seconds;
        return;
      }
  VEC_PUSH (memory, region->charges, more);
}

/* Without them, the last call's reason stands for all.  */
static void
read_charges (reader *self, const json_t *object, reported_region *region)
{
  json_t *charges = (json_t *)optional (object, "reason_seconds"), *value;
  const char *key;
  expect (self, !charges || json_is_object (charges), "reason_seconds",
          "an object");
  json_object_foreach (charges, key, value)
  {
    VEC_PUSH (self->memory, region->charges,
              (charge){ arena_strdup (self->memory, key),
                        as_amount (self, value, "reason_seconds") });
  }
  if (!charges && *region->reason)
    add_charge (self->memory, region,
                (charge){ region->reason, region->seconds });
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
    .unlinked_hash = text (self, object, "unlinked_hash"),
    .checkpoint = optional_count (self, object, "checkpoint"),
    .reason = text (self, object, "reason"),
    .cause = text (self, object, "cause"),
    .remedy = text (self, object, "remedy"),
    .plan = text (self, object, "plan"),
    .cuda_reason = text (self, object, "cuda_reason"),
    .cuda_error = text (self, object, "cuda_error"),
    .line = count (self, object, "line"),
    .reason_line = optional_count (self, object, "reason_line"),
    .threads = count (self, object, "threads"),
    .lanes = count (self, object, "lanes"),
    .original_calls = call_count (self, calls, "original"),
    .cpu_calls = call_count (self, calls, "cpu"),
    .cuda_calls = call_count (self, calls, "cuda"),
    .calls_are_estimated = json_is_true (optional (object, "calls_estimated")),
    .seconds = json_number_value (seconds),
    .waiting_seconds = amount (self, object, "waiting_seconds"),
    .speed_up = amount (self, object, "speed_up"),
  };
  read_charges (self, object, &region);
  const json_t *times = optional (object, "variant_seconds"),
               *links = optional (object, "links");
  for (size_t i = 0; i < json_array_size (variants); i++)
    VEC_PUSH (
        self->memory, region.variants,
        (reported_variant){
            as_text (self, json_array_get (variants, i), "variants"),
            as_amount (self, json_array_get (times, i), "variant_seconds") });
  for (size_t i = 0; i < json_array_size (links); i++)
    VEC_PUSH (self->memory, region.links,
              as_text (self, json_array_get (links, i), "links"));
  return region;
}

static reported_place
read_place (reader *self, const json_t *object)
{
  expect (self, json_is_object (object), "places", "a list of objects");
  return (reported_place){
    .object = text (self, object, "object"),
    .function = text (self, object, "function"),
    .file = text (self, object, "file"),
    .obstacle = text (self, object, "obstacle"),
    .compared = text (self, object, "compared"),
    .steps = text (self, object, "steps"),
    .line = optional_count (self, object, "line"),
    .region_line = optional_count (self, object, "region_line"),
    .obstacle_line = optional_count (self, object, "obstacle_line"),
    .is_variant = json_is_true (optional (object, "variant")),
    .seconds = amount (self, object, "seconds"),
  };
}

void
run_report_merge (arena *memory, reported_region *into, reported_region other)
{
  if (other.seconds > into->seconds)
    {
      reported_region shorter = *into;
      *into = other;
      other = shorter;
    }
  into->seconds += other.seconds;
  into->waiting_seconds += other.waiting_seconds;
  into->calls_are_estimated |= other.calls_are_estimated;
  if (into->speed_up == 0)
    into->speed_up = other.speed_up;
  VEC_FOR_EACH (more, other.charges)
    add_charge (memory, into, *more);
  into->original_calls += other.original_calls;
  into->cpu_calls += other.cpu_calls;
  into->cuda_calls += other.cuda_calls;
  into->threads
      = into->threads > other.threads ? into->threads : other.threads;
  into->lanes = into->lanes > other.lanes ? into->lanes : other.lanes;
  VEC_FOR_EACH (variant, other.variants)
    VEC_PUSH (memory, into->variants, *variant);
}

static void
add (arena *memory, run_report *report, reported_region region)
{
  VEC_FOR_EACH (known, report->regions)
    if (known->line == region.line && strcmp (known->hash, region.hash) == 0
        && strcmp (known->kernel, region.kernel) == 0
        && strcmp (known->file, region.file) == 0)
      {
        run_report_merge (memory, known, region);
        return;
      }
  VEC_PUSH (memory, report->regions, region);
}

static void
read_times (reader *self, const json_t *root, run_report *report)
{
  const json_t *places = optional (root, "places");
  double wall = amount (self, root, "wall_seconds"), sum = 0;
  expect (self, !places || json_is_array (places), "places", "a list");
  for (size_t i = 0; i < json_array_size (places); i++)
    {
      reported_place place = read_place (self, json_array_get (places, i));
      VEC_PUSH (self->memory, report->places, place);
      sum += place.seconds;
    }
  report->processes++;
  report->wall_seconds += wall;
  report->whole_seconds += sum > wall ? sum : wall;
  report->compile_seconds += amount (self, root, "compile_seconds");
}

static const char *
read_root (arena *memory, const char *path, const json_t *root,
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
  read_times (&self, root, report);
  return self.fault ? arena_printf (memory, "%s: %s", path, self.fault) : NULL;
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

/* Null after setting *PROBLEM.  */
static json_t *
load (arena *memory, const char *path, const char **problem)
{
  FILE *stream = fopen (path, "re");
  if (!stream)
    {
      *problem = arena_printf (memory, "%s: %s", path, strerror (errno));
      return NULL;
    }
  skip_byte_order_mark (stream);
  json_error_t error;
  json_t *root = json_loadf (stream, JSON_REJECT_DUPLICATES, &error);
  if (!root)
    *problem = ferror (stream)
                   ? arena_printf (memory, "%s: %s", path, strerror (errno))
                   : arena_printf (memory, "%s:%d:%d: not JSON: %s", path,
                                   error.line, error.column, error.text);
  fclose (stream);
  return root;
}

/* A pattern that only PATH matches.  */
static const char *
quote (arena *memory, const char *path)
{
  char *pattern = arena_alloc (memory, 2 * strlen (path) + 1);
  for (char *end = pattern; *path; *end++ = *path++)
    if (strchr ("\\*?[", *path))
      *end++ = '\\';
  return pattern;
}

static bool
agree_on (const json_t *first, const json_t *second, const char *key)
{
  return json_equal (json_object_get (first, key),
                     json_object_get (second, key));
}

/* Those of an earlier run may still lie there, and one may be half written. */
static const char *
read_children (arena *memory, const char *path, const json_t *parent,
               run_report *report)
{
  const char *problem = NULL, *ignored;
  glob_t found = { 0 };
  glob (arena_printf (memory, "%s.[0-9]*", quote (memory, path)), 0, NULL,
        &found);
  for (size_t i = 0; i < found.gl_pathc && !problem; i++)
    {
      json_t *root = load (memory, found.gl_pathv[i], &ignored);
      if (agree_on (parent, root, "run")
          && !agree_on (parent, root, "process"))
        problem = read_root (memory, found.gl_pathv[i], root, report);
      json_decref (root);
    }
  globfree (&found);
  return problem;
}

bool
run_report_read (arena *memory, const char *path, run_report *report)
{
  const char *problem = NULL;
  json_t *root = load (memory, path, &problem);
  if (root)
    problem = read_root (memory, path, root, report);
  if (!problem)
    problem = read_children (memory, path, root, report);
  json_decref (root);
  if (problem)
    fail ("%s", problem);
  return !problem;
}
