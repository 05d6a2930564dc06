/* The calls that the plugin puts around a region.
   SPDX-License-Identifier: MIT

   A call takes one of three paths.  The inline test keeps most of those that
   would gain nothing away from here.  A small call tries the variant that ran
   last, which checks its own signature.  All others are offered to the GPU,
   and then dispatched on the CPU.  */

#include "abi/description.h"
#include "lib/call.h"
#include "lib/continuation.h"
#include "lib/device/device.h"
#include "lib/export.h"
#include "lib/gate.h"
#include "lib/host.h"
#include "lib/imports.h"
#include "lib/machine.h"
#include "lib/process.h"
#include "lib/report.h"
#include "lib/settings.h"
#include "lib/tune.h"
#include "lib/verify.h"

/* Why davit_finish is to follow the original loops.  */
enum errand
{
  ERRAND_TIME,   /* The subject is the call's estimate.  */
  ERRAND_TRIAL,  /* It is a struct trial.  */
  ERRAND_VERIFY, /* It is a struct verification.  */
  ERRANDS = 4
};

/* The frame's reserved slots.  */
enum
{
  START_AND_ERRAND = DAVIT_FRAME_COUNTDOWN + 1,
  SUBJECT,
  STATE
};

static int
run_and_finish (davit_slot *frame, enum errand errand, davit_slot subject)
{
  frame[DAVIT_FRAME_COUNTDOWN] = settings.force_resume ? 0 : INT64_MAX;
  frame[SUBJECT] = subject;
  frame[START_AND_ERRAND] = now () * ERRANDS + errand;
  return DAVIT_RUN_AND_FINISH;
}

static struct state *
attach (struct davit_region *region)
{
  settings_read ();
  /* In a sandbox, even to get memory for a state could be fatal.  */
  if (!davit_description_is_readable (region->info, SIZE_MAX)
      || (host_forbids_all () == DAVIT_REASON_SANDBOXED && !settings.report
          && !resident_any () && !davit_takes_device_pointers (region->info)))
    {
      __atomic_store_n (&region->threshold, INT64_MAX, __ATOMIC_RELAXED);
      return NULL;
    }
  struct state *state = state_for (region->info);
  if (!state || gate_attach (region, state))
    return state;
  report_call (state,
               &(struct verdict){ .reason = DAVIT_REASON_NO_RESOURCES });
  return NULL;
}

/* Whether the program is still as VARIANT counts on.  */
__attribute__ ((always_inline)) static inline bool
suits_host (const struct state *state, const struct variant *variant)
{
  return !imports_have (variant->spoilers)
         && (!(variant->spoilers & IMPORTS_FLOAT_FLAGS)
             || imports_are_settled ())
         && (!state->uses_float
             || variant->demand.float_mode == float_mode ());
}

/* Whether the variant that ran last has done the call.  */
__attribute__ ((always_inline)) static inline bool
run_quickly (struct state *state, davit_slot *frame, uint64_t estimate)
{
  const struct variant *variant
      = atomic_load_explicit (&state->quick, memory_order_acquire);
  if (!variant || !trial_is_won (&variant->trials, estimate)
      || !suits_host (state, variant))
    return false;
  struct call call = call_template;
  return call_variant (&call, variant->product.entry, frame) == 0;
}

/* An open gate lets every call through, so the inline test is made here.  */
static struct verdict
dispatch_behind_gate (struct state *state, davit_slot *frame,
                      uint64_t estimate)
{
  struct davit_region *gate = &state->gate;
  if (settings.off)
    return (struct verdict){ .reason = DAVIT_REASON_OFF };
  if (state->bar)
    return (struct verdict){ .reason = state->bar };
  if ((int64_t)estimate < gate->threshold)
    return (struct verdict){ .reason = DAVIT_REASON_TOO_SMALL };
  int64_t credit
      = __atomic_load_n (&gate->credit, __ATOMIC_RELAXED) - (int64_t)estimate;
  if (credit >= 0 && !settings.force)
    {
      __atomic_store_n (&gate->credit, credit, __ATOMIC_RELAXED);
      davit_reason earlier = PEEK (state->tally.reason);
      return (struct verdict){ .reason
                               = earlier ? earlier : DAVIT_REASON_TOO_SMALL };
    }
  if (run_quickly (state, frame, estimate))
    return (struct verdict){ .done = true };
  return dispatch (state, gate, frame, estimate);
}

static struct verdict
run_somewhere (struct state *state, struct davit_region *region,
               davit_slot *frame, uint64_t estimate)
{
  struct verdict verdict = offload (state, frame, estimate);
  if (settings.report)
    report_offload (state, &verdict);
  if (verdict.reason == DAVIT_REASON_COMPILING)
    tune_note_fallback (verdict.reason);
  if (!verdict.done)
    verdict = gate_is_open (region)
                  ? dispatch_behind_gate (state, frame, estimate)
                  : dispatch (state, region, frame, estimate);
  if (settings.report)
    report_call (state, &verdict);
  return verdict;
}

