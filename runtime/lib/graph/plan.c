/* Cutting a graph's order into stretches, whose dependences are known.
   SPDX-License-Identifier: MIT

   What a node touches may depend on memory, so a stretch is planned when it is
   about to run.  It ends ahead of a node

   - that may do anything, if the others are known, or the reverse;
   - whose extents depend on what the stretch writes;
   - that comes after too many edges.

       scale (a); scale (b); | print (a); | resize (&t); | fill (&t); ...  */

#include "lib/graph/plan.h"

#include "lib/graph/device.h"

struct planner
{
  const davit_graph *graph;
  uint32_t first;
  struct stretch *stretch;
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
keep_effects (struct stretch *stretch, const davit_node *node,
              const struct effects *effects)
{
  LIST_FOR_EACH (sample, effects->samples)
    if (!LIST_PUSH (stretch->samples, *sample))
      return false;
  LIST_FOR_EACH (extent, effects->extents)
    if (!LIST_PUSH (stretch->extents, *extent))
      return false;
  stretch->work = sum (stretch->work, effects->work);
  if (node->footprint && !node->is_declared)
    {
      unsigned flags = node->footprint->code->flags;
      if (!(flags & DAVIT_FOOTPRINT_CPU_ONLY))
        stretch->kernel_work = sum (stretch->kernel_work, effects->work);
      stretch->prefers_cuda |= flags & DAVIT_FOOTPRINT_PREFERS_CUDA;
    }
  return LIST_PUSH (stretch->extent_ends, stretch->extents.count);
}

static bool
link_node (struct planner *self, const davit_node *node)
{
  struct links *firsts = &self->stretch->firsts;
  LIST_FOR_EACH (number, node->firsts)
    {
      uint32_t place = self->graph->nodes.items[*number]->place;
      if (place >= self->first
          && !LIST_PUSH (firsts->others, place - self->first))
        return false;
    }
  return links_follow (firsts, &self->history, &self->effects.extents)
         && links_close (firsts);
}

static bool
measure_path (struct planner *self)
{
  struct stretch *stretch = self->stretch;
  number_list firsts = links_of (&stretch->firsts, self->paths.count);
  uint64_t path = 0;
  LIST_FOR_EACH (first, firsts)
    if (self->paths.items[*first] > path)
      path = self->paths.items[*first];
  path = sum (path, self->effects.work);
  if (path > stretch->longest_path)
    stretch->longest_path = path;
  return LIST_PUSH (self->paths, path);
}

/* Finds NODE's effects, too.  */
static bool
belongs (struct planner *self, const davit_node *node)
{
  struct stretch *stretch = self->stretch;
  bool is_opaque = !effects_find (&self->effects, node, &self->history);
  if (!stretch->nodes.count)
    stretch->is_opaque = is_opaque;
  if (is_opaque || stretch->is_opaque)
    return is_opaque == stretch->is_opaque;
  return !self->effects.is_early
         && !history_is_costly (&self->history, stretch->extents.count);
}

static bool
fill (struct planner *self)
{
  const davit_graph *graph = self->graph;
  struct stretch *stretch = self->stretch;
  for (uint32_t place = self->first; place < graph->nodes.count; place++)
    {
      davit_node *node = graph->nodes.items[graph->order[place]];
      if (!belongs (self, node))
        break;
      if (!LIST_PUSH (stretch->nodes, node)
          || !(stretch->is_opaque
               || (keep_effects (stretch, node, &self->effects)
                   && link_node (self, node) && measure_path (self))))
        return false;
    }
  return links_reverse (&stretch->followers, &stretch->firsts)
         && device_find_arrays (graph, stretch);
}

static void
free_stretch (struct stretch *stretch)
{
  free (stretch->nodes.items);
  free (stretch->samples.items);
  links_free (&stretch->firsts);
  links_free (&stretch->followers);
  free (stretch->extents.items);
  free (stretch->extent_ends.items);
  free (stretch->arrays.items);
  free (stretch);
}

static void
drop_stretches (davit_graph *graph, uint32_t kept)
{
  while (graph->stretches.count > kept)
    free_stretch (graph->stretches.items[--graph->stretches.count]);
}

struct stretch *
plan_stretch (davit_graph *graph, uint32_t index, uint32_t first)
{
  drop_stretches (graph, index);
  struct planner self = { .graph = graph,
                          .first = first,
                          .stretch = calloc (1, sizeof *self.stretch) };
  if (self.stretch
      && !(fill (&self) && LIST_PUSH (graph->stretches, self.stretch)))
    {
      free_stretch (self.stretch);
      self.stretch = NULL;
    }
  history_clear (&self.history);
  effects_free (&self.effects);
  free (self.paths.items);
  return self.stretch;
}

extent_list
stretch_extents (const struct stretch *stretch, uint32_t place)
{
  uint32_t start = place ? stretch->extent_ends.items[place - 1] : 0;
  uint32_t count = stretch->extent_ends.items[place] - start;
  return (extent_list){ count ? stretch->extents.items + start : NULL, count,
                        0 };
}

void
plan_forget (davit_graph *graph)
{
  drop_stretches (graph, 0);
  free (graph->stretches.items);
  free (graph->order);
  graph->stretches = (__typeof__ (graph->stretches)){ 0 };
  graph->order = NULL;
}
