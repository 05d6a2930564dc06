/* Choosing a stencil's tiles, and how many steps their halos allow.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_HALO_H
#define DAVIT_MAP_GPU_HALO_H

#include "map/gpu/buffers.h"
#include "map/gpu/patch.h"

typedef struct round_plan
{
  stencil stencil;
  unsigned size[AXES];    /* Of a patch.  */
  unsigned steps;         /* In a round, at most.  */
  unsigned halo[AXES][2]; /* At the low end and the high.  */
} round_plan;

typedef VEC (round_plan *) round_plans;

static inline unsigned
tile_side (const round_plan *plan, unsigned axis)
{
  return plan->size[axis] * patches_along (&plan->stencil, axis);
}

/* Less the halos.  */
static inline unsigned
kept_side (const round_plan *plan, unsigned axis)
{
  return tile_side (plan, axis) - plan->halo[axis][0] - plan->halo[axis][1];
}

/* Finds the stencils that would gain, and adds to the buffers what their tiles
   will load.  The buffers have not been mapped yet.  */
round_plans plan_rounds (buffer_set *);

#endif
