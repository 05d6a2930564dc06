/* Writing the run report.
   SPDX-License-Identifier: MIT  */

#include "lib/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "abi/description.h"
#include "abi/links.h"
#include "abi/path.h"
#include "lib/breakdown.h"
#include "lib/compile.h"
#include "lib/device/device.h"
#include "lib/host.h"
#include "lib/json.h"
#include "lib/process.h"
#include "lib/settings.h"
#include "lib/tally.h"
#include "lib/variant.h"

enum
{
  REPORT_VERSION = 1,
  TABLE_PLACES = 10,
  /* One part in so many of a child's time may go to its early reports.  */
  KEEPING_UP_SHARE = 64
};

/* The time of day at which the run began.  It tells the reports of its
   processes from those of another.  */
static _Atomic int64_t run_mark;
static atomic_bool is_child;
static _Atomic int64_t next_writing;

struct decimal
{
  char text[32];
};

/* What the variants that ran have in common, and the words for the rest.  */
struct summary
{
  unsigned index_bits, lanes;
  const struct davit_reason_text *reason;
  unsigned reason_line;
  const char *plan, *capped;
};

/* %f would take its decimal point from the program's locale.  */
static struct decimal
in_seconds (int64_t time)
{
  struct decimal number;
  snprintf (number.text, sizeof number.text, "%" PRId64 ".%06" PRId64,
            time / SECOND, time % SECOND / MICROSECOND);
  return number;
}

/* A region's calls count for its linked forms.  */
static bool
is_listed (const struct state *state)
{
  const struct tally *tally = &state->tally;
  if (is_child)
    return tally->original_calls || tally->cpu_calls || tally->cuda_calls;
  return !state->linkages || tally->original_calls;
}

static unsigned
larger (unsigned first, unsigned second)
{
  return first > second ? first : second;
}

static struct summary
summarise (const struct state *state)
{
  const struct variant *last = state->tally.variant;
  davit_reason reason = state->tally.reason;
  struct summary summary = { .lanes = 1 };
  for (unsigned i = 0; i < state->variant_count; i++)
    if (state->variants[i]->ran)
      {
        const struct product *product = &state->variants[i]->product;
        summary.index_bits = larger (summary.index_bits, product->index_bits);
        summary.lanes = larger (summary.lanes, product->lanes);
      }
  if (last && last->product.reason == reason)
    summary.reason_line = last->product.reason_line;
  summary.plan = last ? last->product.plan : NULL;
  summary.capped = state->capped;
  summary.reason = davit_reason_text (
      !reason && summary.capped ? DAVIT_REASON_CONSTEXPR_CAP : (int)reason);
  return summary;
}

static void
write_text (FILE *out, const char *key, const char *text)
{
  fprintf (out, ",\n   \"%s\": ", key);
  json_write_string (out, text);
}

/* Zero stands for "none".  */
static void
write_optional (FILE *out, const char *key, unsigned number)
{
  fprintf (out, number ? ", \"%s\": %u" : ", \"%s\": null", key, number);
}

static void
write_reason (FILE *out, const struct summary *summary)
{
  static const struct davit_reason_text none;
  const struct davit_reason_text *reason
      = summary->reason ? summary->reason : &none;
  write_text (out, "reason", reason->key);
  write_optional (out, "reason_line", summary->reason_line);
  write_text (out, "cause", reason->cause);
  write_text (out, "remedy", reason->remedy);
  if (summary->capped)
    write_text (out, "constexpr_capped", summary->capped);
}

static void
write_cuda_reason (FILE *out, const struct tally *tally)
{
  davit_reason reason = tally->cuda_reason;
  const struct variant *variant = tally->cuda_variant;
  const struct davit_reason_text *words = davit_reason_text (reason);
  char error[DRIVER_ERROR_BYTES];
  write_text (out, "cuda_reason", words ? words->key : NULL);
  if (reason == DAVIT_REASON_GPU_FAILED || reason == DAVIT_REASON_NO_GPU)
    write_text (out, "cuda_error", driver_error (error));
  else if (reason == DAVIT_REASON_COMPILER_FAILED && variant)
    write_text (out, "cuda_error", variant->product.plan);
}

