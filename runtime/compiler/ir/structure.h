/* Turning a control-flow graph into `if' and `while'.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_IR_STRUCTURE_H
#define DAVIT_IR_STRUCTURE_H

#include "ir/build.h"

typedef struct flow_node
{
  /* Numbers of nodes.  With none, control leaves the graph.  */
  VEC (unsigned) successors;
  ir_location location; /* For the loop that starts here, if one does.  */
} flow_node;

typedef struct flow_graph
{
  VEC (flow_node) nodes; /* Control starts at the first.  */

  /* Adds the code of NODE at B, and gives a bool in CONDITIONS for each
     successor but the last.  The first that is true picks its successor.

     It is called once for each reachable node, after the nodes that dominate
     it.  The header of a loop is emitted straight into the loop's body.  */
  void (*emit) (void *context, unsigned node, ir_builder *b,
                ir_node **conditions);
  void *context;
} flow_graph;

typedef enum structure_result
{
  STRUCTURE_DONE,
  STRUCTURE_IRREDUCIBLE, /* A cycle has two entries.  Nothing was emitted.  */
  STRUCTURE_TOO_DEEP     /* What was emitted is not complete.  */
} structure_result;

/* Adds code at B that runs GRAPH.  Its flags are variables, so it wants
   opt_promote_locals and opt_simplify afterwards.  */
structure_result ir_structure (ir_builder *b, const flow_graph *graph);

#endif
