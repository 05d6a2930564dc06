/* What the cache remembers of one program's calls of a region.
   SPDX-License-Identifier: MIT

   A *record* has the pace of the original loops, and lists the variants that
   earlier runs had, with the standings of their races.  So a run finds them
   whatever values it meets first, and does not race them again.  */

#ifndef DAVIT_LIB_RECORD_H
#define DAVIT_LIB_RECORD_H

#include "lib/state.h"

/* For both, the caller has come into the library, and may call libc.  */

/* Reads the region's record, the first time.  */
void record_read (struct state *);

void record_write (struct state *);

#endif
