/* Merging neighbouring accesses into vector ones.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_MERGE_H
#define DAVIT_MAP_GPU_MERGE_H

#include "loop/analysis/nest.h"

/* Does so in the first arm of BRANCH, and makes the alignment that it needs
   the condition.  Returns whether that has spared a good part of the accesses
   to the program's memory.  */
bool merge_accesses (nest *, ir_node *branch);

#endif
