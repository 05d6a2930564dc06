/* Translating GCC's built-in and internal functions, but for those of libm.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "passes/outline/translation.h"

#include <internal-fn.h>

#include "passes/outline/fortify.h"
#include "passes/outline/lifetime.h"

namespace davit
{
namespace
{

/* Bits.  */

/* The result of the bit function CODE on VALUE, in VALUE's type; or null.  */
ir_node *
bit_function (ir_builder *b, built_in_function code, ir_node *value)
{
  switch (code)
    {
      CASE_INT_FN (BUILT_IN_POPCOUNT)
          : return ir_unary (b, IR_POPCOUNT, value);
      CASE_INT_FN (BUILT_IN_CLZ) : return ir_unary (b, IR_CLZ, value);
      CASE_INT_FN (BUILT_IN_CTZ) : return ir_unary (b, IR_CTZ, value);
      CASE_INT_FN (BUILT_IN_PARITY) : return idiom_parity (b, value);
      CASE_INT_FN (BUILT_IN_FFS) : return idiom_ffs (b, value);
      CASE_INT_FN (BUILT_IN_CLRSB) : return idiom_clrsb (b, value);
    case BUILT_IN_BSWAP16:
    case BUILT_IN_BSWAP32:
    case BUILT_IN_BSWAP64:
    case BUILT_IN_BSWAP128:
      return ir_unary (b, IR_BSWAP, value);
    case BUILT_IN_ABS:
    case BUILT_IN_LABS:
    case BUILT_IN_LLABS:
    case BUILT_IN_IMAXABS:
      return ir_unary (b, IR_ABS, value);
    default:
      return nullptr;
    }
}

bool
translate_bit_function (activation &body, const gcall *call,
                        built_in_function code)
{
  tree parameters = TYPE_ARG_TYPES (TREE_TYPE (gimple_call_fndecl (call)));
  if (gimple_call_num_args (call) != 1 || !parameters
      || !INTEGRAL_TYPE_P (TREE_VALUE (parameters)))
    return false;
  tree type = TREE_VALUE (parameters);
  ir_node *result = bit_function (
      body.b, code, scalar_as (body, type, gimple_call_arg (call, 0)));
  if (result)
    assign (body, gimple_call_lhs (call),
            { convert_scalar (body, result, type,
                              gimple_call_return_type (call)) });
  return result != nullptr;
}

/* The exact result is worked out in twice the width, or more.  */
void
translate_overflow (activation &body, const gcall *call, ir_op op)
{
  tree target = gimple_call_lhs (call);
  if (!target)
    return;
  tree type = component_type (TREE_TYPE (target));
  tree left = gimple_call_arg (call, 0), right = gimple_call_arg (call, 1);
  unsigned bits = std::max (TYPE_PRECISION (TREE_TYPE (left)),
                            TYPE_PRECISION (TREE_TYPE (right)));
  if (bits > 64 || TYPE_PRECISION (type) > 64)
    {
      refuse (body, DAVIT_REASON_OPERATION, "an overflow test on 128 bits");
      return;
    }
  /* Two unsigned factors may fill the sign bit too, and then fit no type that
     is narrower.  */
  bool is_narrow = bits <= 32 && TYPE_PRECISION (type) <= 32;
  tree wide = build_nonstandard_integer_type (is_narrow ? 64 : 128, false);
  ir_node *first = scalar_as (body, wide, left);
  ir_node *exact
      = ir_binary (body.b, op, first, scalar_as (body, wide, right));
  ir_node *result = convert_scalar (body, exact, wide, type);
  ir_node *lost = ir_binary (body.b, IR_NE, exact,
                             convert_scalar (body, result, type, wide));
  assign (body, target,
          { result, convert_scalar (body, lost, boolean_type_node, type) });
}

/* Blocks of memory.  */

/* What the first of CALL's first COUNT arguments that has a type points to. */
memory_layout
pointee_layout (activation &body, const gcall *call, unsigned count)
{
  memory_layout layout = {};
  for (unsigned i = 0; i < count && layout.size == 0; i++)
    layout = element_layout (
        body.job.fn->arena, TREE_TYPE (TREE_TYPE (gimple_call_arg (call, i))));
  return layout;
}

