/* Why a loop is not taken, or runs on one thread.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_ABI_REASON_H
#define DAVIT_ABI_REASON_H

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

/* The words for CODE, or null if no reason has it.  */
const struct davit_reason_text *davit_reason_text (int code);

/* The reason that has KEY, or DAVIT_REASON_NONE.  */
davit_reason davit_reason_find (const char *key);

#endif
