/* The IR's binary form, which objects store.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_IR_BINARY_H
#define DAVIT_IR_BINARY_H

#include "ir/ir.h"

typedef struct ir_image
{
  const unsigned char *bytes;
  size_t size;
} ir_image;

/* The bytes depend on FN's text alone, not on how it was built.  */
ir_image ir_encode (const ir_function *fn);

/* The verified function in IMAGE; or null, with the cause in *ERROR.  */
ir_function *ir_decode (arena *, ir_image image, const char **error);

#endif
