/* How a region uses a variable that it is given by address.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_OBJECT_H
#define DAVIT_OUTLINE_OBJECT_H

#include "outline/memory.h"

typedef struct object_field
{
  memory_piece piece;
  bool written;
} object_field;

typedef struct object_use
{
  /* The address is used for more than to load and store.  */
  bool escapes;
  bool written;
  /* FIELDS tell the whole story: every access is to one of them, they do not
     overlap, and they lie inside the object.  */
  bool is_fields;
  VEC (object_field) fields;
} object_use;

/* What FN does with OBJECT, a `local' or an `input'.  */
object_use object_find_use (ir_function *fn, ir_node *object);

/* Makes the uses of LOCAL see an address that is aligned to BYTES.  */
void object_align (ir_function *fn, ir_node *local, unsigned bytes);

#endif
