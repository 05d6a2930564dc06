/* Keeping a guard from costing a small function its inlining.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_INLINING_H
#define DAVIT_PASSES_OUTLINE_INLINING_H

#include "plugin/gcc.h"

namespace davit
{

/* The functions of the unit that GCC may inline, as long as they have no
   guards.  */
class small_functions
{
public:
  small_functions ();

  bool
  contains (cgraph_node *node) const
  {
    return m_sizes.count (node) != 0;
  }

  /* Once there are guards, raises the limit for those that they have made
     larger.  */
  void keep_inlined () const;

private:
  std::map<cgraph_node *, int> m_sizes;
};

} // namespace davit

#endif
