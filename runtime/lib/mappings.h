/* Memory that is mapped at two addresses.
   SPDX-License-Identifier: MIT

   A variant's guards compare addresses, and so cannot see that two are one
   byte.  */

#ifndef DAVIT_LIB_MAPPINGS_H
#define DAVIT_LIB_MAPPINGS_H

#include "abi/reason.h"
#include "abi/region.h"
#include "lib/imports.h"

/* The reason against reordering a call with FRAME, which should take TIME; or
   zero.  With no INFO it may write anywhere.  */
davit_reason mappings_forbid (const struct davit_region_info *info,
                              const davit_slot *frame, int64_t time);

/* Whether no call may do without asking that.  */
static inline bool
mappings_are_suspect (void)
{
  return imports_have (IMPORTS_SHARING);
}

#endif
