/* The words for each reason.
   SPDX-License-Identifier: MIT  */

#include "abi/reason.h"

#include <stddef.h>

static const struct davit_reason_text texts[] = {
#define DAVIT_REASON(id, code, key, cause, remedy)                            \
  [code] = { key, cause, remedy },
#include "abi/reasons.def"
#undef DAVIT_REASON
};

const struct davit_reason_text *
davit_reason_text (int code)
{
  size_t count = sizeof texts / sizeof *texts;
  return (size_t)code < count && texts[code].key ? &texts[code] : NULL;
}
