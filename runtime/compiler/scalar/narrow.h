/* Cheaper integer arithmetic, for IR that is about to be emitted.
   SPDX-License-Identifier: GPL-3.0-or-later

   These hide the shape of addresses from the loop passes, and so come after
   them: first opt_narrow, then opt_expand_divisions.  Both take vectors, want
   simplified IR, and leave it so.  They rely on ranges alone: to narrow under
   a guard, wrap the guarded values in `assume'.  */

#ifndef DAVIT_SCALAR_NARROW_H
#define DAVIT_SCALAR_NARROW_H

#include "ir/ir.h"

/* Moves divisions, conversions to float, and vector arithmetic, comparisons
   and offsets to narrower integers where the result is the same.  Lanes get
   fewer than 32 bits only where the vector is wider than REGISTER_BYTES.
   Returns the nodes that it changed or replaced, for their locations.  */
ir_nodes opt_narrow (ir_function *, ir_block *scope, unsigned register_bytes);

/* Turns division by a loop's invariant, and division of a vector by a
   constant, into multiplication.  */
void opt_expand_divisions (ir_function *, ir_block *scope);

/* 32 or 64: the widest arithmetic that leads to an address in SCOPE, the
   final scaling and addition aside.  What is proved to fit 32 bits counts as
   that, though a scalar may be left in a 64-bit register.  */
unsigned opt_index_bits (const ir_block *scope);

#endif
