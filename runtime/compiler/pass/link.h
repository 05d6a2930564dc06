/* The functions that a region's calls are linked to.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASS_LINK_H
#define DAVIT_PASS_LINK_H

#include "pass/job.h"

/* The link that POINTER is sure to hold the address of; or null.  */
const jit_link *link_behind (const jit_job *, const ir_node *pointer);

/* The link that VALUE, in the function of OWNER, is the symbol for; or null.
 */
const jit_link *link_of_symbol (const jit_job *, const jit_link *owner,
                                const ir_node *value);

/* Adds a copy of the function that LINK leads to, with these ARGUMENTS.
   Returns its result, or null if it has none.  */
ir_node *emit_linked_body (jit_job *, ir_builder *, const jit_link *link,
                           ir_node *const *arguments);

/* Gives each call of libc that has a `v' argument its pointer back.  */
void spill_passed_values (ir_function *);

#endif
