/* Outlining the loops of kernels.
   SPDX-License-Identifier: GPL-3.0-or-later

     for (i = 0; i < n; i++)     =>     if (!launch (&region, { n, y, x }))
       y[i] = f (x[i]);                   for (i = 0; i < n; i++)
                                            y[i] = f (x[i]);

   where `region' holds the loop, with f inlined, in the kernel IR.

   1. Each kernel's regions are found (outline/region.cc) and translated
      (outline/boundary.cc).
   2. Only then are the original loops made to agree (outline/settle.cc),
      narrowed (outline/narrow.cc) and given their guards (outline/guard.cc),
   because a kernel may be another one's helper.
   3. If its data may be on a GPU, the accesses that are left go through
      libdavit (outline/outside.cc).  */

#include "abi/notes.h"
#include "passes/grid.h"
#include "passes/loop-map.h"
#include "passes/notes.h"
#include "passes/outline/guard.h"
#include "passes/outline/helpers.h"
#include "passes/outline/inlining.h"
#include "passes/outline/narrow.h"
#include "passes/outline/outside.h"
#include "passes/outline/profile.h"
#include "passes/outline/record.h"
#include "passes/passes.h"
#include "plugin/arguments.h"
#include "plugin/kernel.h"

namespace davit
{
namespace
{

void
dump_outline (const outline &region)
{
  if (!dump_file)
    return;
  fprintf (dump_file, "\n; The region at line %u\n", region.fn->location.line);
  ir_print (dump_file, region.fn, nullptr);
  fprintf (dump_file, "\n; Its probe\n");
  ir_print (dump_file, region.frame.probe, nullptr);
  fprintf (dump_file, "\n");
}

/* The functions whose loops are all taken, gain or no gain: where the author
   has asked, and where only a region would see an array that is on a GPU.  */
std::set<cgraph_node *>
taken_whole (const std::vector<cgraph_node *> &kernels)
{
  bool are_all = plugin_arguments ().all_loops
                 || unit_calls ("davit_enter_data")
                 || unit_calls ("davit_graph_open_");
  std::vector<cgraph_node *> roots;
  for (cgraph_node *kernel : kernels)
    if (are_all || grid_form_of (kernel->decl)
        || lookup_attribute ("davit_kernel", DECL_ATTRIBUTES (kernel->decl)))
      roots.push_back (kernel);
  roots = with_helpers (roots);
  return { roots.begin (), roots.end () };
}

/* The regions PARTS of the current function.  Adds to KERNELS the helpers
   whose loops are left.  */
std::vector<outline>
outline_kernel (arena *memory, const kernel_parts &parts,
                std::vector<cgraph_node *> &kernels)
{
  for (tree helper : parts.helpers)
    if (!is_kernel (helper) && !DECL_ARTIFICIAL (helper))
      {
        adopt_as_kernel (helper, current_function_decl);
        kernels.push_back (cgraph_node::get (helper));
      }

  region all;
  for (const region &code : parts.regions)
    all.add (code);
  std::vector<outline> outlines;
  for (const region &code : parts.regions)
    {
      outline result = outline_region (memory, code, all);
      if (!result.fn)
        continue;
      dump_outline (result);
      outlines.push_back (result);
    }
  return outlines;
}

/* Puts the calls of libdavit into the current function.  */
void
connect_kernel (const std::vector<outline> &regions,
                const entry_points &library, bool enters_data)
{
  bool is_for_cuda = options_of_kernel (current_function_decl).cuda;
  std::vector<gimple *> accesses;
  if (is_for_cuda || enters_data)
    accesses = outside_accesses (regions);
  if (!regions.empty ())
    insert_guards (regions, library);
  if (!accesses.empty ())
    view_accesses (accesses, library, is_for_cuda);
}

/* Those with loops that are neither among KERNELS nor their helpers.  */
std::vector<cgraph_node *>
unmarked_functions (const std::vector<cgraph_node *> &kernels)
{
  std::vector<cgraph_node *> reached = with_helpers (kernels), found;
  std::set<cgraph_node *> known (reached.begin (), reached.end ());
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (body_of (node->decl) && !known.count (node)
        && number_of_loops (body_of (node->decl)) > 1)
      found.push_back (node);
  return found;
}

} // namespace

void
outline_kernels ()
{
  std::vector<cgraph_node *> kernels = defined_kernels ();
  std::vector<cgraph_node *> linkable = linkable_functions (), all = kernels;
  all.insert (all.end (), linkable.begin (), linkable.end ());
  if (all.empty ())
    return;

  if (!kernels.empty ())
    for_each_function (unmarked_functions (kernels),
                       [] (cgraph_node *) { map_unmarked (); });

  /* Only accesses outside all regions see resident arrays.  */
  bool enters_data = unit_calls ("davit_enter_data");
  std::vector<function_record> records;
  arena *memory = arena_new ();
  std::map<cgraph_node *, std::vector<outline>> outlines;
  std::vector<open_statement> open;
  std::set<cgraph_node *> whole = taken_whole (kernels);
  small_functions small;
  bool has_dropped_loops = false;
  with_normal_loops (all, [&] {
    for_each_function (linkable, [&] (cgraph_node *) {
      record_function (memory, records, open);
    });
    for_each_function (kernels, [&] (cgraph_node *kernel) {
      calculate_dominance_info (CDI_DOMINATORS);
      kernel_parts parts = find_regions (whole.count (kernel), !enters_data);
      has_dropped_loops |= parts.has_dropped_loops;
      outlines[kernel] = outline_kernel (memory, parts, kernels);
      if (!whole.count (kernel))
        has_dropped_loops |= drop_unlisted (outlines[kernel]);
      for (outline &region : outlines[kernel])
        {
          map_taken (region.code);
          open.insert (open.end (), region.open_statements.begin (),
                       region.open_statements.end ());
          region.may_fold = small.contains (kernel) && !whole.count (kernel)
                            && !region.frame.work_guessed;
          has_dropped_loops |= region.may_fold;
        }
    });
    for_each_function (kernels, narrow_kernel);
  });
  settle (open);
  if (has_dropped_loops)
    write_note (DAVIT_NOTE_UNGUARDED, "");

  entry_points library;
  for_each_function (kernels, [&] (cgraph_node *kernel) {
    connect_kernel (outlines[kernel], library, enters_data);
  });
  small.keep_inlined ();
  write_records (records);
  arena_free (memory);
}

} // namespace davit
