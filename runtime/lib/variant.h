/* One variant of a region, and the region's table of them.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_VARIANT_H
#define DAVIT_LIB_VARIANT_H

#include "lib/state.h"

/* One that is not settled, nor yet in the table; null if memory is short.  */
struct variant *variant_new (const struct state *, const struct demand *,
                             const struct davit_signature *);
void variant_free (struct variant *);

/* False if the table is full.  The caller holds the process lock.  */
bool variant_append (struct state *, struct variant *);

/* Whether this process has loaded it, or has had it compiled.  */
static inline bool
variant_is_in_use (const struct variant *variant)
{
  return variant->settled || !variant->is_dormant;
}

#endif
