/* Whether the optimiser could ever gain on some code.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_PROSPECT_H
#define DAVIT_OUTLINE_PROSPECT_H

#include "abi/reason.h"
#include "ir/ir.h"

enum
{
  /* The nodes of a region whose parts would gain as much by themselves.  */
  SMALL_REGION = 800
};

typedef enum prospect_verdict
{
  PROSPECT_NONE,   /* Nothing in the code gains.  */
  PROSPECT_INSIDE, /* Some loops do, and are better off without the rest.  */
  PROSPECT_WHOLE
} prospect_verdict;

typedef struct prospect
{
  prospect_verdict verdict;
  davit_reason reason; /* Unless the whole gains.  */
  unsigned size;       /* In nodes, if it does.  */
  /* It copies or fills, which lanes do well if a variant is running anyway. */
  bool only_moves;
} prospect;

/* Judges FN, which has been promoted and simplified, and spoils it.  A loop
   with IR_RARE stands for a call of libc, such as `memcpy'.  If it IS_LINKED,
   only its outermost loop counts.  */
prospect prospect_of (ir_function *fn, bool is_linked);

#endif
