/* Random graphs, on overlapping parts of one array and of a buffer.  Without
   the plugin their calls are made in order.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <davit.h>

#include "test.h"

enum
{
  GRAPHS = 12,
  NODES = 40,
  SIZE = 6000,
  MOST = 400 /* Elements for one call, which may be two apart.  */
};

struct view
{
  unsigned *data;
  int count;
};

/* { dg-report mix threads } */
static KERNEL DAVIT_DYNAMIC ("to", "from", "n") void mix (unsigned *to,
                                                          const unsigned *from,
                                                          int n)
{
  for (int i = 0; i < n; i++)
    to[i] = to[i] * 31 + from[2 * i];
}

/* { dg-report stir threads } */
static KERNEL void
stir (const struct view *view)
{
  unsigned *data = view->data;
  for (int i = 0, n = view->count; i < n; i++)
    data[i] = data[i] * 7 + 1;
}

/* { dg-report blocks threads } */
static KERNEL DAVIT_DYNAMIC ("to", "n") void blocks (unsigned *to, long n)
{
  long base = davit_program_id (0) * 64;
  for (int k = 0; k < 64; k++)
    if (base + k < n)
      to[base + k] ^= to[base + k] >> 3;
}

static void
move_view (struct view *view, unsigned *array, const unsigned *by)
{
  view->data = array + *by % (SIZE - MOST);
}

static void
print (const unsigned *from)
{
  printf ("%u\n", *from);
}

static void
add_call (davit_graph *graph, unsigned *const *arrays, struct view *views)
{
  unsigned *to = arrays[test_random () % 2] + test_random () % (SIZE - MOST);
  unsigned *from
      = arrays[test_random () % 2] + test_random () % (SIZE - 2 * MOST);
  struct view *view = &views[test_random () % 4];
  int n = MOST / 2 + (int)(test_random () % (MOST / 2));
  unsigned kind = test_random () % 32;
  if (kind == 0)
    DAVIT_GRAPH_CALL (graph, print, from);
  else if (kind < 3)
    DAVIT_GRAPH_CALL (graph, move_view, view, arrays[0], from);
  else if (kind < 10)
    DAVIT_GRAPH_CALL (graph, stir, view);
  else if (kind < 16)
    DAVIT_GRAPH_LAUNCH (graph, blocks, ((n + 63) / 64), to, n);
  else
    DAVIT_GRAPH_CALL (graph, mix, to, from, n);
}

int
main (void)
{
  unsigned *array = TEST_ARRAY (unsigned, SIZE, 0, 1e9);
  for (int i = 0; i < GRAPHS; i++)
    {
      davit_graph *graph = davit_graph_new ();
      unsigned *arrays[]
          = { array, davit_graph_buffer (graph, SIZE * sizeof *array) };
      struct view views[4];
      for (int node = 0; node < NODES; node++)
        add_call (graph, arrays, views);
      /* The views move between some runs, and not between others.  */
      for (int run = 0; run < 4; run++)
        {
          for (int j = 0; j < 4 && run % 2 == 0; j++)
            views[j] = (struct view){ array + test_random () % (SIZE - MOST),
                                      MOST - j };
          if (davit_graph_run (graph) != 0)
            return 1;
          TEST_PRINT (array, SIZE);
        }
      davit_graph_free (graph);
    }
}
