/* Running the nodes of a segment side by side, on the pool's threads.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_GRAPH_SCHEDULER_H
#define DAVIT_LIB_GRAPH_SCHEDULER_H

#include "lib/graph/edges.h"

/* Runs the node at PLACE.  */
typedef void scheduler_job (const void *context, uint32_t place);

/* Does JOB for each node, once it is done for that node's PREDECESSORS.
   SUCCESSORS are the same edges, reversed.  It wakes no more threads than are
   USEFUL.  False, with nothing run, if it lacks a second thread or memory.  */
bool scheduler_run (const struct edges *predecessors,
                    const struct edges *successors, scheduler_job *job,
                    const void *context, uint64_t useful);

#endif
