/* Cutting a graph's order into segments, whose dependences are known.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_GRAPH_PLAN_H
#define DAVIT_LIB_GRAPH_PLAN_H

#include "lib/graph/edges.h"
#include "lib/graph/effects.h"

/* Neighbours in the order, which start when all earlier nodes are done.  */
struct segment
{
  LIST (davit_node *) nodes; /* All below number them by their places here.  */
  /* Each node may do anything, and nothing below is set.  */
  bool is_opaque;

  sample_list samples; /* The rest is true as long as these hold.  */
  struct edges predecessors, successors;
  extent_list extents;
  number_list extent_ends; /* For each node.  */
  uint64_t work;
  uint64_t kernel_work; /* The part of it that a GPU could do.  */
  bool prefers_gpu;
  uint64_t longest_path; /* The most work that lies along one.  */
  bool has_unknown_work;

  /* For device.c: what the extents add up to.  */
  array_list arrays;
  /* For run.c: runs that have not looked at the samples.  */
  unsigned unchecked_runs;
};

/* Plans the segment that starts at place FIRST of the graph's order, with
   memory as it now is.  It becomes the graph's segment number INDEX, and later
   ones are dropped.  Null if memory is short.  */
struct segment *plan_segment (davit_graph *, uint32_t index, uint32_t first);

/* The extents of the node at PLACE, which cannot be added to.  */
extent_list segment_extents (const struct segment *, uint32_t place);

/* Drops the order and all segments.  */
void plan_forget (davit_graph *);

#endif
