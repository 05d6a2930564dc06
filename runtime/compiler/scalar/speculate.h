/* Loading speculatively, with a record of it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SCALAR_SPECULATE_H
#define DAVIT_SCALAR_SPECULATE_H

#include "ir/ir.h"

/* opt_speculate_invariants, which also notes in SPECULATIVE_FOR what became of
   each load.  */
ir_nodes speculate_invariants (ir_function *, ir_node *loop,
                               ir_map *speculative_for);

/* The base of POINTER, seen through the loops that walk it.  */
ir_node *pointer_origin (ir_node *pointer);

/* Puts all of FN but its inputs in a loop that runs once, and returns that. */
ir_node *wrap_in_loop (ir_function *fn);

#endif
