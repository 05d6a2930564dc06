/* What the steps of the selection's pass share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_SELECT_UNIT_H
#define DAVIT_PASSES_SELECT_UNIT_H

#include "plugin/operators.h"

namespace davit
{

/* tests.cc  */

using tests_by_function = std::map<tree, std::vector<program_test>>;

/* Replaces each call of davit_dtype_selected, davit_feature_selected and
   davit_signature_ by its value, and removes the code that this cuts off.  */
tests_by_function fold_tests ();

/* unit.cc  */

/* The static definitions that GCC keeps although nothing refers to them, as at
   -O0.  No selection has a say in those.  */
std::set<tree> find_unused_statics ();

bool defines_registrations ();

/* GCC's symbol table, described in unit_program.  */
class unit_symbols
{
public:
  unit_symbols (const std::set<tree> &pinned, const tests_by_function &);

  symtab_node *
  node (const program_symbol *symbol) const
  {
    return m_nodes[symbol->index];
  }

  program &whole;
  program_unit *const own;

private:
  program_symbol *intern (symtab_node *);
  void add_uses (symtab_node *);
  void add_registrations (symtab_node *);

  std::vector<symtab_node *> m_nodes;
};

/* signature.cc  */

/* What DAVIT_SIGNATURE calls.  note_signatures makes its second argument the
   result.  */
const char signature_function[] = "davit_signature_";

/* The signature of the operator DECL, as note_signatures found it.  */
const char *noted_signature (tree decl);

/* table.cc  */

/* Builds the table of what program_apply has listed, if anything.  With
   `trace' it has all that is kept, and each operator gets its hooks.  */
void build_table (const unit_symbols &);

/* trees.cc  */

/* Whether CALL is of the undefined function NAME.  */
bool is_call_of (const gimple *call, const char *name);

/* A call of libdavit's function NAME, which takes pointers and returns
   nothing.  */
tree build_hook_call (const char *name, const std::vector<tree> &arguments);

/* Inserts that CALL before the statement at AT.  */
void insert_hook_call (gimple_stmt_iterator *at, tree call);

/* Repairs the current function after calls have come or gone.  */
void finish_changing_calls ();

tree build_text (const std::string &text);

/* The value of a structure with these FIELDS, of TYPE or else of a new one. */
tree build_structure (const std::vector<tree> &fields, tree type = NULL_TREE);

/* A static variable that starts as VALUE.  */
tree define_variable (const char *name, tree value, bool is_constant);

} // namespace davit

#endif
