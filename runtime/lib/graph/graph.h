/* What a graph is made of.
   SPDX-License-Identifier: MIT

   graph.c builds one, order.c puts its nodes in the order that defines its
   results, plan.c cuts that into segments, and run.c gives each segment to
   the caller, to the pool (scheduler.c) or to the GPU (device.c).  */

#ifndef DAVIT_LIB_GRAPH_GRAPH_H
#define DAVIT_LIB_GRAPH_GRAPH_H

#include <davit.h>
#include <stdatomic.h>

#include "abi/footprint.h"
#include "lib/graph/replay.h"
#include "lib/span.h"

typedef LIST (uint32_t) number_list;

/* Memory that a node may touch.  */
struct extent
{
  struct span span; /* Never empty.  */
  const void *base; /* The pointer that it is reached from, if known.  */
  bool is_written;
  bool is_on_host; /* As DAVIT_STEP_ON_HOST.  */
  bool is_steady;  /* As DAVIT_STEP_STEADY.  */
  /* It depends on data, so it may be far larger than any array.  */
  bool is_loose;
};

typedef LIST (struct extent) extent_list;

struct davit_node
{
  davit_graph *graph;
  uint32_t number; /* In the order of adding.  */
  uint32_t place;  /* In the graph's order, while it has one.  */
  const char *function_name, *where;
  char *name;               /* Null unless the author gave one.  */
  number_list predecessors; /* The nodes that the author has put before it.  */

  bool is_declared;
  extent_list declared;
  const struct davit_footprint *footprint; /* May be null.  */
  const unsigned char *arguments;          /* As the footprint wants them.  */

  davit_function_ *function;
  davit_launcher_ *launcher; /* Null unless it is a launch.  */
  struct davit_grid_ grid;
  struct registers registers;
  size_t stack_bytes;
  uint64_t stack[];
};

/* Memory that may stay on the GPU from one node to the next.  */
struct array
{
  struct span span;
  bool is_held; /* The graph has made it resident.  */

  /* The rest is not set for a buffer.  */
  uint32_t user;  /* One of the nodes that touch it.  */
  bool is_shared; /* It is worth holding for another.  */
  bool is_written;
  bool is_in_region; /* Regions touch it, and it is no buffer.  */
};

typedef LIST (struct array) array_list;

struct davit_graph
{
  LIST (davit_node *) nodes;
  array_list buffers; /* Sorted.  */

  /* Made by a run, and dropped by a change.  */
  uint32_t *order; /* Numbers of nodes.  */
  LIST (struct segment *) segments;

  atomic_bool is_busy, is_freed;
  atomic_bool is_broken; /* A step in building it has failed.  */
  const char *_Atomic error;
  char *message, *drawing;
};

/* Starts one of the public functions.  Unless it gives false, that must end
   with graph_leave.  */
bool graph_enter (davit_graph *);

/* Returns -1 if graph_fail has been called since graph_enter, else 0.  */
int graph_leave (davit_graph *);

/* Sets the error.  Both return false.  */
bool graph_fail (davit_graph *, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));
bool graph_lacks_memory (davit_graph *);

bool graph_is_short_of_memory (const davit_graph *);

const char *node_name (const davit_node *);
void node_run (davit_node *);

#endif
