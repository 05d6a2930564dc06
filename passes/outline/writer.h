/* Adding statements and branches to the current function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_WRITER_H
#define DAVIT_PASSES_OUTLINE_WRITER_H

#include "plugin/gcc.h"

namespace davit
{

/* Appends to BLOCK.  What it adds never draws a warning.  */
struct writer
{
  basic_block block;
  location_t location;

  void add (gimple *) const;

  /* Each returns a GIMPLE value.  */
  tree evaluate (tree expression) const;
  tree compute (tree_code, tree type, tree first, tree second = NULL_TREE,
                tree third = NULL_TREE) const;
  tree convert (tree type, tree value) const;
  tree call (tree function, const std::vector<tree> &arguments) const;

  void store (tree place, tree value) const;

  /* Ends BLOCK, which may have one successor, with a test.  When it holds,
     control goes to a new block, with no successor yet, instead.  */
  writer branch (tree_code, tree left, tree right) const;

  /* The same for a test that GCC is to take for nearly always false, so that
     it spends its registers and its bytes on the other way.  */
  writer rare_branch (tree_code, tree left, tree right) const;

  /* A block with no edges, in the same loop.  */
  writer new_block () const;

  /* Makes TARGET the successor of BLOCK, which has none.  */
  edge go_to (basic_block target) const;
};

/* Brings the current function's loops, SSA form and calls up to date.  */
void finish_writing ();

} // namespace davit

#endif
