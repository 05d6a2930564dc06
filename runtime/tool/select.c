/* `davit select': its command line, and the actions that write selections.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/select.h"

#include <errno.h>
#include <stdlib.h>

#include "tool/command.h"
#include "tool/options.h"

/* Merging entry by entry can give an overload an entry of its own, which then
   overrules the base that made it a root.  */
static void
warn_of_lost_roots (const select_job *job)
{
  VEC_FOR_EACH (listed, job->chosen->operators.entries)
    VEC_FOR_EACH (part, job->parts)
      if (!selection_is_root (job->chosen, listed->name)
          && selection_is_root (*part, listed->name))
        fail ("warning: '%s' is a root by %s, but no longer after the merge",
              listed->name,
              select_place_text (
                  job->memory, selection_entry (*part, listed->name)->place));
}

static int
select_merge (select_job *job)
{
  warn_of_lost_roots (job);
  return selection_write (job->chosen, job->out) ? STATUS_OK
                                                 : fail ("out of memory");
}

static int
select_from_list (select_job *job)
{
  VEC_FOR_EACH (part, job->parts)
    if (!(*part)->was_list)
      return fail ("%s: not a list of names; 'merge' reads every form",
                   (*part)->file);
  return select_merge (job);
}

static int
select_closure (select_job *job)
{
  program_close (job->whole, job->chosen);
  return select_merge (job);
}

enum need
{
  NEVER,
  MAY,
  MUST
};

static const struct action
{
  const char *name, *arguments, *summary;
  int (*run) (select_job *);
  enum need selections, binaries;
} actions[] = {
  { "merge", "SELECTION...", "Unite selections and traces", select_merge, MUST,
    NEVER },
  { "from-list", "LIST...", "Turn lists of names into a selection",
    select_from_list, MUST, NEVER },
  { "closure", "SELECTION... OBJECT...", "Add what kept code uses",
    select_closure, MUST, MUST },
  { "check", "SELECTION... [BINARY...]", "Find names that match nothing",
    select_check, MUST, MAY },
  { "why", "NAME SELECTION... [BINARY...]", "Say why NAME is kept, or is not",
    select_why, MUST, MAY },
  { "size", "BINARY...", "List the bytes of each operator", select_size, NEVER,
    MUST },
  { "graph", "[SELECTION...] BINARY...", "Draw their calls, for Graphviz",
    select_graph, MAY, MUST },
  { NULL, NULL, NULL, NULL, NEVER, NEVER },
};

static const char *
help_text (arena *memory)
{
  const char *rows = "";
  for (const struct action *action = actions; action->name; action++)
    rows = arena_printf (memory, "%s  %-9s %-29s  %s\n", rows, action->name,
                         action->arguments, action->summary);
  return arena_printf (
      memory,
      "Usage: davit select ACTION [-o FILE] ARGUMENT...\n"
      "Work with the files that say which operators to build.\n\n%s\n"
      "  -o, --output FILE  write to FILE, which may be one of the inputs\n\n"
      "A BINARY is an object, an archive, a library or a program.\n"
      "The SELECTION '-' is the standard input.\n",
      rows);
}

static int
read_selection (select_job *job, const char *path)
{
  select_error error;
  selection *part = selection_read (
      job->memory, strcmp (path, "-") == 0 ? "/dev/stdin" : path, &error);
  if (!part)
    return fail ("%s: %s", select_place_text (job->memory, error.place),
                 error.cause);
  VEC_PUSH (job->memory, job->parts, part);
  selection_merge (job->chosen, part);
  return STATUS_OK;
}

static int
read_input (select_job *job, const struct action *action, const char *path)
{
  if (action->selections != NEVER && !elf_is_binary (path))
    return read_selection (job, path);
  if (action->binaries == NEVER)
    return fail ("%s: a binary, but '%s' takes only selections", path,
                 action->name);
  const char *problem = elf_read (job->memory, path, &job->binaries);
  return problem ? fail ("%s", problem) : STATUS_OK;
}

static int
read_inputs (select_job *job, const struct action *action, words operands)
{
  for (unsigned i = 1; i < operands.count; i++)
    if (i == 1 && action->run == select_why)
      job->name = operands.items[i];
    else if (read_input (job, action, operands.items[i]) != STATUS_OK)
      return STATUS_FAILED;
  if ((action->selections == MUST && !job->parts.count)
      || (action->binaries == MUST && !job->binaries.count))
    return fail_usage ("select", "'%s' takes %s", action->name,
                       action->arguments);

  VEC_FOR_EACH (binary, job->binaries)
    {
      const char *problem = select_read_binary (job->whole, binary);
      if (problem)
        return fail ("%s", problem);
    }
  if (job->binaries.count && !job->whole->entries.count
      && action->run != select_check)
    return fail ("%s%s: no operators; was the plugin used?",
                 job->binaries.items[0].name,
                 job->binaries.count > 1 ? " and the rest" : "");
  return STATUS_OK;
}

static int
save (const char *path, const char *text)
{
  FILE *file = fopen (path, "we");
  bool written = file && fputs (text, file) != EOF;
  if ((file && fclose (file) != 0) || !written)
    return fail ("%s: %s", path, strerror (errno));
  return STATUS_OK;
}

/* A failure leaves OUTPUT as it was.  */
static int
run_into (select_job *job, const struct action *action, const char *output)
{
  char *text = NULL;
  size_t size;
  job->out = open_memstream (&text, &size);
  if (!job->out)
    return fail ("out of memory");
  int status = action->run (job);
  if (fclose (job->out) != 0)
    status = fail ("out of memory");
  else if (output && status == STATUS_OK)
    status = save (output, text);
  else
    fputs (text, stdout);
  free (text);
  return status;
}

int
command_select (int argc, char **argv)
{
  arena *memory = command_arena ();
  const char *output = NULL;
  const option_spec specs[]
      = { { "output", .value = &output, .letter = 'o' }, { 0 } };
  words operands
      = parse_options (memory, argc, argv, specs, help_text (memory));
  if (operands.count == 0)
    return fail_usage (argv[0], "no action given");
  const struct action *action = actions;
  while (action->name && strcmp (action->name, operands.items[0]) != 0)
    action++;
  if (!action->name)
    return fail_usage (argv[0], "unknown action '%s'", operands.items[0]);

  select_job job = { .memory = memory,
                     .chosen = selection_new (memory),
                     .whole = program_new (memory) };
  int status = read_inputs (&job, action, operands);
  return status == STATUS_OK ? run_into (&job, action, output) : status;
}
