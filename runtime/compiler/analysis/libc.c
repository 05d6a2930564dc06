/* The table of libc's functions in libc.def.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "analysis/libc.h"

#include <string.h>

static const libc_function none = { "", LIBC_NONE, "" }, functions[] = {
#define LIBC(name, kind, arguments) { #name, LIBC_##kind, arguments },
#include "analysis/libc.def"
#undef LIBC
};

const libc_function *
libc_function_named (const char *name)
{
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    if (strcmp (functions[i].name, name) == 0)
      return &functions[i];
  return &none;
}

const libc_function *
libc_function_of (const ir_node *node)
{
  const libc_function *it
      = node->flags & IR_LIBC ? libc_function_named (node->name) : &none;
  return node->operands.count > strlen (it->arguments) ? it : &none;
}
