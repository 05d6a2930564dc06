/* `davit tune': builds a project with the variants that make it faster.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each stage builds the project anew, and tells davit-gcc how through the
   environment.  */

#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/compiler.h"
#include "abi/path.h"
#include "support/store.h"
#include "tool/command.h"
#include "tool/job.h"
#include "tool/programs.h"
#include "tool/ranking.h"
#include "tool/winners.h"

static const char help[]
    = "Usage: davit tune --build COMMAND --run COMMAND [OPTION]...\n"
      "Measure which loops of a project gain, list them in a profile, and "
      "build "
      "the\nproject with their variants linked in.\n\n"
      "  --build COMMAND   builds all of it afresh, with $CC: 'make -B'\n"
      "  --run COMMAND     runs a typical job, best of a second or more\n"
      "  -o, --output FILE the profile, if not " PROFILE_NAME "\n"
      "  --cpu LEVEL       variants for LEVEL, not for all; may be repeated\n"
      "  --cuda            also for NVIDIA GPUs, as PTX\n"
      "  --no-jit          the result never compiles at run time\n"
      "  --ignore PATTERN  lines of output that match may differ\n"
      "  --quick           do not try what \"relaxed\" would add\n";

enum
{
  TIMED_RUNS = 3,
  /* The first three compile.  */
  WARMING_RUNS = 4,
  RELAXED_RUNS = 3,
  SHOWN_ITEMS = 5
};

/* A smaller speed-up may be noise.  */
static const double least_speed_up = 1.03;

typedef struct tuning
{
  arena *memory;
  job job;
  const char *output;
  bool is_quick;
  profile profile;
  run_report exact, relaxed;
  double plain_seconds, exact_seconds, relaxed_seconds, tuned_seconds;
} tuning;

/* The environment.  */

static const char *
own_path (const tuning *self, const char *name)
{
  return arena_printf (self->memory, "%s/%s", self->job.directory, name);
}

static void
extend_variable (arena *memory, const char *name, const char *separator,
                 const char *more)
{
  const char *value = davit_variable (name);
  setenv (name,
          value ? arena_printf (memory, "%s%s%s", value, separator, more)
                : more,
          1);
}

/* A makefile's own CC yields only to MAKEFLAGS.  ccache may stand ahead of
   davit-gcc, where it would not see the stages differ.  */
static void
prepare_environment (arena *memory)
{
  extend_variable (memory, "PATH", ":", own_directory (memory));
  extend_variable (memory, "MAKEFLAGS", " ", "CC=davit-gcc CXX=davit-g++");
  setenv ("CC", "davit-gcc", 1);
  setenv ("CXX", "davit-g++", 1);
  setenv ("CCACHE_DISABLE", "1", 1);
  unsetenv ("DAVIT_REPORT");
}

/* Stages.  */

static void
announce (const char *stage)
{
  printf ("%-32s", stage);
  fflush (stdout);
}

/* With the regions of LISTED, or with all if that is null.  */
static bool
build (tuning *self, const char *stage, const profile *listed)
{
  const char *path = own_path (self, PROFILE_NAME);
  announce (stage);
  setenv ("DAVIT_PROFILE", listed ? path : "off", 1);
  if ((listed && !winners_write (self->memory, listed, path))
      || !job_build (&self->job))
    return false;
  fputs ("built", stdout);
  return true;
}

/* Compiles hold parts of this file, and outlive the program.  */
static void
await_compiles (const tuning *self)
{
  int file
      = open (own_path (self, "cache/" DAVIT_LOCK_FILE), O_RDWR | O_CLOEXEC);
  if (file < 0)
    return;
  fcntl (file, F_SETLKW, &(struct flock){ .l_type = F_WRLCK });
  close (file);
}

/* *BEST is the least time.  */
static bool
run (tuning *self, unsigned count, job_check check, double *best)
{
  *best = INFINITY;
  for (unsigned i = 0; i < count; i++)
    {
      double seconds;
      if (!job_run (&self->job, check, &seconds))
        return false;
      printf ("  %.3g s", seconds);
      fflush (stdout);
      *best = fmin (*best, seconds);
      await_compiles (self);
    }
  return true;
}

