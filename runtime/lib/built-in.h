/* Finding the variants that are linked into the program.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_BUILT_IN_H
#define DAVIT_LIB_BUILT_IN_H

#include "abi/built-in.h"
#include "lib/cache.h"

/* The tables that serve a region.  */
struct built_ins
{
  const struct davit_built_ins *own, *programs; /* Either may be null.  */
  /* Of OWN, which may be unloaded and come back as another.  */
  uint64_t digest;
  bool forbids_compiling;
};

struct built_ins built_ins_of (const struct davit_region *);

static inline bool
built_ins_exist (const struct built_ins *tables)
{
  return tables->own || tables->programs;
}

typedef void built_in_visitor (const char *signature, const struct product *,
                               bool is_general, const void *context);

/* Calls VISIT on those for INFO that the CPU can run, the best first.  */
void built_ins_visit (const struct built_ins *,
                      const struct davit_region_info *info,
                      built_in_visitor *visit, const void *context);

#endif
