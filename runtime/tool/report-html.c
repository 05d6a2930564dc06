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
      ".loop { background: #b8452f }\n"
      ".code { background: #9aa3b2 }\n"
      "p { margin: .3em 0 }\n"
      ".remark::first-letter { text-transform: uppercase }\n"
      "pre { background: #f4f6f9; padding: .7em; overflow-x: auto;\n"
      "  font-size: 13px; border-radius: 4px }\n"
      "pre i { font-style: normal; user-select: none }\n"
      "mark { background: #ffe2bd }\n"
      "@media (max-width: 40em) { .wide { display: none } }\n"
      "</style>\n<h1>Where the time went</h1>\n";

static const char legend[]
    = "<p class=legend><span><i class='key gpu'></i>the GPU</span>\n"
      "<span><i class='key threads'></i>several threads</span>\n"
      "<span><i class='key serial'></i>compiled, one thread</span>\n"
      "<span><i class='key original'></i>the original loops</span>\n"
      "<span><i class='key loop'></i>a loop that was not taken</span>\n"
      "<span><i class='key code'></i>the rest</span>\n";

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

/* Whether the loop that took longest had threads.  */
static bool
has_threads (const item *it)
{
  return it->region.threads > 1
         && !(it->nests.count && *it->nests.items->place.obstacle);
}

/* The class of the place that had most of its time, or else of its calls.  */
static const char *
colour (const item *it)
{
  const reported_region *region = &it->region;
  if (it->kind != ITEM_REGION)
    return it->kind == ITEM_LOOP ? "loop" : "code";
  if (it->nests.count
          ? 2 * it->variant_seconds < it->place.seconds
          : region->original_calls > region->cpu_calls + region->cuda_calls)
    return "original";
  if (region->cuda_calls > region->cpu_calls)
    return "gpu";
  return has_threads (it) ? "threads" : "serial";
}

static void
write_name (arena *memory, FILE *out, const account *it, ptrdiff_t rank)
{
  if (it->remarks.count)
    fprintf (out, "<a href=#r%td>%s</a> <small>line&nbsp;%u</small>", rank,
             escape (memory, it->name), it->item->place.line);
  else
    fprintf (out, "%s <small>%s</small>", escape (memory, it->name),
             escape (memory, it->where));
}

static void
write_chart (arena *memory, FILE *out, accounts all)
{
  fputs ("<table>\n<tr><th>Where<th class='time wide'>Seconds"
         "<th class=time>Share<th class=chart>"
         "<th class=wide>Held back by\n",
         out);
  VEC_FOR_EACH (it, all)
    {
      double most = all.items[0].item->percent;
      fputs ("<tr><td>", out);
      write_name (memory, out, it, it - all.items);
      fprintf (out,
               "<td class='time wide'>%.4f<td class=time>%.1f%%"
               "<td><div class='bar %s' style='width: %.1f%%'></div>"
               "<td class=wide>%s\n",
               it->item->place.seconds, it->item->percent, colour (it->item),
               most > 0 ? 100 * it->item->percent / most : 0,
               escape (memory, it->reason));
    }
  fputs ("</table>\n", out);
}

static void
write_source (arena *memory, FILE *out, const account *it)
{
  if (it->source.count == 0)
    return;
  fputs ("<pre>", out);
  VEC_FOR_EACH (line, it->source)
    {
      bool marked = line->number && line->number == it->reason_line;
      fprintf (out, "<i>%5.0u  </i>%s%s%s\n", line->number,
               marked ? "<mark>" : "", escape (memory, line->text),
               marked ? "</mark>" : "");
    }
  fputs ("</pre>\n", out);
}

static void
write_details (arena *memory, FILE *out, const account *it, ptrdiff_t rank)
{
  fprintf (out,
           "<h2 id=r%td><i class='key %s'></i>%s <small>%s, %.1f%%</small>"
           "</h2>\n",
           rank, colour (it->item), escape (memory, it->name),
           escape (memory, it->where), it->item->percent);
  VEC_FOR_EACH (each, it->remarks)
    {
      fputs ("<p class=remark>", out);
      if (*each->label)
        fprintf (out, "<b>%s:</b> ", escape (memory, each->label));
      fprintf (out, "%s\n", escape (memory, each->text));
    }
  write_source (memory, out, it);
}

void
report_write_html (arena *memory, FILE *out, const char *summary, accounts all)
{
  fprintf (out, "%s<p>%s\n%s", head, escape (memory, summary), legend);
  write_chart (memory, out, all);
  VEC_FOR_EACH (it, all)
    if (it->remarks.count)
      write_details (memory, out, it, it - all.items);
  fputs ("</html>\n", out);
}
