/* Outlining a region: its IR, and the values that go in and come out.
   SPDX-License-Identifier: GPL-3.0-or-later

   The region is translated, with an output for each SSA name that is used
   after it.  Its inputs get what GCC knows about them.  Once the IR is in SSA
   form, it shows which variables need not be passed by address:

     float s = 0;                       %s = input f32
     for (...) add (&s, x[i]);          %sum = while with %partial = %s ...
     return s;                          output %sum

   That also keeps the guard from taking their addresses, which would make GCC
   compile the original loops worse.  */

#include "passes/outline/boundary.h"

#include "passes/outline/checkpoint.h"
#include "passes/outline/fortify.h"
#include "passes/outline/lifetime.h"
#include "plugin/arguments.h"

namespace davit
{
namespace
{

/* A larger array is left where the program put it.  */
const uint64_t max_private_bytes = 4096;

bool
are_equivalent (edge first, edge second)
{
  if (first->dest != second->dest)
    return false;
  for (gphi *phi : phis_of (first->dest))
    if (!operand_equal_p (PHI_ARG_DEF_FROM_EDGE (phi, first),
                          PHI_ARG_DEF_FROM_EDGE (phi, second)))
      return false;
  return true;
}

/* The number of the one of EXITS that WAY belongs to, or else their count.  */
size_t
exit_number (const std::vector<std::vector<edge>> &exits, edge way)
{
  size_t number = 0;
  while (number < exits.size () && !are_equivalent (exits[number][0], way))
    number++;
  return number;
}

std::vector<std::vector<edge>>
group_exits (const region &code)
{
  std::vector<std::vector<edge>> exits;
  for (edge way : code.exits ())
    {
      size_t number = exit_number (exits, way);
      exits.resize (std::max (exits.size (), number + 1));
      exits[number].push_back (way);
    }
  return exits;
}

struct outliner
{
  outliner (arena *memory, const region &code)
      : job (memory, code), before (blocks_before ({ code.entry () })),
        after (blocks_after (code.exits ()))
  {
    job.may_link = may_link (current_function_decl);
    result.code = code;
    result.exits = group_exits (code);
    result.fn = job.fn;
  }

