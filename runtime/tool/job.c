/* Running the user's build and job, and comparing what the job puts out.
   SPDX-License-Identifier: GPL-3.0-or-later

   An output is kept as a hash of each line, so that one line with a time in it
   does not spoil the check of the rest.  */

#include "tool/job.h"

#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "tool/command.h"
#include "tool/programs.h"

#define STANDARD_OUTPUT "the standard output"

enum
{
  SHOWN_CHARACTERS = 70
};

/* No line has this hash.  */
static const uint32_t any_line = 0;

typedef struct output
{
  VEC (uint32_t) lines;
  bool is_unsteady; /* Its length, or whether there is one, varies.  */
  unsigned last_run;
} output;

/* One run's check.  */
typedef struct checker
{
  job *job;
  job_check check;
  unsigned run;
  bool has_failed;
} checker;

/* Commands.  */

static const char *
own_file (const job *self, const char *name)
{
  return arena_printf (self->memory, "%s/%s", self->directory, name);
}

static int
open_afresh (const char *path)
{
  return open (path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC,
               0600);
}

/* Its standard output goes to the file NAME.  */
static bool
run_shell (const job *self, const char *command, const char *name)
{
  const char *log = own_file (self, "log");
  int files[] = { open ("/dev/null", O_RDONLY | O_CLOEXEC),
                  open_afresh (own_file (self, name)), open_afresh (log) };
  int status = run_redirected ((const char *[]){ "sh", "-c", command, NULL },
                               files[0], files[1], files[2]);
  for (size_t i = 0; i < sizeof files / sizeof *files; i++)
    close (files[i]);
  if (status == 0)
    return true;
  putchar ('\n');
  run_redirected ((const char *[]){ "tail", "-n", "20", log, NULL }, -1,
                  STDERR_FILENO, -1);
  if (status < 0)
    fail ("`%s' was killed", command);
  else
    fail ("`%s' ended with status %d", command, status);
  return false;
}

bool
job_build (const job *self)
{
  return run_shell (self, self->build, "log");
}

/* Outputs.  */

static uint32_t
hash_line (const job *self, const char *line, size_t length)
{
  if (self->ignored && regexec (self->ignored, line, 0, NULL, 0) == 0)
    return any_line + 1;
  uint32_t hash = (uint32_t)XXH3_64bits (line, length);
  return hash == any_line ? any_line + 2 : hash;
}

static void
differ (checker *self, output *expected, const char *name, const char *how)
{
  if (self->check == JOB_IS_REFERENCE)
    expected->is_unsteady = true;
  if (expected->is_unsteady || self->has_failed)
    return;
  self->has_failed = true;
  putchar ('\n');
  fail ("%s is not what plain GCC's build gave: %s", name, how);
}

static const char *
describe_line (arena *memory, unsigned number, const char *line)
{
  int length = 0;
  while (length < SHOWN_CHARACTERS && line[length] >= ' '
         && line[length] <= '~')
    length++;
  return arena_printf (memory, "line %u starts '%.*s'", number + 1, length,
                       line);
}

static void
check_output (checker *self, const char *name, const char *path)
{
  job *owner = self->job;
  bool is_first = self->check == JOB_IS_REFERENCE && owner->references == 0;
  output *expected
      = name_map_ensure (owner->memory, &owner->expected,
                         arena_strdup (owner->memory, name), sizeof (output));
  FILE *file = fopen (path, "re");
  char *line = NULL;
  size_t room = 0;
  unsigned number = 0;
  for (ssize_t length; file && (length = getline (&line, &room, file)) >= 0;
       number++)
    {
      uint32_t hash = hash_line (owner, line, (size_t)length);
      uint32_t *known = number < expected->lines.count
                            ? &expected->lines.items[number]
                            : NULL;
      if (is_first)
        VEC_PUSH (owner->memory, expected->lines, hash);
      else if (known && *known != hash && self->check == JOB_IS_REFERENCE)
        *known = any_line;
      else if (known && *known != hash && *known != any_line
               && !self->has_failed)
        differ (self, expected, name,
                describe_line (owner->memory, number, line));
    }
  free (line);
  if (file)
    fclose (file);
  if (number != expected->lines.count)
    differ (self, expected, name, "it has another length");
  expected->last_run = self->run;
}

static bool
is_later (struct timespec first, struct timespec second)
{
  return first.tv_sec != second.tv_sec ? first.tv_sec > second.tv_sec
                                       : first.tv_nsec > second.tv_nsec;
}

static void
check_files (checker *self, struct timespec start)
{
  struct stat own = { 0 }, printed = { 0 }, errors = { 0 };
  stat (self->job->directory, &own);
  fstat (STDOUT_FILENO, &printed);
  fstat (STDERR_FILENO, &errors);
  FTS *tree = fts_open ((char *[]){ ".", NULL },
                        FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
  for (FTSENT *it; tree && (it = fts_read (tree));)
    {
      ino_t number = it->fts_statp->st_ino;
      if (it->fts_info == FTS_D && number == own.st_ino
          && it->fts_statp->st_dev == own.st_dev)
        fts_set (tree, it, FTS_SKIP);
      else if (it->fts_info == FTS_F
               && is_later (it->fts_statp->st_ctim, start)
               && number != printed.st_ino && number != errors.st_ino)
        check_output (self, it->fts_path, it->fts_path);
    }
  if (tree)
    fts_close (tree);
}

/* A moment after all that has been written, and before all that will be.  A
   file's times come from a clock that ticks.  */
static struct timespec
dividing_moment (void)
{
  struct timespec moment, later;
  clock_gettime (CLOCK_REALTIME, &moment);
  do
    {
      usleep (1000);
      clock_gettime (CLOCK_REALTIME_COARSE, &later);
    }
  while (!is_later (later, moment));
  return moment;
}

static double
clock_seconds (void)
{
  struct timespec time;
  clock_gettime (CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

bool
job_run (job *self, job_check check, double *seconds)
{
  static unsigned runs;
  struct timespec start = dividing_moment ();
  *seconds = -clock_seconds ();
  bool has_run = run_shell (self, self->run, "output");
  *seconds += clock_seconds ();
  if (!has_run || check == JOB_MAY_DIFFER)
    return has_run;

  checker checking = { self, check, ++runs, false };
  check_output (&checking, STANDARD_OUTPUT, own_file (self, "output"));
  check_files (&checking, start);
  VEC_FOR_EACH (entry, self->expected.entries)
    if (((output *)entry->value)->last_run != runs)
      differ (&checking, entry->value, entry->name, "it was not written");
  self->references += check == JOB_IS_REFERENCE;
  return !checking.has_failed;
}

void
job_print_unsteady (const job *self)
{
  VEC_FOR_EACH (entry, self->expected.entries)
    {
      const output *expected = entry->value;
      unsigned count = 0;
      VEC_FOR_EACH (line, expected->lines)
        count += *line == any_line;
      if (expected->is_unsteady)
        printf ("  Not compared, since it varies by itself: %s.\n",
                entry->name);
      else if (count)
        printf (
            "  Not compared, since they vary by themselves: %u of %u lines "
            "of %s.\n",
            count, expected->lines.count, entry->name);
    }
}
