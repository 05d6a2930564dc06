/* Notes for libdavit; abi/notes.h has their types.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_NOTES_H
#define DAVIT_PASSES_NOTES_H

#include "plugin/gcc.h"

namespace davit
{

/* Adds to the object a note of TYPE, whose text is NAME.  */
void write_note (unsigned type, const std::string &name);

/* The same, with the distances to the start and to the end of SECTION.  */
void write_bounds_note (unsigned type, const std::string &section);

} // namespace davit

#endif
