/* Regions: the parts of a kernel that are outlined.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_REGION_H
#define DAVIT_PASSES_OUTLINE_REGION_H

#include "plugin/remarks.h"

namespace davit
{

/* Blocks that control enters by one edge, which leads to the first.  They
   hold whole loops, and no part of any other loop's back edge.  */
class region
{
public:
  void add (basic_block);
  void add (const region &);

  bool
  contains (basic_block block) const
  {
    return m_members.count (block) != 0;
  }

  /* Whether STATEMENT, which may stand nowhere, stands in the region.  */
  bool
  contains (const gimple *statement) const
  {
    return contains (gimple_bb (statement));
  }

  const std::vector<basic_block> &
  blocks () const
  {
    return m_blocks;
  }

  edge entry () const;

  /* Whether WAY is one of the checks that leave, beside SOLE_EXIT.  */
  bool
  is_check (edge way) const
  {
    return sole_exit && way != sole_exit && !contains (way->dest);
  }

  /* The edges that leave, but for checks and those to dead ends.  */
  std::vector<edge> exits () const;

  location_t location = UNKNOWN_LOCATION;
  /* Unless null, a variant must show ahead that control leaves by no other. */
  edge sole_exit = nullptr;

private:
  std::vector<basic_block> m_blocks;
  std::set<basic_block> m_members;
};

/* If BLOCK does nothing but end the process, as a failed assertion does, or is
   said to be unreachable: the call that says so.  Else null.  */
gcall *dead_end_call (basic_block block);

/* Where the source has LOOP.  */
location_t loop_location (class loop *loop);

struct kernel_parts
{
  std::vector<region> regions;
  /* Those that have loops, and that no region could take in.  */
  std::vector<tree> helpers;
  /* Whether a loop that could have been taken was left, as it cannot gain. */
  bool has_dropped_loops = false;
};

/* The regions of the current function, a kernel, with a remark on each loop.
   Unless it TAKES_ALL, they are only those that may gain.  If it LINKS, some
   may have unseen calls, and come ahead of those inside them.  Splits blocks.
   It needs dominators, and it and its helpers need their loops in normal form.
 */
kernel_parts find_regions (bool takes_all, bool links);

} // namespace davit

#endif
