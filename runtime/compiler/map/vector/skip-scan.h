/* Skipping, with vectors, the iterations of a serial loop that do nothing.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_VECTOR_SKIP_SCAN_H
#define DAVIT_MAP_VECTOR_SKIP_SCAN_H

#include "loop/analysis/nest.h"

enum
{
  SKIP_SCAN_LANES = 32
};

/* The cycles that an iteration of LOOP, an innermost `for', is likely to take
   as a skip-scan; negative if it cannot be.  */
double skip_scan_cycles (nest *, ir_node *loop, double scalar_iteration);

/* Replaces such a LOOP.  */
void make_skip_scan (nest *, ir_node *loop);

#endif
