/* Running other programs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_PROGRAMS_H
#define DAVIT_TOOL_PROGRAMS_H

#include "abi/entry.h"
#include "tool/parts.h"

/* Runs COMMAND, from PATH, on the standard input INPUT unless that is
   negative.  Returns its exit code, or -1 if it did not start or was
   killed.  */
int run_program (const char *const *command, int input);

/* The same, with its standard output and error going to OUTPUT and ERRORS.  */
int run_redirected (const char *const *command, int input, int output,
                    int errors);

/* Has davit-jit make the entry for KEY in the directory CACHE, with one more
   OPTION unless that is null.  Returns the
   entry's path, and fills in ENTRY; or says what failed, and returns null.  */
const char *compile_entry (arena *, const struct davit_key *key,
                           const char *cache, const char *option,
                           struct davit_entry *entry);

/* A new private directory, or null after saying why.  */
const char *make_temporary_directory (arena *);

#endif
