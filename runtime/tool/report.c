/* `davit report': says where a run's time went.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdlib.h>

#include "tool/command.h"
#include "tool/report-html.h"

static const char help[]
    = "Usage: davit report [OPTION]... FILE...\n"
      "Say where the time in run reports went, how each loop ran and what "
      "held it\nback.  DAVIT_REPORT=FILE makes a program write one.\n\n"
      "  --top N                the first N, not 12\n"
      "  --source               with their source lines\n"
      "  --directory DIRECTORY  where the compiler ran, if not here\n"
      "  --html FILE            write a page with a chart instead\n";

#define INDENT "                  "

enum
{
  USUAL_TOP = 12
};

static void
find_sources (arena *memory, accounts all, const char *directory)
{
  VEC_FOR_EACH (it, all)
    if (it->line)
      it->source = excerpt_read (
          memory,
          *it->file == '/'
              ? it->file
              : arena_printf (memory, "%s/%s", directory, it->file),
          it->line, it->reason_line);
}

static void
print_source (const account *it)
{
  if (it->source.count == 0)
    printf (INDENT "%s is not here; try --directory\n", it->file);
  VEC_FOR_EACH (line, it->source)
    printf ("%16.0u %c %s\n", line->number,
            line->number && line->number == it->reason_line ? '>' : '|',
            line->text);
  putchar ('\n');
}

static void
print_account (const account *it, bool source)
{
  printf ("%9.4f %5.1f%%  %s%s%s\n", it->item->place.seconds,
          it->item->percent, it->name, *it->where ? " " : "", it->where);
  VEC_FOR_EACH (each, it->remarks)
    printf (INDENT "%s%s%s\n", each->label, *each->label ? ": " : "",
            each->text);
  if (source && it->line)
    print_source (it);
}

static int
write_page (arena *memory, const char *path, const char *summary, accounts all)
{
  FILE *page = fopen (path, "we");
  if (page)
    report_write_html (memory, page, summary, all);
  if (!page || ferror (page) | fclose (page))
    return fail ("cannot write %s: %m", path);
  return STATUS_OK;
}

static void
print_all (const char *summary, const ranking *ranked, accounts all,
           bool source)
{
  double shown = 0;
  printf ("%s\n\n  seconds  share  where\n", summary);
  VEC_FOR_EACH (it, all)
    {
      print_account (it, source);
      shown += it->item->percent;
    }
  if (all.count < ranked->items.count)
    printf ("%9s %5.1f%%  in %u more; see --top\n", "",
            shown < 100 ? 100 - shown : 0, ranked->items.count - all.count);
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
  long limit = top ? strtol (top, &end, 10) : USUAL_TOP;
  if (*end || limit < 1)
    return fail_usage (argv[0], "--top needs a positive number, not '%s'",
                       top);
  if (paths.count == 0)
    return fail_usage (argv[0], "no file given");

  run_report report = { 0 };
  VEC_FOR_EACH (path, paths)
    if (!run_report_read (memory, *path, &report))
      return STATUS_FAILED;
  ranking ranked = ranking_make (memory, &report);
  accounts all = { 0 };
  VEC_FOR_EACH (it, ranked.items)
    if (all.count < limit)
      VEC_PUSH (memory, all, account_of (memory, &ranked, it));
  const char *summary = arena_printf (
      memory, "%s%s", report.regions.count ? "" : "No region was called.\n",
      summary_of (memory, &report, &ranked));
  if (page || source)
    find_sources (memory, all, directory);
  if (page)
    return write_page (memory, page, summary, all);
  print_all (summary, &ranked, all, source);
  return STATUS_OK;
}
