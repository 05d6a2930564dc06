/* Cutting a graph's order into segments, whose dependences are known.
   SPDX-License-Identifier: MIT

   What a node touches may depend on memory, so a segment is planned when it is
   about to run.  It ends ahead of a node

   - that may do anything, if the others are known, or the reverse;
   - whose extents depend on what the segment writes;
   - that comes after too many edges.

       scale (a); scale (b); | print (a); | resize (&t); | fill (&t); ...  */

#include "lib/graph/plan.h"

#include "lib/graph/device.h"

struct planner
{
  const davit_graph *graph;
  uint32_t first;
  struct segment *segment;
  struct history history;
  struct effects effects;
  LIST (uint64_t) paths; /* The longest that ends with each node.  */
};

static uint64_t
sum (uint64_t a, uint64_t b)
{
  return a + b < MAX_WORK ? a + b : MAX_WORK;
}

static bool
keep_effects (struct segment *segment, const davit_node *node,
              const struct effects *effects)
{
  LIST_FOR_EACH (sample, effects->samples)
    if (!LIST_PUSH (segment->samples, *sample))
      return false;
  LIST_FOR_EACH (extent, effects->extents)
    if (!LIST_PUSH (segment->extents, *extent))
      return false;
  segment->work = sum (segment->work, effects->work);
  segment->has_unknown_work |= node->is_declared;
  if (node->footprint && !node->is_declared)
    {
      unsigned flags = node->footprint->code->flags;
      if (!(flags & DAVIT_FOOTPRINT_CPU_ONLY))
        segment->kernel_work = sum (segment->kernel_work, effects->work);
      segment->prefers_gpu |= flags & DAVIT_FOOTPRINT_PREFERS_GPU;
    }
  return LIST_PUSH (segment->extent_ends, segment->extents.count);
}

static bool
add_edges (struct planner *self, const davit_node *node)
{
  struct edges *predecessors = &self->segment->predecessors;
  LIST_FOR_EACH (number, node->predecessors)
    {
      uint32_t place = self->graph->nodes.items[*number]->place;
      if (place >= self->first
          && !LIST_PUSH (predecessors->others, place - self->first))
        return false;
    }
  return edges_follow (predecessors, &self->history, &self->effects.extents)
         && edges_close (predecessors);
}

static bool
measure_path (struct planner *self)
{
  struct segment *segment = self->segment;
  number_list predecessors
      = edges_of (&segment->predecessors, self->paths.count);
  uint64_t path = 0;
  LIST_FOR_EACH (predecessor, predecessors)
    if (self->paths.items[*predecessor] > path)
      path = self->paths.items[*predecessor];
  path = sum (path, self->effects.work);
  if (path > segment->longest_path)
    segment->longest_path = path;
  return LIST_PUSH (self->paths, path);
}

/* Finds NODE's effects, too.  */
static bool
belongs (struct planner *self, const davit_node *node)
{
  struct segment *segment = self->segment;
  bool is_opaque = !effects_find (&self->effects, node, &self->history);
  if (!segment->nodes.count)
    segment->is_opaque = is_opaque;
  if (is_opaque || segment->is_opaque)
    return is_opaque == segment->is_opaque;
  return !self->effects.is_early
         && !history_is_costly (&self->history, segment->extents.count);
}

static bool
fill (struct planner *self)
{
  const davit_graph *graph = self->graph;
  struct segment *segment = self->segment;
  for (uint32_t place = self->first; place < graph->nodes.count; place++)
    {
      davit_node *node = graph->nodes.items[graph->order[place]];
      if (!belongs (self, node))
        break;
      if (!LIST_PUSH (segment->nodes, node)
          || !(segment->is_opaque
               || (keep_effects (segment, node, &self->effects)
                   && add_edges (self, node) && measure_path (self))))
        return false;
    }
  return edges_reverse (&segment->successors, &segment->predecessors)
         && device_find_arrays (graph, segment);
}

static void
free_segment (struct segment *segment)
{
  free (segment->nodes.items);
  free (segment->samples.items);
  edges_free (&segment->predecessors);
  edges_free (&segment->successors);
  free (segment->extents.items);
  free (segment->extent_ends.items);
  free (segment->arrays.items);
  free (segment);
}

static void
drop_segments (davit_graph *graph, uint32_t kept)
{
  while (graph->segments.count > kept)
    free_segment (graph->segments.items[--graph->segments.count]);
}

struct segment *
plan_segment (davit_graph *graph, uint32_t index, uint32_t first)
{
  drop_segments (graph, index);
  struct planner self = { .graph = graph,
                          .first = first,
                          .segment = calloc (1, sizeof *self.segment) };
  if (self.segment
      && !(fill (&self) && LIST_PUSH (graph->segments, self.segment)))
    {
      free_segment (self.segment);
      self.segment = NULL;
    }
  history_clear (&self.history);
  effects_free (&self.effects);
  free (self.paths.items);
  return self.segment;
}

extent_list
segment_extents (const struct segment *segment, uint32_t place)
{
  uint32_t start = place ? segment->extent_ends.items[place - 1] : 0;
  uint32_t count = segment->extent_ends.items[place] - start;
  return (extent_list){ count ? segment->extents.items + start : NULL, count,
                        0 };
}

void
plan_forget (davit_graph *graph)
{
  drop_segments (graph, 0);
  free (graph->segments.items);
  free (graph->order);
  graph->segments = (__typeof__ (graph->segments)){ 0 };
  graph->order = NULL;
}
