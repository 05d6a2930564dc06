/* The arithmetic of a footprint's steps.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_GRAPH_INTERVAL_H
#define DAVIT_LIB_GRAPH_INTERVAL_H

#include <stdbool.h>

#include "abi/footprint.h"

__extension__ typedef __int128 wide;

/* The integers from LOWER to UPPER.  A step's are signed, but for a bool.  */
struct interval
{
  wide lower, upper;
  unsigned bits;
  bool is_loose; /* It follows from something unknown.  */
};

struct interval interval_unknown (unsigned bits);

/* VALUE, wrapped to BITS.  */
struct interval interval_of (unsigned bits, wide value);

static inline bool
interval_is_point (struct interval values)
{
  return values.lower == values.upper;
}

struct interval interval_address (struct interval base,
                                  struct interval offset);

/* What STEP gives, where VALUES has what the earlier steps gave.  That is
   unknown if it needs more than its operands.  */
struct interval interval_step (const struct davit_step *step,
                               const struct interval *values);

#endif
