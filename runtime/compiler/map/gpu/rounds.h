/* Taking a stencil's tiles through several time steps in each launch.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_ROUNDS_H
#define DAVIT_MAP_GPU_ROUNDS_H

#include "map/gpu/halo.h"

/* Once the buffers are mapped, puts each time loop in the second arm of a
   branch, with its rounds in the first.  */
void launch_rounds (const buffer_set *, const round_plans *);

#endif
