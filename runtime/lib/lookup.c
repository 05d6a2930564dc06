/* Finding, loading or compiling the variant for a call.
   SPDX-License-Identifier: MIT

   A region's variants are kept in the order in which they came, in this run or
   in those of its record.  So the special precede the general, and the first
   that fits a call is the best.  Calls that none fits add heat; a little earns
   a look in the caches, and more may earn a compile, for the values of the
   call that happens to be there.  */

#include "lib/lookup.h"

#include <stdlib.h>
#include <string.h>

#include "lib/budget.h"
#include "lib/compile.h"
#include "lib/host.h"
#include "lib/keep.h"
#include "lib/libm.h"
#include "lib/places.h"
#include "lib/process.h"
#include "lib/record.h"
#include "lib/settings.h"
#include "lib/variant.h"

typedef bool cache_search (const struct davit_region_info *, const char *,
                           struct product *);

static bool
fits (const struct variant *variant, const struct request *request)
{
  const struct demand *has = &variant->demand, *needs = &request->demand;
  return has->float_mode == needs->float_mode && has->flags == needs->flags
         && has->no_constants == needs->no_constants
         && (has->shape == needs->shape || variant->any_shape)
         && davit_signature_holds (&variant->signature, request->frame);
}

static struct variant *
first_fit (const struct request *request, bool stand_in)
{
  struct state *state = request->state;
  unsigned count = state->variant_count;
  for (unsigned i = 0; i < count; i++)
    if (state->variants[i]->stand_in == stand_in
        && !state->variants[i]->is_missing
        && fits (state->variants[i], request))
      return state->variants[i];
  return NULL;
}

/* VARIANT is the request's own, or null; WHY says why it is not settled.  */
static struct answer
answer_with (const struct request *request, struct variant *variant,
             davit_reason why)
{
  bool settled = variant && variant->settled;
  if (settled && variant->product.entry)
    return (struct answer){ variant, DAVIT_REASON_NONE, false };
  struct variant *stand_in = first_fit (request, true);
  if (stand_in && stand_in->product.entry)
    return (struct answer){ stand_in, DAVIT_REASON_NONE, !settled };
  if (settled && request->failed_guard
      && variant->product.reason == DAVIT_REASON_OVERLAP)
    return (struct answer){ variant, request->failed_guard, false };
  if (settled)
    return (struct answer){ variant, variant->product.reason, false };
  return (struct answer){ NULL, why, true };
}

/* The answer if it is known and final; else one with no variant.  */
static struct answer
find (const struct request *request)
{
  struct variant *variant = first_fit (request, false);
  return variant && variant->settled
             ? answer_with (request, variant, DAVIT_REASON_NONE)
             : (struct answer){ NULL, DAVIT_REASON_COLD, true };
}

/* Whether constants may be folded.  The compiler folds them with subnormal
   numbers, which a caller that flushes those to zero would notice.  */
static bool
may_specialise (const struct request *request)
{
  return settings.specialise && !request->demand.no_constants
         && (!(request->demand.flags & DAVIT_SIGNATURE_FLUSH)
             || request->state->info->flags & DAVIT_REGION_RELAXED);
}

/* A variant that is not yet in the table; null if memory is short.  */
static struct variant *
new_variant (const struct request *request, enum davit_precision precision,
             bool stand_in)
{
  const struct state *state = request->state;
  struct davit_signature signature
      = { .flags = request->demand.flags, .libm = stand_in ? 0 : state->libm };
  process_lock ();
  davit_choose_facts (&signature, state->info, request->frame, precision,
                      !stand_in && may_specialise (request) ? state->history
                                                            : NULL);
  process_unlock ();
  struct variant *variant = variant_new (state, &request->demand, &signature);
  if (variant)
    {
      variant->stand_in = stand_in;
      variant->any_shape = precision == DAVIT_PRECISION_NONE;
    }
  return variant;
}

