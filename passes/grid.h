/* Grid kernels, once they have their loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_GRID_H
#define DAVIT_PASSES_GRID_H

#include "plugin/gcc.h"

namespace davit
{

/* The layout of struct davit_grid_ in <davit.h>.  */
const unsigned grid_axes = 3, grid_values = 2 * grid_axes;
const size_t grid_kernel_offset = grid_values * sizeof (int64_t);
const size_t grid_bytes = grid_kernel_offset + sizeof (int64_t);

struct grid_form
{
  tree program; /* A function with the body that the author wrote.  */
  /* The kernel's SSA names for the program's ids, and then for the sizes.  */
  tree values[grid_values];
};

/* Null unless KERNEL is a grid kernel.  */
const grid_form *grid_form_of (tree kernel);

} // namespace davit

#endif
