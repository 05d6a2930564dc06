/* Starting a translation, ending it at an obstacle, and giving it inputs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "passes/outline/translation.h"

#include <target.h>

#include "passes/outline/error-number.h"
#include "passes/outline/fortify.h"
#include "plugin/ranges.h"

namespace davit
{
namespace
{

const unsigned max_recompute_depth = 12;

ir_function *
start_function (arena *memory, const region &code)
{
  ir_function *fn = ir_function_new (
      memory, IDENTIFIER_POINTER (DECL_NAME (current_function_decl)));
  fn->location = source_location (memory, code.location);
  ir_builder b = ir_at_end (fn, fn->body);
  ir_emit (&b, IR_YIELD, IR_VOID, 0, nullptr);
  return fn;
}

/* Whether the IR's pointers and floats are the target's.  */
bool
target_is_supported ()
{
  flt_eval_method method
      = targetm.c.excess_precision (EXCESS_PRECISION_TYPE_IMPLICIT);
  return POINTER_SIZE == 64 && !BYTES_BIG_ENDIAN
         && method != FLT_EVAL_METHOD_PROMOTE_TO_LONG_DOUBLE
         && method != FLT_EVAL_METHOD_UNPREDICTABLE;
}

/* Whether DECL is a variable that no other name can overlap.  */
bool
is_distinct_object (tree decl)
{
  if (!DECL_P (decl) || TREE_CODE (decl) == FUNCTION_DECL
      || TREE_CODE (decl) == CONST_DECL)
    return false;
  if (!is_global_var (decl))
    return true;
  varpool_node *node = varpool_node::get (decl);
  return !DECL_WEAK (decl) && !DECL_IN_CONSTANT_POOL (decl)
         && !(node && (node->alias || node->has_aliases_p ()));
}

/* An initialiser may fill a flexible array member, and another file may
   define an array with another size.  */
uint64_t
extent_of (tree decl)
{
  tree size = DECL_SIZE_UNIT (decl);
  bool is_open = is_global_var (decl) && DECL_EXTERNAL (decl)
                 && AGGREGATE_TYPE_P (TREE_TYPE (decl));
  return size && tree_fits_uhwi_p (size) && !is_open ? tree_to_uhwi (size) : 0;
}

bool
is_read_only (tree decl)
{
  return !DECL_P (decl)
         || (VAR_P (decl) && is_global_var (decl) && TREE_READONLY (decl));
}

/* Whether the region should compute DEFINITION's value itself, so that it
   sees constants, and how its sizes and pointers come from the parameters. */
bool
is_cheap (const gassign *definition)
{
  tree type = TREE_TYPE (gimple_assign_lhs (definition));
  tree first = gimple_assign_rhs1 (definition);
  if (scalar_type (type) == IR_VOID
      || scalar_type (TREE_TYPE (first)) == IR_VOID)
    return false;
  switch (gimple_assign_rhs_code (definition))
    {
    case SSA_NAME:
    case INTEGER_CST:
    case REAL_CST:
    case COMPLEX_CST:
      return true;
    case ADDR_EXPR:
      return TREE_CODE (TREE_OPERAND (first, 0)) != LABEL_DECL;
    case TRUNC_DIV_EXPR:
    case EXACT_DIV_EXPR:
      return TREE_CODE (gimple_assign_rhs2 (definition)) == INTEGER_CST;
    CASE_CONVERT:
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case NEGATE_EXPR:
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
    case POINTER_PLUS_EXPR:
      return INTEGRAL_TYPE_P (type) || POINTER_TYPE_P (type);
    default:
      return false;
    }
}

/* Translates DEFINITION into the prologue, if nothing stands in its way.  */
bool
recompute (activation &kernel, const gassign *definition)
{
  translation &job = kernel.job;
  ir_builder resume = job.b;
  job.b = ir_before (job.fn, job.prologue_end);
  kernel.recompute_depth++;
  translate_assignment (kernel, definition);
  kernel.recompute_depth--;
  job.b = resume;

  bool succeeded = !job.blocker;
  job.blocker = obstacle ();
  return succeeded;
}

unsigned
count_locals (const ir_function *fn)
{
  unsigned count = 0;
  IR_FOR_EACH_NESTED (node, fn->body)
    count += node->op == IR_LOCAL;
  return count;
}

} // namespace

translation::translation (arena *memory, const region &outlined)
    : code (outlined), options (options_of_kernel (current_function_decl)),
      grid (grid_form_of (current_function_decl)),
      fn (start_function (memory, code)), b (ir_at_end (fn, fn->body)),
      prologue_end (ir_local_in (fn, fn->body, 0, nullptr)), holders{ memory,
                                                                      nullptr,
                                                                      0, 0 }
{
}

/* Its author's word is better, and only accesses outside all regions can
   follow a device pointer.  */
bool
may_link (tree kernel)
{
  kernel_options options = options_of_kernel (kernel);
  return !grid_form_of (kernel) && !options.cuda && !options.independent;
}

void
translate_region (translation &job)
{
  activation kernel (job, cfun, nullptr);
  if (!target_is_supported ())
    refuse (kernel, DAVIT_REASON_TARGET, "a -m option");
  else
    translate_body (kernel);
  for (auto keep : { keep_sizes_after, keep_errno })
    if (!job.is_checking && !job.blocker)
      keep (kernel);
  apply_fences (job);
  job.kernel_names = std::move (kernel.names);
}