static void
start_compile (const struct request *request, struct variant *variant)
{
  struct state *state = request->state;
  bool is_forbidden = state->built_ins.forbids_compiling;
  struct compile *compile = is_forbidden
                                ? NULL
                                : compile_start (state->info, variant->text,
                                                 !cost_waits (request->cost));
  if (compile)
    {
      variant->compile = compile;
      state->tally.compiles += places_get ()->watcher != NULL;
      return;
    }
  variant->product.reason
      = is_forbidden ? DAVIT_REASON_NO_COMPILER : DAVIT_REASON_NO_RESOURCES;
  variant->settled = true;
}

/* Adds VARIANT, and starts to compile it unless it is settled.  Returns it, or
   frees it and returns what another thread added first, or null.  */
static struct variant *
add (const struct request *request, struct variant *variant)
{
  struct state *state = request->state;
  process_lock ();
  struct variant *kept = first_fit (request, variant->stand_in);
  if (!kept && state->variant_count < MAX_VARIANTS)
    {
      if (variant->settled)
        state->tally.cache_hits++;
      else
        start_compile (request, variant);
      variant_append (state, kept = variant);
      cost_cool (request->cost);
      budget_count_wait (request->cost);
    }
  process_unlock ();
  if (kept != variant)
    variant_free (variant);
  return kept;
}

static bool
search_all_caches (const struct davit_region_info *info, const char *signature,
                   struct product *product)
{
  return cache_find_own (info, signature, product)
         || cache_find_shipped (info, signature, product);
}

/* Looks for each precision from FIRST to LAST.  */
static struct variant *
look (const struct request *request, enum davit_precision first,
      enum davit_precision last, bool stand_in)
{
  cache_search *search
      = stand_in || request->state->built_ins.forbids_compiling
            ? cache_find_shipped
            : search_all_caches;
  for (enum davit_precision precision = first; precision <= last; precision++)
    {
      struct variant *variant = new_variant (request, precision, stand_in);
      if (variant
          && search (request->state->info, variant->text, &variant->product))
        {
          variant->settled = true;
          return add (request, variant);
        }
      variant_free (variant);
    }
  return NULL;
}

/* An earlier run may have met its values in another order, and so have put
   the multiples into another variant.  */
static struct variant *
look_in_caches (const struct request *request, enum davit_precision precision)
{
  struct variant *found = precision <= DAVIT_PRECISION_CONSTANTS
                              ? look (request, DAVIT_PRECISION_MULTIPLES,
                                      DAVIT_PRECISION_CONSTANTS, false)
                              : look (request, precision, precision, false);
  if (!found && places_get ()->shipped_count && !first_fit (request, true))
    look (request, DAVIT_PRECISION_SIGNS, DAVIT_PRECISION_NONE, true);
  return found;
}

/* Records the frame, and chooses the precision of a variant for it.  */
static bool
observe (const struct request *request, enum davit_precision *precision)
{
  struct state *state = request->state;
  const struct davit_region_info *info = state->info;
  unsigned own = 0;
  process_lock ();
  if (!state->history)
    state->history
        = keep_bytes ((info->slot_count + 1) * sizeof *state->history);
  bool recorded = state->history;
  if (recorded)
    {
      for (unsigned i = 0; i < state->variant_count; i++)
        own += !state->variants[i]->stand_in
               && variant_is_in_use (state->variants[i])
               && !((state->variants[i]->demand.flags ^ request->demand.flags)
                    & DAVIT_SIGNATURE_GPU);
      davit_history_add (state->history, info, request->frame);
      state->capped = davit_history_capped (state->history, info);
      *precision = davit_next_precision (state->history, info, own);
    }
  process_unlock ();
  return recorded;
}

static bool
has_stand_in (const struct request *request)
{
  const struct variant *stand_in = first_fit (request, true);
  return stand_in && stand_in->product.entry;
}

static bool
has_built_in (const struct state *state, const struct variant *wanted)
{
  for (unsigned i = 0; i < state->variant_count; i++)
    {
      const struct variant *it = state->variants[i];
      if (it->is_built_in && it->demand.float_mode == wanted->demand.float_mode
          && it->demand.no_constants == wanted->demand.no_constants
          && strcmp (it->text, wanted->text) == 0)
        return true;
    }
  return false;
}

