/* `davit report': ranks the regions of a run by their time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <limits.h>
#include <stdlib.h>

#include "tool/command.h"
#include "tool/report-html.h"

static const char help[]
    = "Usage: davit report [OPTION]... FILE...\n"
      "Rank the loops in run reports by their time, and say where each ran "
      "and\nwhat held it back.  DAVIT_REPORT=FILE makes a program write "
      "one.\n\n"
      "  --top N                only the first N\n"
      "  --source               with their source lines\n"
      "  --directory DIRECTORY  where the compiler ran, if not here\n"
      "  --html FILE            write a page with a chart instead\n";

#define INDENT "                  "

static void
find_sources (arena *memory, run_report report, const char *directory)
{
  VEC_FOR_EACH (region, report)
    region->source = excerpt_read (
        memory,
        *region->file == '/'
            ? region->file
            : arena_printf (memory, "%s/%s", directory, region->file),
        region->line, region->reason_line);
}

static void
print_source (const reported_region *region)
{
  if (region->source.count == 0)
    printf (INDENT "%s is not here; try --directory\n", region->file);
  VEC_FOR_EACH (line, region->source)
    printf ("%16.0u %c %s\n", line->number,
            line->number && line->number == region->reason_line ? '>' : '|',
            line->text);
  putchar ('\n');
}

static void
print_region (arena *memory, const reported_region *region)
{
  printf ("%9.4f %5.1f%%  %s at %s:%u\n" INDENT "ran on %s\n", region->seconds,
          region->percent, region->kernel, region->file, region->line,
          run_report_how (memory, region));
  if (*region->plan)
    printf (INDENT "plan: %s\n", region->plan);
  const char *obstacle = run_report_gpu_obstacle (memory, region);
  if (obstacle)
    printf (INDENT "on the GPU: %s\n", obstacle);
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
    report_write_html (memory, page, report);
  if (!page || ferror (page) | fclose (page))
    return fail ("cannot write %s: %m", path);
  return STATUS_OK;
}

static void
print_ranking (arena *memory, run_report report, bool source)
{
  puts (report.count ? "  seconds  share  region" : "No region was called.");
  VEC_FOR_EACH (region, report)
    {
      print_region (memory, region);
      if (source)
        print_source (region);
    }
}

int
command_report (int argc, char **argv)
{
  arena *memory = command_arena ();
  const char *top = NULL, *page = NULL, *directory = ".";
  bool source = false;
  const option_spec specs[] = { { "top", .value = &top },
                                { "source", .given = &source },
                                { "directory", .value = &directory },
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
  run_report_rank (report);
  if (report.count > limit)
    report.count = (unsigned)limit;
  if (page || source)
    find_sources (memory, report, directory);
  if (page)
    return write_page (memory, page, report);
  print_ranking (memory, report, source);
  return STATUS_OK;
}
