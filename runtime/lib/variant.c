/* One variant of a region, and the region's table of them.
   SPDX-License-Identifier: MIT  */

#include "lib/variant.h"

#include <stdlib.h>

#include "lib/imports.h"
#include "lib/machine.h"

struct variant *
variant_new (const struct state *state, const struct demand *demand,
             const struct davit_signature *signature)
{
  struct variant *variant = calloc (1, sizeof *variant);
  if (!variant)
    return NULL;
  variant->demand = *demand;
  variant->signature = *signature;
  variant->spoilers = IMPORTS_SHARING;
  if (state->keeps_flags && !(demand->flags & DAVIT_SIGNATURE_FLAGS_OBSERVED))
    variant->spoilers |= IMPORTS_FLOAT_FLAGS;
  if (demand->float_mode & FLOAT_MODE_TRAPS)
    variant->spoilers |= IMPORTS_HANDLERS;
  variant->text = davit_signature_text (signature);
  if (variant->text)
    return variant;
  free (variant);
  return NULL;
}

void
variant_free (struct variant *variant)
{
  if (variant)
    free (variant->text);
  free (variant);
}

bool
variant_append (struct state *state, struct variant *variant)
{
  if (state->variant_count == MAX_VARIANTS)
    return false;
  state->variants[state->variant_count] = variant;
  state->variant_count++;
  return true;
}
