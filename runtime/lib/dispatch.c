/* Deciding where one call runs, and running it there.
   SPDX-License-Identifier: MIT  */

#include "lib/dispatch.h"

#include "lib/budget.h"
#include "lib/call.h"
#include "lib/gate.h"
#include "lib/hints.h"
#include "lib/host.h"
#include "lib/imports.h"
#include "lib/lookup.h"
#include "lib/machine.h"
#include "lib/mappings.h"
#include "lib/pool.h"
#include "lib/process.h"
#include "lib/record.h"
#include "lib/settings.h"
#include "lib/verify.h"

enum
{
  /* How far the original loops may beat the usual pace.  */
  PACE_MARGIN = 3,
  /* A variant is expected to serve for so many times its region's heat.  */
  PROSPECT = 2,
  /* So many calls of a built-in variant go unraced, if each has so many times
     the work that threads need.  */
  EXCUSED_CALLS = 128,
  EXCUSED_GRAINS = 16,
  /* Small calls that have switched variants so often share a general one.  */
  MAX_SWITCHES = 16,
  /* Credit that has gone from thread to thread so often is given no more.  */
  MAX_HANDOVERS = 256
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

/* One call of VARIANT.  */
struct attempt
{
  const struct request *request;
  struct variant *variant;
  struct call call;
  struct lease lease;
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
  struct whereabouts outer = sampler_move (
      (struct whereabouts){ &attempt->variant->samples, &call->host, true });
  verdict.reason
      = call_variant (call, product->entry, attempt->request->frame);
  sampler_move (outer);
  process_enter ();
  if (verdict.reason)
    return verdict;
  verdict.done = true;
  if (davit_reason_is_overlap ((davit_reason)call->host.note)
      && !(attempt->variant->demand.flags & DAVIT_SIGNATURE_LEVELS))
    POKE (attempt->variant->wants_levels, true);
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
run_with_pool (struct attempt *attempt)
{
  struct state *state = attempt->request->state;
  uint64_t estimate = attempt->request->estimate;
  uint64_t pace = PEEK (attempt->variant->pace);
  attempt->lease.time
      = pace ? time_for (pace, estimate) : cost_time (&state->cost, estimate);
  attempt->lease.is_certain = state->is_bounded;
  attempt->call.host.threads = pool_acquire (&attempt->lease);
  struct verdict verdict
      = { .reason = DAVIT_REASON_SANDBOXED, .variant = attempt->variant };
  /* Even on one thread, a variant's services make system calls.  */
  if (attempt->lease.why != DAVIT_REASON_SANDBOXED)
    verdict = settings.verify ? run_verified (attempt) : run_call (attempt);
  if (attempt->call.host.threads > 1)
    pool_release ();
  return verdict;
}

static struct verdict
run_as (enum runner runner, const struct request *request,
        struct variant *variant)
{
  struct attempt attempt
      = { request, variant, call_template, { .why = DAVIT_REASON_TOO_SMALL } };
  attempt.call.host.grain = cost_grain (request->cost, variant->product.lanes);
  if (request->estimate < (uint64_t)attempt.call.host.grain)
    return run_call (&attempt);
  if (runner == RUNNER_SHARED)
    return run_with_pool (&attempt);
  if (host_forbids_helpers () == DAVIT_REASON_SANDBOXED)
    return (struct verdict){ .reason = DAVIT_REASON_SANDBOXED,
                             .variant = variant };
  attempt.lease.why = DAVIT_REASON_THREADS_SLOWER;
  return run_call (&attempt);
}

/* Races.  */

static struct form
form_of_original (const struct cost *cost, uint64_t estimate)
{
  struct form form = { PEEK (cost->best_paces[size_class (estimate)]),
                       PEEK (cost->pace), cost->guessed };
  if (!form.pace && !cost->guessed)
    form.pace = pace_of (cost_time (cost, estimate) / PACE_MARGIN, estimate);
  return form;
}

void
dispatch_record (struct state *state, struct variant *variant,
                 const struct timing *timing)
{
  struct race *race = &variant->races[size_class (timing->estimate)];
  struct form form = form_of_original (&state->cost, timing->estimate);
  enum race_news news = race_record (race, timing, &form);
  if (news == RACE_VARIANT_WINS && variant->compile)
    {
      int64_t heat = atomic_exchange (&state->cost.total_heat, 0);
      budget_refund (race_saving (race, PROSPECT * heat));
    }
  if (!news || variant->stand_in || variant->is_built_in
      || host_forbids_libc ())
    return;
  struct caller caller = process_come_in ();
  record_write (state);
  process_go_out (caller);
}

/* It has won before, and one of a few long calls would cost much of that.  */
static bool
is_excused (const struct request *request, struct variant *variant)
{
  return variant->is_built_in && PEEK (variant->unraced_calls) < EXCUSED_CALLS
         && request->estimate >= EXCUSED_GRAINS
                                     * (uint64_t)cost_grain (
                                         request->cost, variant->product.lanes)
         && variant->unraced_calls++ < EXCUSED_CALLS;
}

/* A continuation has no turns: the variant of its whole region has.  */
static struct race *
race_for (const struct request *request, struct variant *variant)
{
  return request->cost->is_measured && settings.race
                 && !(request->state->info->flags & DAVIT_REGION_CONTINUES)
                 && !is_excused (request, variant)
             ? &variant->races[size_class (request->estimate)]
             : NULL;
}

/* Notes that VARIANT is the way to run calls of this size.  */
static void
note_winner (const struct request *request, struct variant *variant)
{
  struct state *state = request->state;
  uint32_t size = UINT32_C (1) << size_class (request->estimate);
  if (!(PEEK (state->won_sizes) & size))
    state->won_sizes |= size;
  if (request->estimate
      >= (uint64_t)cost_grain (request->cost, variant->product.lanes))
    return;
  if (!(PEEK (variant->quick_sizes) & size))
    variant->quick_sizes |= size;
  struct variant *_Atomic *quick
      = settings.report ? &state->tally.quick : &state->quick;
  if (PEEK (*quick) != variant)
    atomic_store_explicit (quick, variant, memory_order_release);
}

static struct verdict
run (const struct request *request, struct answer answer)
{
  struct state *state = request->state;
  struct race *race = race_for (request, answer.variant);
  enum runner runner = race ? race_runner (race) : RUNNER_SHARED;
  bool is_racing = race && !PEEK (race->is_over);
  if (runner == RUNNER_ORIGINAL)
    return (struct verdict){ .reason = is_racing ? DAVIT_REASON_RACING
                                                 : DAVIT_REASON_SLOWER,
                             .variant = answer.variant,
                             .errand = is_racing ? ERRAND_RACE : ERRAND_NONE };

  uint64_t work = cost_work (request->cost, request->estimate);
  bool is_timed = is_racing || answer.provisional || settings.report
                  || work >= LEAST_TIMED_WORK;
  bool wanted_levels = PEEK (answer.variant->wants_levels);
  int64_t start = is_timed ? now () : 0;
  struct verdict verdict = run_as (runner, request, answer.variant);
  verdict.nanoseconds = is_timed ? now () - start : 0;
  if (!verdict.done)
    return verdict;

  if (is_timed && request->cost->is_measured)
    POKE (answer.variant->pace,
          pace_of (verdict.nanoseconds * verdict.threads, request->estimate));
  if (work >= LEAST_TIMED_WORK && !(is_racing && runner == RUNNER_ALONE))
    cost_model_learn_cpu (&state->gpu_record, work, verdict.nanoseconds);
  if (is_racing && verdict.reason == DAVIT_REASON_THREADS_SLOWER)
    verdict.reason = DAVIT_REASON_RACING;
  if (is_racing)
    dispatch_record (state, answer.variant,
                     &(struct timing){ runner, request->estimate,
                                       verdict.nanoseconds, verdict.threads });
  else if (!answer.provisional
           && PEEK (answer.variant->wants_levels) == wanted_levels)
    note_winner (request, answer.variant);
  return verdict;
}

static struct verdict
run_if_permitted (const struct request *request, struct answer answer)
{
  struct state *state = request->state;
  davit_reason why = answer.reason;
  if (!answer.variant || !answer.variant->product.entry)
    return (struct verdict){ .reason = why, .variant = answer.variant };
  why = mappings_forbid (state->info, request->frame,
                         cost_time (&state->cost, request->estimate));
  if (!why && settings.verify)
    why = host_forbids_libc ();
  if (why)
    return (struct verdict){ .reason = why, .variant = answer.variant };
  return run (request, answer);
}

/* A variant whose guard fails after a write cannot decline.  It serves until
   there is one with levels.  */
static struct answer
choose (const struct request *request)
{
  struct answer answer = lookup_variant (request);
  if (!answer.variant || !PEEK (answer.variant->wants_levels))
    return answer;
  struct request deeper = *request;
  deeper.demand.flags |= DAVIT_SIGNATURE_LEVELS;
  struct answer better = lookup_variant (&deeper);
  answer.provisional |= better.provisional;
  return better.variant && better.variant->product.entry ? better : answer;
}

static struct verdict
choose_and_run (const struct request *request)
{
  struct answer answer = choose (request);
  struct verdict verdict = run_if_permitted (request, answer);
  if (!answer.provisional || !request->cost->is_measured)
    return verdict;
  if (verdict.done)
    cost_heat (request->cost, request->estimate, verdict.nanoseconds);
  else if (!verdict.errand)
    verdict.errand = ERRAND_HEAT;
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

/* A variant that raises just the source's flags traps if the source would, but
   with other iterations done.  So that must end the program, and no output may
   show it.  */
static bool
may_trap (const struct state *state)
{
  return state->keeps_flags && !(state->info->flags & DAVIT_REGION_LINKED)
         && !(imports_have (IMPORTS_HANDLERS) && signals_handler (SIGFPE));
}

/* Fills in REQUEST, or returns why no variant may run.  */
static davit_reason
make_request (struct request *request, struct state *state, davit_slot *frame,
              uint64_t estimate)
{
  uint32_t mode = state->uses_float ? float_mode () : 0;
  if (cost_is_too_small (&state->cost, estimate))
    return DAVIT_REASON_TOO_SMALL;
  bool traps = mode & FLOAT_MODE_TRAPS;
  if (mode & ~(FLOAT_MODE_FLUSH | FLOAT_MODE_TRAPS)
      || (traps && !may_trap (state)))
    return DAVIT_REASON_FLOAT_MODE;

  if (estimate >= UINT64_C (4) * SEARCH_WORK)
    hints_complete (state->info, frame);
  uint32_t flags = (mode & FLOAT_MODE_FLUSH ? DAVIT_SIGNATURE_FLUSH : 0)
                   | (settings.verify ? DAVIT_SIGNATURE_VERIFY : 0);
  if (traps || are_flags_observed (state, estimate))
    flags |= DAVIT_SIGNATURE_FLAGS_OBSERVED;
  bool no_constants = PEEK (state->switches) >= MAX_SWITCHES
                      && cost_work (&state->cost, estimate) < SEARCH_WORK;
  *request = (struct request){
    state, &state->cost, frame, estimate,
    .demand
    = { mode, flags, davit_frame_shape (state->info, frame), no_constants }
  };
  return DAVIT_REASON_NONE;
}

static struct verdict
decide (struct state *state, davit_slot *frame, uint64_t estimate)
{
  struct request request;
  struct verdict verdict
      = { .reason = make_request (&request, state, frame, estimate) };
  if (verdict.reason)
    return verdict;
  do
    verdict = choose_and_run (&request);
  while (!verdict.done
         && lookup_change_demand (&request, verdict.reason, verdict.variant));
  return verdict;
}

void
dispatch_prepare (struct state *state, davit_slot *frame, uint64_t estimate)
{
  struct request request;
  if (!make_request (&request, state, frame, estimate))
    lookup_variant (&request);
}

/* The gate.  */

/* Whether the launch gained less than it cost.  */
static bool
was_in_vain (struct state *state, const struct verdict *verdict,
             uint64_t estimate)
{
  if (!verdict->done)
    return verdict->errand != ERRAND_RACE;
  if (PEEK (state->last_run) == verdict->variant)
    return false;
  bool switched = PEEK (state->last_run) != NULL
                  && cost_work (&state->cost, estimate) < SEARCH_WORK;
  POKE (state->last_run, verdict->variant);
  if (switched && state->cost.is_measured
      && PEEK (state->switches) < MAX_SWITCHES)
    state->switches++;
  return switched;
}

/* Whether several threads keep drawing on the region's credit.  Each draw
   takes the gate's cache line from all the others.  */
static bool
is_fought_over (struct state *state)
{
  const void *thread = &process_in_library;
  if (PEEK (state->handovers) >= MAX_HANDOVERS)
    return true;
  if (state->cost.is_measured && PEEK (state->debtor) != thread)
    {
      POKE (state->debtor, thread);
      state->handovers++;
    }
  return false;
}

/* Whether no call up to this size is likely ever to gain.  */
static bool
is_lost_cause (const struct state *state, const struct verdict *verdict,
               uint64_t estimate)
{
  const struct cost *cost = &state->cost;
  bool is_final = verdict->variant
                      ? !verdict->variant->product.entry
                            || verdict->reason == DAVIT_REASON_SLOWER
                      : verdict->reason == DAVIT_REASON_TOO_SMALL;
  return is_final && !verdict->done && verdict->errand != ERRAND_HEAT
         && cost_is_known (cost) && estimate < (uint64_t)cost_grain (cost, 1)
         && !(PEEK (state->won_sizes)
              & ((UINT32_C (2) << size_class (estimate)) - 1));
}

struct verdict
dispatch (struct state *state, struct davit_region *gate, davit_slot *frame,
          uint64_t estimate)
{
  struct verdict verdict = decide (state, frame, estimate);
  int64_t credit = 0;
  if (was_in_vain (state, &verdict, estimate))
    credit = cost_give_credit (&state->cost, estimate,
                               verdict.done ? 0 : verdict.nanoseconds,
                               PEEK (state->won_sizes));
  gate_set_credit (gate, credit);
  if (is_lost_cause (state, &verdict, estimate)
      || (credit && cost_work (&state->cost, estimate) < SEARCH_WORK
          && is_fought_over (state)))
    gate_raise (state, gate,
                INT64_C (2) << (63 ^ __builtin_clzll (estimate | 1)));
  if (!verdict.done && !verdict.errand && state->cost.is_measured)
    verdict.errand = ERRAND_PACE;
  return verdict;
}
