/* The order of a graph's nodes, which defines its results.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_GRAPH_ORDER_H
#define DAVIT_LIB_GRAPH_ORDER_H

#include "lib/graph/graph.h"

/* Sets the graph's ORDER, unless it has one, or else its error.  */
bool order_nodes (davit_graph *);

#endif
