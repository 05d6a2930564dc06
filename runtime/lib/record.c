/* What the cache remembers of one program's calls of a region.
   SPDX-License-Identifier: MIT

   The last process to write a record wins, and one that is lost costs only a
   few races.  */

#include "lib/record.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/cores.h"
#include "lib/places.h"
#include "lib/process.h"
#include "lib/settings.h"
#include "lib/variant.h"

enum
{
  RECORD_FORMAT = 1,
  MAX_LISTED = 24,
  TITLE_BYTES = 128
};

struct listing
{
  struct demand demand;
  bool any_shape;
  struct davit_signature signature;
  struct standings standings[SIZES];
};

struct record
{
  uint64_t runs; /* Those that found the region notable.  */
  uint64_t pace, best_paces[SIZES];
  struct listing listings[];
};

/* Without a compiler, nothing else is written to the user's cache.  */
static bool
has_record (const struct state *state)
{
  const struct places *places = places_get ();
  return state->cost.is_measured && places && places->compiler
         && !state->built_ins.forbids_compiling && !settings.dump;
}

static void
spell_title (char title[TITLE_BYTES])
{
  snprintf (title, TITLE_BYTES, "record %d of %.64s on %d threads",
            RECORD_FORMAT, program_invocation_short_name, cores_available ());
}

static void
restore_variant (struct state *state, const struct listing *listing)
{
  struct variant *variant
      = listing->signature.libm == state->libm
            ? variant_new (state, &listing->demand, &listing->signature)
            : NULL;
  if (!variant)
    return;
  variant->any_shape = listing->any_shape;
  variant->is_dormant = true;
  for (unsigned size = 0; size < SIZES; size++)
    race_restore (&variant->races[size], &listing->standings[size]);
  if (!variant_append (state, variant))
    variant_free (variant);
}

static void
restore (struct state *state, const struct record *record, size_t size)
{
  if (size < sizeof *record
      || (size - sizeof *record) % sizeof *record->listings != 0)
    return;
  state->earlier_runs = (unsigned)record->runs;
  POKE (state->cost.pace, record->pace);
  for (unsigned i = 0; i < SIZES; i++)
    POKE (state->cost.best_paces[i], record->best_paces[i]);
  for (size_t i = 0; sizeof *record + i * sizeof *record->listings < size; i++)
    restore_variant (state, &record->listings[i]);
}

void
record_read (struct state *state)
{
  char title[TITLE_BYTES];
  struct davit_entry entry;
  if (atomic_exchange (&state->record_is_read, true) || !has_record (state))
    return;
  spell_title (title);
  if (!cache_recall (state->info, title, &entry))
    return;
  process_lock ();
  restore (state, (const struct record *)entry.image,
           entry.numbers.object_size);
  process_unlock ();
  free (entry.image);
}

/* Returns how many there are: the latest, if there is no room for all.  */
static unsigned
choose_variants (const struct state *state, struct variant *chosen[MAX_LISTED])
{
  unsigned count = 0;
  for (unsigned i = state->variant_count; i-- > 0 && count < MAX_LISTED;)
    {
      struct variant *variant = state->variants[i];
      if (!variant->stand_in && !variant->is_built_in && !variant->is_missing
          && !(variant->demand.flags & DAVIT_SIGNATURE_GPU))
        chosen[count++] = variant;
    }
  return count;
}

static void
list_variant (struct variant *variant, struct listing *listing)
{
  listing->demand = variant->demand;
  listing->any_shape = variant->any_shape;
  listing->signature = variant->signature;
  for (unsigned size = 0; size < SIZES; size++)
    race_save (&variant->races[size], &listing->standings[size]);
}

static void
save (struct state *state)
{
  struct variant *chosen[MAX_LISTED];
  unsigned count = choose_variants (state, chosen);
  size_t size = sizeof (struct record) + count * sizeof (struct listing);
  struct record *record = calloc (1, size);
  if (!record)
    return;
  record->runs = state->earlier_runs + PEEK (state->is_notable);
  record->pace = PEEK (state->cost.pace);
  for (unsigned i = 0; i < SIZES; i++)
    record->best_paces[i] = PEEK (state->cost.best_paces[i]);
  for (unsigned i = 0; i < count; i++)
    list_variant (chosen[count - 1 - i], &record->listings[i]);

  char title[TITLE_BYTES], summary[TITLE_BYTES];
  spell_title (title);
  snprintf (summary, sizeof summary, "the races of %u variants", count);
  cache_remember (state->info, title, summary, record, size);
  free (record);
}

void
record_write (struct state *state)
{
  if (state->record_is_read && has_record (state))
    save (state);
}
