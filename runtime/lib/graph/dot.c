/* Writing a graph out for Graphviz.
   SPDX-License-Identifier: MIT

   A name appears only inside a quoted label, so none can change the drawing.
 */

#include <stdio.h>

#include "lib/export.h"
#include "lib/graph/edges.h"
#include "lib/graph/order.h"

/* Graphviz gives `\' a meaning in a label, and reads HTML's entities there. */
static void
write_label (FILE *out, const char *name)
{
  for (const unsigned char *at = (const unsigned char *)name; *at; at++)
    if (*at == '"' || *at == '\\')
      fprintf (out, "\\%c", *at);
    else if (*at == '&')
      fputs ("&amp;", out);
    else
      fputc (*at < ' ' || *at == '\x7f' ? ' ' : *at, out);
}

static void
write_node (FILE *out, const davit_node *node)
{
  fprintf (out, "  n%u [label=\"", node->number);
  write_label (out, node_name (node));
  fputs (node->footprint || node->is_declared ? "\"];\n" : "\", shape=box];\n",
         out);
}

static uint32_t
number_at (const davit_graph *graph, uint32_t place)
{
  return graph->order ? graph->order[place] : place;
}

static void
write_graph (FILE *out, const davit_graph *graph, const struct edges *data)
{
  fputs ("digraph {\n", out);
  LIST_FOR_EACH (node, graph->nodes)
    write_node (out, *node);
  for (uint32_t place = 0; place < graph->nodes.count; place++)
    {
      const davit_node *node = graph->nodes.items[number_at (graph, place)];
      number_list predecessors = edges_of (data, place);
      LIST_FOR_EACH (predecessor, predecessors)
        fprintf (out, "  n%u -> n%u;\n", number_at (graph, *predecessor),
                 node->number);
      LIST_FOR_EACH (first, node->predecessors)
        fprintf (out, "  n%u -> n%u [style=dashed];\n", *first, node->number);
    }
  fputs ("}\n", out);
}

/* A stream that grows does not tell when it has failed to, so the text is made
   twice: to measure it, and to keep it.  */
static ssize_t
count_bytes (void *total, const char *text, size_t bytes)
{
  (void)text;
  *(size_t *)total += bytes;
  return (ssize_t)bytes;
}

static char *
draw (const davit_graph *graph, const struct edges *data)
{
  size_t bytes = 1;
  FILE *out = fopencookie (&bytes, "w",
                           (cookie_io_functions_t){ .write = count_bytes });
  if (!out)
    return NULL;
  write_graph (out, graph, data);
  fclose (out);

  char *text = malloc (bytes);
  out = text ? fmemopen (text, bytes, "w") : NULL;
  if (!out)
    {
      free (text);
      return NULL;
    }
  write_graph (out, graph, data);
  fclose (out);
  return text;
}

EXPORT const char *
davit_graph_dot (davit_graph *graph)
{
  if (!graph_enter (graph))
    return NULL;
  /* A graph that would be refused is drawn in the order of adding.  */
  if (!order_nodes (graph) && !graph_is_short_of_memory (graph))
    graph->error = NULL;
  struct edges data = { 0 };
  free (graph->drawing);
  const char *drawing = graph->drawing
      = !graph->error
                && edges_from_data (&data, graph, graph->order, EDGES_POSSIBLE)
            ? draw (graph, &data)
            : NULL;
  edges_free (&data);
  if (!drawing)
    graph_lacks_memory (graph);
  graph_leave (graph);
  return drawing;
}
