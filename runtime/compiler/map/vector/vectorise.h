/* Turning a loop into one on vectors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_VECTOR_VECTORISE_H
#define DAVIT_MAP_VECTOR_VECTORISE_H

#include "loop/analysis/reduction.h"
#include "map/vector/lanes.h"
#include "map/vector/scan.h"

typedef struct vector_plan
{
  unsigned lanes; /* 1 if the loop is to stay as it is.  */
  /* The iterations left over run under a mask with this many lanes, or one by
     one if it is 1.  0 if there are none.  */
  unsigned tail_lanes;
  /* Unless this is 0, whole vectors of so many lanes take some first.  */
  unsigned middle_lanes;
  /* Running an iteration twice does no harm, so the last vector can step back
     instead of leaving a tail.  */
  bool repeatable;
  bool may_lead_in; /* The tail can also bring a store to an aligned start.  */
  bool independent; /* See the widener.  */
  unsigned shortest_run; /* One with fewer iterations stays as it is.  */
  /* Unless it is null, vectors run only if this bool is true.  TAIL_LANES is
     then 1.  */
  ir_node *allowed;
  serial_part serial_part;
  scan_list scans; /* With any, too, TAIL_LANES is 1.  */
} vector_plan;

/* Replaces LOOP.  CARRIED has its whens.  */
void vectorise (nest *, ir_node *loop, const vector_plan *,
                const carry_list *carried);

/* Replaces LOOP, which is independent and carries nothing, by the least code:
   vectors that all have a mask.  */
void vectorise_masked (nest *, ir_node *loop, unsigned lanes);

/* Replaces VIEW's loop, which is independent, carries nothing, and runs only
   within LANES of FIRST, by one vector iteration.  If MASKED is false it runs
   over all of those.  Whatever is uniform in it runs even if no lane does.  */
void vectorise_strip (const lane_view *view, ir_node *first, unsigned lanes,
                      bool masked);

#endif
