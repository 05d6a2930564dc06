/* Asking GCC's ranger about the current function's integers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PLUGIN_RANGES_H
#define DAVIT_PLUGIN_RANGES_H

#include "plugin/gcc.h"

class gimple_ranger;

namespace davit
{

/* Needs dominators, and must not outlive a change to the function.  */
class known_ranges
{
public:
  known_ranges ();
  ~known_ranges ();

  /* Whether NAME, on WAY, is known better than by its type.  If so, sets its
     bounds, which have the sign of its type.  */
  bool on_edge (edge way, tree name, wide_int &lower, wide_int &upper);

private:
  std::unique_ptr<gimple_ranger> m_ranger;
};

} // namespace davit

#endif
