/* Why a loop is not taken, or runs on one thread.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_ABI_REASON_H
#define DAVIT_ABI_REASON_H

#include <stdbool.h>

typedef enum davit_reason
{
  DAVIT_REASON_NONE,
#define DAVIT_REASON(id, code, key, cause, remedy) DAVIT_REASON_##id = (code),
#include "abi/reasons.def"
#undef DAVIT_REASON
} davit_reason;

struct davit_reason_text
{
  const char *key, *cause, *remedy;
};

/* Whether REASON says that a guard could not keep two accesses apart.  */
static inline bool
davit_reason_is_overlap (davit_reason reason)
{
  return reason == DAVIT_REASON_OVERLAP || reason == DAVIT_REASON_SUBSCRIPT
         || reason == DAVIT_REASON_UNBOUNDED_ACCESS;
}

/* The words for CODE, or null if no reason has it.  */
const struct davit_reason_text *davit_reason_text (int code);

/* The reason that has KEY, or DAVIT_REASON_NONE.  */
davit_reason davit_reason_find (const char *key);

#endif
