/* The table of libc's functions in libc.def.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_LIBC_H
#define DAVIT_ANALYSIS_LIBC_H

#include "ir/ir.h"

typedef enum libc_kind
{
  LIBC_NONE,
  LIBC_ORDERED, /* As IR_ORDERED says.  */
  LIBC_BOUNDED, /* As IR_BOUNDED says.  */
  LIBC_ALLOCATES,
  LIBC_FREES
} libc_kind;

typedef struct libc_function
{
  const char *name;
  libc_kind kind;
  const char *arguments;
} libc_function;

enum
{
  LIBC_MAX_PIECES = 8
};

/* The size of the pieces that a `v' argument of so many BYTES is passed in. */
static inline unsigned
libc_piece_bytes (uint64_t bytes)
{
  return 1u << __builtin_ctzll (bytes | 8);
}

/* The entry for NAME.  With none, its kind is LIBC_NONE.  */
const libc_function *libc_function_named (const char *name);

/* The same for NODE, which may be any.  */
const libc_function *libc_function_of (const ir_node *node);

#endif