static void
write_hash (FILE *out, const uint8_t hash[DAVIT_HASH_BYTES])
{
  char text[DAVIT_HASH_TEXT_BYTES];
  json_write_string (out, davit_hash_text (hash, text));
}

/* As a profile has them.  */
static void
write_links (FILE *out, const struct state *state)
{
  const struct davit_link *links = davit_description_links (state->info);
  fputs (",\n   \"unlinked_hash\": ", out);
  write_hash (out, state->unlinked->info->hash);
  fputs (", \"links\": [", out);
  for (uint32_t i = 1; !links[i - 1].count; i++)
    {
      fputs (i > 1 ? ", " : "", out);
      if (links[i].function)
        write_hash (out, davit_link_function (state->info, &links[i])->hash);
      else if (links[i].first != i)
        fprintf (out, "\"=%" PRIu32 "\"", links[i].first);
      else
        json_write_string (out, links[i].is_libc ? "libc" : "other");
    }
  fputc (']', out);
}

static void
write_variants (FILE *out, const struct state *state)
{
  unsigned count = state->variant_count;
  if (state->unlinked)
    write_links (out, state);
  if (state->info->checkpoint)
    write_optional (out, "checkpoint", state->info->checkpoint);
  fputs (",\n   \"hash\": ", out);
  write_hash (out, state->info->hash);
  fputs (", \"variants\": [", out);
  for (unsigned i = 0, written = 0; i < count; i++)
    if (variant_is_in_use (state->variants[i]))
      {
        fputs (written++ ? ", " : "", out);
        json_write_string (out, state->variants[i]->text);
      }
  fputs ("], \"variant_seconds\": [", out);
  for (unsigned i = 0, written = 0; i < count; i++)
    if (variant_is_in_use (state->variants[i]))
      fprintf (out, "%s%s", written++ ? ", " : "",
               in_seconds (tally_variant_time (state->variants[i])).text);
  fputc (']', out);
}

static void
write_costs (FILE *out, struct state *state)
{
  const struct tally *tally = &state->tally;
  unsigned speed_up = tally_speed_up (state);
  fprintf (out, ",\n   \"waiting_seconds\": %s",
           in_seconds (tally->waited).text);
  if (speed_up)
    fprintf (out, ", \"speed_up\": %u.%02u", speed_up / 100, speed_up % 100);
  if (tally->is_estimated)
    fputs (", \"calls_estimated\": true", out);
  fputs (", \"reason_seconds\": {", out);
  for (size_t i = 0; i < TALLIED_REASONS && tally->charges[i].reason; i++)
    fprintf (out, "%s\"%s\": %s", i ? ", " : "",
             davit_reason_text (tally->charges[i].reason)->key,
             in_seconds (tally->charges[i].time).text);
  fputc ('}', out);
}

