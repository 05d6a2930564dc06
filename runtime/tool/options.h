/* Reading a subcommand's options.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_OPTIONS_H
#define DAVIT_TOOL_OPTIONS_H

#include <stdbool.h>

#include "support/arena.h"

typedef VEC (const char *) words;

/* The option --NAME.  One of the three is set: it is a switch, it takes a
   value, or it may be repeated.  */
typedef struct option_spec
{
  const char *name;
  bool *given;
  const char **value;
  words *values;
  char letter; /* Its short form, if it has one.  */
} option_spec;

/* Reads ARGV by SPECS, which end with an empty one, and returns the operands.
   It exits after --help, for which it prints HELP, and after a mistake.  */
words parse_options (arena *, int argc, char **argv, const option_spec *specs,
                     const char *help);

/* HELP, followed by the CPU levels that its LEVEL stands for.  */
const char *help_with_levels (arena *, const char *help);

/* Exits, as after a wrong use of COMMAND, unless a CPU level has NAME.  */
void require_level (const char *command, const char *name);

#endif