void
translate_block_move (activation &body, const gcall *call,
                      built_in_function code)
{
  memory_place to = pointer_argument (body, call, 0);
  ir_node *bytes = scalar_as (body, sizetype, gimple_call_arg (call, 2));
  if (is_fortified (gimple_call_fndecl (call)))
    request_size_check (body, call, to.address, bytes);
  if (code == BUILT_IN_MEMSET)
    memory_fill (
        body.b, to,
        scalar_as (body, unsigned_char_type_node, gimple_call_arg (call, 1)),
        bytes, pointee_layout (body, call, 1));
  else
    (code == BUILT_IN_MEMMOVE ? memory_move : memory_copy) (
        body.b, to, pointer_argument (body, call, 1), bytes,
        pointee_layout (body, call, 2));
  assign (body, gimple_call_lhs (call),
          { code == BUILT_IN_MEMPCPY
                ? ir_binary (body.b, IR_PTRADD, to.address, bytes)
                : to.address });
}

/* The stack.  A variable-length array is a `local' where it is declared, so
   its scope must end inside the loop, or the helper, in which it starts.  */

bool
is_in_own_scope (const activation &body, const gimple *statement)
{
  class loop *loop = gimple_bb (statement)->loop_father;
  return body.loop_bodies.count (loop) || (body.caller && !loop_outer (loop));
}

/* Whether the scope that SAVE opens is closed where it must be.  */
bool
is_closed_nearby (const activation &body, const gcall *save)
{
  if (!is_in_own_scope (body, save))
    return false;
  if (tree saved = gimple_call_lhs (save))
    for (gimple *user : users_of (saved))
      if (!flow_bb_inside_loop_p (gimple_bb (save)->loop_father,
                                  gimple_bb (user)))
        return false;
  return true;
}

void
translate_stack (activation &body, const gcall *call, built_in_function code)
{
  bool is_array = ALLOCA_FUNCTION_CODE_P (code)
                  && gimple_call_alloca_for_var_p (const_cast<gcall *> (call));
  if (code == BUILT_IN_STACK_SAVE && is_closed_nearby (body, call))
    assign (body, gimple_call_lhs (call), { ir_undef (body.job.fn, IR_PTR) });
  else if (is_array && is_in_own_scope (body, call))
    {
      ir_node *bytes = scalar_as (body, sizetype, gimple_call_arg (call, 0));
      ir_node *local = ir_emit (body.b, IR_LOCAL, IR_PTR, 1, &bytes);
      if (code != BUILT_IN_ALLOCA)
        require_alignment (body, local,
                           tree_to_uhwi (gimple_call_arg (call, 1))
                               / BITS_PER_UNIT);
      assign (body, gimple_call_lhs (call), { local });
    }
  else if (code != BUILT_IN_STACK_RESTORE || !is_in_own_scope (body, call))
    refuse (body, DAVIT_REASON_STACK, "this allocation");
}

/* Sanitizers.  */

/* ASan poisons a variable outside its scope.  A `local' needs none of that,
   but a variable that the region is given by address does.  */
void
translate_asan_mark (activation &body, const gcall *call)
{
  tree address = gimple_call_arg (call, 1);
  bool is_local = body.caller
                  || (TREE_CODE (address) == ADDR_EXPR
                      && body.loop_bodies.count (
                          owning_loop (body.fun, TREE_OPERAND (address, 0))));
  if (!is_local)
    refuse (body, DAVIT_REASON_CHECKED, "-fsanitize-address-use-after-scope");
}

#if DAVIT_GCC_MAJOR >= 12
/* -ftrivial-auto-var-init fills each new variable with zeros, or a pattern. */
void
translate_deferred_init (activation &body, const gcall *call)
{
  const int pattern = 0xfe;
  tree target = gimple_call_lhs (call);
  if (!target)
    return;
  tree type = TREE_TYPE (target);
  bool is_zero = tree_to_shwi (gimple_call_arg (call, 1)) == AUTO_INIT_ZERO
                 || TREE_CODE (type) == BOOLEAN_TYPE;
  if (TREE_CODE (target) != SSA_NAME)
    return memory_fill (
        body.b, address_of (body, target),
        ir_const (body.job.fn, IR_I8, is_zero ? 0 : pattern),
        scalar_as (body, sizetype, gimple_call_arg (call, 0)),
        element_layout (body.job.fn->arena, strip_array_types (type)));
  ir_int bits = is_zero ? 0 : ir_int (~ir_uint (0) / 0xff * pattern);
  assign (
      body, target,
      components (component_count (type),
                  ir_const (body.job.fn, checked_type (body, type), bits)));
}
#endif

