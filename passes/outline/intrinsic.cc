/* Translating calls of the functions of <davit.h> that the plugin knows.
   SPDX-License-Identifier: GPL-3.0-or-later

   A program's ids are the counters of its kernel's loops.  Printing and
   stopping stay calls of the header's own functions.  */

#include "passes/outline/translation.h"

#include "plugin/intrinsics.h"

namespace davit
{

const char static_marker[] = "davit.static";

namespace
{

/* Value number INDEX of the grid, as in struct davit_grid_.  */
ir_node *
grid_value (activation &body, unsigned index)
{
  activation *kernel = &body;
  while (kernel->caller)
    kernel = kernel->caller;
  return scalar_of (*kernel, body.job.grid->values[index]);
}

void
translate_grid_value (activation &body, const gcall *call)
{
  ir_node *index = scalar_of (body, gimple_call_arg (call, 0));
  ir_node *value = grid_value (body, 0);
  for (unsigned i = 1; i < grid_values; i++)
    value = ir_select (body.b, ir_binary_imm (body.b, IR_EQ, index, i),
                       grid_value (body, i), value);
  assign (body, gimple_call_lhs (call), { value });
}

void
call_if (activation &body, ir_node *condition, const gcall *call,
         unsigned flags)
{
  ir_node *branch = ir_if (body.b, condition);
  ir_builder resume = *body.b;
  *body.b = ir_at_end (body.job.fn, branch->blocks[0]);
  body.b->location = resume.location;
  call_as_written (body, call, flags);
  *body.b = resume;
}

void
translate_static_assertion (activation &body, const gcall *call)
{
  ir_node *holds = scalar_of (body, gimple_call_arg (call, 1));
  call_if (body, ir_binary_imm (body.b, IR_EQ, holds, 0), call, IR_FATAL);
}

/* If every program would print it, the first is enough.  */
void
translate_static_print (activation &body, const gcall *call)
{
  const ir_node *around = body.b->block->owner;
  ir_node *prints = ir_bool (body.b, true);
  if (body.job.grid && around->flags & IR_INDEPENDENT)
    for (unsigned axis = 0; axis < grid_axes; axis++)
      prints = ir_binary (
          body.b, IR_AND, prints,
          ir_binary_imm (body.b, IR_EQ, grid_value (body, axis), 0));
  call_if (body, prints, call, IR_MESSAGE);
}

/* Leaves a marker with the arguments of CALL from number FIRST up to END.  */
void
mark_static (activation &body, const gcall *call, unsigned first, unsigned end)
{
  translation &job = body.job;
  components operands
      = { ir_undef (job.fn, IR_PTR),
          ir_i64 (body.b, int64_t (job.static_calls.size ())) };
  job.static_calls.push_back (call);
  for (unsigned i = first; i < end; i++)
    operands.push_back (scalar_of (body, gimple_call_arg (call, i)));
  ir_node *marker
      = ir_emit (body.b, IR_CALL, IR_VOID, operands.size (), operands.data ());
  marker->flags = IR_MESSAGE;
  marker->name = static_marker;
}

void
translate_for_checking (activation &body, const gcall *call, intrinsic which)
{
  if (which == intrinsic::static_assertion)
    mark_static (body, call, 1, 2);
  else if (which == intrinsic::print_once)
    mark_static (body, call, 3, gimple_call_num_args (call));
  else
    call_as_written (body, call, 0);
}

void
store_privately (ir_builder *b, ir_node *pointer, ir_node *value)
{
  ir_store (b, pointer, value)->flags = IR_PRIVATE;
}

} // namespace

bool
translate_intrinsic (activation &body, const gcall *call)
{
  intrinsic which = intrinsic_of (gimple_call_fndecl (call));
  bool has_grid = body.job.grid;
  if (which == intrinsic::none)
    return false;
  if (body.job.is_checking)
    translate_for_checking (body, call, which);
  else if (has_grid
           && (which == intrinsic::grid_value
               || which == intrinsic::id_or_none))
    translate_grid_value (body, call);
  else if (which == intrinsic::id_or_none)
    assign (body, gimple_call_lhs (call), { ir_i64 (body.b, -1) });
  else if (which == intrinsic::add_float || which == intrinsic::add_double)
    translate_float_addition (body, call);
  else if (which == intrinsic::stop)
    call_as_written (body, call, IR_FATAL);
  else if (which == intrinsic::print)
    call_as_written (body, call, IR_MESSAGE);
  else if (which == intrinsic::print_once)
    translate_static_print (body, call);
  else if (which == intrinsic::static_assertion)
    translate_static_assertion (body, call);
  else
    refuse (body, DAVIT_REASON_LAUNCH,
            which == intrinsic::grid_value ? "this use of the grid"
                                           : "this launch");
  return true;
}

void
call_in_program (activation &body, const gcall *call)
{
  ir_builder *b = body.b;
  ir_node *bytes = ir_i64 (b, grid_bytes);
  ir_node *grid = ir_emit (b, IR_LOCAL, IR_PTR, 1, &bytes);
  for (unsigned i = 0; i <= grid_values; i++)
    ir_store (b, ir_index (b, grid, ir_i64 (b, i), sizeof (int64_t)),
              i < grid_values ? grid_value (body, i) : ir_i64 (b, 0));

  ir_node *place = call_by_address (
      body, find_intrinsic (intrinsic::grid_place), 0, ptr_type_node, {}, {});
  ir_node *before = ir_load (b, IR_PTR, place);
  store_privately (b, place, grid);
  call_as_written (body, call, 0);
  store_privately (b, place, before);
}

} // namespace davit