/* Takes those for other values too, so that they come ahead of the general
   one.  That only stands in where a better can be compiled.  */
static void
adopt (const char *text, const struct product *product, bool is_general,
       const void *context)
{
  const struct request *request = context;
  struct state *state = request->state;
  struct davit_signature signature;
  if (!davit_signature_parse (text, state->info->slot_count, &signature)
      || signature.flags != request->demand.flags
      || (signature.libm && signature.libm != state->libm)
      || (!may_specialise (request)
          && davit_signature_has_constant (&signature)))
    return;
  struct variant *variant = variant_new (state, &request->demand, &signature);
  if (!variant)
    return;
  variant->product = *product;
  variant->settled = variant->is_built_in = variant->any_shape = true;
  variant->stand_in = is_general && places_get ()->compiler
                      && !state->built_ins.forbids_compiling;
  process_lock ();
  bool is_kept
      = !has_built_in (state, variant) && variant_append (state, variant);
  process_unlock ();
  if (!is_kept)
    variant_free (variant);
}

/* Loads a variant that the record lists.  */
static void
wake (struct state *state, struct variant *variant)
{
  struct product product = { 0 };
  bool found = search_all_caches (state->info, variant->text, &product);
  process_lock ();
  if (!variant->settled && found)
    {
      state->tally.cache_hits++;
      variant->product = product;
      variant->settled = true;
    }
  variant->is_missing = !variant->settled;
  process_unlock ();
}

/* The first variant that fits, once those that are missing are passed over. */
static struct variant *
recall (const struct request *request)
{
  struct variant *variant;
  if (request->cost->is_measured)
    record_read (request->state);
  while ((variant = first_fit (request, false))
         && !variant_is_in_use (variant))
    wake (request->state, variant);
  return variant;
}

static struct variant *
search (const struct request *request, enum davit_precision precision,
        bool looks, bool is_due, davit_reason *why)
{
  struct state *state = request->state;
  struct cost *cost = request->cost;
  if (!state->libm_is_known && !(state->info->flags & DAVIT_REGION_RELAXED))
    state->libm = libm_identity (state->info, request->frame);
  state->libm_is_known = true;
  built_ins_visit (&state->built_ins, state->info, adopt, request);
  struct variant *variant = first_fit (request, false);
  if (!variant || !variant->is_built_in)
    variant = recall (request);
  if (variant)
    return variant;
  bool compiles = is_due && budget_allows (cost, state->earlier_runs);
  if (looks || compiles)
    variant = look_in_caches (request, precision);
  if (cost_waits (cost) && has_stand_in (request))
    cost_cool (cost);
  else if (!variant && compiles)
    {
      *why = DAVIT_REASON_NO_RESOURCES;
      variant = new_variant (request, precision, false);
      variant = variant ? add (request, variant) : NULL;
    }

  bool is_news = variant;
  if (cost->is_measured && is_due)
    is_news |= !atomic_exchange (&state->is_notable, true);
  if (cost->is_measured && is_news)
    record_write (state);
  return variant;
}

/* A variant for a call that none in use fits; or null, and *WHY.  IS_LISTED
   says that a dormant one does.  */
static struct variant *
earn (const struct request *request, bool is_listed, davit_reason *why)
{
  struct cost *cost = request->cost;
  if (!cost->is_measured)
    cost_heat (cost, request->estimate, cost_time (cost, request->estimate));
  bool looks
      = cost_earns_look (cost, request->estimate)
        || (built_ins_exist (&request->state->built_ins) && !cost->repeatable
            && !atomic_exchange (&request->state->has_sought_built_ins, true));
  bool is_due = budget_is_due (cost);
  bool searches = is_listed || looks || is_due;
  if (searches && (*why = host_forbids_libc ()))
    return NULL;

  struct caller caller = process_come_in ();
  struct variant *variant = NULL;
  enum davit_precision precision;
  *why = DAVIT_REASON_NO_RESOURCES;
  if ((is_listed || request->state->variant_count < MAX_VARIANTS)
      && observe (request, &precision) && (!searches || places_get ()))
    {
      *why = DAVIT_REASON_COLD;
      variant
          = searches ? search (request, precision, looks, is_due, why) : NULL;
    }
  process_go_out (caller);
  return variant;
}

