/* The words for each reason.
   SPDX-License-Identifier: MIT  */

#include "abi/reason.h"

#include <string.h>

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

davit_reason
davit_reason_find (const char *key)
{
  for (size_t code = 0; code < sizeof texts / sizeof *texts; code++)
    if (texts[code].key && strcmp (texts[code].key, key) == 0)
      return (davit_reason)code;
  return DAVIT_REASON_NONE;
}
