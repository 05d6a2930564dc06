/* Choosing the regions of a run that gained, and writing them as a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/winners.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/signature.h"
#include "tool/command.h"
#include "tool/parts.h"

/* What a region must save of the run, and a variant have of its region's.  */
static const double least_saving = 0.002, least_use = 0.02;

/* What a guard costs a call that stays on the original loops.  */
static const double guard_seconds = 2e-9;

/* One that has had most calls has won its races or needs none, and gains at
   least this, whatever the few timed calls of the original loops say.  */
static const double assumed_speed_up = 1.25;

/* Choosing.  */

/* That of the variants for SIGNATURE, in all processes; or of all variants. */
static double
variant_seconds (const reported_region *region, const char *signature)
{
  double sum = 0;
  VEC_FOR_EACH (variant, region->variants)
    if (!signature || strcmp (variant->signature, signature) == 0)
      sum += variant->seconds;
  return sum;
}

static double
saving (const reported_region *region)
{
  double seconds = variant_seconds (region, NULL), speed_up = region->speed_up;
  if (2 * seconds > region->seconds && speed_up < assumed_speed_up)
    speed_up = assumed_speed_up;
  return seconds * (speed_up - 1)
         - guard_seconds * (double)region->original_calls;
}

static int
compare_savings (const void *left, const void *right)
{
  double first = saving (left), second = saving (right);
  return (first < second) - (first > second);
}

/* A later build will have its own libm.  */
static const char *
for_any_libm (arena *memory, const char *text)
{
  struct davit_signature signature;
  if (!davit_signature_parse (text, UINT32_MAX, &signature))
    return NULL;
  signature.libm = signature.libm ? DAVIT_ANY_LIBM : 0;
  return adopt (memory, davit_signature_text (&signature));
}

static bool
has_word (words all, const char *wanted)
{
  VEC_FOR_EACH (word, all)
    if (strcmp (*word, wanted) == 0)
      return true;
  return false;
}

static profiled_region
describe (arena *memory, const reported_region *region)
{
  profiled_region listed
      = { region->kernel, region->file,
          *region->unlinked_hash ? region->unlinked_hash : region->hash,
          .links = region->links };
  double least = least_use * variant_seconds (region, NULL);
  VEC_FOR_EACH (variant, region->variants)
    {
      const char *text = for_any_libm (memory, variant->signature);
      if (text && variant_seconds (region, variant->signature) >= least
          && !has_word (listed.variants, text))
        VEC_PUSH (memory, listed.variants, text);
    }
  return listed;
}

/* A call that finds its variant needs no continuation.  */
void
winners_choose (arena *memory, const run_report *report, profile *into)
{
  VEC (reported_region) winners = { 0 };
  VEC_FOR_EACH (region, report->regions)
    if (!region->checkpoint
        && saving (region) > least_saving * report->wall_seconds)
      VEC_PUSH (memory, winners, *region);
  if (winners.count)
    qsort (winners.items, winners.count, sizeof *winners.items,
           compare_savings);
  VEC_FOR_EACH (region, winners)
    VEC_PUSH (memory, into->regions, describe (memory, region));
}

/* Writing.  */

/* A string of JSON's is one of YAML's.  */
static void
write_string (FILE *out, const char *lead, const char *text)
{
  json_t *string = json_string (text);
  fputs (lead, out);
  json_dumpf (string, out, JSON_ENCODE_ANY);
  fputc ('\n', out);
  json_decref (string);
}

static void
write_list (FILE *out, const char *key, const char *lead, words all)
{
  if (all.count)
    fprintf (out, "%s:\n", key);
  VEC_FOR_EACH (word, all)
    write_string (out, lead, *word);
}

static void
write_profile (FILE *out, const profile *listed)
{
  fprintf (
      out,
      "# Written by `davit tune'.  davit-gcc keeps only these regions, and\n"
      "# links their variants into the binary.\n"
      "version: %d\njit: %s\ncuda: %s\n",
      PROFILE_VERSION, listed->jit ? "true" : "false",
      listed->cuda ? "true" : "false");
  write_list (out, "cpus", "- ", listed->cpus);
  fputs (listed->regions.count ? "regions:\n" : "regions: []\n", out);
  VEC_FOR_EACH (region, listed->regions)
    {
      write_string (out, "- kernel: ", region->kernel);
      write_string (out, "  file: ", basename (region->file));
      write_string (out, "  hash: ", region->hash);
      write_list (out, "  links", "  - ", region->links);
      write_list (out, "  variants", "  - ", region->variants);
    }
}

bool
winners_write (arena *memory, const profile *listed, const char *path)
{
  const char *draft = arena_printf (memory, "%s.%d", path, getpid ());
  FILE *out = fopen (draft, "we");
  if (out)
    write_profile (out, listed);
  if (out && !(ferror (out) | fclose (out)) && rename (draft, path) == 0)
    return true;
  fail ("cannot write %s: %m", path);
  unlink (draft);
  return false;
}
