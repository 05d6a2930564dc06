/* The graph of examples/graph/network.h.  The peers have no libdavit, and make
   its calls one after another.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "network.h"

void
benchmark (void)
{
  struct problem it;
  make_problem (&it);
#if DAVIT_HAS_PLUGIN
  davit_graph *graph = network_graph (&it.net, it.output, it.input, it.batch);
  while (bench_repeat ())
    davit_graph_run (graph);
  davit_graph_free (graph);
#else
  time_calls (&it);
#endif
}
