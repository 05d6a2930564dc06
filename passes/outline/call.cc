/* Translating calls.
   SPDX-License-Identifier: GPL-3.0-or-later

   A built-in function becomes ops, and a helper is inlined.  Any other callee
   is called through an input that holds its address, if it is `const' or the
   author vouches for the loop.  */

#include "passes/outline/translation.h"

#include <attr-fnspec.h>
#include <tree-dfa.h>

#include "passes/outline/error-number.h"
#include "passes/outline/fortify.h"
#include "passes/outline/thunk.h"

namespace davit
{
namespace
{

const char builtin_prefix[] = "__builtin_";

/* The name of CALLEE, but "exp" for __builtin_exp.  */
const char *
library_name (tree callee)
{
  const char *name = IDENTIFIER_POINTER (DECL_NAME (callee));
  return has_prefix (name, builtin_prefix) ? name + strlen (builtin_prefix)
                                           : name;
}

/* The function that CALL is sure to reach, or null.  A helper may have been
   given it as an argument.  */
tree
known_callee (activation &body, const gcall *call)
{
  if (tree callee = gimple_call_fndecl (call))
    return callee;
  ir_node *pointer = scalar_of (body, gimple_call_fn (call));
  if (pointer->op != IR_INPUT)
    return NULL_TREE;
  tree address = body.job.inputs[size_t (pointer->imm)];
  return TREE_CODE (address) == ADDR_EXPR
                 && TREE_CODE (TREE_OPERAND (address, 0)) == FUNCTION_DECL
             ? TREE_OPERAND (address, 0)
             : NULL_TREE;
}

/* Inlining.  */

/* "f -> g -> f", if calling HELPER from BODY closes a cycle; or nothing.  */
std::string
recursion_path (const activation &body, function *helper)
{
  std::string path = spelling (helper->decl);
  for (const activation *up = &body; up && up->fun; up = up->caller)
    {
      path.insert (0, spelling (up->fun->decl) + " -> ");
      if (up->fun == helper)
        return path;
    }
  return "";
}

/* Whether HELPER asks for more than the kernel that would swallow it.  */
bool
has_own_options (const translation &job, tree helper)
{
  kernel_options own = options_of_kernel (helper);
  return (own.relaxed && !job.options.relaxed)
         || (own.independent && !job.options.independent)
         || (own.cuda && !job.options.cuda);
}

/* A call without a prototype may pass other types than its callee takes.  */
bool
can_pass (tree from, tree to)
{
  return useless_type_conversion_p (to, from)
         || ((INTEGRAL_TYPE_P (from) || POINTER_TYPE_P (from))
             && (INTEGRAL_TYPE_P (to) || POINTER_TYPE_P (to))
             && TYPE_PRECISION (from) >= TYPE_PRECISION (to));
}

bool
fits_definition (const gcall *call, tree helper)
{
  unsigned index = 0;
  for (tree parameter = DECL_ARGUMENTS (helper); parameter;
       parameter = DECL_CHAIN (parameter), index++)
    if (index == gimple_call_num_args (call) || DECL_BY_REFERENCE (parameter)
        || !can_pass (TREE_TYPE (gimple_call_arg (call, index)),
                      TREE_TYPE (parameter)))
      return false;
  tree target = gimple_call_lhs (call), result = DECL_RESULT (helper);
  return !DECL_BY_REFERENCE (result)
         && (!target
             || useless_type_conversion_p (TREE_TYPE (target),
                                           TREE_TYPE (result)));
}

void
pass_argument (activation &caller, activation &helper, tree parameter,
               tree argument)
{
  tree type = TREE_TYPE (parameter);
  if (AGGREGATE_TYPE_P (type))
    return copy_aggregate (caller, address_of (helper, parameter), type,
                           argument);
  components value = component_type (type) == type
                         ? components{ scalar_as (caller, type, argument) }
                         : value_of (caller, argument);
  set_parameter (helper, parameter, value);
}

void
inline_helper (activation &caller, const gcall *call, function *fun)
{
  activation helper (caller.job, fun, &caller);
  unsigned index = 0;
  for (tree parameter = DECL_ARGUMENTS (fun->decl); parameter;
       parameter = DECL_CHAIN (parameter))
    pass_argument (caller, helper, parameter, gimple_call_arg (call, index++));
  if (fun->static_chain_decl && gimple_call_chain (call))
    pass_argument (caller, helper, fun->static_chain_decl,
                   gimple_call_chain (call));

  tree target = gimple_call_lhs (call);
  if (target && AGGREGATE_TYPE_P (TREE_TYPE (target)))
    helper.result_place
        = temporary (caller, helper.home, TREE_TYPE (target), nullptr);
  else if (target)
    helper.result = new_variables (caller, TREE_TYPE (target), nullptr);

  ir_location location = caller.b->location;
  translate_body (helper);
  caller.b->location = location;
  if (helper.result_place.address)
    copy_from_temporary (caller, target, helper.result_place);
  else
    assign (caller, target, load_variables (caller, helper.result));
}

void
call_helper (activation &body, const gcall *call, tree callee)
{
  const grid_form *grid = grid_form_of (body_of (callee)->decl);
  function *fun = body_of (grid ? grid->program : callee);
  std::string cycle = recursion_path (body, fun);
  bool is_linked = body.job.may_link && !body.job.vouched;
  if (cycle.empty () && is_linked && is_recursive (callee))
    cycle = spelling (callee) + " -> " + spelling (callee);
  if (is_interposable (callee)
      && !(is_linked && body.job.is_judging && cycle.empty ()))
    call_unseen (body, call, callee, DAVIT_REASON_INTERPOSABLE,
                 call_of (callee));
  else if (!cycle.empty ())
    call_unseen (body, call, callee, DAVIT_REASON_RECURSION,
                 "the cycle " + cycle);
  else if (has_own_options (body.job, fun->decl))
    refuse (body, DAVIT_REASON_OTHER_OPTIONS, call_of (callee));
  else if (!fits_definition (call, fun->decl))
    refuse (body, DAVIT_REASON_OPERATION,
            call_of (callee) + " with other types");
  else
    inline_helper (body, call, fun);
}

/* Calls by address.  */

bool
is_const_call (const gcall *call)
{
  int flags = gimple_call_flags (call);
  return flags & ECF_CONST && !(flags & ECF_LOOPING_CONST_OR_PURE);
}

/* Whether CALLEE exists outside the compiler.  */
bool
has_address (tree callee)
{
  return !callee || !fndecl_built_in_p (callee) || body_of (callee)
         || !has_prefix (IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (callee)),
                         builtin_prefix);
}

/* The IR knows no other than the target's own calling convention.  */
bool
has_plain_convention (const gcall *call)
{
  tree type = gimple_call_fntype (call);
  return comp_type_attributes (type,
                               build_type_attribute_variant (type, NULL_TREE));
}

bool
may_call (const activation &body, const gcall *call, tree callee)
{
  int flags = gimple_call_flags (call);
  return (is_const_call (call) || body.job.vouched) && has_address (callee)
         && has_plain_convention (call) && !is_fortified (callee)
         && !(flags & (ECF_NORETURN | ECF_RETURNS_TWICE | ECF_MAY_BE_ALLOCA))
         && !gimple_call_chain (call);
}

/* A const function without arguments, such as the one behind `errno' or
   `isalpha', may give each thread its own answer.  The caller's counts.  */
void
call_in_guard (activation &body, const gcall *call, tree callee)
{
  tree target = gimple_call_lhs (call);
  if (!target)
    return;
  ir_node *&input = body.job.shared_inputs[DECL_NAME (callee)];
  if (!input)
    input = new_input (body.job, checked_type (body, TREE_TYPE (target)),
                       build_call_expr (callee, 0));
  assign (body, target, { input });
}

bool
has_components (tree type)
{
  return component_type (type) != type;
}

/* Whether CALL passes and returns nothing but scalars.  */
bool
is_scalar_call (const gcall *call)
{
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (has_components (TREE_TYPE (gimple_call_arg (call, i))))
      return false;
  return !has_components (gimple_call_return_type (call));
}

void
call_foreign (activation &body, const gcall *call, tree callee)
{
  bool is_const = is_const_call (call);
  if (!is_scalar_call (call) && is_const && gimple_call_fndecl (call))
    assign (body, gimple_call_lhs (call), leave_call_to_gcc (body, call));
  else if (!is_scalar_call (call))
    refuse (body, DAVIT_REASON_TYPE, "a complex or vector argument");
  else if (is_const && callee && gimple_call_num_args (call) == 0
           && !DECL_WEAK (callee))
    call_in_guard (body, call, callee);
  else if (!is_const && body.job.grid)
    call_in_program (body, call);
  else
    call_as_written (body, call, is_const ? IR_CONST_CALL : 0);
}

/* Inlines a helper that could also be called.  If that meets an obstacle, it
   is undone, and the result is false.  */
bool
try_helper (activation &body, const gcall *call, tree callee)
{
  translation &job = body.job;
  ir_builder start = job.b;
  const gimple *statement = job.statement;
  ir_node *marker = ir_unary (body.b, IR_ABS, ir_i64 (body.b, 0));
  bool could_link = job.may_link;
  job.may_link = false;
  call_helper (body, call, callee);
  job.may_link = could_link;
  if (!job.blocker || job.blocker.reason == DAVIT_REASON_TOO_LARGE)
    return true;

  if (job.grid && job.at_exit)
    remark_refusal (job.blocker.location, "helper, which stays a call,",
                    job.blocker);
  while (marker->next != start.before)
    ir_remove (marker->next);
  job.b = start;
  job.statement = statement;
  job.blocker = obstacle ();
  return false;
}

/* Whether GCC knows CALL to touch no memory but what its arguments point to.
   If so, it sets WRITTEN as ir_node::written_arguments.  */
bool
keeps_to_arguments (const gcall *call, uint64_t &written)
{
  attr_fnspec effects = gimple_call_fnspec (call);
  if (!effects.known_p () || effects.global_memory_read_p ()
      || effects.global_memory_written_p () || effects.errno_maybe_written_p ()
      || gimple_call_flags (call) & ECF_MALLOC)
    return false;
  uint64_t found = 0;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      if (!POINTER_TYPE_P (TREE_TYPE (gimple_call_arg (call, i))))
        continue;
      if (!effects.arg_specified_p (i) || !effects.arg_used_p (i)
          || !effects.arg_direct_p (i))
        return false;
      found |= uint64_t (effects.arg_maybe_written_p (i)) << i;
    }
  written = found;
  return true;
}

} // namespace

