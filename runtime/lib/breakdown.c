/* Where a run's time went.
   SPDX-License-Identifier: MIT

   A variant's time is mostly known from the clock, which also sees it wait for
   workers or a GPU.  Samples only share that out among its accounts.  */

#include "lib/breakdown.h"

#include <stdlib.h>
#include <string.h>

#include "abi/description.h"
#include "lib/tally.h"

static const char *
copy (const char *text)
{
  return text && *text ? strdup (text) : NULL;
}

static void
add_place (const struct place *place, void *context)
{
  struct breakdown *self = context;
  if (self->count == self->room)
    {
      size_t room = 2 * self->room + 1;
      struct place *more = reallocarray (self->places, room, sizeof *more);
      if (!more)
        return;
      *self = (struct breakdown){ more, self->count, room };
    }
  struct place *kept = &self->places[self->count++];
  *kept = *place;
  kept->object = copy (place->object);
  kept->function = copy (place->function);
  kept->file = copy (place->file);
  kept->compared = copy (place->compared);
  kept->plan = copy (place->plan);
}

static unsigned
next_number (char **rest)
{
  const char *field = strsep (rest, "\t");
  return field ? (unsigned)strtoul (field, NULL, 10) : 0;
}

/* Reads a line of the text that abi/variant.h describes.  */
static unsigned
read_account (char *line, struct place *place)
{
  unsigned number = next_number (&line);
  place->line = next_number (&line);
  place->reason = next_number (&line);
  place->reason_line = next_number (&line);
  place->file = strsep (&line, "\t");
  place->compared = strsep (&line, "\t");
  place->plan = line;
  return number % DAVIT_ACCOUNTS;
}

static bool
was_chosen (const struct variant *variant)
{
  for (unsigned size = 0; size < SIZES; size++)
    if (variant->usage[size].work)
      return true;
  return false;
}

/* An account with no time still has its words.  */
static void
add_variant (struct breakdown *self, const struct davit_region_info *info,
             const struct variant *variant)
{
  const struct product *product = &variant->product;
  int64_t time = tally_variant_time (variant);
  struct place whole
      = { .function = davit_description_text (info, info->kernel),
          .file = davit_description_text (info, info->file),
          .line = info->line,
          .region_line = info->line,
          .is_variant = true,
          .time = time };
  uint64_t samples = 0;
  for (unsigned i = 1; i < DAVIT_ACCOUNTS; i++)
    samples += variant->samples.accounts[i];
  char *text = was_chosen (variant) && product->accounts
                   ? strdup (product->accounts)
                   : NULL;
  for (char *rest = text; rest && *rest;)
    {
      struct place part = whole;
      unsigned number = read_account (strsep (&rest, "\n"), &part);
      uint64_t own = variant->samples.accounts[number];
      part.time = own ? (int64_t)scale ((uint64_t)time, own, samples) : 0;
      add_place (&part, self);
    }
  free (text);
  if (time && !samples)
    add_place (&whole, self);
}

static int
compare_times (const void *left, const void *right)
{
  const struct place *first = left, *second = right;
  return (first->time < second->time) - (first->time > second->time);
}

struct breakdown
breakdown_make (void)
{
  struct breakdown self = { 0 };
  for (const struct state *state = state_first (); state; state = state->next)
    for (unsigned i = 0; i < state->variant_count; i++)
      add_variant (&self, state->info, state->variants[i]);
  loop_map_visit (add_place, &self);
  if (self.count)
    qsort (self.places, self.count, sizeof *self.places, compare_times);
  return self;
}

void
breakdown_free (struct breakdown self)
{
  for (size_t i = 0; i < self.count; i++)
    {
      const struct place *it = &self.places[i];
      const char *texts[]
          = { it->object, it->function, it->file, it->compared, it->plan };
      for (size_t text = 0; text < sizeof texts / sizeof *texts; text++)
        free ((char *)texts[text]);
    }
  free (self.places);
}
