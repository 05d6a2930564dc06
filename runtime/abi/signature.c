/* Testing, writing and reading signatures.
   SPDX-License-Identifier: MIT  */

#include "abi/signature.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In the order of their bits.  */
static const char *const flag_names[]
    = { "verify", "wide",    "flush",    "cuda",
        "serial", "vouched", "observed", "levels" };

enum
{
  FLAG_COUNT = sizeof flag_names / sizeof *flag_names,
  ITEM_BYTES = 64 /* Enough for any fact or flag, with its comma.  */
};

static bool
fact_holds (const struct davit_fact *fact, const davit_slot *frame)
{
  davit_slot value = frame[fact->slot];
  switch (fact->kind)
    {
    case DAVIT_FACT_RANGE:
      return fact->first <= value && value <= fact->second;
    case DAVIT_FACT_MULTIPLE:
      return (value & (fact->first - 1)) == 0;
    case DAVIT_FACT_SAME:
      return value == frame[fact->first];
    }
  return false;
}

bool
davit_signature_holds (const struct davit_signature *signature,
                       const davit_slot *frame)
{
  for (uint32_t i = 0; i < signature->fact_count; i++)
    if (!fact_holds (&signature->facts[i], frame))
      return false;
  return true;
}

bool
davit_signature_has_constant (const struct davit_signature *signature)
{
  for (uint32_t i = 0; i < signature->fact_count; i++)
    if (davit_fact_is_constant (&signature->facts[i]))
      return true;
  return false;
}

static int
print_fact (char *out, const struct davit_fact *fact)
{
  static const char *const signs[] = { [DAVIT_FACT_RANGE] = "=",
                                       [DAVIT_FACT_MULTIPLE] = "%",
                                       [DAVIT_FACT_SAME] = "=s" };
  if (fact->kind == DAVIT_FACT_RANGE && fact->first != fact->second)
    return snprintf (out, ITEM_BYTES, "s%" PRIu32 "=%" PRId64 "..%" PRId64 ",",
                     fact->slot, fact->first, fact->second);
  return snprintf (out, ITEM_BYTES, "s%" PRIu32 "%s%" PRId64 ",", fact->slot,
                   signs[fact->kind], fact->first);
}

char *
davit_signature_text (const struct davit_signature *signature)
{
  if (!signature->fact_count && !signature->flags && !signature->libm)
    return strdup ("general");
  char *text = calloc (signature->fact_count + FLAG_COUNT + 1, ITEM_BYTES);
  if (!text)
    return NULL;
  char *end = text;
  for (uint32_t i = 0; i < signature->fact_count; i++)
    end += print_fact (end, &signature->facts[i]);
  for (unsigned bit = 0; bit < FLAG_COUNT; bit++)
    if (signature->flags >> bit & 1)
      end += snprintf (end, ITEM_BYTES, "%s,", flag_names[bit]);
  if (signature->libm == DAVIT_ANY_LIBM)
    end += snprintf (end, ITEM_BYTES, "libm,");
  else if (signature->libm)
    end += snprintf (end, ITEM_BYTES, "libm=%" PRIu64 ",", signature->libm);
  end[-1] = 0;
  return text;
}

/* Each of these moves *TEXT past what it has read.  */

static bool
skip (const char **text, const char *word)
{
  size_t length = strlen (word);
  if (strncmp (*text, word, length) != 0)
    return false;
  *text += length;
  return true;
}

static bool
read_number (const char **text, int64_t *number)
{
  const char *start = *text;
  char *end;
  errno = 0;
  *number = strtoll (start, &end, 10);
  *text = end;
  return end != start && errno == 0;
}

static bool
read_fact (const char **text, uint32_t slot_count, struct davit_fact *fact)
{
  int64_t slot;
  if (!skip (text, "s") || !read_number (text, &slot) || slot < 0
      || slot >= slot_count)
    return false;
  *fact = (struct davit_fact){ DAVIT_FACT_RANGE, (uint32_t)slot, 0, 0 };
  if (skip (text, "%"))
    {
      fact->kind = DAVIT_FACT_MULTIPLE;
      return read_number (text, &fact->first) && fact->first > 0
             && (fact->first & (fact->first - 1)) == 0;
    }
  if (skip (text, "=s"))
    {
      fact->kind = DAVIT_FACT_SAME;
      return read_number (text, &fact->first) && fact->first >= 0
             && fact->first < slot;
    }
  if (!skip (text, "=") || !read_number (text, &fact->first))
    return false;
  fact->second = fact->first;
  return !skip (text, "..")
         || (read_number (text, &fact->second) && fact->first <= fact->second);
}

static bool
read_item (const char **text, uint32_t slot_count,
           struct davit_signature *signature)
{
  for (unsigned bit = 0; bit < FLAG_COUNT; bit++)
    if (skip (text, flag_names[bit]))
      {
        signature->flags |= 1u << bit;
        return true;
      }
  if (skip (text, "libm"))
    {
      int64_t identity = DAVIT_ANY_LIBM;
      bool is_read = !skip (text, "=") || read_number (text, &identity);
      signature->libm = (uint64_t)identity;
      return is_read && identity > 0;
    }
  return signature->fact_count < DAVIT_MAX_FACTS
         && read_fact (text, slot_count,
                       &signature->facts[signature->fact_count++]);
}

bool
davit_signature_parse (const char *text, uint32_t slot_count,
                       struct davit_signature *signature)
{
  signature->libm = signature->flags = signature->fact_count = 0;
  if (strcmp (text, "general") == 0)
    return true;
  do
    if (!read_item (&text, slot_count, signature))
      return false;
  while (skip (&text, ","));
  return *text == 0;
}
