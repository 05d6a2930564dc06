/* A run report as one HTML page.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <string.h>

#include "tool/run-report.h"

static const char head[]
    = "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
      "<meta name=viewport content='width=device-width'>\n"
      "<title>Davit run report</title>\n<style>\n"
      "body { font: 15px/1.5 system-ui, sans-serif; color: #1c2330;\n"
      "  background: #fff; max-width: 58em; margin: 2em auto; padding: 0 1em "
      "}\n"
      "h2 { font-size: 1.1em; margin: 2em 0 .3em }\n"
      "small, th { color: #596273; font-weight: normal }\n"
      "table { border-collapse: collapse; width: 100% }\n"
      "td, th { padding: .15em .8em .15em 0; text-align: left }\n"
      ".time { text-align: right; font-variant-numeric: tabular-nums }\n"
      ".chart { width: 45% }\n"
      ".bar { height: 1em; min-width: 2px; border-radius: 2px }\n"
      ".key { display: inline-block; width: .9em; height: .9em;\n"
      "  margin: 0 .4em -.1em 0; border-radius: 2px }\n"
      ".legend span { margin-right: 1.5em; white-space: nowrap }\n"
      ".threads { background: #1f6fb5 }\n"
      ".serial { background: #8fc1e8 }\n"
      ".original { background: #d9822b }\n"
      "p { margin: .3em 0 }\n"
      "pre { background: #f4f6f9; padding: .7em; overflow-x: auto }\n"
      "mark { background: #ffe2bd }\n"
      "</style>\n<h1>Where the time went</h1>\n"
      "<p class=legend><span><i class='key threads'></i>several threads</span>"
      "\n<span><i class='key serial'></i>compiled, one thread</span>\n"
      "<span><i class='key original'></i>the original loops</span>\n";

static const char *
escape (arena *memory, const char *text)
{
  char *escaped = arena_alloc (memory, strlen (text) * sizeof "&#00;" + 1);
  for (char *end = escaped; *text; text++)
    if (strchr ("<>&\"'", *text))
      end += snprintf (end, sizeof "&#00;", "&#%d;", *text);
    else
      *end++ = *text;
  return escaped;
}

static const char *
colour (const reported_region *region)
{
  if (region->variant_calls == 0)
    return "original";
  return region->threads > 1 ? "threads" : "serial";
}

static void
write_chart (arena *memory, FILE *out, run_report report)
{
  fputs ("<table>\n<tr><th>Region<th class=time>Seconds<th class=chart>"
         "<th>Held back by\n",
         out);
  VEC_FOR_EACH (region, report)
    {
      double longest = report.items[0].seconds;
      fprintf (out,
               "<tr><td><a href=#r%td>%s</a> <small>line %u</small>"
               "<td class=time>%.4f<td><div class='bar %s' "
               "style='width: %.1f%%'></div><td>%s\n",
               region - report.items, escape (memory, region->kernel),
               region->line, region->seconds, colour (region),
               longest > 0 ? 100 * region->seconds / longest : 0,
               escape (memory, region->reason));
    }
  fputs ("</table>\n", out);
}

static void
write_source (arena *memory, FILE *out, const reported_region *region)
{
  words lines = run_report_source (memory, region);
  if (lines.count == 0)
    return;
  fputs ("<pre>", out);
  for (unsigned i = 0; i < lines.count; i++)
    {
      bool marked = region->line + i == region->reason_line;
      fprintf (out, "<small>%5u</small>  %s%s%s\n", region->line + i,
               marked ? "<mark>" : "", escape (memory, lines.items[i]),
               marked ? "</mark>" : "");
    }
  fputs ("</pre>\n", out);
}

static void
write_details (arena *memory, FILE *out, const reported_region *region,
               ptrdiff_t rank)
{
  fprintf (out, "<h2 id=r%td>%s <small>%s:%u</small></h2>\n<p>%.4f s on %s.\n",
           rank, escape (memory, region->kernel),
           escape (memory, region->file), region->line, region->seconds,
           run_report_how (memory, region));
  if (*region->plan)
    fprintf (out, "<p><b>Plan:</b> %s\n", escape (memory, region->plan));
  if (*region->reason)
    fprintf (out, "<p><b>Held back:</b> %s.\n<p><b>What would help:</b> %s.\n",
             escape (memory, region->cause), escape (memory, region->remedy));
  write_source (memory, out, region);
}

void
run_report_write_html (arena *memory, FILE *out, run_report report)
{
  fputs (head, out);
  write_chart (memory, out, report);
  VEC_FOR_EACH (region, report)
    write_details (memory, out, region, region - report.items);
  fputs ("</html>\n", out);
}