static void
write_region (FILE *out, struct state *state)
{
  const struct davit_region_info *info = state->info;
  const struct tally *tally = &state->tally;
  struct summary summary = summarise (state);
  fputs ("  {\"kernel\": ", out);
  json_write_string (out, davit_description_text (info, info->kernel));
  fputs (", \"file\": ", out);
  json_write_string (out, davit_description_text (info, info->file));
  fprintf (out,
           ", \"line\": %" PRIu32 ",\n   \"calls\": {\"original\": %" PRIu64
           ", \"cpu\": %" PRIu64 ", \"cuda\": %" PRIu64
           "},\n   \"threads\": %u",
           info->line, PEEK (tally->original_calls), PEEK (tally->cpu_calls),
           PEEK (tally->cuda_calls), larger (tally->threads, 1));
  write_optional (out, "index_bits", summary.index_bits);
  fprintf (out,
           ", \"lanes\": %u, \"compiles\": %u, \"cache_hits\": %u,\n"
           "   \"seconds\": %s",
           summary.lanes, PEEK (tally->compiles), PEEK (tally->cache_hits),
           in_seconds (tally_time (state)).text);
  if (state->info->flags & DAVIT_REGION_RESUMABLE)
    fprintf (out, ", \"resumed\": %" PRIu64, PEEK (tally->resumed_calls));
  if (settings.verify)
    fprintf (out, ", \"verified\": %u, \"differences\": %u",
             PEEK (tally->verified), PEEK (tally->differences));
  write_costs (out, state);
  write_reason (out, &summary);
  write_cuda_reason (out, tally);
  write_text (out, "plan", summary.plan);
  write_variants (out, state);
  fputc ('}', out);
}

static void
write_place (FILE *out, const struct place *place)
{
  const struct davit_reason_text *reason
      = davit_reason_text ((int)place->reason);
  const struct
  {
    const char *key, *text;
  } texts[] = { { "object", place->object },
                { "function", place->function },
                { "file", place->file },
                { "obstacle", reason ? reason->key : NULL },
                { "compared", place->compared },
                { "steps", place->plan } };
  fprintf (out, "  {\"seconds\": %s, \"variant\": %s",
           in_seconds (place->time).text,
           place->is_variant ? "true" : "false");
  write_optional (out, "line", place->line);
  write_optional (out, "region_line", place->region_line);
  write_optional (out, "obstacle_line", place->reason_line);
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    if (texts[i].text)
      write_text (out, texts[i].key, texts[i].text);
  fputc ('}', out);
}

static void
write_json (FILE *out)
{
  fprintf (out,
           "{\"version\": %d, \"run\": \"%" PRIx64 "\", \"process\": %d,\n"
           " \"wall_seconds\": %s, \"compile_seconds\": %s, \"regions\": [\n",
           REPORT_VERSION, PEEK (run_mark), getpid (),
           in_seconds (sampler_elapsed ()).text,
           in_seconds (compile_total_time ()).text);
  struct breakdown times = breakdown_make ();
  const char *separator = "";
  for (struct state *state = state_first (); state; state = state->next)
    if (is_listed (state))
      {
        fputs (separator, out);
        write_region (out, state);
        separator = ",\n";
      }
  fputs ("],\n \"places\": [", out);
  for (size_t i = 0; i < times.count; i++)
    {
      fputs (i ? ",\n" : "\n", out);
      write_place (out, &times.places[i]);
    }
  fputs ("]}\n", out);
  breakdown_free (times);
}

static void
write_row (FILE *out, const struct state *state)
{
  const struct davit_region_info *info = state->info;
  const struct tally *tally = &state->tally;
  struct summary summary = summarise (state);
  fprintf (out,
           "%-20s %10s %9" PRIu64 " %9" PRIu64 " %9" PRIu64
           " %7u %5u %8u  %s:%" PRIu32,
           davit_description_text (info, info->kernel),
           in_seconds (tally_time (state)).text, PEEK (tally->original_calls),
           PEEK (tally->cpu_calls), PEEK (tally->cuda_calls),
           larger (tally->threads, 1), summary.lanes, PEEK (tally->compiles),
           davit_description_text (info, info->file), info->line);
  if (summary.reason)
    fprintf (out, ": %s (%s)", summary.reason->key, summary.reason->cause);
  fputc ('\n', out);
}

static void
write_share (FILE *out, const struct place *place, int64_t whole)
{
  const struct davit_reason_text *reason
      = davit_reason_text ((int)place->reason);
  const char *name = place->function ? place->function : place->object;
  fprintf (out, "%4" PRId64 "%%  %s", place->time * 100 / whole,
           name ? name : "unknown code");
  if (place->line)
    fprintf (out, " at %s:%u: %s", place->file ? place->file : "", place->line,
             place->is_variant    ? "variant"
             : place->region_line ? "original loops"
                                  : "not taken");
  fprintf (out, reason ? " (%s)\n" : "\n", reason ? reason->key : "");
}

