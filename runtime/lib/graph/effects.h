/* What a node would read and write if it ran now.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_GRAPH_EFFECTS_H
#define DAVIT_LIB_GRAPH_EFFECTS_H

#include "lib/graph/history.h"

#define MAX_WORK (UINT64_C (1) << 62)

/* A value in memory that an extent depends on, such as a field of a struct. */
struct sample
{
  uintptr_t address;
  size_t bytes;
  uint64_t value;
};

typedef LIST (struct sample) sample_list;

/* All zeros is the empty one, and one may be used for node after node.  */
struct effects
{
  extent_list extents;
  sample_list samples;
  uint64_t work; /* As in abi/region.h.  */
  /* It would have sampled what an earlier node writes, and did without.  */
  bool is_early;
  bool has_lacked_memory; /* For this node, or one before.  */
  LIST (struct interval) values;
};

/* Fills EFFECTS for NODE, which follows the nodes in HISTORY.  False if NODE
   may do anything, or if memory is short.  */
bool effects_find (struct effects *, const davit_node *node,
                   const struct history *history);

void effects_free (struct effects *);

/* Whether memory still has what each sample found.  */
bool samples_hold (const sample_list *);

#endif
