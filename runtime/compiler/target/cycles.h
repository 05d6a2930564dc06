/* What scalar ops cost on a CPU.  The unit is about a cycle.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TARGET_CYCLES_H
#define DAVIT_TARGET_CYCLES_H

#include "ir/ir.h"

static const double simple_op_cycles = 0.35, branch_cycles = 2,
                    call_cycles = 25;

/* NODE alone, as scalar code.  */
double scalar_cycles (const ir_node *node);

/* How long NODE's users have to wait for it.  */
double scalar_latency (const ir_node *node);

#endif