void
translate_internal (activation &body, const gcall *call)
{
  const char *name = internal_fn_name (gimple_call_internal_fn (call));
  switch (gimple_call_internal_fn (call))
    {
    case IFN_ADD_OVERFLOW:
      return translate_overflow (body, call, IR_ADD);
    case IFN_SUB_OVERFLOW:
      return translate_overflow (body, call, IR_SUB);
    case IFN_MUL_OVERFLOW:
      return translate_overflow (body, call, IR_MUL);
    case IFN_BUILTIN_EXPECT:
      return assign (body, gimple_call_lhs (call),
                     value_of (body, gimple_call_arg (call, 0)));
#if DAVIT_GCC_MAJOR >= 12
    case IFN_DEFERRED_INIT:
      return translate_deferred_init (body, call);
#endif
    case IFN_ASAN_MARK:
      return translate_asan_mark (body, call);
    default:
      if (has_prefix (name, "UBSAN") || has_prefix (name, "ASAN"))
        refuse (body, DAVIT_REASON_CHECKED, "-fsanitize");
      else
        refuse (body, DAVIT_REASON_OPERATION, std::string ("GCC's ") + name);
    }
}

bool
is_atomic (tree callee)
{
  const char *name = IDENTIFIER_POINTER (DECL_NAME (callee));
  return has_prefix (name, "__atomic_") || has_prefix (name, "__sync_");
}

/* Refuses the families of built-in functions that have a reason of their
   own.  */
bool
refuse_by_name (activation &body, tree callee)
{
  const char *name = IDENTIFIER_POINTER (DECL_NAME (callee));
  if (has_prefix (name, "__builtin___ubsan_"))
    refuse (body, DAVIT_REASON_CHECKED, "-fsanitize");
  else if (has_prefix (name, "__builtin_GO"))
    refuse (body, DAVIT_REASON_OPERATION, "this OpenMP or OpenACC construct");
  return bool (body.job.blocker);
}

} // namespace

bool
translate_builtin (activation &body, const gcall *call)
{
  if (gimple_call_internal_p (call))
    {
      translate_internal (body, call);
      return true;
    }
  tree callee = gimple_call_fndecl (call);
  if (callee && fndecl_built_in_p (callee, BUILT_IN_NORMAL)
      && is_atomic (callee))
    {
      translate_atomic (body, call);
      return true;
    }
  if (callee && fndecl_built_in_p (callee) && refuse_by_name (body, callee))
    return true;
  if (!gimple_call_builtin_p (call, BUILT_IN_NORMAL))
    return false;

  built_in_function code = DECL_FUNCTION_CODE (callee);
  switch (code)
    {
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMPCPY:
    case BUILT_IN_MEMMOVE:
    case BUILT_IN_MEMSET:
      translate_block_move (body, call, code);
      return true;
    case BUILT_IN_STACK_SAVE:
    case BUILT_IN_STACK_RESTORE:
    CASE_BUILT_IN_ALLOCA:
      translate_stack (body, call, code);
      return true;
    case BUILT_IN_EXPECT:
    case BUILT_IN_EXPECT_WITH_PROBABILITY:
    case BUILT_IN_ASSUME_ALIGNED:
      assign (body, gimple_call_lhs (call),
              value_of (body, gimple_call_arg (call, 0)));
      return true;
    case BUILT_IN_CONSTANT_P:
      /* The C library uses it only to choose between equal forms.  */
      if (!in_system_header_at (gimple_location (call)))
        return false;
      assign (body, gimple_call_lhs (call),
              { ir_const (body.job.fn, IR_I32, 0) });
      return true;
    case BUILT_IN_PREFETCH:
    case BUILT_IN_UNREACHABLE:
      return true;
    default:
      return translate_bit_function (body, call, code);
    }
}

} // namespace davit
