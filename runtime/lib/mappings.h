/* Memory that is mapped at two addresses.
   SPDX-License-Identifier: MIT

   A variant's guards compare addresses, and so cannot see that two are one
   byte.  */

#ifndef DAVIT_LIB_MAPPINGS_H
#define DAVIT_LIB_MAPPINGS_H

#include "abi/reason.h"
#include "abi/region.h"

/* The reason against reordering a call with FRAME, which should take TIME; or
   zero.  With no INFO it may write anywhere.  Once IMPORTS_SHARING has been
   found, every call must ask.  */
davit_reason mappings_forbid (const struct davit_region_info *info,
                              const davit_slot *frame, int64_t time);

#endif
