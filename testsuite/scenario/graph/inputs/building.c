/* Ordering edges, names, misuse and large graphs.  All but
   the case `against_data' hold without the plugin too.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "checks.h"

enum
{
  MANY = 100000
};

static char trail[16];
static int cells[MANY + 1];

static void
note (char letter)
{
  strncat (trail, &letter, 1);
}

static davit_node *
add_note (davit_graph *graph, const char *name)
{
  davit_node *node = DAVIT_GRAPH_CALL (graph, note, *name);
  davit_graph_name (graph, node, name);
  return node;
}

static KERNEL void
successor (int *to, const int *from)
{
  *to = *from + 1;
}

static KERNEL void
add_up (int *to, const int *from, int n)
{
  for (int i = 0; i < n; i++)
    *to += from[i];
}

/* Frees GRAPH, which must refuse to run, with TEXT in its error.  */
static void
expect_refusal (davit_graph *graph, const char *text)
{
  EXPECT (davit_graph_run (graph) == -1);
  if (!strstr (davit_graph_error (graph), text))
    printf ("%.200s\n", davit_graph_error (graph));
  EXPECT (strstr (davit_graph_error (graph), text));
  EXPECT (!*trail);
  davit_graph_free (graph);
}

static void
ordering (void)
{
  davit_graph *graph = davit_graph_new ();
  run (graph);
  davit_node *a = add_note (graph, "a"), *b = add_note (graph, "b");
  add_note (graph, "c");
  davit_node *d = add_note (graph, "d");
  run (graph);
  EXPECT (davit_graph_order (graph, a, d) == 0);
  EXPECT (davit_graph_order (graph, d, b) == 0);
  run (graph);
  EXPECT (strcmp (trail, "abcdadbc") == 0 && !davit_graph_error (graph));
  davit_graph_free (graph);
}

static void
cycles (void)
{
  davit_graph *graph = davit_graph_new ();
  add_note (graph, "outside");
  davit_node *a = add_note (graph, "load"), *b = add_note (graph, "scale");
  davit_node *c = add_note (graph, "store");
  davit_graph_order (graph, a, b);
  davit_graph_order (graph, b, c);
  davit_graph_order (graph, c, a);
  EXPECT (strstr (davit_graph_dot (graph), "n3 -> n1 [style=dashed]"));
  expect_refusal (graph, "a cycle: load -> scale -> store -> load");

  graph = davit_graph_new ();
  a = DAVIT_GRAPH_CALL (graph, note, 'a');
  davit_graph_order (graph, a, a);
  expect_refusal (graph, "a cycle: note -> note");
}

static davit_node *
add_successor (davit_graph *graph, const char *name, int to, int from)
{
  davit_node *node
      = DAVIT_GRAPH_CALL (graph, successor, &cells[to], &cells[from]);
  davit_graph_name (graph, node, name);
  return node;
}

static void
against_data (void)
{
  davit_graph *graph = davit_graph_new ();
  davit_node *a = add_successor (graph, "a", 1, 0);
  add_successor (graph, "b", 2, 1);
  davit_graph_order (graph, add_successor (graph, "c", 3, 2), a);
  expect_refusal (graph, "a cycle: a -> b -> c -> a");

  graph = davit_graph_new ();
  a = add_successor (graph, "a", 1, 0);
  add_successor (graph, "b", 3, 2);
  davit_graph_order (graph, add_successor (graph, "c", 4, 3), a);
  expect_refusal (graph, "moves 'c' ahead of 'b', which it depends on");
}

static void
names (void)
{
  davit_graph *graph = davit_graph_new ();
  add_note (graph, "x\"]; n0 -> n0 [label=\"\\N&lt;\n\\");
  EXPECT (strcmp (davit_graph_dot (graph),
                  "digraph {\n"
                  "  n0 [label=\"x\\\"]; n0 -> n0 [label=\\\"\\\\N&amp;lt; "
                  "\\\\\", shape=box];\n"
                  "}\n")
          == 0);
  davit_graph_free (graph);
}

/* A graph with one good node, in *NODE.  */
static davit_graph *
started (davit_node **node)
{
  davit_graph *graph = davit_graph_new ();
  *node = add_note (graph, "good");
  return graph;
}

