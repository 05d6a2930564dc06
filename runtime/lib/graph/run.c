/* Running a graph.
   SPDX-License-Identifier: MIT

   Making the calls one after another, on the caller's thread, is always right.
   That is what happens wherever more would not pay, or cannot be had.  */

#include <errno.h>

#include "lib/device/resident.h"
#include "lib/cost.h"
#include "lib/export.h"
#include "lib/graph/crew.h"
#include "lib/graph/device.h"
#include "lib/graph/order.h"
#include "lib/mappings.h"
#include "lib/settings.h"

enum
{
  /* What it costs, in operations, to gather a crew and to hand it a node.  */
  CREW_WORK = 1 << 16,
  NODE_WORK = 1 << 11,
  /* How long a stretch that gains nothing from its plan goes unchecked.  */
  MAX_BLIND_RUNS = 64
};

static bool
wants_crew (const struct stretch *stretch)
{
  uint64_t beside = stretch->work - stretch->longest_path;
  uint64_t cost = CREW_WORK + (uint64_t)NODE_WORK * stretch->nodes.count;
  return !settings.off && !settings.verify
         && beside > (settings.force ? 0 : cost);
}

/* A plan that is out of date does no harm if the nodes just run in order.  */
static bool
is_usable (struct stretch *stretch, bool is_for_gpu)
{
  bool is_idle = !is_for_gpu && !wants_crew (stretch) && !resident_any ();
  return (is_idle && ++stretch->blind_runs % MAX_BLIND_RUNS)
         || samples_hold (&stretch->samples);
}

/* The graph's stretch number INDEX, which starts at place FIRST; or null.  */
static struct stretch *
current_stretch (davit_graph *graph, uint32_t index, uint32_t first,
                 bool *is_for_gpu)
{
  int saved_errno = errno;
  struct stretch *stretch
      = index < graph->stretches.count ? graph->stretches.items[index] : NULL;
  *is_for_gpu = stretch && device_is_wanted (stretch);
  if (!stretch || !is_usable (stretch, *is_for_gpu))
    {
      stretch = plan_stretch (graph, index, first);
      *is_for_gpu = stretch && device_is_wanted (stretch);
    }
  errno = saved_errno;
  return stretch;
}

static bool
may_be_mapped_twice (const struct stretch *stretch)
{
  return mappings_forbid (NULL, NULL,
                          cost_time (&(struct cost){ 0 }, stretch->work));
}

/* Runs the nodes from place FIRST up to END, whatever they may touch.  */
static void
run_blindly (davit_graph *graph, uint32_t first, uint32_t end)
{
  device_return_buffers (graph);
  for (uint32_t place = first; place < end; place++)
    node_run (graph->nodes.items[graph->order[place]]);
}

static void
run_node (const void *stretch, uint32_t place)
{
  node_run (((const struct stretch *)stretch)->nodes.items[place]);
}

/* A region that loads its pointers takes back every resident array, so two of
   those must not run at once unless the graph guides them.  */
static void
run_on_cpu (const struct stretch *stretch)
{
  if (!wants_crew (stretch) || resident_any ()
      || !crew_run (&stretch->firsts, &stretch->followers, run_node, stretch))
    LIST_FOR_EACH (node, stretch->nodes)
      node_run (*node);
}

static void
run_nodes (davit_graph *graph)
{
  uint32_t count = graph->nodes.count;
  for (uint32_t index = 0, first = 0, end; first < count; index++, first = end)
    {
      bool is_for_gpu;
      struct stretch *stretch
          = current_stretch (graph, index, first, &is_for_gpu);
      end = stretch ? first + stretch->nodes.count : count;
      if (!stretch || stretch->is_opaque
          || ((is_for_gpu || wants_crew (stretch))
              && may_be_mapped_twice (stretch)))
        run_blindly (graph, first, end);
      else if (is_for_gpu)
        device_run (graph, stretch, wants_crew (stretch));
      else
        run_on_cpu (stretch);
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
