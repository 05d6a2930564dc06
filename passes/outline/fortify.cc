/* Keeping the checks of _FORTIFY_SOURCE.
   SPDX-License-Identifier: GPL-3.0-or-later

     memcpy (p + i, q, n);     =>     size = input __builtin_object_size (p)
                                      if (size >= 0 && i + n > size)
                                        __chk_fail ();

   GCC finds sizes long after outlining, so the guard asks it for those of the
   region's inputs.  Nothing can tell it the size behind a pointer that comes
   out of a variant, so a loop that makes one for a later check stays.  */

#include "passes/outline/fortify.h"

#include "passes/outline/boundary.h"

namespace davit
{
namespace
{

const char failure_name[] = "__chk_fail";

bool
is_size_query (tree callee)
{
  return callee && fndecl_built_in_p (callee, BUILT_IN_NORMAL)
         && (id_equal (DECL_NAME (callee), "__builtin_object_size")
             || id_equal (DECL_NAME (callee),
                          "__builtin_dynamic_object_size"));
}

/* The built-in function by which NODE itself asks for a size, or null.  */
tree
size_query_in (const cgraph_node *node)
{
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (is_size_query (call->callee->decl))
      return call->callee->decl;
  return NULL_TREE;
}

/* Inside a region.  */

/* Adds to ROOTS all that POINTER may be an offset from.  */
void
find_roots (ir_node *pointer, std::set<ir_node *> &seen,
            std::vector<ir_node *> &roots)
{
  if (!seen.insert (pointer).second)
    return;
  unsigned index;
  choice either;
  if (pointer->op == IR_PTRADD)
    find_roots (ir_operand (pointer, 0), seen, roots);
  else if (match_choice (pointer, &either))
    for (ir_node *value : either.values)
      find_roots (value, seen, roots);
  else if (ir_node *loop = carrying_loop (pointer, &index))
    for (ir_node *value :
         { *ir_initial (loop, index), *ir_next (loop, index) })
      find_roots (value, seen, roots);
  else if (pointer->op != IR_UNDEF)
    roots.push_back (pointer);
}

/* The bytes from ROOT to its object's end, negative if GCC turns out not to
   know them; or null if it cannot.  */
ir_node *
size_from (translation &job, const ir_node *request, ir_node *root)
{
  if (root->op == IR_LOCAL
      && (!ir_parent (root) || ir_is_inside (request, ir_parent (root))))
    return ir_operand (root, 0);
  if (root->op != IR_INPUT)
    return nullptr;

  tree pointer = job.inputs[size_t (root->imm)];
  bool is_address = TREE_CODE (pointer) == ADDR_EXPR;
  /* A scalar of another file may only be the linker's mark for a section.  */
  if (is_address ? VAR_P (TREE_OPERAND (pointer, 0))
                       && DECL_EXTERNAL (TREE_OPERAND (pointer, 0))
                       && !AGGREGATE_TYPE_P (TREE_TYPE (TREE_TYPE (pointer)))
                 : TREE_CODE (pointer) != SSA_NAME)
    return nullptr;
  if (root->flags & IR_OBJECT && root->object_bytes)
    return ir_const (job.fn, IR_I64, root->object_bytes);
  ir_node *&size = job.shared_inputs[pointer];
  job.prologue_end = job.fn->body->first;
  if (!size)
    size = new_input (
        job, IR_I64,
        build_call_expr (job.size_query, 2, pointer, integer_zero_node));
  return size;
}

/* The builder for the arm that runs if LEFT OP RIGHT.  */
ir_builder
only_if (ir_builder b, ir_op op, ir_node *left, ir_node *right)
{
  ir_node *branch = ir_if (&b, ir_binary (&b, op, left, right));
  ir_builder arm = ir_at_end (b.fn, branch->blocks[0]);
  arm.location = b.location;
  return arm;
}

void
add_size_check (translation &job, ir_node *request, ir_node *root,
                bool is_only_root)
{
  ir_node *size = size_from (job, request, root);
  if (!size)
    return;
  ir_builder b = ir_before (job.fn, request);
  b.location = request->location;
  b = only_if (b, IR_SLE, ir_i64 (&b, 0), size);
  ir_node *address
      = edit_resized (&b, IR_ZEXT, IR_I64, ir_operand (request, 1));
  ir_node *offset = ir_binary (&b, IR_SUB, address,
                               edit_resized (&b, IR_ZEXT, IR_I64, root));
  if (!is_only_root)
    b = only_if (b, IR_ULT, offset, size);
  ir_node *bytes = ir_operand (request, 2);
  ir_node *is_absurd = ir_binary_imm (&b, IR_SLT, bytes, 0);
  ir_node *overruns
      = ir_binary (&b, IR_SLT, edit_exact (&b, IR_SUB, size, offset), bytes);
  b = only_if (b, IR_OR, is_absurd, overruns);
  ir_node *failure
      = ir_emit (&b, IR_CALL, IR_VOID, 1, request->operands.items);
  failure->flags = IR_FATAL;
  failure->name = failure_name;
}

/* After a region.  */

/* Whether GCC may come to know the object that POINTER points into.  */
bool
may_have_size (tree pointer, std::set<tree> &seen)
{
  if (TREE_CODE (pointer) == ADDR_EXPR)
    {
      tree base = get_base_address (TREE_OPERAND (pointer, 0));
      return TREE_CODE (base) != MEM_REF
             || may_have_size (TREE_OPERAND (base, 0), seen);
    }
  if (TREE_CODE (pointer) != SSA_NAME || !seen.insert (pointer).second)
    return false;
  if (SSA_NAME_IS_DEFAULT_DEF (pointer))
    return flag_generate_lto || cgraph_node::get (cfun->decl)->callers;

  gimple *definition = SSA_NAME_DEF_STMT (pointer);
  if (gphi *phi = dyn_cast<gphi *> (definition))
    {
      for (unsigned i = 0; i < gimple_phi_num_args (phi); i++)
        if (may_have_size (gimple_phi_arg_def (phi, i), seen))
          return true;
      return false;
    }
  return !is_gimple_assign (definition)
         || (!gimple_vuse (definition)
             && may_have_size (gimple_assign_rhs1 (definition), seen));
}

/* Whether NODE or a helper of it asks for a size.  */
bool
asks_for_sizes (cgraph_node *node)
{
  std::vector<cgraph_node *> all = with_helpers ({ node });
  return std::any_of (all.begin (), all.end (), size_query_in);
}

/* Whether USER, of POINTER, may lead to a question about its size.  */
bool
may_ask_size (gimple *user, tree pointer)
{
  if (is_a<greturn *> (user))
    {
      cgraph_edge *call = cgraph_node::get (cfun->decl)->callers;
      while (call && !asks_for_sizes (call->caller))
        call = call->next_caller;
      return call;
    }
  tree callee = is_gimple_call (user) ? gimple_call_fndecl (user) : NULL_TREE;
  if (!callee || !body_of (callee))
    return is_size_query (callee);
  /* What memcpy and its kin read is not checked.  */
  if (fndecl_built_in_p (callee) && gimple_call_arg (user, 0) != pointer)
    return false;
  return asks_for_sizes (cgraph_node::get (body_of (callee)->decl));
}

/* The statement outside CODE that may ask for the size behind POINTER, or
 * null.
 */
gimple *
later_size_query (const region &code, tree pointer, std::set<tree> &seen)
{
  if (!seen.insert (pointer).second)
    return nullptr;
  for (gimple *user : users_of (pointer))
    {
      if (code.contains (user))
        continue;
      if (may_ask_size (user, pointer))
        return user;
      tree derived = is_a<gphi *> (user)  ? gimple_phi_result (user)
                     : gimple_vuse (user) ? NULL_TREE
                                          : gimple_get_lhs (user);
      if (derived && POINTER_TYPE_P (TREE_TYPE (derived)))
        if (gimple *query = later_size_query (code, derived, seen))
          return query;
    }
  return nullptr;
}

} // namespace

bool
is_fortified (tree callee)
{
  return callee && DECL_EXTERNAL (callee) && body_of (callee)
         && size_query_in (cgraph_node::get (body_of (callee)->decl));
}

/* A request is a call that takes the two values, until add_size_checks.  */
void
request_size_check (activation &body, const gcall *call, ir_node *address,
                    ir_node *bytes)
{
  translation &job = body.job;
  job.size_query
      = size_query_in (cgraph_node::get (gimple_call_fndecl (call)));
  ir_node *&failure = job.shared_inputs[get_identifier (failure_name)];
  if (!failure)
    failure = address_input (
        body, build_fn_decl (failure_name, build_function_type_list (
                                               void_type_node, NULL_TREE)));
  ir_node *operands[] = { failure, address, bytes };
  ir_node *request
      = ir_emit (body.b, IR_CALL, IR_VOID, ARRAY_SIZE (operands), operands);
  request->flags = IR_MESSAGE;
  request->name = failure_name;
}

bool
add_size_checks (translation &job)
{
  std::vector<ir_node *> requests;
  IR_FOR_EACH_NESTED (node, job.fn->body)
    if (node->op == IR_CALL && node->name == failure_name)
      requests.push_back (node);
  for (ir_node *request : requests)
    {
      std::set<ir_node *> seen;
      std::vector<ir_node *> roots;
      find_roots (ir_operand (request, 1), seen, roots);
      for (ir_node *root : roots)
        add_size_check (job, request, root, roots.size () == 1);
      ir_remove (request);
    }
  return !requests.empty ();
}

void
keep_sizes_after (activation &kernel)
{
  const region &code = kernel.job.code;
  for (tree name : names_set_in (code))
    {
      std::set<tree> users, sources;
      gimple *query = POINTER_TYPE_P (TREE_TYPE (name))
                          ? later_size_query (code, name, users)
                          : nullptr;
      if (query && may_have_size (name, sources))
        {
          kernel.job.statement = query;
          refuse (kernel, DAVIT_REASON_CHECKED, "_FORTIFY_SOURCE");
          return;
        }
    }
}

} // namespace davit
