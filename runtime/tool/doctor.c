/* `davit doctor': checks the installation from end to end.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/compiler.h"
#include "abi/cpu.h"
#include "abi/path.h"
#include "support/store.h"
#include "tool/command.h"
#include "tool/programs.h"
#include "tool/report-words.h"

static const char help[]
    = "Usage: davit doctor [--cc COMPILER]\n"
      "Check the installation by building and running a small kernel, and "
      "say\nhow to fix what is wrong.\n\n"
      "  --cc COMPILER  the GCC to try, not the one that Davit was built "
      "for\n";

static const char sample[]
    = "static float a[1 << 16];\n"
      "__attribute__ ((davit_kernel, noipa)) void\n"
      "sample (int n, float *p)\n"
      "{ for (int i = 0; i < n; i++) p[i] = p[i] * 2 + i; }\n"
      "int main (void) { sample (1 << 16, a); return a[999] != 999; }\n";

typedef struct checkup
{
  arena *arena;
  const char *cc, *plugin, *library, *directory;
  int problems;
} checkup;

static bool
fine (const char *subject, const char *finding)
{
  printf ("ok       %s: %s\n", subject, finding);
  return true;
}

static bool
problem (checkup *self, const char *subject, const char *finding,
         const char *remedy)
{
  printf ("PROBLEM  %s: %s\n         fix: %s\n", subject, finding, remedy);
  self->problems++;
  return false;
}

static void
check_cpu (checkup *self)
{
  const char *cap = davit_variable ("DAVIT_CPU");
  if (cap && davit_cpu_find (cap) < 0)
    problem (self, "DAVIT_CPU", "it names no CPU level, and is ignored",
             arena_printf (self->arena, "unset it, or use a name like %s",
                           davit_cpu_name (davit_cpu_level ())));
  fine ("CPU", davit_cpu_name (davit_cpu_level ()));
}

static void
check_device (checkup *self)
{
  const char *device = davit_variable ("DAVIT_DEVICE");
  if (device && strcmp (device, "auto") != 0 && strcmp (device, "cpu") != 0
      && strcmp (device, "cuda") != 0)
    problem (self, "DAVIT_DEVICE",
             strcmp (device, "off") == 0
                 ? "it is \"off\", so only the original loops run"
                 : "it is none of auto, off, cpu and cuda, and is ignored",
             "unset it");
}

static bool
check_directory (checkup *self, const char *subject, const char *path,
                 bool writable)
{
  const char *flaw;
  free (davit_trusted_directory (path, &flaw));
  if (!flaw && writable && access (path, W_OK) != 0)
    flaw = "cannot be written";
  if (!flaw)
    return fine (subject, path);
  return problem (self, subject,
                  arena_printf (self->arena, "%s %s", path, flaw),
                  "use a directory that only you or root can write "
                  "(chmod go-w), where code may run");
}

/* Packaging tools take entries for libraries, and strip their checksums.  */
static void
check_shipped (checkup *self, const char *subject, const char *path)
{
  if (!check_directory (self, subject, path, false))
    return;
  store_files files = store_list (self->arena, path);
  VEC_FOR_EACH (file, files)
    {
      struct davit_entry entry;
      if (!davit_entry_read (file->path, &entry))
        {
          problem (self, subject,
                   arena_printf (self->arena, "%s is damaged", file->path),
                   "make it again with `davit compile', and do not strip it");
          return;
        }
      free (entry.image);
    }
}

static void
check_caches (checkup *self)
{
  const char *cache = adopt (self->arena, davit_user_cache ());
  if (cache)
    {
      davit_make_directories (cache, 0700);
      check_directory (self, "cache", cache, true);
    }
  else
    problem (self, "cache", "there is none, so every run compiles afresh",
             "set HOME or DAVIT_CACHE");
  const char *list = davit_variable ("DAVIT_CACHE_PATH");
  for (char *rest = list ? arena_strdup (self->arena, list) : NULL; rest;)
    {
      const char *item = strsep (&rest, ":");
      if (*item)
        check_shipped (self, "DAVIT_CACHE_PATH", item);
    }
  const char *system = adopt (
      self->arena,
      realpath (arena_printf (self->arena,
                              "%s/" LIBDIR_FROM_BINDIR "/" DAVIT_SYSTEM_CACHE,
                              own_directory (self->arena)),
                NULL));
  if (system)
    check_shipped (self, "system cache", system);
}

