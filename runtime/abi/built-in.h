/* Variants that are linked into a program or library.
   SPDX-License-Identifier: MIT

   A DAVIT_NOTE_BUILT_IN finds an object's one table.  That of the main program
   also serves the regions of its libraries, which may call back into it.  */

#ifndef DAVIT_ABI_BUILT_IN_H
#define DAVIT_ABI_BUILT_IN_H

#include "abi/variant.h"

/* GCC's option.  One object without it would take it from the whole binary. */
#ifdef __aarch64__
#define DAVIT_BRANCH_PROTECTION "-mbranch-protection=standard"
#else
#define DAVIT_BRANCH_PROTECTION "-fcf-protection=full"
#endif

enum
{
  DAVIT_BUILT_IN_VERSION = 1
};

/* Every member is a word.  */
struct davit_built_in
{
  /* A cache entry with no object, whose name says what it is for.  */
  const char *entry;
  uint64_t entry_size, checksum;
  davit_variant_entry *code; /* Null if it was declined.  */
  uint64_t is_general;       /* One that is compiled for a call is better.  */
};

struct davit_built_ins
{
  uint64_t version;
  uint64_t forbids_compiling; /* For the regions of this object.  */
  uint64_t count;
  /* A region's special variants come first, and of each the highest level.  */
  struct davit_built_in items[];
};

#endif
