/* Thunks: small functions in the object that do, for a variant, what only GCC
   knows how to do.
   SPDX-License-Identifier: GPL-3.0-or-later

   The IR passes and returns only scalars.  So a complex result comes back as
   the bits of an integer, and a larger one takes a thunk for each component.

   A translation only declares its thunks, since it may be thrown away.  */

#include "passes/outline/thunk.h"

#include <gimplify.h>

namespace davit
{
namespace
{

const char thunk_name[] = "davit.thunk";
const int all_bits = -1;

/* The numbers of the operands of OPERATION that are passed to its thunk.
   Constants stay where they are, since GCC may make use of them.  */
std::vector<int>
passed_operands (tree operation)
{
  const int first_argument = 3;
  std::vector<int> numbers;
  for (int i = TREE_CODE (operation) == CALL_EXPR ? first_argument : 0;
       i < TREE_OPERAND_LENGTH (operation); i++)
    if (!CONSTANT_CLASS_P (TREE_OPERAND (operation, i)))
      numbers.push_back (i);
  return numbers;
}

/* A value of TYPE made of new parameters of THUNK, one for each component.  */
tree
take_parameters (tree thunk, tree type)
{
  std::vector<tree> parts (component_count (type));
  for (tree &part : parts)
    {
      part = build_decl (UNKNOWN_LOCATION, PARM_DECL, NULL_TREE,
                         TYPE_MAIN_VARIANT (component_type (type)));
      DECL_ARG_TYPE (part) = TREE_TYPE (part);
      DECL_CONTEXT (part) = thunk;
      DECL_ARTIFICIAL (part) = TREE_USED (part) = 1;
      DECL_ARGUMENTS (thunk) = chainon (DECL_ARGUMENTS (thunk), part);
    }
  return join_components (type, parts);
}

/* A function that takes TYPES and gives that COMPONENT of OPERATION, or all
   the bits, as a TYPE.  It is compiled with the options of OWNER.  */
tree
declare_thunk (tree owner, tree operation, int component, tree type,
               std::vector<tree> types)
{
  tree thunk = build_decl (
      DECL_SOURCE_LOCATION (owner), FUNCTION_DECL, get_identifier (thunk_name),
      build_function_type_array (type, types.size (), types.data ()));
  TREE_STATIC (thunk) = TREE_USED (thunk) = TREE_NOTHROW (thunk) = 1;
  DECL_ARTIFICIAL (thunk) = DECL_IGNORED_P (thunk) = 1;
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (thunk)
      = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (owner);
  DECL_FUNCTION_SPECIFIC_TARGET (thunk)
      = DECL_FUNCTION_SPECIFIC_TARGET (owner);
  DECL_INITIAL (thunk) = make_node (BLOCK);
  BLOCK_SUPERCONTEXT (DECL_INITIAL (thunk)) = thunk;
  tree result = build_decl (UNKNOWN_LOCATION, RESULT_DECL, NULL_TREE, type);
  DECL_CONTEXT (result) = thunk;
  DECL_RESULT (thunk) = result;

  operation = copy_node (operation);
  for (int i : passed_operands (operation))
    TREE_OPERAND (operation, i)
        = take_parameters (thunk, TREE_TYPE (TREE_OPERAND (operation, i)));
  DECL_SAVED_TREE (thunk)
      = build1 (RETURN_EXPR, void_type_node,
                build2 (MODIFY_EXPR, type, result,
                        component == all_bits
                            ? build1 (VIEW_CONVERT_EXPR, type, operation)
                            : component_of (operation, component)));
  return thunk;
}

/* The name of the function that OPERATION calls, if the compiler may expand
   that; see pass/complex.c.  */
const char *
expandable_name (tree operation)
{
  switch (TREE_CODE (operation) == CALL_EXPR ? get_call_combined_fn (operation)
                                             : CFN_LAST)
    {
    case CFN_BUILT_IN_CABS:
    case CFN_BUILT_IN_CABSF:
      return "cabs";
    case CFN_BUILT_IN_CEXP:
    case CFN_BUILT_IN_CEXPF:
      return "cexp";
    default:
      return nullptr;
    }
}

components
unpack (ir_builder *b, ir_node *bits, ir_type part)
{
  ir_type half = ir_int_type (ir_bits (part));
  components value
      = { bits, ir_binary_imm (b, IR_LSHR, bits, ir_bits (part)) };
  for (ir_node *&it : value)
    it = ir_convert (b, IR_BITCAST, part, ir_convert (b, IR_TRUNC, half, it));
  return value;
}

} // namespace

components
leave_to_gcc (activation &body, tree operation)
{
  std::vector<tree> types;
  components arguments;
  for (int i : passed_operands (operation))
    {
      tree operand = TREE_OPERAND (operation, i);
      checked_type (body, TREE_TYPE (operand));
      for (ir_node *component : value_of (body, operand))
        {
          types.push_back (
              TYPE_MAIN_VARIANT (component_type (TREE_TYPE (operand))));
          arguments.push_back (component);
        }
    }

  tree type = TREE_TYPE (operation);
  checked_type (body, type);
  if (body.job.blocker)
    return refuse (body, DAVIT_REASON_TYPE, "", type);
  auto call = [&] (int component, tree result) {
    return call_by_address (
        body,
        declare_thunk (body.fun->decl, operation, component, result, types),
        IR_CONST_CALL, result, types, arguments);
  };
  const char *name = expandable_name (operation);
  ir_type part = scalar_type (type);
  if (!name && TREE_CODE (type) == COMPLEX_TYPE
      && (part == IR_F32 || part == IR_F64))
    return unpack (body.b,
                   call (all_bits, build_nonstandard_integer_type (
                                       2 * ir_bits (part), true)),
                   part);
  components value (component_count (type));
  for (unsigned i = 0; i < value.size (); i++)
    {
      value[i] = call (int (i), TYPE_MAIN_VARIANT (component_type (type)));
      if (!name)
        continue;
      value[i]->name = arena_printf (body.job.fn->arena, "%s.%u", name, i);
      ir_add_operand (body.job.fn, value[i],
                      address_input (body, get_callee_fndecl (operation)));
    }
  return value;
}

components
leave_call_to_gcc (activation &body, const gcall *call)
{
  std::vector<tree> arguments (gimple_call_num_args (call));
  for (unsigned i = 0; i < arguments.size (); i++)
    arguments[i] = gimple_call_arg (call, i);
  return leave_to_gcc (
      body,
      build_call_array_loc (UNKNOWN_LOCATION, gimple_call_return_type (call),
                            unshare_expr (gimple_call_fn (call)),
                            arguments.size (), arguments.data ()));
}

void
define_if_thunk (tree function)
{
  if (!id_equal (DECL_NAME (function), thunk_name))
    return;
  DECL_NAME (function) = clone_function_name_numbered ("davit", "thunk");
  SET_DECL_ASSEMBLER_NAME (function, DECL_NAME (function));
  push_struct_function (function);
  pop_cfun ();
  gimplify_function_tree (function);
  cgraph_node::add_new_function (function, false);
}

} // namespace davit
