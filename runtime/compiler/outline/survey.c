/* What the guard in front of a region needs to know about it.
   SPDX-License-Identifier: GPL-3.0-or-later

   The survey works on a copy of the region, to which it may do what is only
   probably right:

   1. It makes the invariant loads speculative, and counts the loops.
   2. It finds the roles (roles.c).  A speculative load that has one becomes a
      hint.
   3. It adds the estimate (work.c) and the hints, and drops all else.  What
      is left of the copy is the probe.  */

#include "outline/survey.h"

#include "abi/region.h"
#include "analysis/edit.h"
#include "analysis/work.h"
#include "outline/roles.h"
#include "scalar/count.h"
#include "scalar/float-status.h"
#include "scalar/opt.h"
#include "scalar/speculate.h"

enum
{
  MAX_HINTS = 32
};

/* A speculative load of the copy, which may become a hint.  */
typedef struct candidate
{
  ir_node *holder; /* An `output' that keeps it alive.  */
  ir_nodes loads;  /* Those of the original that it stands for.  */
} candidate;

typedef struct surveyor
{
  ir_function *fn, *copy;
  arena *scratch;
  ir_map copies;
  ir_map hint_outputs; /* By speculative load.  */
  VEC (candidate) candidates;
  region_survey survey;
} surveyor;

static void
speculate_in_region (surveyor *self)
{
  ir_function *copy = self->copy;
  ir_node *loop = wrap_in_loop (copy);
  ir_map speculative_for = { .arena = self->scratch };
  ir_nodes speculative_loads
      = speculate_invariants (copy, loop, &speculative_for);
  ir_builder b = ir_before (copy, loop);
  VEC_FOR_EACH (speculative, speculative_loads)
    {
      candidate found
          = { .holder = IR_EMIT (&b, IR_OUTPUT, IR_VOID, *speculative) };
      IR_FOR_EACH_NESTED (node, self->fn->body)
        if (node->op == IR_LOAD
            && ir_map_get (&speculative_for, ir_mapped (&self->copies, node))
                   == *speculative)
          VEC_PUSH (self->scratch, found.loads, node);
      VEC_PUSH (self->scratch, self->candidates, found);
    }
  edit_move_contents (ir_body (loop), loop);
  ir_remove (loop);
}

static void
list_slot (surveyor *self, const ir_node *source, unsigned slot,
           unsigned roles)
{
  VEC_PUSH (self->fn->arena, self->survey.slots,
            (survey_slot){ slot, source->op == IR_SPECULATIVE_LOAD,
                           source->type, source->name, roles, 0, 0 });
}

static ir_node *
emit_output (ir_builder *b, ir_node *value, unsigned slot)
{
  ir_node *output = IR_EMIT (b, IR_OUTPUT, IR_VOID, value);
  output->imm = slot;
  return output;
}

/* Notes in HINT where SPECULATIVE reads, if that is a constant distance from
   an input or an earlier hint.  */
static void
locate (surveyor *self, survey_slot *hint, const ir_node *speculative)
{
  ir_node *base = ir_operand (speculative, 0);
  for (; base->op == IR_PTRADD && ir_operand (base, 1)->op == IR_CONST;
       base = ir_operand (base, 0))
    hint->offset += (int64_t)ir_operand (base, 1)->imm;
  const ir_node *source
      = base->op == IR_INPUT ? base : ir_map_get (&self->hint_outputs, base);
  hint->base = source ? (unsigned)source->imm : 0;
}

static void
add_hint (surveyor *self, const candidate *chosen, unsigned roles)
{
  ir_node *speculative = ir_operand (chosen->holder, 0);
  unsigned slot = self->survey.slot_limit++;
  list_slot (self, speculative, slot, roles);
  locate (self, &self->survey.slots.items[self->survey.slots.count - 1],
          speculative);
  VEC_FOR_EACH (load, chosen->loads)
    (*load)->flags |= IR_HINTED, (*load)->imm = slot;

  ir_builder b = ir_at_end (self->copy, self->copy->body);
  ir_node *value = edit_resized (&b, IR_SEXT, IR_I64, speculative);
  value = ir_select (&b, ir_operand (speculative, 1), value,
                     ir_i64 (&b, DAVIT_NO_HINT));
  ir_map_put (&self->hint_outputs, speculative, emit_output (&b, value, slot));
}

static void
list_slots (surveyor *self, const role_table *roles)
{
  IR_FOR_EACH_NODE (node, self->fn->body)
    if (node->op == IR_INPUT)
      list_slot (self, node, (unsigned)node->imm,
                 roles_of (roles, ir_mapped (&self->copies, node)));
  unsigned room = MAX_HINTS;
  VEC_FOR_EACH (it, self->candidates)
    {
      const ir_node *speculative = ir_operand (it->holder, 0);
      if (room && roles_of (roles, speculative)
          && !ir_is_const (ir_operand (speculative, 1), false))
        {
          add_hint (self, it, roles_of (roles, speculative));
          room--;
        }
    }
}

/* Removes what is ahead of END but for what a probe may compute from.  */
static void
remove_region (ir_function *fn, const ir_node *end)
{
  for (ir_node *node = fn->body->first, *next; node != end; node = next)
    {
      next = node->next;
      if (node->op != IR_SPECULATIVE_LOAD && !(ir_traits (node) & IR_PURE))
        ir_remove (node);
    }
  opt_remove_dead (fn, fn->body);
}

static void
clear_flags (ir_function *fn)
{
  IR_FOR_EACH_NODE (node, fn->body)
    node->flags &= ~(IR_NSW | IR_NUW);
}

region_survey
opt_survey (ir_function *fn, unsigned first_free_slot, bool may_speculate)
{
  surveyor self = { .fn = fn, .scratch = arena_new () };
  self.copies.arena = self.hint_outputs.arena = self.scratch;
  self.survey.slot_limit = first_free_slot;
  ir_function *copy = ir_clone_function (fn, &self.copies);
  self.copy = self.survey.probe = copy;
  status_ignore_flags (copy);
  if (may_speculate)
    speculate_in_region (&self);
  opt_simplify (copy, copy->body);
  count_loops_roughly (copy);
  const role_table *roles = roles_find (copy, self.scratch);

  ir_node *estimate
      = work_estimate (copy, &self.survey.work_guessed, self.scratch);
  ir_builder b = ir_at_end (copy, copy->body);
  ir_node *first_output = emit_output (&b, estimate, SURVEY_WORK_SLOT);
  list_slots (&self, roles);
  remove_region (copy, first_output);
  opt_simplify (copy, copy->body);
  clear_flags (copy);
  arena_free (self.scratch);
  return self.survey;
}