void
assume_known_ranges (translation &job)
{
  known_ranges ranges;
  for (ir_node *input : inputs_of (job.fn))
    {
      tree source = job.inputs[size_t (input->imm)];
      wide_int lower, upper;
      if (TREE_CODE (source) != SSA_NAME || !ir_is_int (input->type)
          || TYPE_PRECISION (TREE_TYPE (source)) != ir_bits (input->type)
          || ir_bits (input->type) > 64
          || !ranges.on_edge (job.code.entry (), source, lower, upper)
          || wi::gts_p (lower, upper))
        continue;
      ir_builder b = ir_after (job.fn, input);
      ir_node *bounded
          = assume_range (&b, input, lower.to_shwi (), upper.to_shwi ());
      ir_replace (input, bounded);
      bounded->operands.items[0] = input;
    }
}

/* A local can be promoted only after those that hold its address.  */
void
make_ssa (ir_function *fn)
{
  unsigned locals;
  do
    {
      locals = count_locals (fn);
      opt_promote_locals (fn, fn->body);
      opt_simplify (fn, fn->body);
    }
  while (count_locals (fn) && count_locals (fn) < locals);
}

void
relax (ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    if (ir_may_be_relaxed (node->op) && ir_is_float (node->type))
      node->flags |= IR_RELAXED;
}

std::vector<ir_node *>
inputs_of (const ir_function *fn)
{
  std::vector<ir_node *> inputs;
  IR_FOR_EACH_NODE (node, fn->body)
    if (node->op == IR_INPUT)
      inputs.push_back (node);
  return inputs;
}

static bool
is_too_deep (const ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    if (ir_is_loop (node) && ir_loop_depth (node) >= max_loop_depth)
      return true;
  return false;
}

trial
try_translating (const region &code)
{
  arena *memory = arena_new ();
  translation job (memory, code);
  job.may_link = may_link (current_function_decl);
  translate_region (job);
  if (!job.blocker && code.exits ().empty ())
    job.blocker = { DAVIT_REASON_ENDLESS, code.location, "the loop itself" };
  if (!job.blocker && job.fn->id_limit > max_region_size)
    job.blocker = { DAVIT_REASON_TOO_LARGE, code.location, "its size" };
  if (!job.blocker && is_too_deep (job.fn))
    job.blocker
        = { DAVIT_REASON_TOO_LARGE, code.location, "the depth of its loops" };
  trial result = { job.blocker, job.unseen, job.fn->id_limit };
  arena_free (memory);
  return result;
}

components
refuse (activation &body, davit_reason reason, const std::string &culprit,
        tree type)
{
  translation &job = body.job;
  location_t location
      = job.statement ? gimple_location (job.statement) : UNKNOWN_LOCATION;
  if (!job.blocker)
    job.blocker = { reason, LOCATION_LOCUS (location), culprit };
  return components (component_count (type), ir_undef (job.fn, IR_I64));
}

void
note_unseen (activation &body, davit_reason reason, const std::string &culprit)
{
  translation &job = body.job;
  if (!job.unseen && job.statement)
    job.unseen = { reason, LOCATION_LOCUS (gimple_location (job.statement)),
                   culprit };
  else if (!job.unseen)
    job.unseen = { reason, UNKNOWN_LOCATION, culprit };
}

ir_type
checked_type (activation &body, tree type)
{
  if (ir_type scalar = scalar_type (type))
    return scalar;
  refuse (body, DAVIT_REASON_TYPE, "the type '" + spelling (type) + "'");
  return IR_I64;
}

ir_node *
new_input (translation &job, ir_type type, tree expression)
{
  ir_builder prologue = ir_before (job.fn, job.prologue_end);
  ir_node *input = ir_emit (&prologue, IR_INPUT, type, 0, nullptr);
  input->imm = job.inputs.size ();
  input->name = source_name (job.fn->arena, expression);
  job.inputs.push_back (expression);
  return input;
}

ir_node *
address_input (activation &body, tree decl)
{
  ir_node *&input = body.job.shared_inputs[decl];
  if (input)
    return input;
  input = new_input (
      body.job, IR_PTR,
      build1 (ADDR_EXPR, build_pointer_type (TREE_TYPE (decl)), decl));
  if (is_distinct_object (decl))
    {
      input->flags |= IR_OBJECT;
      input->object_bytes = extent_of (decl);
    }
  if (is_read_only (decl))
    input->flags |= IR_READONLY;
  return input;
}

components
live_in (activation &kernel, tree name)
{
  translation &job = kernel.job;
  gassign *definition = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (name));
  if (definition && !job.blocker && !job.opaque.contains (definition)
      && kernel.recompute_depth < max_recompute_depth && is_cheap (definition)
      && recompute (kernel, definition))
    return kernel.names[name];

  components value;
  ir_type type = checked_type (kernel, TREE_TYPE (name));
  for (unsigned i = 0; i < component_count (TREE_TYPE (name)); i++)
    value.push_back (new_input (job, type, component_of (name, i)));
  return kernel.names[name] = value;
}

ir_node *
as_in_source (activation &body, ir_node *node)
{
  if (!body.job.options.relaxed && ir_may_raise (node->op))
    node->flags |= IR_RAISES;
  return node;
}

void
leave_open (activation &body, const gimple *statement,
            open_statement::remedy how, tree value)
{
  if (!body.job.options.relaxed && gimple_get_lhs (statement))
    body.job.open_statements.push_back (
        { body.fun, const_cast<gimple *> (statement), how, value });
}

} // namespace davit
