/* Mutable variables, for code that is not in structured SSA form yet.
   SPDX-License-Identifier: GPL-3.0-or-later

   A variable is a `local' that stands at the start of the innermost block
   around all its accesses, and moves outwards as more are added.  So one that
   is used only in a loop's body is not carried by the loop once
   opt_promote_locals has made SSA values of it.  */

#ifndef DAVIT_IR_VARIABLE_H
#define DAVIT_IR_VARIABLE_H

#include "ir/build.h"

typedef struct ir_variable ir_variable;

/* NAME may be null.  The variable holds the constant INITIAL, unless that is
   null, each time its block starts.  */
ir_variable *ir_variable_new (ir_function *, ir_type, const char *name,
                              ir_node *initial);

ir_node *ir_variable_load (ir_builder *, ir_variable *);
void ir_variable_store (ir_builder *, ir_variable *, ir_node *value);

/* VALUE, for use at B.  If it is out of scope there, it goes through the
   variable that HOLDERS maps it to, which is made if there is none.  Every
   path to B must have computed VALUE since the variable's block started.  */
ir_node *ir_reach (ir_builder *b, ir_map *holders, ir_node *value);

/* A `local' of BYTES at the start of BLOCK.  */
ir_node *ir_local_in (ir_function *, ir_block *block, uint64_t bytes,
                      const char *name);

#endif
