/* The source lines of a region.
   SPDX-License-Identifier: GPL-3.0-or-later

   A report gives only where a region starts.  Its end is found from the
   indentation, which is all that a reader goes by too.  */

#include "tool/excerpt.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum
{
  TAB_COLUMNS = 8,
  FIRST_LINES = 20,
  CONTEXT_LINES = 2
};

/* LINE with no tabs, no end, and nothing that a terminal would obey.  */
static const char *
printable (arena *memory, const char *line)
{
  char *text = arena_alloc (memory, strlen (line) * TAB_COLUMNS + 1);
  for (size_t column = 0; *line; line++)
    if (*line == '\t')
      do
        text[column++] = ' ';
      while (column % TAB_COLUMNS);
    else if ((unsigned char)*line >= ' ')
      text[column++] = *line;
  return text;
}

static size_t
indentation (const char *text)
{
  return strspn (text, " ");
}

/* Whether TEXT may be part of a loop that is indented by DEPTH.  */
static bool
continues (const char *text, size_t depth)
{
  size_t own = indentation (text);
  return own > depth || !text[own] || text[own] == '#'
         || (own == depth && strchr ("{}", text[own]));
}

static excerpt
read_loops (arena *memory, FILE *file, unsigned first, unsigned marked)
{
  excerpt lines = { 0 };
  char *line = NULL;
  size_t size = 0;
  for (unsigned number = 1; getline (&line, &size, file) >= 0; number++)
    if (number >= first)
      {
        const char *text = printable (memory, line);
        if (lines.count && number > marked
            && !continues (text, indentation (lines.items[0].text)))
          break;
        VEC_PUSH (memory, lines, (excerpt_line){ number, text });
      }
  free (line);
  while (lines.count && !*lines.items[lines.count - 1].text)
    lines.count--;
  return lines;
}

static excerpt
abridge (arena *memory, excerpt lines, unsigned marked)
{
  excerpt kept = { 0 };
  VEC_FOR_EACH (line, lines)
    if (kept.count < FIRST_LINES
        || llabs ((long long)line->number - marked) <= CONTEXT_LINES)
      VEC_PUSH (memory, kept, *line);
    else if (kept.items[kept.count - 1].number)
      VEC_PUSH (memory, kept, (excerpt_line){ 0, "..." });
  return kept;
}

excerpt
excerpt_read (arena *memory, const char *path, unsigned first, unsigned marked)
{
  struct stat status;
  FILE *file = stat (path, &status) == 0 && S_ISREG (status.st_mode)
                   ? fopen (path, "re")
                   : NULL;
  if (!file)
    return (excerpt){ 0 };
  excerpt lines = read_loops (memory, file, first, marked);
  fclose (file);
  return abridge (memory, lines, marked);
}