#define REFUSED(text, step)                                                   \
  (graph = started (&node), EXPECT (step),                                    \
   EXPECT (!add_note (graph, "more")), EXPECT (!davit_graph_dot (graph)),     \
   expect_refusal (graph, text))

static void
misuse (void)
{
  davit_node *node, *stranger;
  davit_graph *graph, *other = started (&stranger);
  void (*nothing) (int) = NULL;
  long size = -3;
  REFUSED ("the function 'nothing' is null",
           !DAVIT_GRAPH_CALL (graph, nothing, 1));
  REFUSED ("the grid (2, -3, 1) of 'note' has a negative size",
           !DAVIT_GRAPH_LAUNCH (graph, note, (2, size), 'a'));
  REFUSED ("davit_graph_order was given a null node",
           davit_graph_order (graph, node, NULL) == -1);
  REFUSED ("'good', a node of another graph",
           davit_graph_order (graph, stranger, node) == -1);
  REFUSED ("a null name for 'good'",
           davit_graph_name (graph, node, NULL) == -1);
  REFUSED ("davit_graph_reads was given a null address",
           davit_graph_reads (graph, node, NULL, 4) == -1);
  REFUSED ("more bytes for 'good' than there can be",
           davit_graph_writes (graph, node, cells, size) == -1);
  REFUSED ("not enough memory for a buffer",
           !davit_graph_buffer (graph, size));
  davit_graph_free (other);

  EXPECT (!add_note (NULL, "a") && !davit_graph_buffer (NULL, 1));
  expect_refusal (NULL, "the graph is null");
}

static void
run_again (davit_graph *graph)
{
  EXPECT (davit_graph_run (graph) == -1);
  EXPECT (strstr (davit_graph_error (graph), "the graph is in use"));
}

static void
extend (davit_graph *graph)
{
  EXPECT (!add_note (graph, "late"));
}

static void
from_inside (void)
{
  davit_graph *graph = davit_graph_new ();
  DAVIT_GRAPH_CALL (graph, run_again, graph);
  run (graph);
  DAVIT_GRAPH_CALL (graph, extend, graph);
  run (graph);
  expect_refusal (graph, "the graph is in use");

  graph = davit_graph_new ();
  DAVIT_GRAPH_CALL (graph, davit_graph_free, graph);
  add_note (graph, "z");
  run (graph);
  EXPECT (strcmp (trail, "z") == 0);
}

/* Were any of these quadratic, it would not end.  */

static void
long_chain (void)
{
  davit_graph *graph = davit_graph_new ();
  for (int i = 0; i < MANY; i++)
    DAVIT_GRAPH_CALL (graph, successor, &cells[i + 1], &cells[i]);
  run (graph);
  EXPECT (cells[MANY] == MANY);
  davit_graph_free (graph);
}

static void
long_cycle (void)
{
  davit_graph *graph = davit_graph_new ();
  davit_node *first = add_successor (graph, "first", 1, 0), *last = first;
  for (int i = 2; i <= MANY; i++)
    {
      davit_node *node = add_successor (graph, i < MANY ? "." : "last", i, 0);
      davit_graph_order (graph, node, last);
      last = node;
    }
  run (graph);
  EXPECT (cells[1] == 1 && cells[MANY] == 1);
  davit_graph_order (graph, first, last);
  expect_refusal (graph, "a cycle: first -> last -> . -> .");
}

/* Each of the later half depends on each of the earlier.  */
static void
dense_edges (void)
{
  static int sums[MANY / 2];
  davit_graph *graph = davit_graph_new ();
  for (int i = 1; i <= MANY / 2; i++)
    DAVIT_GRAPH_CALL (graph, successor, &cells[i], &cells[0]);
  for (int i = 0; i < MANY / 2; i++)
    {
      davit_node *node
          = DAVIT_GRAPH_CALL (graph, add_up, &sums[i], &cells[MANY / 2], 1);
      davit_graph_reads (graph, node, cells, sizeof cells);
      davit_graph_writes (graph, node, &sums[i], sizeof *sums);
    }
  run (graph);
  for (int i = 0; i < MANY / 2; i++)
    EXPECT (sums[i] == 1);
  davit_graph_free (graph);
}

MAIN (CASE (ordering), CASE (cycles), CASE (against_data), CASE (names),
      CASE (misuse), CASE (from_inside), CASE (long_chain), CASE (long_cycle),
      CASE (dense_edges))
