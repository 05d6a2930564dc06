/* What the IR alone tells about two accesses meeting.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_ALIAS_H
#define DAVIT_ANALYSIS_ALIAS_H

#include "analysis/linear.h"

/* The bytes that an access touches.  */
typedef struct footprint
{
  ir_node *base; /* Null for a call, which may touch anything.  */
  linear_form address;
  unsigned bytes;      /* Zero if they are scattered.  */
  const ir_node *call; /* One that keeps to its arguments' objects, or null. */
} footprint;

/* The pointer that POINTER is reached from by `ptradd'.  */
ir_node *pointer_base (ir_node *pointer);

/* ACCESS reads or writes memory.  */
footprint footprint_of (const ir_node *access);

/* Whether a write to WRITTEN may change OTHER, in one iteration of every loop
   that either address depends on.  */
bool may_overlap (const footprint *written, const footprint *other);

bool same_footprint (const footprint *, const footprint *);

#endif
