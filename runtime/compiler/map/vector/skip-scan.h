/* Skipping, with vectors, the iterations of a serial loop that do nothing.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_VECTOR_SKIP_SCAN_H
#define DAVIT_MAP_VECTOR_SKIP_SCAN_H

#include "loop/analysis/nest.h"

enum
{
  SIFT_LANES = 32
};

/* The cycles that an iteration of LOOP, an innermost `for', is likely to take
   once it is sifted; negative if it cannot be.  */
double sifted_cycles (nest *, ir_node *loop, double scalar_iteration);

/* Replaces such a LOOP.  */
void sift (nest *, ir_node *loop);

#endif
