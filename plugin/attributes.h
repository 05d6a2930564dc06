/* Registering the plugin's attributes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PLUGIN_ATTRIBUTES_H
#define DAVIT_PLUGIN_ATTRIBUTES_H

#include "plugin/gcc.h"

namespace davit
{

/* Registers each attribute as davit_NAME and as davit::NAME.  A declaration
   holds either spelling as davit_NAME.  */
void register_attributes ();

/* The text of an attribute's ARGUMENT, or null if it is not a string.  */
const char *string_argument (tree argument);

/* The argument lists of all the attributes called NAME on DECL.  */
std::vector<tree> attribute_arguments (tree decl, const char *name);

} // namespace davit

#endif
