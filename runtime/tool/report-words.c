/* What `davit report' says, in a terminal or on a page.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/report-words.h"

#include <inttypes.h>
#include <string.h>

#include "abi/reason.h"
#include "tool/command.h"

enum
{
  MAX_PLAN_CHARACTERS = 160,
  MAX_NESTS = 4,
  /* Less than one part in so many of a region is not worth a line.  */
  NOTABLE_SHARE = 10
};

typedef struct speaker
{
  arena *memory;
  account said;
} speaker;

static void
say (speaker *self, const char *label, const char *text)
{
  VEC_PUSH (self->memory, self->said.remarks, (remark){ label, text });
}

/* Its first steps.  `davit inspect --plan' has all.  */
static const char *
abridge (arena *memory, const char *plan)
{
  int length = MAX_PLAN_CHARACTERS;
  if (strlen (plan) <= MAX_PLAN_CHARACTERS)
    return plan;
  while (length && !strchr (",;", plan[length]))
    length--;
  return length ? arena_printf (memory, "%.*s ...", length + 1, plan) : plan;
}

/* WORDS serve for a key from another release.  */
static void
say_reason (speaker *self, struct davit_reason_text words, unsigned line,
            const char *detail)
{
  const struct davit_reason_text *own
      = davit_reason_text (davit_reason_find (words.key));
  words = own ? *own : words;
  say (self,
       line ? arena_printf (self->memory, "%s at line %u", words.key, line)
            : words.key,
       arena_printf (self->memory, "%s%s", words.cause ? words.cause : "",
                     detail));
  if (words.remedy
      && strncmp (words.remedy, "nothing", strlen ("nothing")) != 0)
    say (self, "what would help", words.remedy);
  if (!*self->said.reason)
    {
      self->said.reason = words.key;
      self->said.reason_line = line;
    }
}

static void
say_obstacle (speaker *self, const reported_place *place)
{
  if (*place->obstacle)
    say_reason (self, (struct davit_reason_text){ .key = place->obstacle },
                place->obstacle_line, "");
}

/* Regions.  */

/* Whether the samples tell which of its loops the time went to.  */
static bool
knows_nests (const item *it)
{
  const reported_place *hottest
      = it->nests.count ? &it->nests.items->place : NULL;
  return hottest && hottest->seconds > 0
         && (*hottest->steps || *hottest->obstacle);
}

const char *
how_it_ran (arena *memory, const reported_region *region, bool has_widths)
{
  const struct
  {
    uint64_t calls;
    const char *name;
  } places[] = {
    { region->cuda_calls, "the GPU" },
    { region->cpu_calls,
      !has_widths ? "a variant"
                  : arena_printf (memory, "%u thread%s, %u lane%s",
                                  region->threads, plural (region->threads),
                                  region->lanes, plural (region->lanes)) },
    { region->original_calls, "the original loops" },
  };
  const char *how = "";
  for (size_t i = 0; i < sizeof places / sizeof *places; i++)
    if (places[i].calls)
      how = arena_printf (memory, "%s%s%s (%s%" PRIu64 " call%s)", how,
                          *how ? " and on " : "", places[i].name,
                          region->calls_are_estimated
                                  && places[i].calls == region->original_calls
                              ? "about "
                              : "",
                          places[i].calls, plural (places[i].calls));
  return *how ? how : "nothing";
}

static void
say_nests (speaker *self, const ranking *all, const item *it)
{
  for (unsigned i = 0; i < it->nests.count && i < MAX_NESTS; i++)
    {
      const reported_place *place = &it->nests.items[i].place;
      if (i && place->seconds < it->place.seconds / NOTABLE_SHARE)
        return;
      bool is_near = strcmp (place->file, it->place.file) == 0;
      say (self,
           arena_printf (self->memory, "%.1f%% in the loop at %s%s%u",
                         100 * place->seconds / all->whole_seconds,
                         is_near ? "line " : place->file, is_near ? "" : ":",
                         place->line),
           2 * it->nests.items[i].variant_seconds < place->seconds
               ? "the original code"
           : *place->steps ? abridge (self->memory, place->steps)
                           : "as the source has it");
      say_obstacle (self, place);
    }
}

static const char *
compared_arrays (arena *memory, const item *it, const char *reason)
{
  if (davit_reason_is_overlap (davit_reason_find (reason)))
    VEC_FOR_EACH (each, it->nests)
      if (*each->place.compared)
        return arena_printf (memory, "; the loop at line %u %s",
                             each->place.line, each->place.compared);
  return "";
}