/* Whether the original loops are to be timed.  Reading the clock would swamp
   the smallest, so the report estimates those.  */
static bool
wants_time (struct state *state, const struct verdict *verdict,
            uint64_t estimate)
{
  if (state->cost.guessed || estimate >= SEARCH_WORK)
    return settings.report || state->cost.guessed || !verdict->variant;
  if (settings.report)
    report_time (state, cost_time (&state->cost, estimate));
  return false;
}

static int
launch (struct state *state, struct davit_region *region, davit_slot *frame,
        uint64_t estimate)
{
  if ((settings.off || state->bar) && !gate_is_open (region))
    return DAVIT_RUN_ORIGINAL;
  frame[STATE] = (intptr_t)state;
  if (settings.force_resume && state->info->flags & DAVIT_REGION_RESUMABLE)
    {
      report_call (state, &(struct verdict){ 0 });
      return run_and_finish (frame, ERRAND_TIME, (davit_slot)estimate);
    }
  struct verdict verdict = run_somewhere (state, region, frame, estimate);
  if (verdict.verification)
    return run_and_finish (frame, ERRAND_VERIFY,
                           (intptr_t)verdict.verification);
  if (verdict.trial)
    return run_and_finish (frame, ERRAND_TRIAL, (intptr_t)verdict.trial);
  if (verdict.done)
    return DAVIT_DONE;
  tune_note_fallback (verdict.reason);
  return wants_time (state, &verdict, estimate)
             ? run_and_finish (frame, ERRAND_TIME, (davit_slot)estimate)
             : DAVIT_RUN_ORIGINAL;
}

static void
leave_by_jump (void *unused)
{
  (void)unused;
  process_in_library = false;
}

__attribute__ ((noinline)) static int
launch_slowly (struct davit_region *region, davit_slot *frame,
               uint64_t estimate)
{
  /* The inline test has overdrawn it, and must not do so until it wraps.  */
  __atomic_store_n (&region->credit, 0, __ATOMIC_RELAXED);
  if (process_in_library)
    return DAVIT_RUN_ORIGINAL;
  process_enter ();
  struct status before = process_status;
  struct state *state = __atomic_load_n (&region->state, __ATOMIC_ACQUIRE);
  if (!state)
    {
      struct caller caller = process_come_in ();
      state = attach (region);
      process_go_out (caller);
    }
  struct jump_watch watch;
  jump_watch_arm (&watch, leave_by_jump, NULL);
  if (!state)
    resident_acquire_all ();
  int result
      = state ? launch (state, region, frame, estimate) : DAVIT_RUN_ORIGINAL;
  /* A variant that declined, or was undone, leaves no trace.  */
  if (result != DAVIT_DONE)
    process_status = before;
  process_leave ();
  jump_watch_disarm (&watch);
  return result;
}

EXPORT int
davit_launch (struct davit_region *region, davit_slot *frame, uint64_t work)
{
  struct state *state = __atomic_load_n (&region->state, __ATOMIC_ACQUIRE);
  if (state && !gate_is_open (region) && run_quickly (state, frame, work))
    return DAVIT_DONE;
  return launch_slowly (region, frame, work);
}

int
launch_continuation (struct davit_region *continuation, davit_slot *rest,
                     uint64_t work, davit_slot *frame)
{
  if (launch_slowly (continuation, rest, work) != DAVIT_DONE)
    {
      frame[DAVIT_FRAME_COUNTDOWN] = INT64_MAX;
      return DAVIT_RUN_ORIGINAL;
    }
  ((struct state *)frame[STATE])->tally.resumed_calls++;
  return DAVIT_DONE;
}

static void
finish_verification (struct state *state, struct verification *verification,
                     const davit_slot *frame)
{
  struct caller caller = process_come_in ();
  state->tally.verified++;
  state->tally.differences += !verify_compare (verification, frame);
  verify_free (verification);
  process_go_out (caller);
}

EXPORT void
davit_finish (struct davit_region *region, davit_slot *frame)
{
  int64_t time = now () - frame[START_AND_ERRAND] / ERRANDS;
  enum errand errand = frame[START_AND_ERRAND] % ERRANDS;
  struct state *state = __atomic_load_n (&region->state, __ATOMIC_ACQUIRE);
  if (errand == ERRAND_VERIFY)
    finish_verification (state, (void *)frame[SUBJECT], frame);
  else if (errand == ERRAND_TRIAL)
    trial_record ((void *)frame[SUBJECT], TRIAL_ORIGINAL, time);
  else
    cost_learn (&state->cost, (uint64_t)frame[SUBJECT], time, time);
  if (settings.report && errand != ERRAND_VERIFY)
    report_time (state, time);
}
