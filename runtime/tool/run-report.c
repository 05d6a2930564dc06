/* Reading run reports.  JSON is YAML, so that reader serves.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/run-report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "abi/reason.h"
#include "select/document.h"
#include "tool/command.h"

/* The member KEY of MAP, if both are there and it is of KIND.  */
static const document_node *
member (const document_node *map, const char *key, node_kind kind)
{
  const document_pair *pair
      = map && map->kind == NODE_MAP ? name_map_get (&map->pairs, key) : NULL;
  return pair && pair->value->kind == kind ? pair->value : NULL;
}

static const char *
text (const document_node *map, const char *key)
{
  const document_node *node = member (map, key, NODE_STRING);
  return node ? node->text : "";
}

static const char *
digits (const document_node *map, const char *key)
{
  const document_node *node = member (map, key, NODE_NUMBER);
  return node ? node->text : "0";
}

static uint64_t
count (const document_node *map, const char *key)
{
  return strtoull (digits (map, key), NULL, 10);
}

static reported_region
read_region (arena *memory, const document_node *map)
{
  const document_node *calls = member (map, "calls", NODE_MAP);
  const document_node *variants = member (map, "variants", NODE_LIST);
  reported_region region = {
    .kernel = text (map, "kernel"),
    .file = text (map, "file"),
    .hash = text (map, "hash"),
    .reason = text (map, "reason"),
    .cause = text (map, "cause"),
    .remedy = text (map, "remedy"),
    .plan = text (map, "plan"),
    .cuda_reason = text (map, "cuda_reason"),
    .cuda_error = text (map, "cuda_error"),
    .line = (unsigned)count (map, "line"),
    .reason_line = (unsigned)count (map, "reason_line"),
    .threads = (unsigned)count (map, "threads"),
    .lanes = (unsigned)count (map, "lanes"),
    .original_calls = count (calls, "original"),
    .cpu_calls = count (calls, "cpu"),
    .cuda_calls = count (calls, "cuda"),
    .seconds = strtod (digits (map, "seconds"), NULL),
  };
  if (variants)
    VEC_FOR_EACH (item, variants->items)
      if ((*item)->kind == NODE_STRING)
        VEC_PUSH (memory, region.variants, (*item)->text);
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
read_file (arena *memory, const char *path, run_report *report)
{
  select_error error = { 0 };
  const document_node *root = document_load (memory, path, &error);
  if (!root)
    return arena_printf (memory, "%s: %s",
                         select_place_text (memory, error.place), error.cause);
  const document_node *list = member (root, "regions", NODE_LIST);
  if (!list)
    return arena_printf (memory, "%s is not a run report", path);
  if (count (root, "version") != 1)
    return arena_printf (memory, "%s is a run report of an unknown version",
                         path);
  VEC_FOR_EACH (item, list->items)
    add (memory, report, read_region (memory, *item));
  return NULL;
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
