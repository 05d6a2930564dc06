/* The order of a graph's nodes, which defines its results.
   SPDX-License-Identifier: MIT

   Nodes come as they were added, but each only after those that the author has
   put before it:

       added a b c d, with d before b        a d b c

   So the order is the same with the plugin and without it.  Where it turns
   around two nodes that evidently depend on each other, the graph is refused.
 */

#include "lib/graph/order.h"

#include <stdio.h>

#include "lib/graph/edges.h"

/* Depth-first search, with a stack of its own.  */

enum mark
{
  UNSEEN,
  ON_PATH,
  PLACED
};

struct visit
{
  uint32_t node, edges_followed;
};

struct search
{
  davit_graph *graph;
  const struct edges *predecessors;
  unsigned char *marks;
  struct visit *path; /* Each node must follow the next.  */
  uint32_t depth;
  uint32_t *order, placed;
};

static const char *
name_of (const davit_graph *graph, uint32_t number)
{
  return node_name (graph->nodes.items[number]);
}

/* START is on the path, and must come before the path's end.  */
static bool
refuse_cycle (const struct search *search, uint32_t start)
{
  char *text = NULL;
  size_t size;
  FILE *out = open_memstream (&text, &size);
  if (!out)
    return graph_lacks_memory (search->graph);
  bool is_whole = fputs (name_of (search->graph, start), out) >= 0;
  uint32_t depth = search->depth, node;
  do
    {
      node = search->path[--depth].node;
      is_whole &= fprintf (out, " -> %s", name_of (search->graph, node)) >= 0;
    }
  while (node != start);
  if (fclose (out) == 0 && is_whole && text)
    graph_fail (search->graph, "the graph has a cycle: %s", text);
  else
    graph_lacks_memory (search->graph);
  free (text);
  return false;
}

static void
step_to (struct search *search, uint32_t node)
{
  search->marks[node] = ON_PATH;
  search->path[search->depth++] = (struct visit){ node, 0 };
}

/* Places ROOT, after all that it must follow.  */
static bool
place (struct search *search, uint32_t root)
{
  for (step_to (search, root); search->depth;)
    {
      struct visit *visit = &search->path[search->depth - 1];
      number_list predecessors = edges_of (search->predecessors, visit->node);
      if (visit->edges_followed == predecessors.count)
        {
          search->marks[visit->node] = PLACED;
          search->order[search->placed++] = visit->node;
          search->depth--;
          continue;
        }
      uint32_t first = predecessors.items[visit->edges_followed++];
      if (search->marks[first] == ON_PATH)
        return refuse_cycle (search, first);
      if (search->marks[first] == UNSEEN)
        step_to (search, first);
    }
  return true;
}

/* The nodes, each after its PREDECESSORS, for the caller to free; or null.  */
static uint32_t *
sort (davit_graph *graph, const struct edges *predecessors)
{
  size_t room = (size_t)graph->nodes.count + 1;
  struct search search = { .graph = graph,
                           .predecessors = predecessors,
                           .marks = calloc (room, sizeof *search.marks),
                           .path = calloc (room, sizeof *search.path),
                           .order = calloc (room, sizeof *search.order) };
  bool is_fine = (search.marks && search.path && search.order)
                 || graph_lacks_memory (graph);
  for (uint32_t root = 0; is_fine && root < graph->nodes.count; root++)
    is_fine = search.marks[root] == PLACED || place (&search, root);
  free (search.marks);
  free (search.path);
  if (is_fine)
    return search.order;
  free (search.order);
  return NULL;
}

/* The edges.  */

/* Sorts by the author's edges and, unless it is null, by DATA.  */
static uint32_t *
sort_with (davit_graph *graph, const struct edges *data)
{
  struct edges edges = { 0 };
  bool has_memory = true;
  for (uint32_t i = 0; has_memory && i < graph->nodes.count; i++)
    has_memory = edges_add (&edges, graph->nodes.items[i]->predecessors)
                 && (!data || edges_add (&edges, edges_of (data, i)))
                 && edges_close (&edges);
  uint32_t *order = has_memory ? sort (graph, &edges) : NULL;
  if (!has_memory)
    graph_lacks_memory (graph);
  edges_free (&edges);
  return order;
}

static bool
check_directions (davit_graph *graph, const struct edges *data)
{
  davit_node *const *nodes = graph->nodes.items;
  for (uint32_t node = 0; node < graph->nodes.count; node++)
    {
      number_list predecessors = edges_of (data, node);
      LIST_FOR_EACH (predecessor, predecessors)
        if (nodes[*predecessor]->place > nodes[node]->place)
          return graph_fail (
              graph,
              "an ordering edge moves '%s' ahead of '%s', which it depends "
              "on; order those two as well, or add them earlier",
              name_of (graph, node), name_of (graph, *predecessor));
    }
  return true;
}

/* A cycle is the better thing to report, so that is looked for first.  */
static bool
agrees_with_data (davit_graph *graph)
{
  struct edges data = { 0 };
  uint32_t *acyclic = NULL;
  if (edges_from_data (&data, graph, NULL, EDGES_EVIDENT))
    acyclic = sort_with (graph, &data);
  else
    graph_lacks_memory (graph);
  bool agrees = acyclic && check_directions (graph, &data);
  free (acyclic);
  edges_free (&data);
  return agrees;
}

/* Returns whether any node has moved.  */
static bool
set_places (davit_graph *graph, const uint32_t *order)
{
  bool has_moved = false;
  for (uint32_t i = 0; i < graph->nodes.count; i++)
    {
      graph->nodes.items[order[i]]->place = i;
      has_moved |= order[i] != i;
    }
  return has_moved;
}

bool
order_nodes (davit_graph *graph)
{
  if (graph->order)
    return true;
  uint32_t *order = sort_with (graph, NULL);
  if (order && (!set_places (graph, order) || agrees_with_data (graph)))
    graph->order = order;
  else
    free (order);
  return graph->order;
}
