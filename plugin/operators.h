/* The attributes of operators and classes, and the unit's selection.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PLUGIN_OPERATORS_H
#define DAVIT_PLUGIN_OPERATORS_H

#include "plugin/gcc.h"

namespace davit
{

extern "C"
{
#include "select/records.h"
}

bool check_operator (tree decl, const char *name, tree arguments);
bool check_class (tree decl, const char *name, tree arguments);

/* What DECL's attributes register, but for the symbol and the signature.  */
std::vector<registration> registrations_of (tree decl);

/* Reads the files that `select=' names, and lists them in -MD output.  */
void load_selection ();

/* All those files together; everything, if there are none.  */
const selection &unit_selection ();

/* The program of this one unit.  The attributes declare implementations in it,
   and the selection's pass adds the rest.  */
program &unit_program ();

/* Works out signatures while types are whole: for LTO, GCC simplifies them
   before any of the plugin's passes runs.  */
void note_signatures ();

} // namespace davit

#endif
