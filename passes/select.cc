/* Leaving out what the selection does not name.
   SPDX-License-Identifier: GPL-3.0-or-later

   With nn::add selected, and Float under the tag "add":

     static void add_floats (...);          static void add_floats (...);
     static void add_doubles (...);
     static void mul_floats (...);

     DAVIT_OPERATOR ("nn::add")             void add (...)
     void add (...)                         {
     {                                        if (type == FLOAT)
       if (type == FLOAT                        add_floats (...);
           && davit_dtype_selected (        }
                "add", "Float"))
         add_floats (...);            =>    table = { { "nn::add", add } };
       ... the same for doubles ...         note = { hash ("nn::mul") };
     }

     DAVIT_OPERATOR ("nn::mul")
     void mul (...) { mul_floats (...); }

   1. Fold the tests, and remove the code that they cut off (tests.cc).
   2. Describe the symbols that are left as a `program' (unit.cc), and ask it
      which of them stay.
   3. Remove the rest, and store the description for `davit select'.
   4. Build the table, and with `trace' the hooks (table.cc).

   It runs before outlining, so a kernel that goes leaves no IR.  */

#include "passes/select/unit.h"

#include "passes/passes.h"
#include "plugin/arguments.h"

namespace davit
{
namespace
{

location_t
location_of (const unit_symbols &unit, const registration &entry)
{
  return DECL_SOURCE_LOCATION (unit.node (entry.symbol)->decl);
}

void
check_is_unique (const unit_symbols &unit, const registration &entry)
{
  const registration *rival = program_find_rival (&unit.whole, &entry);
  if (!rival)
    return;
  error_at (location_of (unit, entry), "%s %qs is registered twice",
            registration_kind (&entry),
            registration_label (unit.whole.memory, &entry));
  inform (location_of (unit, *rival), "it was first registered here");
}

void
check_has_kernels (const unit_symbols &unit, const registrations &namesakes)
{
  const registration &first = *namesakes.items[0];
  auto implemented = static_cast<const select_keys *> (
      name_map_get (&unit.whole.implementations, first.name));
  if (!implemented || !selection_has_operator (&unit_selection (), first.name))
    return;
  const name_entry *missing
      = selection_missing_key (&unit_selection (), first.name, implemented);
  if (!missing)
    return;
  error_at (location_of (unit, first),
            "missing kernel: operator %qs has no default implementation, and "
            "none for the key %qs, which is listed at %s",
            first.name, missing->name,
            select_place_text (unit.whole.memory,
                               *static_cast<select_place *> (missing->value)));
  inform (location_of (unit, first),
          "if another file has one, declare it here with its attribute");
}

/* Only GNU ld can be made to name the operator behind a missing symbol.  This
   is no error, since the unit that defines it may have a use for it too.  */
void
mention_missing_callees (const unit_symbols &unit)
{
  VEC_FOR_EACH (symbol, unit.whole.symbols)
    {
      if ((*symbol)->unit || !(*symbol)->is_kept)
        continue;
      tree decl = unit.node (*symbol)->decl;
      std::vector<registration> entries = registrations_of (decl);
      auto is_selected = [&] (const registration &entry) {
        return verdict_selects (
            program_judge (&unit.whole, &unit_selection (), &entry));
      };
      if (!entries.empty ()
          && std::none_of (entries.begin (), entries.end (), is_selected))
        inform (DECL_SOURCE_LOCATION (decl),
                "%qs uses %s %qs, which the selection leaves out",
                symbol_label (unit.whole.memory, (*symbol)->kept_for),
                registration_kind (entries.data ()),
                registration_label (unit.whole.memory, entries.data ()));
    }
}

/* Lets GCC remove NODE if nothing refers to it.  */
void
release (symtab_node *node)
{
  DECL_PRESERVE_P (node->decl) = false;
  node->force_output = false;
}

void
remove_omitted (const unit_symbols &unit)
{
  VEC_FOR_EACH (symbol, unit.whole.symbols)
    if ((*symbol)->is_omitted)
      {
        if (dump_file)
          fprintf (dump_file, "left out %s\n", (*symbol)->name);
        symtab_node *node = unit.node (*symbol);
        release (node);
        node->externally_visible = node->forced_by_abi = false;
        node->make_decl_local ();
      }
  symtab->remove_unreachable_nodes (nullptr);
}

/* From here on the table keeps what it lists, so the attributes need not.  */
void
release_registered (const unit_symbols &unit)
{
  VEC_FOR_EACH (entry, unit.whole.entries)
    if ((*entry)->symbol->is_kept && !(*entry)->symbol->is_pinned)
      release (unit.node ((*entry)->symbol));
}

void
store_records (const unit_symbols &unit)
{
  const char *text = records_assembly (&unit.whole, unit.own);
  symtab->finalize_toplevel_asm (build_string (strlen (text) + 1, text));
}

} // namespace

void
select_operators ()
{
  std::set<tree> unused = find_unused_statics ();
  tests_by_function tests = fold_tests ();
  bool has_operators = !tests.empty () || defines_registrations ();
  if (!has_operators && !plugin_arguments ().trace
      && plugin_arguments ().selections.empty ())
    return;

  unit_symbols unit (unused, tests);
  VEC_FOR_EACH (entry, unit.whole.entries)
    check_is_unique (unit, **entry);
  VEC_FOR_EACH (name, unit.whole.namesakes.entries)
    check_has_kernels (unit, *static_cast<registrations *> (name->value));
  if (seen_error ())
    return;

  program_apply (&unit.whole, &unit_selection ());
  mention_missing_callees (unit);
  if (has_operators)
    {
      remove_omitted (unit);
      store_records (unit);
    }
  build_table (unit);
  release_registered (unit);
}

} // namespace davit
