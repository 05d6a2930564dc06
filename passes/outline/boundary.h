/* Outlining a region: its IR, and the values that go in and come out.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_BOUNDARY_H
#define DAVIT_PASSES_OUTLINE_BOUNDARY_H

#include "passes/outline/region.h"
#include "passes/outline/settle.h"

namespace davit
{

struct live_out
{
  /* An SSA name, or a part of a variable.  Null for the number of the exit,
     which is an int.  */
  tree place;
  /* The frame_entry::origin of its first component.  The others follow.  */
  unsigned origin;
  /* Whether it has a value at each exit.  Where not, its slots hold zero.  */
  std::vector<bool> is_set;
};

/* Where the original loops have a value that a continuation may need.  */
struct state_source
{
  /* An SSA name, a part of a variable, or a whole one that is to be copied. */
  tree place;
  unsigned component;
};

/* An outermost loop, between whose iterations a call may move to a variant. */
struct poll_site
{
  basic_block header, latch;
  ir_function *probe; /* See continuation.  */
};

struct outline
{
  region code;
  /* Edges that lead to the same place with the same values are one exit.  */
  std::vector<std::vector<edge>> exits;
  std::vector<tree> inputs; /* By frame_entry::origin.  */
  std::vector<live_out> outputs;
  std::vector<state_source> state; /* By frame_entry::origin.  */
  std::vector<poll_site> polls;    /* Number I has the checkpoint I + 1.  */
  std::vector<open_statement> open_statements;
  /* Whether libdavit need not see a call that GCC finds to be small.  */
  bool may_fold = false;
  ir_function *fn = nullptr;
  region_frame frame = {};
  ir_image description = {};
};

/* Outlines CODE, one of the current function's regions, whose blocks together
   are ALL_REGIONS.  Needs dominators.  Changes nothing in the function.  */
outline outline_region (arena *, const region &code,
                        const region &all_regions);

/* Whether the optimiser could gain on CODE, which can be translated. IS_LINKED
   is as for prospect_of.  */
prospect judge_region (const region &code, bool is_linked);

/* The SSA names that CODE sets.  */
std::vector<tree> names_set_in (const region &code);

} // namespace davit

#endif