static bool
check_part (checkup *self, const char *subject, const char *path)
{
  return path ? fine (subject, path)
              : problem (self, subject, "it is missing",
                         "install the package that has it, or `make install'");
}

static const char *
temporary (const checkup *self, const char *name)
{
  return arena_printf (self->arena, "%s/%s", self->directory, name);
}

static bool
check_build (checkup *self)
{
  FILE *source = fopen (temporary (self, "sample.c"), "we");
  if (!source || (fputs (sample, source) < 0) | fclose (source))
    return problem (self, "build", "the sample cannot be written",
                    "point TMPDIR at a directory with room");
  const char *command[] = {
    self->cc,
    "-O2",
    arena_printf (self->arena, "-fplugin=%s", self->plugin),
    temporary (self, "sample.c"),
    self->library,
    arena_printf (self->arena, "-Wl,-rpath,%s",
                  directory_of (self->arena, self->library)),
    "-o",
    temporary (self, "sample"),
    NULL,
  };
  if (run_program (command, -1) == 0)
    return fine ("build",
                 arena_printf (self->arena, "%s takes the plugin", self->cc));
  return problem (
      self, "build",
      arena_printf (self->arena, "%s cannot build a kernel", self->cc),
      "use the GCC that the plugin was built for, or build Davit "
      "again for this one");
}

/* What the sample reports on DEVICE, or null if it fails.  */
static const reported_region *
run_sample (checkup *self, const char *device)
{
  setenv ("DAVIT_FORCE", "1", 1);
  setenv ("DAVIT_CACHE", temporary (self, "cache"), 1);
  setenv ("DAVIT_REPORT", temporary (self, "report.json"), 1);
  setenv ("DAVIT_DEVICE", device, 1);
  const char *command[] = { temporary (self, "sample"), NULL };
  run_report report = { 0 };
  return run_program (command, -1) == 0
                 && run_report_read (self->arena,
                                     temporary (self, "report.json"), &report)
                 && report.regions.count == 1
             ? report.regions.items
             : NULL;
}

static bool
check_run (checkup *self)
{
  const reported_region *region = run_sample (self, "cpu");
  if (!region)
    return problem (self, "run", "the sample failed",
                    "point TMPDIR at a directory where code may run; if it "
                    "is one, this is a bug in Davit");
  if (region->cpu_calls)
    return fine ("run", how_it_ran (self->arena, region, true));
  return problem (self, "run",
                  arena_printf (self->arena, "%s%s%s", region->cause,
                                *region->plan ? ": " : "", region->plan),
                  *region->plan ? "install binutils, libgcc's and libc's "
                                  "development files, and libgccjit"
                                : region->remedy);
}

static bool
check_gpu (checkup *self)
{
  static const char remedy[]
      = "see whether nvidia-smi works; DAVIT_DEVICE=cpu avoids the GPU";
  const reported_region *region = run_sample (self, "cuda");
  if (!region)
    return problem (self, "GPU", "the sample failed there", remedy);
  if (region->cuda_calls)
    return fine ("GPU", "the sample ran there");
  const char *detail = region->cuda_error;
  if (strcmp (region->cuda_reason, "no-gpu") != 0)
    return problem (self, "GPU", *detail ? detail : region->cuda_reason,
                    remedy);
  return fine ("GPU", arena_printf (self->arena, "none (%s)",
                                    *detail ? detail : "no CUDA driver"));
}

static void
check_whole (checkup *self)
{
  self->plugin = find_plugin (self->arena);
  self->library = find_library (self->arena);
  bool complete = check_part (self, "compiler", find_compiler (self->arena));
  complete &= check_part (self, "library", self->library);
  complete &= check_part (self, "plugin", self->plugin);
  if (!complete)
    return;
  self->directory = make_temporary_directory (self->arena);
  if (!self->directory)
    {
      self->problems++;
      return;
    }
  if (check_build (self) && check_run (self))
    check_gpu (self);
  store_remove_tree (self->directory);
}

int
command_doctor (int argc, char **argv)
{
  checkup self = { .arena = command_arena (), .cc = PLUGIN_GCC };
  const option_spec specs[] = { { "cc", .value = &self.cc }, { 0 } };
  words operands = parse_options (self.arena, argc, argv, specs, help);
  if (operands.count)
    return fail_usage (argv[0], "unexpected argument '%s'", operands.items[0]);
  check_cpu (&self);
  check_device (&self);
  check_caches (&self);
  check_whole (&self);
  return self.problems ? STATUS_FAILED : STATUS_OK;
}
