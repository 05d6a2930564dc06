/* Stands in for opt_survey until that exists: it guesses the work.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ir/build.h"
#include "opt/survey.h"

__attribute__ ((weak)) region_survey
opt_survey (ir_function *fn, unsigned first_free_slot)
{
  ir_function *probe = ir_function_new (fn->arena, "probe");
  ir_builder b = ir_at_end (probe, probe->body);
  IR_EMIT (&b, IR_OUTPUT, IR_VOID, ir_i64 (&b, 1000));
  ir_emit (&b, IR_YIELD, IR_VOID, 0, NULL);
  return (region_survey){ .probe = probe,
                          .work_guessed = true,
                          .slot_limit = first_free_slot };
}
