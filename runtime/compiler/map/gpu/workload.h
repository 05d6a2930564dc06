/* What libdavit needs in order to weigh a nest against its transfers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_WORKLOAD_H
#define DAVIT_MAP_GPU_WORKLOAD_H

#include "loop/analysis/nest.h"

/* A pointer to the nest's davit_workload, made ahead of the version, with all
   but its last member set.  The parallel loops have been marked.  */
ir_node *describe_workload (nest *);

/* About how many operations of the parallel LOOP can run side by side.  It is
   computed ahead of the nest.  */
ir_node *emit_parallelism (nest *, const ir_node *loop);

#endif
