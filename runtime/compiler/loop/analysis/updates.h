/* Finding the part of a loop that the lanes must do in turn.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_ANALYSIS_UPDATES_H
#define DAVIT_LOOP_ANALYSIS_UPDATES_H

#include "analysis/slice.h"
#include "loop/analysis/nest.h"

/* NODES run for one lane after another, at the place of the LAST of them.
   That is null if there are none.  */
typedef struct serial_part
{
  node_set nodes;
  const ir_node *last;
} serial_part;

/* The bases of the arrays through which iterations of LOOP depend on each
   other.  Empty unless all are plain.  */
ir_nodes find_tangled_bases (nest *, const ir_node *loop);

/* LOOP's accesses from BASES, and what depends on them, if that can wait for
   the rest of the body.  */
serial_part find_serial_part (nest *, const ir_node *loop,
                              const ir_nodes *bases);

#endif
