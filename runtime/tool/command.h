/* What the subcommands of `davit' share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_COMMAND_H
#define DAVIT_TOOL_COMMAND_H

#include <stdint.h>

#include "support/arena.h"

/* The exit codes.  */
enum
{
  STATUS_OK,
  STATUS_FAILED,
  STATUS_USAGE
};

/* A command gets its own name in ARGV[0], answers --help, and returns an exit
   code.  */
#define COMMAND(name, summary) int command_##name (int argc, char **argv);
#include "tool/commands.def"
#undef COMMAND

/* Memory that lasts until the command ends.  */
arena *command_arena (void);

/* The ending of a noun after COUNT.  */
static inline const char *
plural (uint64_t count)
{
  return count == 1 ? "" : "s";
}

/* Prints "davit: MESSAGE" on stderr, and returns STATUS_FAILED.  */
int fail (const char *format, ...) __attribute__ ((format (printf, 1, 2)));

/* The same for a wrong use of COMMAND, or of `davit' itself if that is null,
   with a pointer to its help.  Returns STATUS_USAGE.  */
int fail_usage (const char *command, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

#endif
