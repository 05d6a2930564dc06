/* The scalar passes that need an adapter to run on text.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "abi/region.h"
#include "analysis/range-print.h"
#include "ir/text.h"
#include "outline/prospect.h"
#include "outline/survey.h"
#include "pass/job.h"
#include "scalar/narrow.h"
#include "scalar/opt.h"

void
annotate_ranges (jit_job *job, ir_print_options *options)
{
  range_annotate (job->fn, options);
}

void
speculate_outermost_loops (ir_function *fn, ir_block *scope)
{
  IR_FOR_EACH_NODE (node, scope)
    if (ir_is_loop (node))
      opt_speculate_invariants (fn, node);
}

void
narrow_for_32_bytes (ir_function *fn, ir_block *scope)
{
  opt_narrow (fn, scope, 32);
}

void
print_index_bits (jit_job *job)
{
  printf ("; index bits: %u\n", opt_index_bits (job->fn->body));
}

static unsigned
first_free_slot (const ir_function *fn)
{
  ir_int limit = DAVIT_FRAME_RESERVED;
  IR_FOR_EACH_NODE (node, fn->body)
    if ((node->op == IR_INPUT || node->op == IR_OUTPUT)
        && node->imm + 2 > limit)
      limit = node->imm + 2;
  return (unsigned)limit;
}

static void
print_slot (const survey_slot *slot)
{
  static const char *const roles[]
      = { "count", "stride", "divisor", "flag", "index", "read", "written" };
  printf ("; %s %u %s:", slot->is_hint ? "hint" : "input", slot->slot,
          slot->name ? slot->name : "?");
  for (unsigned bit = 0; bit < sizeof roles / sizeof *roles; bit++)
    if (slot->roles >> bit & 1)
      printf (" %s", roles[bit]);
  puts (".");
}

void
print_prospect (jit_job *job)
{
  static const char *const verdicts[] = { "none", "inside", "whole" };
  prospect found
      = prospect_of (job->fn, ir_has_flags_inside (job->fn->body, IR_UNSEEN));
  printf ("; prospect: %s", verdicts[found.verdict]);
  if (found.reason)
    printf (" [%s]", davit_reason_text (found.reason)->key);
  putchar ('\n');
}

/* Prints the slots and the probe.  */
void
print_survey (jit_job *job)
{
  region_survey survey = opt_survey (job->fn, first_free_slot (job->fn), true);
  VEC_FOR_EACH (slot, survey.slots)
    print_slot (slot);
  printf ("; the work is %s\n", survey.work_guessed ? "guessed" : "known");
  ir_print (stdout, survey.probe, NULL);
}
