/* Blocking a contraction's sum for the cache.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_DEPTH_H
#define DAVIT_MAP_CPU_DEPTH_H

#include "loop/analysis/nest.h"

void block_deep_sums (nest *);

#endif
