/* davit_static_assert and davit_static_print, at compile time.
   SPDX-License-Identifier: GPL-3.0-or-later

     DAVIT_CONSTEXPR ("block") void f (int n, int block)
     {
       davit_static_print ("%zu", sizeof n);     A note, and no code.
       davit_static_assert (n > 0);              An error: not constant.
       davit_static_assert (block % 16 == 0);    An error for f (n, 24).
     }

   A kernel is translated to the IR as a whole, with its helpers inlined and
   its dead branches folded: once with no parameter known, and once for each
   call that gives constants for constexpr ones.  What is not settled here is
   checked at run time, by the header's own code.  */

#include "passes/outline/translation.h"
#include "passes/outline/writer.h"
#include "passes/passes.h"
#include "plugin/intrinsics.h"

namespace davit
{
namespace
{

/* VALUE if it is a constant, or the constant that it is a copy of; or null. */
tree
known_value (tree value)
{
  if (TREE_CODE (value) != SSA_NAME)
    return is_gimple_min_invariant (value) ? value : NULL_TREE;
  gimple *definition = SSA_NAME_DEF_STMT (value);
  if (!gimple_assign_single_p (definition)
      && !gimple_assign_cast_p (definition))
    return NULL_TREE;
  tree source = known_value (gimple_assign_rhs1 (definition));
  return source ? fold_convert (TREE_TYPE (value), source) : NULL_TREE;
}

const char *
known_string (tree pointer)
{
  pointer = known_value (pointer);
  const char *text = pointer ? c_getstr (pointer) : nullptr;
  return text ? text : "?";
}

/* Printing constants.  */

uint64_t
packed (ir_function *fn, tree argument)
{
  tree value = known_value (argument);
  if (POINTER_TYPE_P (TREE_TYPE (argument)))
    return reinterpret_cast<uintptr_t> (known_string (argument));
  if (value && TREE_CODE (value) == REAL_CST)
    return uint64_t (
        scalar_constant (fn, fold_convert (double_type_node, value))->imm);
  return value && TREE_CODE (value) == INTEGER_CST ? TREE_INT_CST_LOW (value)
                                                   : 0;
}

void
print_known (gcall *call)
{
  arena *memory = arena_new ();
  ir_function *fn = ir_function_new (memory, "");
  std::vector<uint64_t> values;
  for (unsigned i = 1; i < gimple_call_num_args (call); i++)
    values.push_back (packed (fn, gimple_call_arg (call, i)));
  inform (source_place (call), "davit: %s",
          constant_format (memory, known_string (gimple_call_arg (call, 0)),
                           values.data (), values.size ()));
  arena_free (memory);
}

void
print_and_remove_known (cgraph_node *node)
{
  std::vector<gcall *> calls = calls_of (node, intrinsic::print_known);
  if (calls.empty ())
    return;
  function_scope scope (node->get_fun ());
  for (gcall *call : calls)
    {
      print_known (call);
      gimple_stmt_iterator at = gsi_for_stmt (call);
      gsi_remove (&at, true);
    }
  finish_writing ();
}

/* Checking a kernel.  */

/* The current function, as one of its calls runs it.  */
class instance
{
public:
  /* CALL is null for any call.  */
  instance (arena *memory, const gcall *call)
      : m_job (memory, m_no_blocks), m_call (call)
  {
  }

  /* Returns false after an error.  */
  bool check ();

private:
  void bind (activation &, tree parameter, unsigned index);
  origin origin_of (ir_node *value) const;
  bool is_live (const ir_node *) const;
  bool check_statement (const ir_node *marker) const;

