/* Recording what a run uses, for DAVIT_TRACE.
   SPDX-License-Identifier: MIT

   Both functions need the registry's lock.  */

#ifndef DAVIT_LIB_TRACE_H
#define DAVIT_LIB_TRACE_H

#include "abi/table.h"

/* Takes note of a TABLE, built with `trace', that has just been added.  */
void trace_table (const struct davit_table *table);

/* Records a use of ENTRY, if it was built with `trace'.  */
void trace_entry (const struct davit_table_entry *entry, bool is_root);

#endif
