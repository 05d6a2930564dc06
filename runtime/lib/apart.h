/* Checking that the rows of matrices do not overlap.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_APART_H
#define DAVIT_LIB_APART_H

#include "abi/variant.h"

/* The `apart' service of davit_host.  */
int64_t extents_are_apart (struct davit_host *, const struct davit_extent *,
                           int64_t count);

#endif