/* What the compiler has found in a loop is said of that loop.  */
static bool
is_about_a_nest (const item *it, const char *reason)
{
  if (knows_nests (it))
    VEC_FOR_EACH (each, it->nests)
      if (strcmp (each->place.obstacle, reason) == 0)
        return true;
  return false;
}

static void
say_costliest_reason (speaker *self, const item *it)
{
  const reported_region *region = &it->region;
  const charge *most = NULL;
  VEC_FOR_EACH (each, region->charges)
    if (!most || each->seconds > most->seconds)
      most = each;
  if (!most || most->seconds < region->seconds / NOTABLE_SHARE
      || is_about_a_nest (it, most->reason))
    return;
  bool was_last = strcmp (most->reason, region->reason) == 0;
  say_reason (self,
              (struct davit_reason_text){ most->reason,
                                          was_last ? region->cause : NULL,
                                          was_last ? region->remedy : NULL },
              was_last ? region->reason_line : 0,
              compared_arrays (self->memory, it, most->reason));
}

/* Unless no GPU was in question.  */
static void
say_gpu_obstacle (speaker *self, const reported_region *region)
{
  davit_reason code = davit_reason_find (region->cuda_reason);
  if (!code || code == DAVIT_REASON_NO_GPU || code == DAVIT_REASON_GPU_OFF
      || code == DAVIT_REASON_TOO_SMALL || code == DAVIT_REASON_COLD
      || strcmp (region->cuda_reason, region->reason) == 0)
    return;
  const struct davit_reason_text *words = davit_reason_text (code);
  say (self, "on the GPU",
       arena_printf (self->memory, "%s [%s]; %s",
                     *region->cuda_error ? region->cuda_error : words->cause,
                     words->key, words->remedy));
}

static void
say_region (speaker *self, const ranking *all, const item *it)
{
  const reported_region *region = &it->region;
  say (self, "",
       arena_printf (self->memory, "ran on %s",
                     how_it_ran (self->memory, region, !knows_nests (it))));
  if (region->speed_up > 0)
    say (self, "measured",
         arena_printf (
             self->memory,
             "the variant is %.1f times as fast as the original loops",
             region->speed_up));
  say_costliest_reason (self, it);
  if (knows_nests (it))
    say_nests (self, all, it);
  else if (*region->plan)
    say (self, "plan", abridge (self->memory, region->plan));
  say_gpu_obstacle (self, region);
  if (it->nests.count && it->nests.items->place.seconds > 0)
    {
      self->said.file = it->nests.items->place.file;
      self->said.line = it->nests.items->place.line;
    }
}

account
account_of (arena *memory, const ranking *all, const item *it)
{
  const reported_place *place = &it->place;
  speaker self = { memory,
                   { it, .name = place->function, .where = "", .reason = "",
                     .file = place->file, .line = place->line } };
  if (place->line)
    self.said.where
        = arena_printf (memory, "at %s:%u", place->file, place->line);
  else if (!*place->function)
    self.said.name = *place->object ? place->object : "unknown code";
  else if (*place->file)
    self.said.where
        = arena_printf (memory, "in %s, outside loops", place->file);
  else if (*place->object)
    self.said.where = arena_printf (memory, "in %s", place->object);

  if (it->kind == ITEM_REGION)
    say_region (&self, all, it);
  if (it->kind == ITEM_LOOP)
    {
      say (&self, "", "this loop was not taken");
      say_obstacle (&self, place);
    }
  return self.said;
}

const char *
summary_of (arena *memory, const run_report *report, const ranking *all)
{
  if (report->wall_seconds == 0)
    return "Shares are of the time in regions, which is all that was "
           "recorded.";
  double kinds[ITEM_REST + 1] = { 0 }, saved = 0;
  VEC_FOR_EACH (it, all->items)
    {
      kinds[it->kind] += it->percent;
      saved += item_saving (it);
    }
  return arena_printf (
      memory,
      "%s %.3f s: %.0f%% in regions, %.0f%% in other loops, %.0f%% in other "
      "code.\nVariants saved %.3f s, as far as that was measured. Compiles "
      "took "
      "%.3f s of CPU time.",
      report->processes > 1
          ? arena_printf (memory, "%u processes took", report->processes)
          : "The run took",
      report->wall_seconds, kinds[ITEM_REGION], kinds[ITEM_LOOP],
      kinds[ITEM_CODE], saved, report->compile_seconds);
}
