/* Keeping the checks of _FORTIFY_SOURCE.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_FORTIFY_H
#define DAVIT_PASSES_OUTLINE_FORTIFY_H

#include "passes/outline/translation.h"

namespace davit
{

/* Whether CALLEE is the C library's wrapper that checks an object's size.  */
bool is_fortified (tree callee);

/* Notes that CALL, which is fortified, writes BYTES at ADDRESS.  */
void request_size_check (activation &, const gcall *call, ir_node *address,
                         ir_node *bytes);

/* Turns the requests into tests, once the IR is in SSA form.  Returns whether
   there were any.  */
bool add_size_checks (translation &);

/* Refuses the region if GCC would no longer know, after it, the size of what
   one of its pointers points to.  */
void keep_sizes_after (activation &kernel);

} // namespace davit

#endif
