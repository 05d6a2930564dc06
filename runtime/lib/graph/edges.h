/* The edges between nodes.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_GRAPH_EDGES_H
#define DAVIT_LIB_GRAPH_EDGES_H

#include "lib/graph/history.h"

/* For each node in turn, a list of others.  All zeros is the empty one.  */
struct edges
{
  number_list others; /* The lists, end to end.  */
  number_list ends;
};

/* The list of node number INDEX, which cannot be added to.  */
number_list edges_of (const struct edges *, uint32_t index);

/* All that give a bool give false if memory is short.  */

/* Adds OTHERS to the list of the next node.  */
bool edges_add (struct edges *, number_list others);

/* Adds to it those of HISTORY that it must follow,
   since it touches EXTENTS.  They are numbered as in EDGES.  */
bool edges_follow (struct edges *, struct history *history,
                   const extent_list *extents);

/* Ends that list, which it sorts and rids of repeats.  */
bool edges_close (struct edges *);

/* Whether HISTORY has cost too much for the number of its EXTENTS.  Starting
   a new one then keeps the time linear.  */
bool history_is_costly (const struct history *, uint64_t extents);

enum certainty
{
  /* Every edge that a run must keep to.  */
  EDGES_POSSIBLE,
  /* Not those that are only there for want of knowledge.  */
  EDGES_EVIDENT
};

/* Fills EDGES with the nodes that each must follow because of its data.  They
   come in ORDER, and are numbered by their places in it; null is the order of
   adding.  */
bool edges_from_data (struct edges *, const davit_graph *,
                      const uint32_t *order, enum certainty);

/* Fills REVERSED with the EDGES, each turned around.  */
bool edges_reverse (struct edges *reversed, const struct edges *edges);

void edges_free (struct edges *);

#endif
