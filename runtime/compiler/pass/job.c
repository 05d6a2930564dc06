/* One compile: what it is asked for, and what it has done.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "pass/job.h"

#include <time.h>

#include "ir/text.h"
#include "ir/verify.h"

void
jit_record (jit_job *job, davit_step step, const ir_node *subject,
            const char *detail)
{
  VEC_PUSH (job->fn->arena, job->outcome.log,
            (step_record){ step, subject, detail, .is_gain = false });
}

void
jit_decline (jit_job *job, davit_reason reason, const ir_node *culprit)
{
  job->outcome = (jit_outcome){ .declined = true,
                                .reason = reason,
                                .reason_location = culprit->location,
                                .lanes = 1 };
}

bool
log_has_gain (const step_log *log)
{
  VEC_FOR_EACH (record, *log)
    if (record->is_gain)
      return true;
  return false;
}

static unsigned
line_of (const step_record *record)
{
  return record->subject ? record->subject->location.line : 0;
}

/* The plan has every gain, but other things only once for a line.  */
static bool
is_news (const step_log *log, const step_record *record)
{
  if (record->is_gain)
    return true;
  for (const step_record *earlier = log->items; earlier < record; earlier++)
    if (earlier->step == record->step && line_of (earlier) == line_of (record))
      return false;
  return record->detail;
}

const char *
log_plan (arena *memory, const step_log *log, unsigned known_line)
{
  if (!log_has_gain (log))
    return NULL;
  const char *plan = "";
  const step_record *last = NULL;
  VEC_FOR_EACH (record, *log)
    if (is_news (log, record))
      {
        bool goes_on = last && last->subject == record->subject;
        const char *separator = goes_on ? ", " : last ? "; " : "";
        const char *place
            = !goes_on && line_of (record)
                      && (last || line_of (record) != known_line)
                  ? arena_printf (memory, "line %u: ", line_of (record))
                  : "";
        plan = arena_printf (memory, "%s%s%s%s", plan, separator, place,
                             record->detail);
        last = record;
      }
  return plan;
}

void
jit_dump_title (const jit_job *job, const char *title)
{
  if (job->dump)
    fprintf (job->dump, "\n;; after %s, at %ld ms\n", title,
             (long)(clock () / (CLOCKS_PER_SEC / 1000)));
}

void
jit_dump (const jit_job *job, const char *title)
{
  jit_dump_title (job, title);
  if (job->dump)
    {
      ir_print (job->dump, job->fn, NULL);
      fflush (job->dump);
    }
}

bool
jit_verify (jit_job *job, const char *culprit)
{
  const char *flaw = job->flaw ? NULL : ir_verify (job->fn);
  if (flaw)
    job->flaw = arena_printf (job->fn->arena, "after %s: %s", culprit, flaw);
  return !job->flaw;
}