std::string
call_of (tree callee)
{
  return std::string ("the call of '") + library_name (callee) + "'";
}

tree
passed_type (tree type)
{
  return INTEGRAL_TYPE_P (type) && ir_bits (scalar_type (type)) < 32
             ? integer_type_node
             : type;
}

void
set_parameter (activation &helper, tree parameter, const components &value)
{
  assign (helper,
          is_gimple_reg (parameter) ? ssa_default_def (helper.fun, parameter)
                                    : parameter,
          value);
}

ir_node *
call_by_address (activation &body, tree callee, unsigned flags,
                 tree result_type, const std::vector<tree> &types,
                 const components &arguments, uint64_t written_arguments)
{
  bool is_direct = TREE_CODE (callee) == FUNCTION_DECL;
  components operands = { is_direct ? address_input (body, callee)
                                    : scalar_of (body, callee) };
  for (size_t i = 0; i < arguments.size (); i++)
    operands.push_back (
        convert_scalar (body, arguments[i], types[i], passed_type (types[i])));

  bool is_void = VOID_TYPE_P (result_type);
  ir_node *call
      = ir_emit (body.b, IR_CALL,
                 is_void ? ir_type (IR_VOID)
                         : checked_type (body, passed_type (result_type)),
                 operands.size (), operands.data ());
  call->flags = flags;
  call->written_arguments = written_arguments;
  call->name = is_direct ? library_name (callee)
                         : source_name (body.job.fn->arena, callee);
  return is_void ? nullptr
                 : convert_scalar (body, call, passed_type (result_type),
                                   result_type);
}

