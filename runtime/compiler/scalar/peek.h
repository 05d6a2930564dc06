/* Peeking, with a record of it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SCALAR_PEEK_H
#define DAVIT_SCALAR_PEEK_H

#include "ir/ir.h"

/* opt_peek_invariants, which also notes in PEEK_FOR what became of each
   load.  */
ir_nodes peek_invariants (ir_function *, ir_node *loop, ir_map *peek_for);

/* Puts all of FN but its inputs in a loop that runs once, and returns that. */
ir_node *wrap_in_loop (ir_function *fn);

#endif
