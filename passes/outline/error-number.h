/* Loops whose effect on errno a variant could not reproduce.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_ERROR_NUMBER_H
#define DAVIT_PASSES_OUTLINE_ERROR_NUMBER_H

#include "passes/outline/translation.h"

namespace davit
{

/* Notes what CALL, if it asks for errno's address, does with that.  */
void note_errno_use (activation &, const gcall *call);

/* Refuses the region, once it is translated, if it is such a loop.  */
void keep_errno (activation &kernel);

} // namespace davit

#endif
