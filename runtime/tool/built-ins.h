/* Compiling the variants that are to be linked into one binary.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_BUILT_INS_H
#define DAVIT_TOOL_BUILT_INS_H

#include "abi/entry.h"
#include "tool/profile.h"
#include "tool/regions.h"

typedef struct built_in
{
  struct davit_key key;
  bool is_general;
} built_in;

typedef struct built_ins
{
  arena *memory;
  const profile *profile;
  VEC (built_in) variants;
} built_ins;

/* Adds INFO's variants for the SIGNATURES, and general ones that take what
   those do not.  */
void built_ins_add (built_ins *, region info, words signatures);

/* Compiles them and their table into DIRECTORY, and adds the objects' names to
   OBJECTS.  False after saying what failed.  */
bool built_ins_compile (const built_ins *, const char *directory,
                        words *objects);

#endif
