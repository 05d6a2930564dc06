/* Running two nested serial loops along their diagonals.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_WAVEFRONT_H
#define DAVIT_MAP_CPU_WAVEFRONT_H

#include "map/cpu/diagonal.h"

/* Replaces the rows of D.  */
void run_as_wavefront (nest *, const diagonal *d, bool threads);

#endif
