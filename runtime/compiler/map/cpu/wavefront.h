/* Running two nested serial loops along their diagonals.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_WAVEFRONT_H
#define DAVIT_MAP_CPU_WAVEFRONT_H

#include "map/cpu/diagonal.h"

/* How many iterations of COLUMNS, the perfect inner loop of ROWS, a row must
   lag behind the one before it.  Negative if no small number will do.  */
int find_skew (nest *, const ir_node *rows, const ir_node *columns);

/* Replaces the rows of D.  */
void run_as_wavefront (nest *, const diagonal *d, bool threads);

#endif
