/* Translating the calls that are left for libdavit to link.
   SPDX-License-Identifier: GPL-3.0-or-later

   Their arguments are as abi/links.h says.  A call that could never be linked,
   such as that of an error handler, keeps neither its callee nor its
   arguments: a variant can only show that it is not reached.  */

#include "passes/outline/translation.h"
#include "plugin/intrinsics.h"

namespace davit
{
namespace
{

/* libc.  */

/* The text of ARGUMENT, if that is a string literal; else null.  */
const char *
literal_text (tree argument)
{
  STRIP_NOPS (argument);
  if (TREE_CODE (argument) != ADDR_EXPR)
    return nullptr;
  tree object = get_base_address (TREE_OPERAND (argument, 0));
  return object && TREE_CODE (object) == STRING_CST
             ? TREE_STRING_POINTER (object)
             : nullptr;
}

/* `%m' reads errno, and only a fortified call would check `%1$d'.  */
bool
is_plain_format (const char *format)
{
  for (const char *at = format; (at = strchr (at, '%')); at++)
    {
      at += 1 + strspn (at + 1, "0123456789.*#+- hljztL");
      if (!*at || strchr ("mn$", *at))
        return false;
    }
  return true;
}

bool
suits (char kind, tree argument)
{
  tree type = TREE_TYPE (argument);
  if (kind == '%' || kind == 't')
    return literal_text (argument)
           && (kind == 't' || is_plain_format (literal_text (argument)));
  if (kind == 'n')
    return INTEGRAL_TYPE_P (type) && TYPE_PRECISION (type) == 64;
  if (kind == '-')
    return INTEGRAL_TYPE_P (type) || SCALAR_FLOAT_TYPE_P (type);
  return POINTER_TYPE_P (type);
}

/* How many bytes CALL reads at its `v' argument; 0 if they are not few.  */
uint64_t
bytes_by_value (const gcall *call, const libc_function *entry)
{
  uint64_t bytes = 1;
  for (unsigned i = 0; entry->arguments[i]; i++)
    if (entry->arguments[i] == 'n')
      {
        tree factor = gimple_call_arg (call, i);
        if (!tree_fits_uhwi_p (factor) || tree_to_uhwi (factor) > UINT8_MAX)
          return 0;
        bytes *= tree_to_uhwi (factor);
      }
  return bytes <= LIBC_MAX_PIECES * libc_piece_bytes (bytes) ? bytes : 0;
}

const libc_function *
entry_of (tree callee)
{
  return libc_function_named (IDENTIFIER_POINTER (DECL_NAME (callee)));
}

/* Whether CALL is of a function in libc's table, and as that describes it.  */
bool
is_libc_call (const gcall *call, tree callee)
{
  if (!callee || !DECL_EXTERNAL (callee))
    return false;
  const libc_function *entry = entry_of (callee);
  unsigned count = strlen (entry->arguments);
  if (!entry->kind || gimple_call_num_args (call) < count)
    return false;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      tree argument = gimple_call_arg (call, i);
      if (i < count ? !suits (entry->arguments[i], argument)
                    : !suits ('-', argument) && !suits ('t', argument))
        return false;
    }
  return entry->arguments[0] != 'v' || bytes_by_value (call, entry);
}

/* Translates CALL, whose first argument is a `v'.  */
void
call_with_value (activation &body, const gcall *call, tree callee)
{
  std::vector<tree> types;
  components arguments = scalar_arguments (body, call, types);
  if (body.job.blocker)
    return;
  memory_place place = { arguments[0], nullptr };
  arguments[0] = ir_const (body.job.fn, IR_PTR, 0);
  uint64_t bytes = bytes_by_value (call, entry_of (callee));
  unsigned size = libc_piece_bytes (bytes);
  for (unsigned at = 0; at < bytes; at += size)
    {
      types.push_back (build_nonstandard_integer_type (8 * size, true));
      arguments.push_back (memory_load (body.b, ir_int_type (8 * size),
                                        memory_offset (body.b, place, at)));
    }
  assign (
      body, gimple_call_lhs (call),
      { call_by_address (body, callee, IR_UNSEEN | IR_LIBC,
                         gimple_call_return_type (call), types, arguments) });
}

/* Others.  */

bool
passes_text (const gcall *call)
{
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (literal_text (gimple_call_arg (call, i)))
      return true;
  return false;
}

/* Whether CALL, of libc, prints a percentage, goes back to the start of its
   line, or flushes a stream.  */
bool
shows_progress (const gcall *call)
{
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (const char *text = literal_text (gimple_call_arg (call, i)))
      if (strchr (text, '\r') || strstr (text, "%%"))
        return true;
  return id_equal (DECL_NAME (gimple_call_fndecl (call)), "fflush");
}

/* What a kernel itself prints may be its results.  */
bool
looks_like_complaint (const activation &body, const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  if (!callee || intrinsic_of (callee) != intrinsic::none)
    return false;
  if (gimple_call_noreturn_p (call))
    return true;
  if (!passes_text (call) || gimple_call_lhs (call))
    return false;
  if (is_libc_call (call, callee))
    return body.caller && !shows_progress (call);
  return !fndecl_built_in_p (callee)
         && (!body_of (callee) || is_interposable (callee));
}

bool
may_have_record (const gcall *call, tree callee)
{
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (!is_linkable_type (TREE_TYPE (gimple_call_arg (call, i))))
      return false;
  return !gimple_call_noreturn_p (call) && !passes_text (call)
         && !stdarg_p (gimple_call_fntype (call))
         && is_linkable_type (gimple_call_return_type (call))
         && !(callee
              && (DECL_IN_SYSTEM_HEADER (callee) || fndecl_built_in_p (callee)
                  || DECL_WEAK (callee) > !DECL_EXTERNAL (callee)));
}

void
call_blindly (activation &body, const gcall *call)
{
  emit_blind_call (body);
  tree target = gimple_call_lhs (call);
  if (target && TREE_CODE (target) == SSA_NAME)
    assign (body, target,
            components (component_count (TREE_TYPE (target)),
                        ir_undef (body.job.fn,
                                  checked_type (body, TREE_TYPE (target)))));
}

void
call_for_linking (activation &body, const gcall *call, tree callee)
{
  std::vector<tree> types;
  components arguments;
  auto pass_temporary = [&] (tree type) {
    memory_place place = temporary (body, body.b->block, type, nullptr);
    types.push_back (ptr_type_node);
    arguments.push_back (place.address);
    return place;
  };
  tree result_type = gimple_call_return_type (call);
  memory_place result = {};
  if (is_returned_in_memory (result_type))
    result = pass_temporary (result_type);
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      tree argument = gimple_call_arg (call, i), type = TREE_TYPE (argument);
      if (AGGREGATE_TYPE_P (type))
        copy_aggregate (body, pass_temporary (type), type, argument);
      else
        for (ir_node *part : value_of (body, argument))
          {
            types.push_back (component_type (type));
            arguments.push_back (part);
          }
    }
  if (body.job.blocker)
    return;

