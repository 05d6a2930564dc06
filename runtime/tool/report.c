/* `davit report': ranks the regions of a run by their time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <limits.h>
#include <stdlib.h>

#include "tool/command.h"
#include "tool/run-report.h"

static const char help[]
    = "Usage: davit report [OPTION]... FILE...\n"
      "Rank the loops in run reports by their time, and say where each ran "
      "and\nwhat held it back.  DAVIT_REPORT=FILE makes a program write "
      "one.\n\n"
      "  --top N      only the first N\n"
      "  --source     with their source lines\n"
      "  --html FILE  write a page with a chart instead\n";

#define INDENT "                  "

static int
compare_times (const void *left, const void *right)
{
  const reported_region *first = left, *second = right;
  if (first->seconds != second->seconds)
    return first->seconds > second->seconds ? -1 : 1;
  return (first->line > second->line) - (first->line < second->line);
}

static void
print_source (arena *memory, const reported_region *region)
{
  words lines = run_report_source (memory, region);
  unsigned number = region->line;
  VEC_FOR_EACH (line, lines)
    {
      printf (INDENT "%5u %c %s\n", number,
              number == region->reason_line ? '>' : '|', *line);
      number++;
    }
}

static void
print_region (arena *memory, const reported_region *region, double total)
{
  printf ("%9.4f %5.1f%%  %s at %s:%u\n" INDENT "ran on %s\n", region->seconds,
          total > 0 ? 100 * region->seconds / total : 0, region->kernel,
          region->file, region->line, run_report_how (memory, region));
  if (*region->plan)
    printf (INDENT "plan: %s\n", region->plan);
  if (!*region->reason)
    return;
  printf (INDENT "%s", region->reason);
  if (region->reason_line)
    printf (" at line %u", region->reason_line);
  printf (": %s\n" INDENT "what would help: %s\n", region->cause,
          region->remedy);
}

static int
write_page (arena *memory, const char *path, run_report report)
{
  FILE *page = fopen (path, "we");
  if (page)
    run_report_write_html (memory, page, report);
  if (!page || ferror (page) | fclose (page))
    return fail ("cannot write %s: %m", path);
  return STATUS_OK;
}

static void
print_ranking (arena *memory, run_report report, double total, bool source)
{
  puts (report.count ? "  seconds  share  region" : "No region was called.");
  VEC_FOR_EACH (region, report)
    {
      print_region (memory, region, total);
      if (source)
        print_source (memory, region);
    }
}

int
command_report (int argc, char **argv)
{
  arena *memory = command_arena ();
  const char *top = NULL, *page = NULL;
  bool source = false;
  const option_spec specs[] = { { "top", .value = &top },
                                { "source", .given = &source },
                                { "html", .value = &page },
                                { 0 } };
  words paths = parse_options (memory, argc, argv, specs, help);
  char *end = "";
  long limit = top ? strtol (top, &end, 10) : LONG_MAX;
  if (*end || limit < 1)
    return fail_usage (argv[0], "--top needs a positive number, not '%s'",
                       top);
  if (paths.count == 0)
    return fail_usage (argv[0], "no file given");

  run_report report = { 0 };
  VEC_FOR_EACH (path, paths)
    if (!run_report_read (memory, *path, &report))
      return STATUS_FAILED;
  double total = run_report_seconds (report);
  if (report.count)
    qsort (report.items, report.count, sizeof *report.items, compare_times);
  if (report.count > limit)
    report.count = (unsigned)limit;
  if (page)
    return write_page (memory, page, report);
  print_ranking (memory, report, total, source);
  return STATUS_OK;
}
