/* GCC's types, constants and locations in the kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later

   A value of a complex or vector type is a list of scalars, its components. An
   integer of odd width, such as a bit-field's, is kept extended to the next
   IR type.  */

#ifndef DAVIT_PASSES_OUTLINE_TYPES_H
#define DAVIT_PASSES_OUTLINE_TYPES_H

#include "plugin/runtime.h"

namespace davit
{

typedef std::vector<ir_node *> components;

unsigned component_count (tree type);
tree component_type (tree type);

/* An expression for component number INDEX of the GIMPLE value WHOLE.  */
tree component_of (tree whole, unsigned index);

/* The value of TYPE whose components are the expressions PARTS.  */
tree join_components (tree type, const std::vector<tree> &parts);

/* The IR type of each component of TYPE; IR_VOID if the IR has none.  */
ir_type scalar_type (tree type);

/* A type that holds the bits of a TYPE.  An integer is unsigned.  */
tree tree_type (ir_type type);

/* How a component of TYPE is widened: IR_SEXT or IR_ZEXT.  */
ir_op extension_of (tree type);

/* VALUE, an INTEGER_CST or REAL_CST of a type that the IR has.  */
ir_node *scalar_constant (ir_function *, tree value);

/* The TYPE that lies OFFSET bytes past POINTER, whatever its declared type and
   its alignment.  */
tree raw_access (tree pointer, int64_t offset, tree type);

/* One element, with its padding, of an array of TYPE, or of TYPE if it is an
   array.  */
memory_layout element_layout (arena *, tree type);

ir_location source_location (arena *, location_t);

/* The name in the source of the variable, or of the array, that OPERAND
   stands for or refers to; or null.  */
const char *source_name (arena *, tree operand);

} // namespace davit

#endif
