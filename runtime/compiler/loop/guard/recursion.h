/* Finding what a recursive function touches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_GUARD_RECURSION_H
#define DAVIT_LOOP_GUARD_RECURSION_H

#include "loop/analysis/nest.h"

/* The bytes from LOWER up to UPPER past POINTER.  The two are invariants.  */
typedef struct reach
{
  ir_node *pointer, *lower, *upper;
  bool writes;
} reach;

typedef VEC (reach) reaches;

/* Sets *FOUND for CALL, by code ahead of the nest.  False if that depends on
   data, or differs from one call to the next.  */
bool inspect_recursion (nest *, ir_node *call, reaches *found);

#endif