memory_place
pointer_argument (activation &body, const gcall *call, unsigned index)
{
  tree pointer = gimple_call_arg (call, index);
  return { scalar_of (body, pointer),
           source_name (body.job.fn->arena, pointer) };
}

void
set_result (activation &body, const gcall *call, ir_node *value, tree type)
{
  if (tree target = gimple_call_lhs (call))
    assign (body, target,
            { convert_scalar (body, value, type, TREE_TYPE (target)) });
}

components
scalar_arguments (activation &body, const gcall *call,
                  std::vector<tree> &types)
{
  components arguments;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      types.push_back (TREE_TYPE (gimple_call_arg (call, i)));
      checked_type (body, types.back ());
      if (body.job.blocker)
        break;
      arguments.push_back (scalar_of (body, gimple_call_arg (call, i)));
    }
  return arguments;
}

void
call_as_written (activation &body, const gcall *call, unsigned flags)
{
  std::vector<tree> types;
  components arguments = scalar_arguments (body, call, types);
  if (arguments.size () < gimple_call_num_args (call))
    return;
  tree type = gimple_call_fntype (call), callee = gimple_call_fndecl (call);
  if (stdarg_p (type))
    flags |= IR_VARIADIC;
  uint64_t written = 0;
  if (!flags && keeps_to_arguments (call, written))
    flags = IR_ARGMEM;
  ir_node *result = call_by_address (
      body, callee ? callee : gimple_call_fn (call), flags,
      gimple_call_return_type (call), types, arguments, written);
  assign (body, gimple_call_lhs (call), { result });
}

void
translate_call (activation &body, const gcall *call)
{
  tree declared = gimple_call_fndecl (call);
  bool is_defined_here
      = declared && !DECL_EXTERNAL (declared) && body_of (declared);
  note_errno_use (body, call);
  if (translate_intrinsic (body, call))
    return;
  if (!is_defined_here
      && (translate_builtin (body, call) || translate_math (body, call)
          || translate_libc (body, call)))
    return;

  tree callee = known_callee (body, call);
  bool is_helper = callee && body_of (callee);
  if (may_call (body, call, callee))
    {
      if (!is_helper || !try_helper (body, call, callee))
        call_foreign (body, call, callee);
    }
  else if (is_fortified (callee))
    refuse (body, DAVIT_REASON_UNKNOWN_CALL, call_of (callee));
  else if (is_helper)
    call_helper (body, call, callee);
  else if (!has_plain_convention (call))
    refuse (body, DAVIT_REASON_OPERATION, "the calling convention");
  else if (!callee)
    call_unseen (body, call, callee, DAVIT_REASON_INDIRECT_CALL, "this call");
  else if (has_address (callee))
    call_unseen (body, call, callee, DAVIT_REASON_UNKNOWN_CALL,
                 call_of (callee));
  else
    refuse (body, DAVIT_REASON_OPERATION, call_of (callee));
}

} // namespace davit
