/* Parallel loops that are nested closely enough to be spread together.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_BAND_H
#define DAVIT_MAP_GPU_BAND_H

#include "map/gpu/kernel.h"
#include "map/gpu/spread.h"

enum
{
  MAX_BAND = 6
};

typedef struct dimension
{
  ir_node *loop;
  const poly *most; /* Its most trips, in terms of what is outside the band. */
  share share;
  ir_node *blocks; /* Set by count_blocks.  */
} dimension;

typedef struct band
{
  nest *nest;
  dimension dimensions[MAX_BAND]; /* The outermost first.  */
  unsigned count;
  unsigned fastest;  /* The one along which accesses coalesce best.  */
  ir_node *is_valid; /* A bool that each MOST depends on.  */
} band;

/* The band that the parallel LOOP starts.  Each share is one iteration for
   each block.  */
band find_band (nest *, ir_node *loop);

static inline ir_node *
innermost (const band *it)
{
  return it->dimensions[it->count - 1].loop;
}

/* How many blocks the shares need, computed ahead of the band.  */
ir_node *count_blocks (band *);

/* Sets each share's thread, and its block if they have been counted.  */
void take_positions (band *, const kernel *, ir_builder *);

/* Spreads the first COUNT loops.  Returns the outermost's results.  */
ir_nodes spread_band (band *, unsigned count);

/* Whether the bounds of LOOP are loaded inside SCOPE.  */
bool has_bounds_from_memory (nest *, ir_node *loop, const ir_node *scope);

#endif