static void
write_shares (FILE *out)
{
  int64_t elapsed = sampler_elapsed (), whole = 1;
  struct breakdown times = breakdown_make ();
  for (size_t i = 0; i < times.count; i++)
    whole += times.places[i].time;
  whole = elapsed > whole ? elapsed : whole;
  fprintf (out, "Of %s seconds:\n", in_seconds (elapsed).text);
  for (size_t i = 0; i < times.count && i < TABLE_PLACES; i++)
    if (times.places[i].time >= whole / 100)
      write_share (out, &times.places[i], whole);
  breakdown_free (times);
}

static void
write_table (FILE *out)
{
  fprintf (out, "%-20s %10s %9s %9s %9s %7s %5s %8s  %s\n", "kernel",
           "seconds", "original", "cpu", "cuda", "threads", "lanes",
           "compiles", "where");
  for (const struct state *state = state_first (); state; state = state->next)
    if (is_listed (state))
      write_row (out, state);
  write_shares (out);
}

/* Whether each writing of the report would add to the last.  */
static bool
goes_to_stream (void)
{
  struct stat status;
  return strcmp (settings.report, "-") == 0
         || (stat (settings.report, &status) == 0
             && !S_ISREG (status.st_mode));
}

/* Frees PATH.  */
static bool
write_to (char *path)
{
  FILE *out = path ? fopen (path, "we") : NULL;
  free (path);
  if (out)
    write_json (out);
  return out && fclose (out) == 0;
}

static bool
has_file_of_own (void)
{
  return is_child && !strstr (settings.report, "%p") && !goes_to_stream ();
}

static bool
write_file (void)
{
  char *path = NULL;
  if (!has_file_of_own ())
    return write_to (process_expand_pid (settings.report));
  return asprintf (&path, "%s.%d", settings.report, getpid ()) >= 0
         && write_to (path);
}

/* Its parent may never write the report, as when a daemon starts.  */
static bool
is_first_to_end (void)
{
  struct stat status;
  return stat (settings.report, &status) != 0
         || status.st_mtim.tv_sec * SECOND + status.st_mtim.tv_nsec < run_mark;
}

static bool
has_news (void)
{
  const struct state *state = state_first ();
  while (state && !is_listed (state))
    state = state->next;
  return state || !is_child;
}

void
report_at_start (void)
{
  if (!davit_variable ("DAVIT_REPORT"))
    return;
  run_mark = true_time (CLOCK_REALTIME_COARSE);
  sampler_enrol ();
}

void
report_after_fork (void)
{
  is_child = true;
  next_writing = 0;
  tally_after_fork ();
  sampler_after_fork ();
}

void
report_keep_up (void)
{
  if (!PEEK (is_child) || host_forbids_all () || now () < PEEK (next_writing))
    return;
  struct caller caller = process_come_in ();
  int64_t start = now ();
  if (atomic_exchange (&next_writing, INT64_MAX) != INT64_MAX)
    {
      if (!caller.was_in_library && !host_forbids_libc ()
          && !goes_to_stream ())
        write_file ();
      next_writing = start + KEEPING_UP_SHARE * (now () - start);
    }
  process_go_out (caller);
}

void
report_at_exit (void)
{
  settings_read ();
  if (!settings.report || !has_news ())
    return;
  tally_collect_all ();
  if (strcmp (settings.report, "-") == 0)
    write_table (stderr);
  else if (!write_file ()
           || (has_file_of_own () && is_first_to_end ()
               && !write_to (strdup (settings.report))))
    fprintf (stderr, "davit: cannot write the report %s: %m\n",
             settings.report);
}
