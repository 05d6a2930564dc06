/* Describing GCC's symbol table to runtime/select.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "passes/select/unit.h"

#include <file-prefix-map.h>

namespace davit
{
namespace
{

/* An `extern inline' function has a body, but is defined elsewhere.  */
bool
is_defined (const symtab_node *node)
{
  return node->definition && !DECL_EXTERNAL (node->decl);
}

bool
is_demanded (tree decl)
{
  if (lookup_attribute ("used", DECL_ATTRIBUTES (decl)))
    return true;
  return TREE_CODE (decl) == FUNCTION_DECL
         && (DECL_STATIC_CONSTRUCTOR (decl) || DECL_STATIC_DESTRUCTOR (decl));
}

/* Source order, which the symbol table's own is not.  */
std::vector<symtab_node *>
nodes_with_bodies ()
{
  std::vector<symtab_node *> nodes;
  symtab_node *node;
  FOR_EACH_SYMBOL (node)
    if (node->definition)
      nodes.push_back (node);
  std::sort (nodes.begin (), nodes.end (),
             [] (const symtab_node *left, const symtab_node *right) {
               return left->order < right->order;
             });
  return nodes;
}

} // namespace

std::set<tree>
find_unused_statics ()
{
  std::set<tree> unused;
  symtab_node *node;
  FOR_EACH_SYMBOL (node)
    if (node->force_output && !TREE_PUBLIC (node->decl)
        && !node->referred_to_p (false)
        && registrations_of (node->decl).empty ())
      unused.insert (node->decl);
  return unused;
}

bool
defines_registrations ()
{
  symtab_node *node;
  FOR_EACH_SYMBOL (node)
    if (is_defined (node) && !registrations_of (node->decl).empty ())
      return true;
  return false;
}

unit_symbols::unit_symbols (const std::set<tree> &pinned,
                            const tests_by_function &tests)
    : whole (unit_program ()),
      own (program_add_unit (
          &whole,
          arena_strdup (whole.memory,
                        remap_macro_filename (main_input_filename)),
          nullptr))
{
  for (symtab_node *node : nodes_with_bodies ())
    {
      add_uses (node);
      if (!is_defined (node))
        continue;
      program_symbol *symbol = intern (node);
      symbol->unit = own;
      symbol->is_pinned
          = pinned.count (node->decl) || is_demanded (node->decl);
      add_registrations (node);
      auto found = tests.find (node->decl);
      if (found != tests.end ())
        for (const program_test &test : found->second)
          VEC_PUSH (whole.memory, symbol->tests, test);
    }
}

program_symbol *
unit_symbols::intern (symtab_node *node)
{
  const char *name = IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (node->decl));
  name += *name == '*'; /* GCC's mark for a name given by `asm'.  */
  program_symbol *symbol
      = program_intern (&whole, own, arena_strdup (whole.memory, name),
                        TREE_PUBLIC (node->decl));
  m_nodes.resize (whole.symbols.count, node);
  if (is_defined (node))
    m_nodes[symbol->index] = node;
  return symbol;
}

void
unit_symbols::add_uses (symtab_node *node)
{
  program_symbol *user = intern (node);
  std::set<symtab_node *> seen;
  auto add = [&] (symtab_node *used) {
    if (seen.insert (used).second)
      VEC_PUSH (whole.memory, user->uses, intern (used));
  };

  if (cgraph_node *function = dyn_cast<cgraph_node *> (node))
    for (cgraph_edge *edge = function->callees; edge; edge = edge->next_callee)
      add (edge->callee);
  ipa_ref *reference;
  for (unsigned i = 0; node->iterate_reference (i, reference); i++)
    add (reference->referred);
}

void
unit_symbols::add_registrations (symtab_node *node)
{
  for (registration entry : registrations_of (node->decl))
    {
      entry.symbol = intern (node);
      entry.signature
          = VAR_P (node->decl) ? "object" : noted_signature (node->decl);
      program_register (&whole, entry);
    }
}

} // namespace davit
