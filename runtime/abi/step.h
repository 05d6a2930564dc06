/* The compiler's steps, and lists of those to leave out.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_ABI_STEP_H
#define DAVIT_ABI_STEP_H

#include <stdbool.h>

/* Nothing stores these numbers.  */
typedef enum davit_step
{
  DAVIT_STEP_NONE,
#define DAVIT_STEP(id, name) DAVIT_STEP_##id,
#define DAVIT_NEEDED_STEP DAVIT_STEP
#include "abi/steps.def"
#undef DAVIT_NEEDED_STEP
#undef DAVIT_STEP
  DAVIT_STEP_LIMIT
} davit_step;

struct davit_step_set
{
  bool has[DAVIT_STEP_LIMIT];
};

const char *davit_step_name (davit_step);

bool davit_step_is_optional (davit_step);

/* The step that has NAME, or DAVIT_STEP_NONE.  */
davit_step davit_step_find (const char *name);

/* Adds to SET the steps in LIST, which has their names between commas.  A name
   that no optional step has gets a line on the standard error, which starts
   with SOURCE; the result is then false.  */
bool davit_steps_parse (const char *list, const char *source,
                        struct davit_step_set *set);

#endif