  translation job;
  const std::set<basic_block> before, after;
  outline result;
  unsigned output_count = 0;
};

tree
source_of (const outliner &state, const ir_node *input)
{
  return state.job.inputs[size_t (input->imm)];
}

/* The parameter whose incoming value EXPRESSION is, or null.  */
tree
parameter_of (tree expression)
{
  return TREE_CODE (expression) == SSA_NAME
                 && SSA_NAME_IS_DEFAULT_DEF (expression)
                 && TREE_CODE (SSA_NAME_VAR (expression)) == PARM_DECL
             ? SSA_NAME_VAR (expression)
             : NULL_TREE;
}

/* Outputs.  */

void
add_output (outliner &state, tree place, std::vector<bool> is_set,
            const components &value)
{
  ir_builder end = ir_at_end (state.job.fn, state.job.fn->body);
  state.result.outputs.push_back (
      { place, state.output_count, std::move (is_set) });
  for (ir_node *component : value)
    {
      ir_node *output = ir_emit (&end, IR_OUTPUT, IR_VOID, 1, &component);
      output->imm = state.output_count++;
      output->name = place ? source_name (end.fn->arena, place) : nullptr;
    }
}

/* A value that the exits set.  NAME is as in live_out::place.  */
struct exit_value
{
  tree name;
  std::vector<bool> is_set;
  std::vector<ir_variable *> variables;
};

exit_value
new_exit_value (outliner &state, tree name)
{
  ir_function *fn = state.job.fn;
  tree type = name ? TREE_TYPE (name) : integer_type_node;
  exit_value value = { name, {}, {} };
  for (const std::vector<edge> &exit : state.result.exits)
    value.is_set.push_back (
        !name || std::all_of (exit.begin (), exit.end (), [&] (edge way) {
          return dominated_by_p (CDI_DOMINATORS, way->src,
                                 gimple_bb (SSA_NAME_DEF_STMT (name)));
        }));
  for (unsigned i = 0; i < component_count (type); i++)
    value.variables.push_back (
        ir_variable_new (fn, scalar_type (type), nullptr,
                         ir_const (fn, scalar_type (type), 0)));
  return value;
}

std::vector<exit_value>
find_exit_values (outliner &state)
{
  const region &code = state.job.code;
  std::vector<exit_value> values;
  if (state.result.exits.size () > 1)
    values.push_back (new_exit_value (state, NULL_TREE));
  for (tree name : names_set_in (code))
    {
      std::vector<gimple *> users = users_of (name);
      if (std::any_of (users.begin (), users.end (),
                       [&] (gimple *user) { return !code.contains (user); }))
        values.push_back (new_exit_value (state, name));
    }
  return values;
}

void
translate_with_outputs (outliner &state)
{
  translation &job = state.job;
  std::vector<exit_value> values = find_exit_values (state);
  job.at_exit = [&] (activation &kernel, edge exit) {
    size_t number = exit_number (state.result.exits, exit);
    for (const exit_value &value : values)
      if (value.is_set[number])
        store_variables (
            kernel, value.variables,
            value.name ? value_of (kernel, value.name)
                       : components{ ir_const (job.fn, IR_I32, number) });
  };
  translate_region (job);
  job.at_exit = nullptr;

  activation end (job, cfun, nullptr);
  for (const exit_value &value : values)
    add_output (state, value.name, value.is_set,
                load_variables (end, value.variables));
}

/* What GCC knows about the inputs.  */

/* The value that USER computes from POINTER, and that C says is based on it;
   null if there is none; error_mark_node if USER may put one in memory.  */
tree
derived_pointer (gimple *user, tree pointer)
{
  if (is_a<gphi *> (user))
    return gimple_phi_result (user);
  if (is_gimple_call (user) && !gimple_call_builtin_p (user, BUILT_IN_MEMSET)
      && !gimple_call_builtin_p (user, BUILT_IN_MEMCPY))
    return error_mark_node;
  if (gimple_code (user) == GIMPLE_ASM)
    return error_mark_node;
  if (is_gimple_assign (user) && gimple_vuse (user))
    return gimple_assign_rhs1 (user) == pointer ? error_mark_node : NULL_TREE;
  tree result = gimple_get_lhs (user);
  return result && TREE_CODE (result) != SSA_NAME ? error_mark_node : result;
}

/* Whether PARAMETER, a restrict pointer's SSA name, is the only way in which
   the region gets a pointer that is based on it.  */
bool
is_only_way_in (const outliner &state, tree parameter)
{
  const std::vector<tree> &inputs = state.job.inputs;
  std::set<tree> seen;
  for (std::vector<tree> work = { parameter }; !work.empty ();)
    {
      tree pointer = work.back ();
      work.pop_back ();
      for (gimple *user : users_of (pointer))
        {
          bool is_inside = state.job.code.contains (user);
          if (is_inside ? is_gimple_call (user)
                        : !state.before.count (gimple_bb (user)))
            continue;
          tree derived = derived_pointer (user, pointer);
          if (derived == error_mark_node
              || std::count (inputs.begin (), inputs.end (), derived))
            return false;
          if (derived && seen.insert (derived).second)
            work.push_back (derived);
        }
    }
  return true;
}

bool
is_allocated_here (tree pointer)
{
  const gimple *start = pointer && TREE_CODE (pointer) == SSA_NAME
                            ? SSA_NAME_DEF_STMT (pointer)
                            : nullptr;
  return start
         && (gimple_call_builtin_p (start, BUILT_IN_MALLOC)
             || gimple_call_builtin_p (start, BUILT_IN_CALLOC)
             || gimple_call_builtin_p (start, BUILT_IN_ALIGNED_ALLOC));
}

/* Whether POINTER is freed after WAY, before anything is read.  */
bool
is_freed_after (edge way, tree pointer)
{
  for (int blocks = 0; blocks < 4 && way; blocks++)
    {
      for (gimple *statement : statements_of (way->dest))
        if (!gimple_call_builtin_p (statement, BUILT_IN_FREE))
          {
            if (gimple_vuse (statement))
              return false;
          }
        else if (gimple_call_arg (statement, 0) == pointer)
          return true;
      way = single_succ_p (way->dest) ? single_succ_edge (way->dest) : nullptr;
    }
  return false;
}

bool
is_temporary (const outliner &state, tree pointer)
{
  std::vector<edge> exits = state.job.code.exits ();
  return is_allocated_here (pointer) && exits.size () == 1
         && is_freed_after (exits[0], pointer)
         && is_only_way_in (state, pointer);
}

void
mark_pointers (outliner &state)
{
  for (ir_node *input : inputs_of (state.job.fn))
    {
      tree source = source_of (state, input);
      tree parameter = parameter_of (source);
      if (parameter && TYPE_RESTRICT (TREE_TYPE (parameter))
          && is_only_way_in (state, source))
        input->flags |= IR_RESTRICT;
      else if (input->type == IR_PTR && is_temporary (state, source))
        input->flags |= IR_PRIVATE;
    }
}

/* Variables that need not be passed by address.  */

/* What the code around the region does with a variable.  */
struct outside_use
{
  bool is_exposed; /* A pointer to it may exist when the region starts.  */
  bool is_set, is_needed;
};

bool
has_opaque_call (const ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_CALL && ir_traits (node) & IR_WRITES)
      return true;
  return false;
}

outside_use
find_outside_use (const outliner &state, tree variable, const object_use &use)
{
  /* Another thread may use a global that the region happens not to write.  */
  if (is_global_var (variable))
    return { TREE_PUBLIC (variable) || TREE_ADDRESSABLE (variable)
                 || use.written || has_opaque_call (state.job.fn),
             true, true };

  outside_use found = { TREE_CODE (variable) == RESULT_DECL,
                        TREE_CODE (variable) == PARM_DECL, false };
  for (const mention &each : mentions_of (cfun, variable))
    {
      bool is_earlier = state.before.count (each.block);
      found.is_exposed |= is_earlier && each.takes_address
                          && !state.job.code.contains (each.block);
      found.is_set |= is_earlier;
      found.is_needed
          |= state.after.count (each.block) != 0 || dead_end_call (each.block);
    }
  return found;
}

/* Copies FIELD of VARIABLE into LOCAL and out of it, as OUTSIDE needs.  */
void
pass_field (outliner &state, tree variable, ir_node *local,
            const object_field &field, outside_use outside)
{
  translation &job = state.job;
  tree place = raw_access (build_fold_addr_expr (variable), field.piece.offset,
                           tree_type (field.piece.type));
  memory_place copy = { local, nullptr };
  if (outside.is_set)
    {
      ir_builder b = ir_after (job.fn, local);
      job.prologue_end = job.fn->body->first;
      memory_store (&b, memory_offset (&b, copy, field.piece.offset),
                    new_input (job, field.piece.type, place));
    }
  if (field.written && outside.is_needed)
    {
      ir_builder b = ir_at_end (job.fn, job.fn->body);
      add_output (
          state, place, std::vector<bool> (state.result.exits.size (), true),
          { memory_load (&b, field.piece.type,
                         memory_offset (&b, copy, field.piece.offset)) });
    }
}

/* Replaces OBJECT, an input, by a `local' if nothing can tell.  */
bool
make_private (outliner &state, ir_node *object)
{
  ir_function *fn = state.job.fn;
  object_use use = object_find_use (fn, object);
  tree variable = TREE_OPERAND (source_of (state, object), 0);
  outside_use outside = find_outside_use (state, variable, use);
  bool is_scratch = !outside.is_set && !outside.is_needed
                    && object->object_bytes <= max_private_bytes;
  if (use.escapes || outside.is_exposed || !(use.is_fields || is_scratch))
    return false;

  ir_node *local
      = ir_local_in (fn, fn->body, object->object_bytes, object->name);
  ir_replace (object, local);
  if (use.is_fields)
    VEC_FOR_EACH (field, use.fields)
      pass_field (state, variable, local, *field, outside);
  add_to_checkpoints (state.job, variable, local, use);
  return true;
}

bool
make_variables_private (outliner &state)
{
  bool changed = false;
  for (ir_node *input : inputs_of (state.job.fn))
    if (input->flags & IR_OBJECT && input->object_bytes)
      changed |= make_private (state, input);
  return changed;
}

/* Finishing.  */

void
verify (const ir_function *fn, const char *stage)
{
  const char *problem = ir_verify (fn);
  if (!problem)
    return;
  ir_print (stderr, fn, nullptr);
  internal_error ("davit: the IR is not valid after %s: %s", stage, problem);
}

void
add_parameter_options (outline &result)
{
  VEC_FOR_EACH (entry, result.frame.slots)
    {
      tree parameter = entry->kind == DAVIT_SLOT_INPUT
                           ? parameter_of (result.inputs[entry->origin])
                           : NULL_TREE;
      if (!parameter)
        continue;
      parameter_options options
          = options_of_parameter (current_function_decl, parameter);
      entry->roles |= (options.is_constexpr ? DAVIT_ROLE_CONSTEXPR : 0)
                      | (options.is_dynamic ? DAVIT_ROLE_DYNAMIC : 0)
                      | (options.has_range ? DAVIT_ROLE_RANGE : 0);
      entry->lower = options.lower;
      entry->upper = options.upper;
    }
}

/* A callee may call through them.  */
void
mark_function_pointers (outline &result)
{
  VEC_FOR_EACH (entry, result.frame.slots)
    if (entry->kind == DAVIT_SLOT_INPUT && result.frame.links_slot
        && FUNCTION_POINTER_TYPE_P (TREE_TYPE (result.inputs[entry->origin])))
      entry->roles |= DAVIT_ROLE_CALLEE;
}

void
mark_grid_sizes (outline &result, const grid_form &grid)
{
  VEC_FOR_EACH (entry, result.frame.slots)
    for (unsigned i = grid_axes; i < grid_values; i++)
      if (entry->kind == DAVIT_SLOT_INPUT
          && result.inputs[entry->origin] == grid.values[i])
        entry->roles |= DAVIT_ROLE_GRID;
}

/* The results of a relaxed region would depend on when the call moved.  */
void
add_polls (outliner &state, continuations offered)
{
  const translation &job = state.job;
  outline &result = state.result;
  if (job.is_instrumented || ir_has_flags_inside (job.fn->body, IR_RELAXED))
    return;
  continuations chosen = continuations_choose (job.fn, &result.frame, offered);
  VEC_FOR_EACH (it, chosen)
    {
      class loop *loop = job.checkpoint_loops[size_t (it->checkpoint->imm)];
      result.polls.push_back ({ loop->header, loop->latch, it->probe });
    }
  result.state = job.state;
}

unsigned
region_flags (const translation &job)
{
  return (job.options.relaxed ? DAVIT_REGION_RELAXED : 0)
         | (job.options.cpu ? DAVIT_REGION_CPU_ONLY : 0)
         | (job.options.cuda ? DAVIT_REGION_PREFERS_GPU : 0)
         | (job.options.tf32 ? DAVIT_REGION_TF32 : 0)
         | (job.grid ? DAVIT_REGION_GRID : 0)
         | (job.is_instrumented && !plugin_arguments ().unchecked
                ? DAVIT_REGION_INSTRUMENTED
                : 0);
}

/* A device pointer cannot be read through on the host, and a sanitizer would
   take a load that the source does not make for the program's fault.  */
bool
may_guard_load (const translation &job)
{
  return (job.options.cpu || !(job.options.cuda || job.grid))
         && !(job.is_instrumented && flag_sanitize);
}

/* Makes of a translation the IR that the optimiser is to see.  */
void
simplify_translation (outliner &state)
{
  ir_function *fn = state.job.fn;
  assume_known_ranges (state.job);
  mark_pointers (state);
  /* What was begun and given up, in the prologue, is dead but not valid.  */
  opt_remove_dead (fn, fn->body);
  verify (fn, "translation");

  make_ssa (fn);
  if (add_size_checks (state.job))
    make_ssa (fn);
  if (make_variables_private (state))
    make_ssa (fn);
  if (fold_powers (state.job))
    opt_simplify (fn, fn->body);
  if (state.job.options.relaxed)
    relax (fn);
}

} // namespace