  const region m_no_blocks;
  translation m_job;
  const gcall *const m_call;
  ir_map m_constexprs = { m_job.fn->arena, nullptr, 0, 0 };
};

void
instance::bind (activation &body, tree parameter, unsigned index)
{
  tree type = TREE_TYPE (parameter);
  if (!scalar_type (type))
    return;
  bool is_constexpr
      = options_of_parameter (cfun->decl, parameter).is_constexpr;
  tree known = m_call && is_constexpr && index < gimple_call_num_args (m_call)
                   ? known_value (gimple_call_arg (m_call, index))
                   : NULL_TREE;
  components value (component_count (type));
  for (ir_node *&component : value)
    component = known && CONSTANT_CLASS_P (known)
                    ? scalar_constant (m_job.fn, fold_convert (type, known))
                    : new_input (m_job, scalar_type (type), parameter);
  if (is_constexpr)
    ir_map_put (&m_constexprs, value[0], value[0]);
  set_parameter (body, parameter, value);
}

origin
instance::origin_of (ir_node *value) const
{
  return constant_origin (value, &m_constexprs);
}

/* Whether NODE is in no branch that a constexpr value may yet cut off.  */
bool
instance::is_live (const ir_node *node) const
{
  for (ir_node *up = ir_parent (node); up; up = ir_parent (up))
    if (up->op == IR_IF)
      {
        origin found = origin_of (ir_operand (up, 0));
        if (found.uses_constexpr || !found.varies)
          return false;
      }
  return true;
}

bool
instance::check_statement (const ir_node *marker) const
{
  const gcall *call = m_job.static_calls[size_t (ir_operand (marker, 1)->imm)];
  bool asserts = intrinsic_of (gimple_call_fndecl (call))
                 == intrinsic::static_assertion;
  for (unsigned i = 2; i < marker->operands.count; i++)
    if (origin_of (ir_operand (marker, i)).varies)
      {
        error_at (source_place (call),
                  "davit: %s is not constant; it may depend only on the "
                  "%<davit_constexpr%> parameters of %qD",
                  asserts ? "the condition of a static assertion"
                          : "a value of a static print",
                  cfun->decl);
        return false;
      }
  if (!asserts || !ir_is_const (ir_operand (marker, 2), 0)
      || !is_live (marker))
    return true;
  error_at (source_place (call), "davit: %s",
            known_string (gimple_call_arg (call, 2)));
  if (m_call)
    inform (source_place (m_call), "davit: for the arguments given here");
  return false;
}

bool
instance::check ()
{
  m_job.is_checking = m_job.vouched = true;
  activation outside (m_job, cfun, nullptr), body (m_job, cfun, &outside);
  unsigned index = 0;
  for (tree parameter = DECL_ARGUMENTS (cfun->decl); parameter;
       parameter = DECL_CHAIN (parameter))
    bind (body, parameter, index++);
  translate_body (body);
  if (m_job.blocker)
    return true;

  opt_remove_dead (m_job.fn, m_job.fn->body);
  make_ssa (m_job.fn);
  bool passes = true;
  IR_FOR_EACH_NESTED (node, m_job.fn->body)
    if (node->op == IR_CALL && node->name == static_marker)
      passes &= check_statement (node);
  return passes;
}

/* The calls of KERNEL that give a constant for a constexpr parameter.  */
std::vector<const gcall *>
calls_with_constants (cgraph_node *kernel)
{
  std::vector<const gcall *> calls;
  for (cgraph_edge *way = kernel->callers; way; way = way->next_caller)
    {
      bool has_constant = false;
      tree parameter = DECL_ARGUMENTS (kernel->decl);
      for (unsigned i = 0;
           parameter && i < gimple_call_num_args (way->call_stmt);
           i++, parameter = DECL_CHAIN (parameter))
        has_constant
            |= options_of_parameter (kernel->decl, parameter).is_constexpr
               && known_value (gimple_call_arg (way->call_stmt, i));
      if (has_constant)
        calls.push_back (way->call_stmt);
    }
  return calls;
}

void
check_kernel (cgraph_node *kernel)
{
  arena *memory = arena_new ();
  if (instance (memory, nullptr).check ())
    for (const gcall *call : calls_with_constants (kernel))
      instance (memory, call).check ();
  arena_free (memory);
}

/* A function that only `kernels=' marks may be a helper, whose parameters are
   constant in every kernel that calls it.  */
bool
needs_checking (cgraph_node *kernel)
{
  if (lookup_attribute ("davit_kernel", DECL_ATTRIBUTES (kernel->decl)))
    for (cgraph_node *node : with_helpers ({ kernel }))
      if (!calls_of (node, intrinsic::static_assertion).empty ()
          || !calls_of (node, intrinsic::print_once).empty ())
        return true;
  return false;
}

} // namespace

void
check_static_statements ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    print_and_remove_known (node);

  std::vector<cgraph_node *> kernels;
  for (cgraph_node *kernel : defined_kernels ())
    if (needs_checking (kernel))
      kernels.push_back (kernel);
  with_normal_loops (kernels,
                     [&] { for_each_function (kernels, check_kernel); });
}

} // namespace davit
