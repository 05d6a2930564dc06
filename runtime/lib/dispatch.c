/* Deciding where one call runs, and running it there.
   SPDX-License-Identifier: MIT  */

#include "lib/dispatch.h"

#include "lib/call.h"
#include "lib/host.h"
#include "lib/imports.h"
#include "lib/machine.h"
#include "lib/mappings.h"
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
  return call->host.threads == 1 || call->threads_offered
             ? no_pool
             : DAVIT_REASON_TOO_SMALL;
}

/* One call of VARIANT, which may be timed.  */
struct attempt
{
  const struct request *request;
  struct variant *variant;
  struct call call;
  struct lease lease;
  bool timed;
};

static struct verdict
run_call (struct attempt *attempt)
{
  const struct product *product = &attempt->variant->product;
  struct call *call = &attempt->call;
  struct verdict verdict = { .variant = attempt->variant };
  /* A variant may call a function that holds another kernel.  */
  process_leave ();
  process_in_library = settings.verify;
  int64_t start = attempt->timed ? now () : 0;
  verdict.reason
      = call_variant (call, product->entry, attempt->request->frame);
  verdict.nanoseconds = attempt->timed ? now () - start : 0;
  process_enter ();
  if (verdict.reason)
    return verdict;
  verdict.done = true;
  verdict.reason = explain (call, product, attempt->lease.why);
  verdict.threads = call->threads_offered ? call->threads_offered : 1;
  return verdict;
}

static struct verdict
run_verified (struct attempt *attempt)
{
  const struct request *request = attempt->request;
  struct verification *verification = verify_begin (request->state->info);
  attempt->call.verification = verification;
  struct verdict verdict = run_call (attempt);
  if (!verification)
    return verdict;
  if (verdict.done && verify_undo (verification, request->frame))
    verdict.verification = verification;
  else
    verify_free (verification);
  return verdict;
}

static struct verdict
run_large (struct attempt *attempt)
{
  struct state *state = attempt->request->state;
  uint64_t work = cost_work (&state->cost, attempt->request->estimate);
  attempt->timed |= work >= LEAST_TIMED_WORK;
  attempt->lease.time = cost_time (&state->cost, attempt->request->estimate);
  attempt->lease.is_certain = state->is_bounded;
  attempt->call.host.threads = pool_acquire (&attempt->lease);
  /* Even on one thread, a variant's services make system calls.  */
  if (attempt->lease.why == DAVIT_REASON_SANDBOXED)
    return (struct verdict){ .reason = DAVIT_REASON_SANDBOXED,
                             .variant = attempt->variant };
  struct verdict verdict
      = settings.verify ? run_verified (attempt) : run_call (attempt);
  if (attempt->call.host.threads > 1)
    pool_release ();
  if (verdict.done && work >= LEAST_TIMED_WORK)
    cost_model_learn_cpu (&state->gpu_record, work, verdict.nanoseconds);
  return verdict;
}

static struct verdict
run_on_trial (struct attempt *attempt)
{
  struct trials *trials = &attempt->variant->trials;
  uint64_t estimate = attempt->request->estimate;
  struct trial *trial = &trials->sizes[trial_size (estimate)];
  if (attempt->request->state->cost.repeatable)
    trial_waive (trials, estimate);
  enum trial_turn turn = trial_take_turn (trials, estimate);
  if (turn == TRIAL_LOST || turn == TRIAL_ORIGINAL)
    return (struct verdict){ .reason = DAVIT_REASON_TOO_SMALL,
                             .variant = attempt->variant,
                             .trial = turn == TRIAL_ORIGINAL ? trial : NULL };
  attempt->timed |= turn == TRIAL_VARIANT;
  struct verdict verdict = run_call (attempt);
  if (verdict.done && turn == TRIAL_VARIANT)
    trial_record (trial, turn, verdict.nanoseconds);
  return verdict;
}

/* Calls of a guessed size are too unlike each other for a trial.  */
static struct verdict
run_small (struct attempt *attempt)
{
  const struct product *product = &attempt->variant->product;
  bool has_only_threads = product->lanes <= 1 && !product->reason;
  if (!attempt->request->state->cost.guessed)
    return run_on_trial (attempt);
  if (!has_only_threads)
    return run_call (attempt);
  return (struct verdict){ .reason = DAVIT_REASON_TOO_SMALL,
                           .variant = attempt->variant };
}

static struct verdict
run (const struct request *request, struct variant *variant)
{
  struct cost *cost = &request->state->cost;
  unsigned lanes = variant->product.lanes;
  struct attempt attempt = { request,
                             variant,
                             call_template,
                             { .why = DAVIT_REASON_TOO_SMALL },
                             cost->guessed || settings.report };
  attempt.call.host.grain = cost_grain (cost, lanes);
  struct verdict verdict
      = request->estimate < (uint64_t)attempt.call.host.grain
            ? run_small (&attempt)
            : run_large (&attempt);
  if (verdict.done && cost->guessed)
    cost_learn (cost, request->estimate, verdict.nanoseconds,
                verdict.nanoseconds * verdict.threads * lanes * OTHER_GAINS);
  return verdict;
}

static struct verdict
choose_and_run (const struct request *request)
{
  struct state *state = request->state;
  struct answer answer = variants_choose (request);
  if (!answer.variant || !answer.variant->product.entry)
    return (struct verdict){ .reason = answer.reason,
                             .variant = answer.variant };
  davit_reason why
      = mappings_forbid (state->info, request->frame,
                         cost_time (&state->cost, request->estimate));
  if (!why && settings.verify)
    why = host_forbids_libc ();
  if (why)
    return (struct verdict){ .reason = why, .variant = answer.variant };
  struct verdict verdict = run (request, answer.variant);
  if (verdict.done && !answer.provisional && !settings.report
      && PEEK (state->quick) != answer.variant
      && trial_is_won (&answer.variant->trials, request->estimate))
    atomic_store_explicit (&state->quick, answer.variant,
                           memory_order_release);
  return verdict;
}

/* A small call cannot afford to ask the loader what is new.  */
static bool
are_flags_observed (const struct state *state, uint64_t estimate)
{
  if (estimate < THREAD_GRAIN && imports_may_have_grown ())
    return state->keeps_flags;
  return imports_find () & IMPORTS_FLOAT_FLAGS && state->keeps_flags;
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
  if (are_flags_observed (state, estimate))
    flags |= DAVIT_SIGNATURE_FLAGS_OBSERVED;
  struct request request
      = { state, &state->cost, frame, estimate,
          .demand
          = { mode, flags, davit_frame_shape (state->info, frame), false } };
  struct verdict verdict;
  do
    verdict = choose_and_run (&request);
  while (
      !verdict.done
      && variants_change_demand (&request, verdict.reason, verdict.variant));
  return verdict;
}

/* Whether the launch gained less than it cost.  */
static bool
was_in_vain (struct state *state, const struct verdict *verdict,
             uint64_t estimate)
{
  if (!verdict->done)
    return !verdict->trial;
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
