/* What static assertions and prints need to know about values.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_CONSTANT_H
#define DAVIT_OUTLINE_CONSTANT_H

#include "ir/ir.h"

/* What a value depends on, apart from constants and constant tables.  */
typedef struct origin
{
  bool uses_constexpr;
  bool varies; /* It depends on something that is not constexpr.  */
} origin;

/* CONSTEXPRS has an entry for each input that is constexpr.  */
origin constant_origin (ir_node *value, const ir_map *constexprs);

/* The line that davit_print would make of FORMAT and COUNT packed VALUES.  */
const char *constant_format (arena *, const char *format,
                             const uint64_t *values, size_t count);

#endif
