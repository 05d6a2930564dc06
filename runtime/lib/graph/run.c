/* Running a graph.
   SPDX-License-Identifier: MIT

   Making the calls one after another, on the caller's thread, is always right.
   That is what happens wherever more would not pay, or cannot be had.  */

#include <errno.h>

#include "lib/cost.h"
#include "lib/device/resident.h"
#include "lib/device/stream.h"
#include "lib/export.h"
#include "lib/graph/device.h"
#include "lib/graph/order.h"
#include "lib/graph/scheduler.h"
#include "lib/imports.h"
#include "lib/mappings.h"
#include "lib/settings.h"

enum
{
  /* What it costs, in operations, to wake the pool and to hand it a node.  */
  START_WORK = 1 << 16,
  NODE_WORK = 1 << 11,
  /* How long a segment that gains nothing from its plan goes unchecked.  */
  MAX_UNCHECKED_RUNS = 64
};

static bool
wants_threads (const struct segment *segment)
{
  uint64_t beside = segment->work - segment->longest_path;
  uint64_t cost = START_WORK + (uint64_t)NODE_WORK * segment->nodes.count;
  return !settings.off && !settings.verify
         && beside > (settings.force ? 0 : cost);
}

/* One for each node, and more as the work pays for them.  */
static uint64_t
useful_threads (const struct segment *segment)
{
  return settings.force || segment->has_unknown_work
             ? UINT64_MAX
             : segment->nodes.count + segment->work / START_WORK;
}

/* A plan that is out of date does no harm if the nodes just run in order.  */
static bool
is_usable (struct segment *segment, bool is_for_gpu)
{
  bool is_idle = !is_for_gpu && !wants_threads (segment) && !resident_any ();
  return (is_idle && ++segment->unchecked_runs % MAX_UNCHECKED_RUNS)
         || samples_hold (&segment->samples);
}

/* The graph's segment number INDEX, which starts at place FIRST; or null.  */
static struct segment *
current_segment (davit_graph *graph, uint32_t index, uint32_t first,
                 bool *is_for_gpu)
{
  int saved_errno = errno;
  struct segment *segment
      = index < graph->segments.count ? graph->segments.items[index] : NULL;
  *is_for_gpu = segment && device_is_wanted (segment);
  if (!segment || !is_usable (segment, *is_for_gpu))
    {
      segment = plan_segment (graph, index, first);
      *is_for_gpu = segment && device_is_wanted (segment);
    }
  errno = saved_errno;
  return segment;
}

static bool
may_be_mapped_twice (const struct segment *segment)
{
  return mappings_forbid (NULL, NULL,
                          cost_time (&(struct cost){ 0 }, segment->work));
}

/* Runs the nodes from place FIRST up to END, whatever they may touch.  */
static void
run_in_order (davit_graph *graph, uint32_t first, uint32_t end)
{
  device_return_buffers (graph);
  for (uint32_t place = first; place < end; place++)
    node_run (graph->nodes.items[graph->order[place]]);
}

static void
run_node (const void *segment, uint32_t place)
{
  node_run (((const struct segment *)segment)->nodes.items[place]);
}

/* A region that loads its pointers takes back every resident array, so two of
   those must not run at once unless the graph gives them hints.  Nor has the
   pool the caller's stream.  */
static void
run_on_cpu (const struct segment *segment)
{
  if (!wants_threads (segment) || resident_any () || stream_of_caller
      || !scheduler_run (&segment->predecessors, &segment->successors,
                         run_node, segment, useful_threads (segment)))
    LIST_FOR_EACH (node, segment->nodes)
      node_run (*node);
}

static void
run_nodes (davit_graph *graph)
{
  uint32_t count = graph->nodes.count;
  for (uint32_t index = 0, first = 0, end; first < count; index++, first = end)
    {
      bool is_for_gpu;
      struct segment *segment
          = current_segment (graph, index, first, &is_for_gpu);
      end = segment ? first + segment->nodes.count : count;
      if (!segment || segment->is_opaque
          || ((is_for_gpu || wants_threads (segment))
              && may_be_mapped_twice (segment)))
        run_in_order (graph, first, end);
      else if (is_for_gpu)
        device_run (graph, segment, wants_threads (segment));
      else
        run_on_cpu (segment);
    }
}

EXPORT int
davit_graph_run (davit_graph *graph)
{
  if (!graph_enter (graph))
    return -1;
  int saved_errno = errno;
  settings_read ();
  imports_find ();
  bool has_order = order_nodes (graph);
  errno = saved_errno;
  if (has_order)
    run_nodes (graph);
  return graph_leave (graph);
}
