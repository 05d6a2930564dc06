/* Storing the IR of functions, for the regions of other units.
   SPDX-License-Identifier: GPL-3.0-or-later

   A function is translated as a helper would be, with inputs for its
   arguments. Only addresses that the linker knows can be its other inputs.  */

#include "passes/outline/record.h"

#include <varasm.h>

#include "abi/notes.h"
#include "passes/exact.h"
#include "passes/grid.h"
#include "passes/notes.h"
#include "passes/outline/data.h"
#include "passes/outline/fortify.h"
#include "passes/outline/profile.h"
#include "plugin/arguments.h"

namespace davit
{
namespace
{

/* In statements of its own, and in nodes of its translation.  */
const int max_statements = 400;
const unsigned max_record_size = 3000;

/* Which functions.  */

bool
has_linkable_signature (tree decl)
{
  for (tree it = DECL_ARGUMENTS (decl); it; it = DECL_CHAIN (it))
    if (DECL_BY_REFERENCE (it) || !is_linkable_type (TREE_TYPE (it)))
      return false;
  tree result = DECL_RESULT (decl);
  return !stdarg_p (TREE_TYPE (decl)) && !DECL_STATIC_CHAIN (decl)
         && !DECL_BY_REFERENCE (result)
         && is_linkable_type (TREE_TYPE (result));
}

bool
is_small (function *fun)
{
  int count = 0;
  basic_block block;
  FOR_EACH_BB_FN (block, fun)
    count += statements_of (block).size ();
  return count <= max_statements;
}

/* A record would keep the linker from dropping a function that nothing calls,
   and a copy of a COMDAT function may be dropped under it.  */
bool
may_be_called_by_address (cgraph_node *node)
{
  tree decl = node->decl;
  if (DECL_EXTERNAL (decl) || DECL_COMDAT (decl) || DECL_ARTIFICIAL (decl)
      || (flag_function_sections && !flag_shlib))
    return false;
  return TREE_PUBLIC (decl) || node->address_taken || is_recursive (decl);
}

/* Translating.  */

ir_node *
new_parameter (activation &body, tree type)
{
  tree passed = passed_type (type);
  return convert_scalar (
      body, new_input (body.job, checked_type (body, passed), void_node),
      passed, type);
}

/* Returns how many parameters the IR has.  */
unsigned
translate_function (translation &job)
{
  activation outside (job, nullptr, nullptr), body (job, cfun, &outside);
  tree type = TREE_TYPE (DECL_RESULT (cfun->decl));
  memory_place result = {};
  if (is_returned_in_memory (type))
    result.address = new_parameter (body, ptr_type_node);
  for (tree it = DECL_ARGUMENTS (cfun->decl); it; it = DECL_CHAIN (it))
    if (AGGREGATE_TYPE_P (TREE_TYPE (it)))
      body.addresses[it] = new_parameter (body, ptr_type_node);
    else
      {
        components value (component_count (TREE_TYPE (it)));
        for (ir_node *&part : value)
          part = new_parameter (body, component_type (TREE_TYPE (it)));
        set_parameter (body, it, value);
      }
  unsigned parameters = job.inputs.size ();

  if (AGGREGATE_TYPE_P (type))
    body.result_place = result;
  else if (!VOID_TYPE_P (type))
    body.result = new_variables (body, type, nullptr);
  translate_body (body);
  components value = load_variables (body, body.result);
  for (size_t i = 0; i < value.size () && !job.blocker; i++)
    if (result.address)
      memory_store (
          &job.b,
          memory_offset (&job.b, result, i * ir_bytes (value[i]->type)),
          value[i]);
    else
      {
        ir_node *passed
            = convert_scalar (body, value[i], type, passed_type (type));
        ir_emit (&job.b, IR_OUTPUT, IR_VOID, 1, &passed);
      }
  return parameters;
}

/* Whether the machine code takes just what the IR does.  */
bool
is_callable (tree decl)
{
  for (tree it = DECL_ARGUMENTS (decl); it; it = DECL_CHAIN (it))
    if (is_returned_in_memory (TREE_TYPE (it)))
      return false;
  return !is_returned_in_memory (TREE_TYPE (DECL_RESULT (decl)));
}

/* Numbers the inputs after the PARAMETERS, and lists them in RECORD.  False if
   the linker does not know one.  */
bool
list_symbols (translation &job, unsigned parameters, function_record &record)
{
  for (ir_node *input : inputs_of (job.fn))
    if (input->imm >= parameters)
      {
        tree address = job.inputs[size_t (input->imm)];
        if (TREE_CODE (address) != ADDR_EXPR
            || !initializer_constant_valid_p (address, TREE_TYPE (address)))
          return false;
        input->imm = parameters + record.symbols.size ();
        record.symbols.push_back (address);
      }
  return true;
}

bool
uses_floats (const ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    if (ir_is_float (node->type))
      return true;
  return false;
}

/* Writing.  */

/* That of this unit's definition, whichever the program gets.  */
tree
own_address (cgraph_node *node)
{
  symtab_node *own = node->noninterposable_alias ();
  return own ? build_fold_addr_expr (own->decl) : null_pointer_node;
}

void
write_record (const function_record &record)
{
  std::vector<tree> words = { own_address (record.node),
                              build_fold_addr_expr (define_bytes (
                                  record.node->decl, "davit_ir",
                                  record.description, DAVIT_BODY_SECTION)) };
  words.insert (words.end (), record.symbols.begin (), record.symbols.end ());
  for (tree address : words)
    if (TREE_CODE (address) == ADDR_EXPR)
      expose_address (address);
  define_words (record.node->decl, "davit_function", words,
                DAVIT_FUNCTION_SECTION);
}

} // namespace

std::vector<cgraph_node *>
linkable_functions ()
{
  std::vector<cgraph_node *> found;
  cgraph_node *node;
  if (plugin_arguments ().selections.empty ())
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
      if (body_of (node->decl) && may_be_called_by_address (node)
          && has_linkable_signature (node->decl)
          && is_small (body_of (node->decl)) && !grid_form_of (node->decl))
        found.push_back (node);
  std::reverse (found.begin (), found.end ());
  return found;
}

void
record_function (arena *memory, std::vector<function_record> &records,
                 std::vector<open_statement> &open)
{
  function_record record = { cgraph_node::get (cfun->decl), {}, {} };
  region nothing;
  nothing.location = DECL_SOURCE_LOCATION (cfun->decl);
  arena *scratch = arena_new ();
  translation job (scratch, nothing);
  job.may_link = may_link (cfun->decl);
  unsigned parameters = translate_function (job);
  bool is_kept = !job.blocker && job.may_link && !job.is_instrumented
                 && !job.size_query && job.fn->id_limit <= max_record_size;
  if (is_kept)
    {
      opt_remove_dead (job.fn, job.fn->body);
      make_ssa (job.fn);
      is_kept = is_worth_linking (job.fn, job.shows_progress)
                && (!uses_floats (job.fn) || has_one_answer (record.node))
                && list_symbols (job, parameters, record);
    }
  if (is_kept)
    {
      if (job.options.relaxed)
        relax (job.fn);
      align_locals (job);
      status_drop_needless_errno (job.fn);
      davit_function_info head = {};
      head.symbol_count = record.symbols.size ();
      head.parameter_count = parameters;
      head.is_callable = is_callable (cfun->decl);
      head.flags = job.options.relaxed && uses_floats (job.fn)
                       ? DAVIT_REGION_RELAXED
                       : 0;
      ir_image image = describe_function (job.fn, head);
      is_kept = profile_lists_function (image);
      record.description
          = { static_cast<unsigned char *> (memcpy (
                  arena_alloc (memory, image.size), image.bytes, image.size)),
              image.size };
    }
  if (is_kept)
    {
      records.push_back (record);
      open.insert (open.end (), job.open_statements.begin (),
                   job.open_statements.end ());
    }
  arena_free (scratch);
}

void
write_records (const std::vector<function_record> &records)
{
  for (const function_record &record : records)
    write_record (record);
  if (!records.empty ())
    write_bounds_note (DAVIT_NOTE_FUNCTIONS, DAVIT_FUNCTION_SECTION);
}

} // namespace davit
