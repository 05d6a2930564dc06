/* Reading a subcommand's options.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "abi/cpu.h"
#include "tool/command.h"

/* What getopt_long returns, beside its own ':' and '?'.  */
enum
{
  KNOWN = 0,
  HELP = 1
};

static struct option *
getopt_table (arena *memory, const option_spec *specs)
{
  size_t count = 0;
  while (specs[count].name)
    count++;
  struct option *table = ARENA_ARRAY (memory, struct option, count + 2);
  for (size_t i = 0; i < count; i++)
    table[i]
        = (struct option){ specs[i].name,
                           specs[i].given ? no_argument : required_argument,
                           NULL, KNOWN };
  table[count] = (struct option){ "help", no_argument, NULL, HELP };
  return table;
}

static const char *
getopt_letters (arena *memory, const option_spec *specs)
{
  const char *letters = ":";
  for (; specs->name; specs++)
    if (specs->letter)
      letters = arena_printf (memory, "%s%c%s", letters, specs->letter,
                              specs->given ? "" : ":");
  return letters;
}

static const option_spec *
find_letter (const option_spec *specs, int letter)
{
  while (specs->name && specs->letter != letter)
    specs++;
  return specs->name ? specs : NULL;
}

static void
take (arena *memory, const option_spec *spec)
{
  if (spec->given)
    *spec->given = true;
  else if (spec->value)
    *spec->value = optarg;
  else
    VEC_PUSH (memory, *spec->values, optarg);
}

words
parse_options (arena *memory, int argc, char **argv, const option_spec *specs,
               const char *help)
{
  const struct option *table = getopt_table (memory, specs);
  const char *letters = getopt_letters (memory, specs);
  for (int found, index;
       (found = getopt_long (argc, argv, letters, table, &index)) >= 0;)
    if (found == KNOWN)
      take (memory, &specs[index]);
    else if (find_letter (specs, found))
      take (memory, find_letter (specs, found));
    else if (found == HELP)
      exit (fputs (help, stdout) < 0 ? STATUS_FAILED : STATUS_OK);
    else if (found == ':')
      exit (fail_usage (argv[0], "'%s' needs a value", argv[optind - 1]));
    else if (optopt > HELP)
      exit (fail_usage (argv[0], "unknown option '-%c'", optopt));
    else
      exit (fail_usage (argv[0], "unknown option '%s'", argv[optind - 1]));

  words operands = { 0 };
  while (optind < argc)
    VEC_PUSH (memory, operands, argv[optind++]);
  return operands;
}

static const char *
levels (arena *memory)
{
  const char *list = "";
  for (int level = 0; davit_cpu_name (level); level++)
    list = arena_printf (memory, "%s %s", list, davit_cpu_name (level));
  return list;
}

const char *
help_with_levels (arena *memory, const char *help)
{
  return arena_printf (memory, "%s\nLEVEL is one of:%s\n", help,
                       levels (memory));
}

void
require_level (const char *command, const char *name)
{
  if (davit_cpu_find (name) < 0)
    exit (fail_usage (command, "unknown CPU level '%s'; there are:%s", name,
                      levels (command_arena ())));
}