static bool
run_for_report (tuning *self, job_check check, run_report *report,
                double *best)
{
  const char *folder = own_path (self, "reports");
  double seconds;
  store_remove_tree (folder);
  davit_make_directories (folder, 0700);
  setenv ("DAVIT_REPORT", arena_printf (self->memory, "%s/%%p", folder), 1);
  bool is_sound = run (self, 1, check, &seconds);
  unsetenv ("DAVIT_REPORT");
  *best = fmin (*best, seconds);
  glob_t found = { 0 };
  glob (arena_printf (self->memory, "%s/*", folder), 0, NULL, &found);
  for (size_t i = 0; is_sound && i < found.gl_pathc; i++)
    is_sound = run_report_read (self->memory, found.gl_pathv[i], report);
  globfree (&found);
  putchar ('\n');
  return is_sound;
}

static bool
measure_plain (tuning *self)
{
  if (!build (self, "With plain GCC:", &(profile){ 0 })
      || !run (self, TIMED_RUNS, JOB_IS_REFERENCE, &self->plain_seconds))
    return false;
  putchar ('\n');
  job_print_unsteady (&self->job);
  return true;
}

static bool
measure_exact (tuning *self)
{
  if (!build (self, "With every region:", NULL)
      || !run (self, WARMING_RUNS - 1, JOB_MUST_AGREE, &self->exact_seconds)
      || !run_for_report (self, JOB_MUST_AGREE, &self->exact,
                          &self->exact_seconds))
    return false;
  if (self->exact.processes)
    return true;
  fail ("the job ran no program that has libdavit.  Does the build compile "
        "everything afresh, with $CC or davit-gcc, and without -static?");
  return false;
}

/* It is only advice, so nothing depends on it.  */
static void
measure_relaxed (tuning *self)
{
  const char *flags = davit_variable ("DAVIT_FLAGS");
  flags = arena_strdup (self->memory, flags ? flags : "");
  extend_variable (self->memory, "DAVIT_FLAGS", " ",
                   "-fplugin-arg-davit-relaxed");
  if (!build (self, "With every region, relaxed:", NULL)
      || !run (self, RELAXED_RUNS - 1, JOB_MAY_DIFFER, &self->relaxed_seconds)
      || !run_for_report (self, JOB_MAY_DIFFER, &self->relaxed,
                          &self->relaxed_seconds))
    self->relaxed_seconds = INFINITY;
  setenv ("DAVIT_FLAGS", flags, 1);
}

/* As on a machine that has neither compiler nor cache.  */
static bool
measure_tuned (tuning *self)
{
  unsigned count = self->profile.regions.count;
  if (!build (self,
              arena_printf (self->memory, "With %u region%s, linked in:",
                            count, plural (count)),
              &self->profile))
    return false;
  setenv ("DAVIT_JIT", "off", 1);
  setenv ("DAVIT_CACHE", own_path (self, "no-cache"), 1);
  bool has_run = run (self, TIMED_RUNS, JOB_MUST_AGREE, &self->tuned_seconds);
  putchar ('\n');
  return has_run;
}

/* Words.  */

static const item *
counterpart (const ranking *among, const item *wanted)
{
  VEC_FOR_EACH (it, among->items)
    if (it->place.line == wanted->place.line
        && strcmp (it->place.function, wanted->place.function) == 0
        && strcmp (it->place.file, wanted->place.file) == 0)
      return it;
  return NULL;
}

static void
print_item (const item *it, const char *what)
{
  printf ("  %s at %s:%u%s\n", it->place.function, it->place.file,
          it->place.line, what);
}

static void
print_winners (const tuning *self, const ranking *exact)
{
  unsigned shown = 0;
  VEC_FOR_EACH (it, exact->items)
    if (item_saving (it) > self->plain_seconds / 100 && shown++ < SHOWN_ITEMS)
      print_item (it, arena_printf (self->memory,
                                    " is %.1f times as fast, and saves %.3g s",
                                    it->region.speed_up, item_saving (it)));
}