/* The first thread to bring the product of VARIANT's compile settles it.  */
static void
settle (struct state *state, struct variant *variant, struct product product)
{
  process_lock ();
  if (!variant->settled)
    {
      bool spared = compile_was_spared (variant->compile);
      state->tally.compiles -= spared;
      state->tally.cache_hits += spared;
      variant->product = product;
      variant->settled = true;
      compile_discard (variant->compile);
    }
  process_unlock ();
}

/* Takes VARIANT as far as it can go without a wait.  */
static void
advance (const struct request *request, struct variant *variant)
{
  struct caller caller = process_come_in ();
  process_lock ();
  if (!variant->settled && compile_is_inherited (variant->compile))
    start_compile (request, variant);
  bool is_ready = !variant->settled && compile_conclude (variant->compile);
  process_unlock ();
  if (is_ready)
    settle (request->state, variant, compile_load (variant->compile));
  process_go_out (caller);
}

/* Returns why VARIANT is not settled, if it is not.  */
static davit_reason
collect (const struct request *request, struct variant *variant)
{
  bool waits = cost_waits (request->cost) && !has_stand_in (request);
  if (!waits && !compile_is_inherited (variant->compile)
      && !compile_has_ended (variant->compile))
    return DAVIT_REASON_COMPILING;
  davit_reason why = host_forbids_libc ();
  if (why)
    return why;
  /* A compile ends within its limit, but may be tried in two places.  */
  int64_t start = waits ? now () : 0;
  int64_t deadline = waits ? start + 3 * SECOND * settings.compile_seconds : 0;
  do
    advance (request, variant);
  while (!variant->settled && compile_await (variant->compile, deadline));
  if (waits)
    request->state->tally.waited += now () - start;
  return DAVIT_REASON_COMPILING;
}

struct answer
lookup_variant (const struct request *request)
{
  struct answer answer = find (request);
  if (answer.variant)
    return answer;
  davit_reason why = DAVIT_REASON_NONE;
  struct variant *variant = first_fit (request, false);
  if (!variant || !variant_is_in_use (variant))
    variant = earn (request, variant != NULL, &why);
  if (variant && !variant->settled)
    why = collect (request, variant);
  return answer_with (request, variant, why);
}

/* A forced call is to run even if its constants leave nothing to gain.  */
bool
lookup_change_demand (struct request *request, davit_reason reason,
                      const struct variant *variant)
{
  struct demand *demand = &request->demand;
  if (reason == DAVIT_REASON_WIDE_INDEX
      && !(demand->flags & DAVIT_SIGNATURE_WIDE))
    demand->flags |= DAVIT_SIGNATURE_WIDE;
  else if (davit_reason_is_overlap (reason)
           && request->state->info->flags & DAVIT_REGION_GRID
           && !(demand->flags & DAVIT_SIGNATURE_VOUCHED))
    demand->flags |= DAVIT_SIGNATURE_VOUCHED;
  else if (davit_reason_is_overlap (reason) && variant
           && variant->product.entry
           && !(demand->flags
                & (DAVIT_SIGNATURE_LEVELS | DAVIT_SIGNATURE_GPU)))
    {
      demand->flags |= DAVIT_SIGNATURE_LEVELS;
      request->failed_guard = reason;
    }
  else if (reason == DAVIT_REASON_NO_GAIN && settings.force
           && !demand->no_constants && variant
           && davit_signature_has_constant (&variant->signature))
    demand->no_constants = true;
  else
    return false;
  return true;
}