  ir_node *value = call_by_address (
      body, callee ? callee : gimple_call_fn (call), IR_UNSEEN,
      result.address ? void_type_node : result_type, types, arguments);
  tree target = gimple_call_lhs (call);
  if (!result.address)
    assign (body, target, { value });
  else if (target && AGGREGATE_TYPE_P (result_type))
    copy_from_temporary (body, target, result);
  else if (target)
    {
      components parts (component_count (result_type));
      ir_type part = scalar_type (result_type);
      for (size_t i = 0; i < parts.size (); i++)
        parts[i] = memory_load (
            body.b, part, memory_offset (body.b, result, i * ir_bytes (part)));
      assign (body, target, parts);
    }
}

} // namespace

const gcall *
complaint_behind (const activation &body, edge way)
{
  if (!body.job.may_link || single_succ_p (way->src)
      || dead_end_call (way->dest))
    return nullptr;
  for (gimple *statement : statements_of (way->dest))
    if (const gcall *call = dyn_cast<gcall *> (statement))
      if (looks_like_complaint (body, call))
        return call;
  return nullptr;
}

void
emit_blind_call (activation &body)
{
  ir_node *nothing = ir_undef (body.job.fn, IR_PTR);
  ir_emit (body.b, IR_CALL, IR_VOID, 1, &nothing)->flags = IR_UNSEEN;
}

bool
is_linkable_type (tree type)
{
  return VOID_TYPE_P (type)
         || (AGGREGATE_TYPE_P (type)
                 ? int_size_in_bytes (type) > 0 && !TREE_ADDRESSABLE (type)
                 : scalar_type (type) != IR_VOID);
}

bool
is_returned_in_memory (tree type)
{
  return !VOID_TYPE_P (type)
         && (AGGREGATE_TYPE_P (type) || component_type (type) != type);
}

bool
translate_libc (activation &body, const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  if (!body.job.may_link || body.job.vouched || !is_libc_call (call, callee))
    return false;
  note_unseen (body, DAVIT_REASON_UNKNOWN_CALL, call_of (callee));
  body.job.shows_progress |= shows_progress (call);
  if (entry_of (callee)->arguments[0] == 'v')
    call_with_value (body, call, callee);
  else
    call_as_written (body, call, IR_UNSEEN | IR_LIBC);
  return true;
}

void
call_unseen (activation &body, const gcall *call, tree callee,
             davit_reason reason, const std::string &culprit)
{
  if (!body.job.may_link || gimple_call_chain (call)
      || gimple_call_flags (call) & (ECF_RETURNS_TWICE | ECF_MAY_BE_ALLOCA))
    {
      refuse (body, reason, culprit);
      return;
    }
  note_unseen (body, reason, culprit);
  if (may_have_record (call, callee))
    call_for_linking (body, call, callee);
  else
    call_blindly (body, call);
}

} // namespace davit
