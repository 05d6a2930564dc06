/* Which accesses of one thread may change places, and loading early.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_ORDER_H
#define DAVIT_MAP_GPU_ORDER_H

#include "loop/analysis/nest.h"

/* Remembers the descriptions of accesses.  */
typedef struct access_cache
{
  nest *nest;
  ir_map described;
} access_cache;

/* First makes equal addresses in SCOPE look equal.  */
access_cache open_access_cache (nest *, ir_block *scope);

const memory_access *cached_access (access_cache *, ir_node *access);

/* Whether ACCESS can change places with OTHER, a node of its block.  */
bool can_pass (access_cache *, ir_node *access, ir_node *other);

/* Moves the loads of each loop in LAUNCH to the top of its body, as far as
   they may go, so that they are on their way together.  */
void load_early (nest *, ir_node *launch);

#endif
