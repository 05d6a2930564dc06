/* Outlining the loops of kernels.
   SPDX-License-Identifier: GPL-3.0-or-later

     for (i = 0; i < n; i++)     =>     if (!launch (&region, { n, y, x }))
       y[i] = f (x[i]);                   for (i = 0; i < n; i++)
                                            y[i] = f (x[i]);

   where `region' holds the loop, with f inlined, in the kernel IR.

   1. Each kernel's regions are found (outline/region.cc) and translated
      (outline/boundary.cc).
   2. Only then does each get its guard (outline/guard.cc), because a kernel
      may be another one's helper.  */

#include "passes/outline/guard.h"
#include "passes/outline/helpers.h"
#include "passes/passes.h"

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

/* The regions of the current function.  */
std::vector<outline>
outline_kernel (arena *memory)
{
  calculate_dominance_info (CDI_DOMINATORS);
  std::vector<region> regions = find_regions ();
  region all;
  for (const region &code : regions)
    all.add (code);

  std::vector<outline> outlines;
  for (const region &code : regions)
    {
      outline result = outline_region (memory, code, all);
      if (!result.fn)
        continue;
      dump_outline (result);
      outlines.push_back (result);
    }
  return outlines;
}

void
for_each_function (const std::vector<cgraph_node *> &nodes,
                   const std::function<void (cgraph_node *)> &action)
{
  for (cgraph_node *node : nodes)
    {
      function_scope scope (body_of (node->decl));
      action (node);
    }
}

} // namespace

void
outline_kernels ()
{
  std::vector<cgraph_node *> kernels = defined_kernels ();
  std::vector<cgraph_node *> involved = with_helpers (kernels);
  if (kernels.empty ())
    return;

  arena *memory = arena_new ();
  std::map<cgraph_node *, std::vector<outline>> outlines;
  for_each_function (
      involved, [] (cgraph_node *) { loop_optimizer_init (LOOPS_NORMAL); });
  for_each_function (kernels, [&] (cgraph_node *kernel) {
    outlines[kernel] = outline_kernel (memory);
  });
  for_each_function (involved, [] (cgraph_node *) {
    loop_optimizer_finalize ();
    free_dominance_info (CDI_DOMINATORS);
  });

  entry_points library;
  for_each_function (kernels, [&] (cgraph_node *kernel) {
    if (!outlines[kernel].empty ())
      insert_guards (outlines[kernel], library);
  });
  arena_free (memory);
}

} // namespace davit
