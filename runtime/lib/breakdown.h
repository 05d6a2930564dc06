/* Where a run's time went.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_BREAKDOWN_H
#define DAVIT_LIB_BREAKDOWN_H

#include <stddef.h>

#include "lib/loop-map.h"

/* No time is in two places.  */
struct breakdown
{
  struct place *places; /* The longest first.  */
  size_t count, room;
};

/* It lacks what there is no memory for.  */
struct breakdown breakdown_make (void);
void breakdown_free (struct breakdown);

#endif
