/* Builds, draws and runs a graph while the Nth allocation fails, or all from
   the Nth on, for each N.  It must run in full, or not at all and say why.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "checks.h"
#include "failing-allocator.h"

/* Only the main thread's requests count.  */
static _Thread_local long requests, first_to_fail;
static bool always;

bool
allocation_fails (const void *caller)
{
  (void)caller;
  return first_to_fail
         && (always ? ++requests >= first_to_fail
                    : ++requests == first_to_fail);
}

struct pair
{
  int *to;
  const int *from;
};

static void
add (const struct pair *pair)
{
  *pair->to += *pair->from + 1;
}

static void
attempt (bool has_cycle)
{
  int cells[4] = { 0 };
  davit_graph *graph = davit_graph_new ();
  int *buffer = davit_graph_buffer (graph, sizeof *buffer);
  struct pair pairs[] = { { buffer, &cells[0] },
                          { &cells[1], &cells[0] },
                          { &cells[2], buffer },
                          { &cells[3], &cells[2] } };
  davit_node *nodes[4];
  for (int i = 0; i < 4; i++)
    nodes[i] = DAVIT_GRAPH_CALL (graph, add, &pairs[i]);
  davit_graph_name (graph, nodes[0], "first");
  davit_graph_reads (graph, nodes[1], &cells[0], sizeof *cells);
  davit_graph_writes (graph, nodes[1], &cells[1], sizeof *cells);
  davit_graph_order (graph, nodes[has_cycle ? 2 : 1], nodes[0]);

  const char *dot = davit_graph_dot (graph);
  EXPECT (dot ? strstr (dot, "n2 -> n3;\n}")
              : strstr (davit_graph_error (graph), "not enough memory"));
  if (davit_graph_run (graph) == 0)
    EXPECT (!has_cycle && cells[1] == 1 && cells[2] == 2 && cells[3] == 3);
  else
    EXPECT (!cells[1] && !cells[2] && !cells[3]
            && strstr (davit_graph_error (graph),
                       has_cycle && strstr (davit_graph_error (graph), "cycle")
                           ? ": first -> add -> first"
                           : "not enough memory"));
  davit_graph_free (graph);
}

int
main (void)
{
  for (int mode = 0; mode < 4; mode++)
    {
      always = mode & 1;
      first_to_fail = 0;
      do
        {
          first_to_fail++;
          requests = 0;
          attempt (mode & 2);
        }
      while (requests >= first_to_fail);
      EXPECT (first_to_fail > 40);
    }
  first_to_fail = 0;
}
