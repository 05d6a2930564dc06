/* The source lines of a region.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_EXCERPT_H
#define DAVIT_TOOL_EXCERPT_H

#include "support/arena.h"

typedef struct excerpt_line
{
  unsigned number; /* Zero where lines are left out.  */
  const char *text;
} excerpt_line;

typedef VEC (excerpt_line) excerpt;

/* The loop that starts at line FIRST of the file at PATH, and those after it
   down to the line MARKED.  Of a long run it keeps the start and the lines
   around MARKED.  It is empty if the file is not at hand.  */
excerpt excerpt_read (arena *, const char *path, unsigned first,
                      unsigned marked);

#endif
