/* Tiles inside a loop whose rows are already lanes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_JAM_SUMS_H
#define DAVIT_MAP_CPU_JAM_SUMS_H

#include "loop/analysis/nest.h"

/* Runs a few at a time the sums in LOOP, which is about to get LANES, that
   share an operand.  It leaves the nest refreshed.  */
void jam_sums_in_lanes (nest *, ir_node *loop, unsigned lanes);

#endif
