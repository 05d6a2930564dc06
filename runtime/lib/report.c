/* The run report: counting calls, and writing the counts out.
   SPDX-License-Identifier: MIT  */

#include "lib/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "abi/description.h"
#include "lib/device/device.h"
#include "lib/json.h"
#include "lib/process.h"
#include "lib/settings.h"
#include "lib/variant.h"

enum
{
  REPORT_VERSION = 1
};

/* What the variants that ran have in common, and the words for the rest.  */
struct summary
{
  unsigned index_bits, lanes;
  const struct davit_reason_text *reason;
  unsigned reason_line;
  const char *plan, *capped;
  char seconds[32];
};

void
report_original (struct state *state, int64_t nanoseconds, bool has_resumed)
{
  state->tally.nanoseconds += (uint64_t)nanoseconds;
  state->tally.resumed_calls += has_resumed;
}

void
report_offload (struct state *state, const struct verdict *verdict)
{
  POKE (state->tally.cuda_reason,
        verdict->done ? DAVIT_REASON_NONE : verdict->reason);
  if (verdict->variant)
    atomic_store_explicit (&state->tally.cuda_variant, verdict->variant,
                           memory_order_release);
}

void
report_call (struct state *state, const struct verdict *verdict)
{
  struct tally *tally = &state->tally;
  POKE (tally->reason, verdict->reason);
  if (verdict->variant)
    atomic_store_explicit (&tally->variant, verdict->variant,
                           memory_order_release);
  if (!verdict->done)
    {
      tally->original_calls++;
      return;
    }
  ++*(verdict->on_gpu ? &tally->cuda_calls : &tally->cpu_calls);
  /* A continuation's time is part of the call that it finishes.  */
  if (!(state->info->flags & DAVIT_REGION_CONTINUES))
    tally->nanoseconds += (uint64_t)verdict->nanoseconds;
  if (!PEEK (verdict->variant->ran))
    POKE (verdict->variant->ran, true);
  unsigned most = PEEK (tally->threads);
  while (most < verdict->threads
         && !atomic_compare_exchange_weak (&tally->threads, &most,
                                           verdict->threads))
    continue;
}

void
report_after_fork (void)
{
  for (struct state *state = state_first (); state; state = state->next)
    memset (&state->tally, 0, sizeof state->tally);
}

/* A region's calls count for its linked forms.  */
static bool
is_listed (const struct state *state)
{
  return !state->linkages || state->tally.original_calls;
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
  uint64_t time = state->tally.nanoseconds;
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
  /* %f would take its decimal point from the program's locale.  */
  snprintf (summary.seconds, sizeof summary.seconds, "%" PRIu64 ".%06" PRIu64,
            time / SECOND, time % SECOND / MICROSECOND);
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
write_variants (FILE *out, const struct state *state)
{
  fputs (",\n   \"hash\": \"", out);
  for (size_t i = 0; i < sizeof state->info->hash; i++)
    fprintf (out, "%02x", state->info->hash[i]);
  fputs ("\", \"variants\": [", out);
  for (unsigned i = 0, written = 0; i < state->variant_count; i++)
    if (variant_is_in_use (state->variants[i]))
      {
        fputs (written++ ? ", " : "", out);
        json_write_string (out, state->variants[i]->text);
      }
  fputc (']', out);
}

static void
write_region (FILE *out, const struct state *state)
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
           summary.seconds);
  if (state->info->flags & DAVIT_REGION_RESUMABLE)
    fprintf (out, ", \"resumed\": %" PRIu64, PEEK (tally->resumed_calls));
  if (settings.verify)
    fprintf (out, ", \"verified\": %u, \"differences\": %u",
             PEEK (tally->verified), PEEK (tally->differences));
  write_reason (out, &summary);
  write_cuda_reason (out, tally);
  write_text (out, "plan", summary.plan);
  write_variants (out, state);
  fputc ('}', out);
}

static void
write_json (FILE *out)
{
  fprintf (out, "{\"version\": %d, \"regions\": [\n", REPORT_VERSION);
  const char *separator = "";
  for (const struct state *state = state_first (); state; state = state->next)
    if (is_listed (state))
      {
        fputs (separator, out);
        write_region (out, state);
        separator = ",\n";
      }
  fputs ("]}\n", out);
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
           davit_description_text (info, info->kernel), summary.seconds,
           PEEK (tally->original_calls), PEEK (tally->cpu_calls),
           PEEK (tally->cuda_calls), larger (tally->threads, 1), summary.lanes,
           PEEK (tally->compiles), davit_description_text (info, info->file),
           info->line);
  if (summary.reason)
    fprintf (out, ": %s (%s)", summary.reason->key, summary.reason->cause);
  fputc ('\n', out);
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
}

void
report_at_exit (void)
{
  settings_read ();
  if (!settings.report)
    return;
  if (strcmp (settings.report, "-") == 0)
    {
      write_table (stderr);
      return;
    }
  char *path = process_expand_pid (settings.report);
  FILE *out = path ? fopen (path, "we") : NULL;
  if (out)
    write_json (out);
  if (!out || fclose (out) != 0)
    fprintf (stderr, "davit: cannot write the report %s: %m\n",
             settings.report);
  free (path);
}
