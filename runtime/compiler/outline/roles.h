/* What a region does with its inputs and speculative loads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_ROLES_H
#define DAVIT_OUTLINE_ROLES_H

#include "ir/ir.h"

typedef struct role_table role_table;

/* FN has had its invariant loads loaded speculatively, and its loops counted.
 */
role_table *roles_find (const ir_function *fn, arena *scratch);

/* The bits of enum davit_slot_role for SOURCE, an `input' or a `speculative
 * load'.  */
unsigned roles_of (const role_table *, const ir_node *source);

#endif