prospect
judge_region (const region &code, bool is_linked)
{
  arena *memory = arena_new ();
  outliner state (memory, code);
  state.job.is_judging = true;
  translate_with_outputs (state);
  prospect found = { PROSPECT_INSIDE, state.job.blocker.reason, 0, false };
  if (!state.job.blocker)
    {
      IR_FOR_EACH_NESTED (node, state.job.fn->body)
        if (ir_is_loop (node) && !state.job.source_loops.count (node))
          node->flags |= IR_RARE;
      simplify_translation (state);
      found = prospect_of (state.job.fn, is_linked);
    }
  arena_free (memory);
  return found;
}

outline
outline_region (arena *memory, const region &code, const region &all_regions)
{
  outliner state (memory, code);
  ir_function *fn = state.job.fn;
  state.job.opaque = all_regions;
  state.job.wants_checkpoints = !state.job.grid && !state.job.options.cuda;
  translate_with_outputs (state);
  if (state.job.blocker)
    {
      remark_refusal (code.location, "run of loops", state.job.blocker);
      return outline ();
    }
  simplify_translation (state);
  continuations offered = detach_checkpoints (state.job);
  align_locals (state.job);
  status_drop_needless_errno (fn);
  verify (fn, "simplification");

  outline &result = state.result;
  result.inputs = state.job.inputs;
  result.open_statements = state.job.open_statements;
  result.frame = frame_lay_out (fn, may_guard_load (state.job));
  add_parameter_options (result);
  mark_function_pointers (result);
  if (state.job.grid)
    mark_grid_sizes (result, *state.job.grid);
  add_polls (state, offered);
  result.description
      = describe_region (fn, &result.frame, region_flags (state.job));
  return result;
}

std::vector<tree>
names_set_in (const region &code)
{
  std::vector<tree> names;
  for (basic_block block : code.blocks ())
    {
      for (gphi *phi : phis_of (block))
        names.push_back (gimple_phi_result (phi));
      for (gimple *statement : statements_of (block))
        if (tree name = single_ssa_tree_operand (statement, SSA_OP_DEF))
          names.push_back (name);
    }
  return names;
}

} // namespace davit
