/* The compiler's steps, and lists of those to leave out.
   SPDX-License-Identifier: MIT  */

#include "abi/step.h"

#include <stdio.h>
#include <string.h>

static const struct
{
  const char *name;
  bool is_optional;
} steps[DAVIT_STEP_LIMIT] = {
#define DAVIT_STEP(id, name) [DAVIT_STEP_##id] = { name, true },
#define DAVIT_NEEDED_STEP(id, name) [DAVIT_STEP_##id] = { name, false },
#include "abi/steps.def"
#undef DAVIT_NEEDED_STEP
#undef DAVIT_STEP
};

const char *
davit_step_name (davit_step step)
{
  return steps[step].name;
}

bool
davit_step_is_optional (davit_step step)
{
  return steps[step].is_optional;
}

static davit_step
find (const char *name, size_t length)
{
  for (davit_step step = DAVIT_STEP_NONE + 1; step < DAVIT_STEP_LIMIT; step++)
    if (strlen (steps[step].name) == length
        && memcmp (steps[step].name, name, length) == 0)
      return step;
  return DAVIT_STEP_NONE;
}

davit_step
davit_step_find (const char *name)
{
  return find (name, strlen (name));
}

bool
davit_steps_parse (const char *list, const char *source,
                   struct davit_step_set *set)
{
  static const char separators[] = ", \t\r\n";
  bool all_known = true;
  while (*(list += strspn (list, separators)))
    {
      int length = (int)strcspn (list, separators);
      davit_step step = find (list, (size_t)length);
      if (steps[step].is_optional)
        set->has[step] = true;
      else
        {
          fprintf (stderr,
                   step ? "%s: the step '%.*s' cannot be left out\n"
                        : "%s: there is no step '%.*s'\n",
                   source, length, list);
          all_known = false;
        }
      list += length;
    }
  return all_known;
}
