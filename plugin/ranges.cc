/* Asking GCC's ranger about the current function's integers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/ranges.h"

#include <gimple-range.h>

namespace davit
{

known_ranges::known_ranges () : m_ranger (new gimple_ranger) {}

known_ranges::~known_ranges () = default;

bool
known_ranges::on_edge (edge way, tree name, wide_int &lower, wide_int &upper)
{
  int_range_max range;
  m_ranger->range_on_edge (range, way, name);
  if (range.undefined_p () || range.varying_p ())
    return false;
  lower = range.lower_bound ();
  upper = range.upper_bound ();
  tree type = TREE_TYPE (name);
  return lower != wi::min_value (type) || upper != wi::max_value (type);
}

} // namespace davit
