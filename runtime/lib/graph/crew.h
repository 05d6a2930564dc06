/* Running the nodes of a stretch side by side, on the pool's threads.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_GRAPH_CREW_H
#define DAVIT_LIB_GRAPH_CREW_H

#include "lib/graph/links.h"

/* Runs the node at PLACE.  */
typedef void crew_job (const void *context, uint32_t place);

/* Does JOB for each node, once it is done for that node's FIRSTS.  FOLLOWERS
   are the same links, reversed.  False, with nothing run, if it lacks a second
   thread or memory.  */
bool crew_run (const struct links *firsts, const struct links *followers,
               crew_job *job, const void *context);

#endif
