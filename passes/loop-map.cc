/* Writing the map of abi/loop-map.h.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC's loops do not outlast its passes, but lines do, also without -g.  So
   the outliner says which place each line is in, and a label goes wherever the
   instructions pass from one place to another.  */

#include "passes/loop-map.h"

#include <memmodel.h>
#include <rtl.h>

#include <emit-rtl.h>
#include <file-prefix-map.h>
#include <output.h>

#include "abi/loop-map.h"
#include "passes/outline/helpers.h"

namespace davit
{
namespace
{

struct range
{
  int start, end; /* The numbers of labels.  */
  unsigned place;
};

using source_line = std::pair<const char *, int>;

std::vector<davit_map_place> places;
std::map<source_line, unsigned> place_of_line;
std::vector<range> ranges;

/* Names are numbered by their offsets in here.  */
std::string names;
std::map<std::string, uint32_t> name_offsets;

uint32_t
intern (const std::string &name)
{
  auto entry = name_offsets.emplace (name, names.size ());
  if (entry.second)
    names.append (name.c_str (), name.size () + 1);
  return entry.first->second;
}

source_line
line_at (location_t location)
{
  expanded_location place = expand_location (location);
  return { place.file, place.line };
}

/* Adds PLACE, which is in the current function and in the file of WHERE.  */
unsigned
add_place (davit_map_place place, location_t where)
{
  const char *file = line_at (where).first;
  tree name = DECL_NAME (DECL_ORIGIN (current_function_decl));
  place.function = intern (name ? IDENTIFIER_POINTER (name) : "");
  place.file = intern (file ? remap_macro_filename (file) : "");
  places.push_back (place);
  return places.size () - 1;
}

unsigned
add_loop (location_t where, location_t region, const obstacle &why)
{
  davit_map_place place = {};
  place.line = line_at (where).second;
  place.region_line = line_at (region).second;
  place.reason = why.reason;
  if (line_at (why.location).first == line_at (where).first)
    place.reason_line = line_at (why.location).second;
  return add_place (place, where);
}

void
assign (basic_block block, unsigned place)
{
  for (gimple *statement : statements_of (block))
    if (gimple_has_location (statement))
      place_of_line[line_at (gimple_location (statement))] = place;
}

/* The loop of CODE that heads BLOCK's account, as pass/accounts.h has them; or
   null.  */
class loop *
account_of (basic_block block, const region &code)
{
  class loop *loop = block->loop_father;
  if (!code.contains (loop->header))
    return nullptr;
  while (code.contains (loop_outer (loop)->header)
         && !loop_outer (loop)->inner->next)
    loop = loop_outer (loop);
  return loop;
}

/* Code that was inlined into a region belongs to that, unless it has its own.
   Returns -1 if INSN is in no loop.  */
int
place_of (const rtx_insn *insn)
{
  int innermost = -1;
  location_t location = INSN_LOCATION (insn);
  for (tree scope = insn_scope (insn);; scope = BLOCK_SUPERCONTEXT (scope))
    {
      auto found = place_of_line.find (line_at (location));
      if (found != place_of_line.end () && places[found->second].region_line)
        return int (found->second);
      if (found != place_of_line.end () && innermost < 0)
        innermost = int (found->second);
      while (scope && TREE_CODE (scope) == BLOCK
             && !inlined_function_outer_scope_p (scope))
        scope = BLOCK_SUPERCONTEXT (scope);
      if (!scope || TREE_CODE (scope) != BLOCK)
        return innermost;
      location = BLOCK_SOURCE_LOCATION (scope);
    }
}

/* Such a note costs no instruction, and no pass moves it any more.  */
int
label_before (rtx_insn *insn)
{
  rtx_note *note = insn ? emit_note_before (NOTE_INSN_DELETED, insn)
                        : emit_note (NOTE_INSN_DELETED);
  NOTE_KIND (note) = NOTE_INSN_DELETED_LABEL;
  NOTE_DELETED_LABEL_NAME (note) = nullptr;
  return CODE_LABEL_NUMBER (note) = CODE_LABEL_NUMBER (gen_label_rtx ());
}

} // namespace

void
map_taken (const region &code)
{
  std::map<class loop *, unsigned> accounts;
  for (basic_block block : code.blocks ())
    {
      class loop *head = account_of (block, code);
      if (!accounts.count (head))
        accounts[head] = add_loop (head ? loop_location (head) : code.location,
                                   code.location, {});
      assign (block, accounts[head]);
    }
}

void
map_left (const region &code, const obstacle &why)
{
  unsigned place = add_loop (code.location, UNKNOWN_LOCATION, why);
  for (basic_block block : code.blocks ())
    assign (block, place);
}

void
map_unmarked ()
{
  std::map<class loop *, region> loops;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    if (block->loop_father && loop_depth (block->loop_father))
      loops[superloop_at_depth (block->loop_father, 1)].add (block);
  for (class loop *it
       = loops.empty () ? nullptr : current_loops->tree_root->inner;
       it; it = it->next)
    {
      loops[it].location = loop_location (it);
      map_left (loops[it], { DAVIT_REASON_UNMARKED, UNKNOWN_LOCATION, "" });
    }
}

void
map_instructions ()
{
  if (places.empty ())
    return;
  unsigned rest = add_place ({}, DECL_SOURCE_LOCATION (current_function_decl));
  bool is_open = false;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (NOTE_P (insn) && NOTE_KIND (insn) == NOTE_INSN_SWITCH_TEXT_SECTIONS)
      {
        if (is_open)
          ranges.back ().end = label_before (insn);
        is_open = false;
      }
    else if (NONDEBUG_INSN_P (insn) && (!is_open || INSN_HAS_LOCATION (insn)))
      {
        int found = INSN_HAS_LOCATION (insn) ? place_of (insn) : -1;
        unsigned place = found < 0 ? rest : unsigned (found);
        if (is_open && ranges.back ().place == place)
          continue;
        int label = label_before (insn);
        if (is_open)
          ranges.back ().end = label;
        ranges.push_back ({ label, label, place });
        is_open = true;
      }
  if (is_open)
    ranges.back ().end = label_before (nullptr);
}

void
write_loop_map ()
{
  if (ranges.empty () || !asm_out_file)
    return;
  size_t start = sizeof (davit_map_head)
                 + ranges.size () * sizeof (davit_map_range)
                 + places.size () * sizeof (davit_map_place);
  names.append (-names.size () % sizeof (uint64_t), 0);
  fprintf (asm_out_file,
           "\t.pushsection " DAVIT_LOOP_MAP_SECTION ", \"\", %%progbits\n"
           "\t.balign 8\n\t.long %zu, %d, %zu, %zu\n",
           start + names.size (), DAVIT_LOOP_MAP_VERSION, ranges.size (),
           places.size ());
  for (const range &it : ranges)
    fprintf (asm_out_file, "\t.quad .L%d\n\t.long .L%d - .L%d, %u\n", it.start,
             it.end, it.start, it.place);
  for (const davit_map_place &it : places)
    fprintf (asm_out_file, "\t.long %zu, %zu, %u, %u, %u, %u\n",
             start + it.function, start + it.file, it.line, it.region_line,
             it.reason, it.reason_line);
  assemble_string (names.data (), int (names.size ()));
  fputs ("\t.popsection\n", asm_out_file);
}

} // namespace davit
