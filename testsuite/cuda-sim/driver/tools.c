/* Saves modules, and has NVIDIA's assembler check them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "driver/driver.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The last is the newest that CUDA 13 knows.  */
static const char *const architectures[]
    = { "sm_75", "sm_80", "sm_90", "sm_121" };

static void
save (const char *path, const char *text)
{
  FILE *file = fopen (path, "w");
  if (!file || fputs (text, file) < 0 || fclose (file) != 0)
    violation ("cannot write %s", path);
}

/* The number that comes just before WORDS in LINE, or zero.  */
static uint64_t
number_before (const char *line, const char *words)
{
  const char *start = strstr (line, words);
  if (!start)
    return 0;
  while (start > line && start[-1] != ' ')
    start--;
  return strtoull (start, NULL, 10);
}

static void
read_assembler_line (const char *line)
{
  if (strstr (line, "error") || strstr (line, "fatal")
      || strstr (line, "not found"))
    fputs (line, stderr);
  counts.spill_bytes += number_before (line, " bytes spill stores");
  uint64_t registers = number_before (line, " registers");
  if (registers > counts.most_registers)
    counts.most_registers = registers;
}

static void
assemble (const char *path, const char *architecture)
{
  char command[PATH_MAX + 100], line[1000];
  snprintf (command, sizeof command,
            "ptxas -v -arch=%s -o /dev/null '%s' 2>&1", architecture, path);
  FILE *output = popen (command, "r");
  while (output && fgets (line, sizeof line, output))
    read_assembler_line (line);
  if (!output || pclose (output) != 0)
    violation ("bad PTX: ptxas fails on %s for %s", path, architecture);
}

void
inspect_module (const char *text)
{
  const char *kept = getenv ("CUDA_SIM_DUMP"), *temporary = getenv ("TMPDIR");
  bool assembles = setting ("CUDA_SIM_PTXAS", 0);
  if (!kept && !assembles)
    return;
  char path[PATH_MAX];
  snprintf (path, sizeof path, "%s/module-%d-%" PRIu64 ".ptx",
            kept        ? kept
            : temporary ? temporary
                        : "/tmp",
            (int)getpid (), counts.modules);
  save (path, text);
  for (size_t i = 0; assembles && i < LENGTH (architectures); i++)
    if (i || !strstr (text, ".target sm_80"))
      assemble (path, architectures[i]);
  counts.assembled += assembles;
  if (!kept)
    unlink (path);
}
