/* A run report as one HTML page.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/report-html.h"

#include <string.h>

static const char head[]
    = "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
      "<meta name=viewport content='width=device-width'>\n"
      "<title>Davit run report</title>\n<style>\n"
      "body { font: 15px/1.5 system-ui, sans-serif; color: #1c2330;\n"
      "  background: #fff; max-width: 60em; margin: 2em auto;\n"
      "  padding: 0 1em; overflow-wrap: break-word }\n"
      "h2 { font-size: 1.1em; margin: 2em 0 .3em }\n"
      "h2 small { margin-left: .4em }\n"
      "a { color: #185a96 }\n"
      "small, th, pre i { color: #596273; font-weight: normal }\n"
      "table { border-collapse: collapse; width: 100%; margin: 1em 0 }\n"
      "td, th { padding: .2em .8em .2em 0; text-align: left }\n"
      "th { border-bottom: 1px solid #d5dae3 }\n"
      ".time { text-align: right; font-variant-numeric: tabular-nums }\n"
      ".chart { width: 40% }\n"
      ".bar { height: 1em; min-width: 3px; border-radius: 2px }\n"
      ".key { display: inline-block; width: .9em; height: .9em;\n"
      "  margin: 0 .4em -.1em 0; border-radius: 2px }\n"
      ".legend span { margin-right: 1.5em; white-space: nowrap }\n"
      ".gpu { background: #2b8a57 }\n"
      ".threads { background: #1f6fb5 }\n"
      ".serial { background: #8fc1e8 }\n"
      ".original { background: #d9822b }\n"
      "p { margin: .3em 0 }\n"
      "pre { background: #f4f6f9; padding: .7em; overflow-x: auto;\n"
      "  font-size: 13px; border-radius: 4px }\n"
      "pre i { font-style: normal; user-select: none }\n"
      "mark { background: #ffe2bd }\n"
      "@media (max-width: 40em) { .wide { display: none } }\n"
      "</style>\n<h1>Where the time went</h1>\n"
      "<p class=legend><span><i class='key gpu'></i>the GPU</span>\n"
      "<span><i class='key threads'></i>several threads</span>\n"
      "<span><i class='key serial'></i>compiled, one thread</span>\n"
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

/* The class of the place that had most of its calls.  */
static const char *
colour (const reported_region *region)
{
  if (region->original_calls > region->cpu_calls + region->cuda_calls)
    return "original";
  if (region->cuda_calls > region->cpu_calls)
    return "gpu";
  return region->threads > 1 ? "threads" : "serial";
}

static void
write_chart (arena *memory, FILE *out, run_report report)
{
  fputs ("<table>\n<tr><th>Region<th class=time>Seconds"
         "<th class='time wide'>Share<th class=chart>"
         "<th class=wide>Held back by\n",
         out);
  VEC_FOR_EACH (region, report)
    {
      double longest = report.items[0].seconds;
      fprintf (out,
               "<tr><td><a href=#r%td>%s</a> <small>line&nbsp;%u</small>"
               "<td class=time>%.4f<td class='time wide'>%.1f%%"
               "<td><div class='bar %s' style='width: %.1f%%'></div>"
               "<td class=wide>%s\n",
               region - report.items, escape (memory, region->kernel),
               region->line, region->seconds, region->percent, colour (region),
               longest > 0 ? 100 * region->seconds / longest : 0,
               escape (memory, region->reason));
    }
  fputs ("</table>\n", out);
}

static void
write_source (arena *memory, FILE *out, const reported_region *region)
{
  if (region->source.count == 0)
    return;
  fputs ("<pre>", out);
  VEC_FOR_EACH (line, region->source)
    {
      bool marked = line->number && line->number == region->reason_line;
      fprintf (out, "<i>%5.0u  </i>%s%s%s\n", line->number,
               marked ? "<mark>" : "", escape (memory, line->text),
               marked ? "</mark>" : "");
    }
  fputs ("</pre>\n", out);
}

static void
write_details (arena *memory, FILE *out, const reported_region *region,
               ptrdiff_t rank)
{
  fprintf (out,
           "<h2 id=r%td><i class='key %s'></i>%s <small>%s:%u</small></h2>\n"
           "<p>%.4f s on %s.\n",
           rank, colour (region), escape (memory, region->kernel),
           escape (memory, region->file), region->line, region->seconds,
           run_report_how (memory, region));
  if (*region->plan)
    fprintf (out, "<p><b>Plan:</b> %s\n", escape (memory, region->plan));
  if (*region->reason)
    fprintf (out, "<p><b>Held back:</b> %s.\n<p><b>What would help:</b> %s.\n",
             escape (memory, region->cause), escape (memory, region->remedy));
  const char *obstacle = run_report_gpu_obstacle (memory, region);
  if (obstacle)
    fprintf (out, "<p><b>On the GPU:</b> %s.\n", escape (memory, obstacle));
  write_source (memory, out, region);
}

void
report_write_html (arena *memory, FILE *out, run_report report)
{
  fputs (head, out);
  if (report.count)
    write_chart (memory, out, report);
  else
    fputs ("<p>No region was called.\n", out);
  VEC_FOR_EACH (region, report)
    write_details (memory, out, region, region - report.items);
  fputs ("</html>\n", out);
}
