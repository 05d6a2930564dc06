/* What the body of a `parallel' takes from outside.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_CPU_TASKS_H
#define DAVIT_CODEGEN_CPU_TASKS_H

#include "ir/ir.h"

/* Those values, constants aside, in the order of their first uses.  */
ir_nodes task_captures (arena *, const ir_node *parallel);

#endif
