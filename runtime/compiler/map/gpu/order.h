/* Which accesses of one thread may change places, and loading early.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_ORDER_H
#define DAVIT_MAP_GPU_ORDER_H

#include "loop/analysis/nest.h"

/* An address, as a start that the neighbours share, and a constant.  */
typedef struct place
{
  ir_node *base;
  const poly *start;
  int64_t offset;
  unsigned bytes;
} place;

/* Remembers the places of accesses.  */
typedef struct atlas
{
  nest *nest;
  ir_map places;
} atlas;

/* First makes equal addresses in SCOPE look equal.  */
atlas open_atlas (nest *, ir_block *scope);

const place *place_of (atlas *, ir_node *access);

static inline bool
have_one_start (const place *a, const place *b)
{
  return a->base == b->base && poly_equal (a->start, b->start);
}

/* Whether ACCESS can change places with OTHER, a node of its block.  */
bool can_pass (atlas *, ir_node *access, ir_node *other);

/* Moves the loads of each loop in LAUNCH to the top of its body, as far as
   they may go, so that they are on their way together.  */
void load_early (nest *, ir_node *launch);

#endif
