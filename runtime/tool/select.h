/* What the actions of `davit select' share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_SELECT_H
#define DAVIT_TOOL_SELECT_H

#include "select/program.h"
#include "tool/elf-file.h"

/* What the command line gave.  */
typedef struct select_job
{
  arena *memory;
  FILE *out;
  const char *name;        /* For `why'.  */
  VEC (selection *) parts; /* One for each selection file.  */
  selection *chosen;       /* Their merge.  */
  elf_files binaries;
  program *whole; /* What the binaries hold.  */
} select_job;

/* Each returns an exit code.  */
int select_check (select_job *);
int select_why (select_job *);
int select_size (select_job *);
int select_graph (select_job *);

/* Adds BINARY's symbols to WHOLE.  Returns null, or a message.  */
const char *select_read_binary (program *whole, const elf_file *binary);

/* Prints the operators and classes of BINARY on stdout, for `davit inspect'.
   Returns null, or a message.  */
const char *select_list_operators (arena *, const elf_file *binary);

/* What the tests in WHOLE ask: from each tag to a name_map of its dtypes, and
   the features.  The values of the inner maps are program_test.  */
typedef struct select_questions
{
  name_map dtypes, features;
} select_questions;

select_questions select_find_questions (const program *whole);

/* "; did you mean 'X'?" if KNOWN has an X that is like TYPED, else "".  */
const char *select_suggestion (arena *, const name_map *known,
                               const char *typed);

#endif
