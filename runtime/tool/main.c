/* The `davit' command: finds the subcommand and runs it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "config.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "tool/command.h"

static const struct command
{
  const char *name, *summary;
  int (*run) (int argc, char **argv);
} commands[] = {
#define COMMAND(name, summary) { #name, summary, command_##name },
#include "tool/commands.def"
#undef COMMAND
  { NULL, NULL, NULL },
};

arena *
command_arena (void)
{
  static arena *memory;
  if (!memory)
    memory = arena_new ();
  return memory;
}

static void
complain (const char *format, va_list arguments)
{
  fflush (stdout);
  fputs ("davit: ", stderr);
  vfprintf (stderr, format, arguments);
  fputc ('\n', stderr);
}

int
fail (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  complain (format, arguments);
  va_end (arguments);
  return STATUS_FAILED;
}

int
fail_usage (const char *command, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  complain (format, arguments);
  va_end (arguments);
  fprintf (stderr, "Try 'davit %s%s--help'.\n", command ? command : "",
           command ? " " : "");
  return STATUS_USAGE;
}

static int
list_commands (void)
{
  puts ("Usage: davit COMMAND [ARGUMENT]...\n"
        "Look into programs built with Davit, and look after its caches.\n");
  for (const struct command *command = commands; command->name; command++)
    printf ("  %-9s %s\n", command->name, command->summary);
  puts ("\nEach command takes --help and --version.");
  return STATUS_OK;
}

static int
run_command (int argc, char **argv)
{
  for (const struct command *command = commands; command->name; command++)
    if (strcmp (command->name, argv[0]) == 0)
      return command->run (argc, argv);
  return fail_usage (NULL, "unknown command '%s'", argv[0]);
}

int
command_help (int argc, char **argv)
{
  if (argc < 2 || strcmp (argv[1], "--help") == 0)
    return list_commands ();
  return run_command (2, (char *[]){ argv[1], "--help", NULL });
}

static int
dispatch (int argc, char **argv)
{
  if (argc < 2)
    return fail_usage (NULL, "no command given");
  if (strcmp (argv[1], "--help") == 0)
    return list_commands ();
  for (int i = 1; i < argc && strcmp (argv[i], "--") != 0; i++)
    if (strcmp (argv[i], "--version") == 0)
      {
        puts ("davit " PACKAGE_VERSION);
        return STATUS_OK;
      }
  return run_command (argc - 1, argv + 1);
}

int
main (int argc, char **argv)
{
  int status = dispatch (argc, argv);
  if (fflush (stdout) != 0 || ferror (stdout))
    return fail ("cannot write the output: %s", strerror (errno));
  return status;
}
