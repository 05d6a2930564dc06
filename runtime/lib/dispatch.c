/* Deciding where one call runs, and running it there.
   SPDX-License-Identifier: MIT  */

#include "lib/dispatch.h"

#include <pthread.h>

#include "lib/call.h"
#include "lib/machine.h"
#include "lib/pool.h"
#include "lib/process.h"
#include "lib/settings.h"
#include "lib/variants.h"
#include "lib/verify.h"

enum
{
  /* The most that a variant is taken to gain beyond its lanes and threads.  */
  OTHER_GAINS = 4
};

static struct answer
choose (const struct request *request)
{
  struct answer answer = variants_find (request);
  if (answer.variant)
    return answer;
  /* The loops have no cancellation point, so the launch must have none.  */
  int cancel_state;
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  answer = variants_obtain (request);
  pthread_setcancelstate (cancel_state, NULL);
  return answer;
}

/* Whether all that PRODUCT gains is threads.  */
static bool
needs_threads (const struct product *product)
{
  return product->lanes <= 1 && !product->reason && !settings.force;
}

/* Why a call that ran did so on one thread, or took a slow path.  NO_POOL says
   why it was given only one.  */
static davit_reason
explain (const struct call *call, const struct product *product,
         davit_reason no_pool)
{
  if (call->host.note || call->threads_offered > 1)
    return (davit_reason)call->host.note;
  if (product->reason)
    return product->reason;
  if (call->host.threads == 1)
    return no_pool;
  return call->threads_offered ? DAVIT_REASON_NO_RESOURCES
                               : DAVIT_REASON_TOO_SMALL;
}

static struct verdict
run_call (const struct request *request, const struct variant *variant,
          struct call *call, davit_reason no_pool)
{
  struct state *state = request->state;
  const struct product *product = &variant->product;
  bool timed = state->cost.guessed || settings.report;
  int64_t start = timed ? now () : 0;
  /* A variant may call a function that holds another kernel.  */
  process_in_library = settings.verify;
  int declined = call_variant (call, product->entry, request->frame);
  process_in_library = true;
  if (declined)
    return (struct verdict){ .reason = declined, .variant = variant };

  struct verdict verdict
      = { .done = true,
          .reason = explain (call, product, no_pool),
          .variant = variant,
          .threads = call->threads_offered ? call->threads_offered : 1,
          .nanoseconds = timed ? now () - start : 0 };
  if (state->cost.guessed)
    cost_learn (&state->cost, request->estimate, verdict.nanoseconds,
                verdict.nanoseconds * verdict.threads * product->lanes
                    * OTHER_GAINS);
  return verdict;
}

static struct verdict
run_verified (const struct request *request, const struct variant *variant,
              struct call *call, davit_reason no_pool)
{
  call->verification = verify_begin (request->state->info);
  struct verdict verdict = run_call (request, variant, call, no_pool);
  if (!call->verification)
    return verdict;
  if (verdict.done && verify_undo (call->verification, request->frame))
    verdict.verification = call->verification;
  else
    verify_free (call->verification);
  return verdict;
}

static struct verdict
run (const struct request *request, const struct variant *variant)
{
  const struct cost *cost = &request->state->cost;
  struct call call = call_template;
  davit_reason no_pool = DAVIT_REASON_TOO_SMALL;
  call.host.grain = cost_grain (cost);
  if (request->estimate >= (uint64_t)call.host.grain)
    call.host.threads = pool_acquire (&no_pool);
  else if (needs_threads (&variant->product))
    return (struct verdict){ .reason = no_pool, .variant = variant };

  struct verdict verdict = (settings.verify ? run_verified : run_call) (
      request, variant, &call, no_pool);
  if (call.host.threads > 1)
    pool_release ();
  return verdict;
}

/* Lets the next small calls skip the search.  Those of a guessed size cannot,
   since the clock must see them.  */
static void
offer_quickly (struct state *state, const struct variant *variant)
{
  if (PEEK (state->quick) != variant && !settings.force && !settings.report
      && !state->cost.guessed && !needs_threads (&variant->product))
    atomic_store_explicit (&state->quick, variant, memory_order_release);
}

static struct verdict
choose_and_run (const struct request *request)
{
  struct answer answer = choose (request);
  if (!answer.variant || !answer.variant->product.entry)
    return (struct verdict){ .reason = answer.reason,
                             .variant = answer.variant };
  struct verdict verdict = run (request, answer.variant);
  if (verdict.done && !answer.provisional)
    offer_quickly (request->state, answer.variant);
  return verdict;
}

static struct verdict
decide (struct state *state, davit_slot *frame, uint64_t estimate)
{
  uint32_t mode = state->uses_float ? float_mode () : 0;
  if (cost_is_too_small (&state->cost, estimate))
    return (struct verdict){ .reason = DAVIT_REASON_TOO_SMALL };
  if (mode & ~FLOAT_MODE_FLUSH)
    return (struct verdict){ .reason = DAVIT_REASON_FLOAT_MODE };

  uint32_t flags = (mode ? DAVIT_SIGNATURE_FLUSH : 0)
                   | (settings.verify ? DAVIT_SIGNATURE_VERIFY : 0);
  struct request request
      = { state,
          frame,
          estimate,
          { mode, flags, davit_frame_shape (state->info, frame) } };
  struct verdict verdict = choose_and_run (&request);
  if (verdict.done || verdict.reason != DAVIT_REASON_WIDE_INDEX)
    return verdict;
  request.demand.flags |= DAVIT_SIGNATURE_WIDE;
  return choose_and_run (&request);
}

/* Whether the launch gained less than it cost.  */
static bool
was_in_vain (struct state *state, const struct verdict *verdict,
             uint64_t estimate)
{
  if (!verdict->done)
    return true;
  if (PEEK (state->last_run) == verdict->variant)
    return false;
  bool switched = PEEK (state->last_run) != NULL;
  POKE (state->last_run, verdict->variant);
  return switched && cost_work (&state->cost, estimate) < SEARCH_WORK;
}

struct verdict
dispatch (struct state *state, struct davit_region *gate, davit_slot *frame,
          uint64_t estimate)
{
  struct verdict verdict = decide (state, frame, estimate);
  int64_t credit = was_in_vain (state, &verdict, estimate)
                       ? cost_credit (&state->cost, estimate)
                       : 0;
  __atomic_store_n (&gate->credit, credit, __ATOMIC_RELAXED);
  return verdict;
}