static void
print_relaxed (const tuning *self, const ranking *exact)
{
  double best = fmin (fmin (self->exact_seconds, self->tuned_seconds),
                      self->plain_seconds);
  if (self->relaxed_seconds * least_speed_up > best)
    {
      puts ("\"relaxed\" would add nothing.");
      return;
    }
  printf ("\"relaxed\", which changes the last bits of floats, would take "
          "%.2f s.\n",
          self->relaxed_seconds);
  ranking relaxed = ranking_make (self->memory, &self->relaxed);
  unsigned shown = 0;
  VEC_FOR_EACH (it, exact->items)
    {
      const item *other = it->place.line ? counterpart (&relaxed, it) : NULL;
      double saved = it->place.seconds - (other ? other->place.seconds : 0);
      if (it->place.line
          && saved > (best - self->relaxed_seconds) / SHOWN_ITEMS
          && shown++ < SHOWN_ITEMS)
        print_item (it,
                    arena_printf (self->memory, " would save %.3g s", saved));
    }
}

static void
print_outcome (const tuning *self)
{
  ranking exact = ranking_make (self->memory, &self->exact);
  if (self->profile.regions.count)
    {
      printf ("\nThe job took %.3g s and now takes %.3g s: %.2f times as "
              "fast, with "
              "the same output.\n",
              self->plain_seconds, self->tuned_seconds,
              self->plain_seconds / self->tuned_seconds);
      print_winners (self, &exact);
    }
  else
    puts ("\nNothing gains, so the project is built as plain GCC builds it.");
  if (!self->is_quick)
    print_relaxed (self, &exact);
  printf (
      "Keep %s with the source: davit-gcc will build this again from it.\n",
      self->output);
}

static bool
tune (tuning *self)
{
  setenv ("DAVIT_CACHE", own_path (self, "cache"), 1);
  if (!measure_plain (self) || !measure_exact (self))
    return false;
  if (!self->is_quick)
    measure_relaxed (self);
  self->tuned_seconds = INFINITY;
  winners_choose (self->memory, &self->exact, &self->profile);
  if (self->profile.regions.count && !measure_tuned (self))
    return false;
  if (self->tuned_seconds * least_speed_up > self->plain_seconds)
    {
      self->profile.regions.count = 0;
      if (!build (self, "With plain GCC again:", &self->profile))
        return false;
      putchar ('\n');
    }
  if (!winners_write (self->memory, &self->profile, self->output))
    return false;
  print_outcome (self);
  return true;
}

int
command_tune (int argc, char **argv)
{
  arena *memory = command_arena ();
  tuning self = { memory, { .memory = memory }, .output = PROFILE_NAME };
  const char *pattern = NULL;
  bool no_jit = false;
  regex_t ignored;
  const option_spec specs[]
      = { { "build", .value = &self.job.build },
          { "run", .value = &self.job.run },
          { "output", .value = &self.output, .letter = 'o' },
          { "cpu", .values = &self.profile.cpus },
          { "cuda", .given = &self.profile.cuda },
          { "no-jit", .given = &no_jit },
          { "ignore", .value = &pattern },
          { "quick", .given = &self.is_quick },
          { 0 } };
  words rest = parse_options (memory, argc, argv, specs,
                              help_with_levels (memory, help));
  if (rest.count)
    return fail_usage (argv[0], "unexpected '%s'; put a command in quotes",
                       rest.items[0]);
  if (!self.job.build || !self.job.run)
    return fail_usage (argv[0], "--build and --run are required");
  VEC_FOR_EACH (cpu, self.profile.cpus)
    require_level (argv[0], *cpu);
  if (!find_compiler (memory))
    return fail ("davit-jit is not installed; try `davit doctor'");
  if (pattern
      && regcomp (&ignored, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE)
             != 0)
    return fail_usage (argv[0], "'%s' is not a regular expression", pattern);
  self.job.ignored = pattern ? &ignored : NULL;
  self.profile.jit = !no_jit;
  self.job.directory = make_temporary_directory (memory);
  bool is_tuned = false;
  if (self.job.directory)
    {
      prepare_environment (memory);
      is_tuned = tune (&self);
      store_remove_tree (self.job.directory);
    }
  if (pattern)
    regfree (&ignored);
  return is_tuned ? STATUS_OK
                  : fail ("no profile was written, and the project "
                          "needs building afresh");
}
