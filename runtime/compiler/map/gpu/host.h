/* The host half of a GPU variant.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_HOST_H
#define DAVIT_MAP_GPU_HOST_H

#include "ir/build.h"
#include "pass/job.h"

void decline_unless (ir_builder *, ir_node *condition, davit_reason);

/* Leaves no access to the program's memory outside the launches, and makes
   device memory of the `local's there.  A load with IR_READONLY is of a value
   that a kernel has left.  Returns why that cannot be done, if so.  */
davit_reason finish_host_half (ir_function *);

#endif
