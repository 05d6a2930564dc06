/* The call that the plugin puts ahead of a region.
   SPDX-License-Identifier: MIT

   A call takes one of three paths.  The inline test keeps most of those that
   would gain nothing away from here.  A small call tries the variant that ran
   last, which checks its own signature.  All others are offered to the GPU,
   and then dispatched on the CPU.  */

#include "lib/launch.h"

#include "abi/description.h"
#include "lib/call.h"
#include "lib/device/device.h"
#include "lib/export.h"
#include "lib/gate.h"
#include "lib/hints.h"
#include "lib/host.h"
#include "lib/imports.h"
#include "lib/link.h"
#include "lib/machine.h"
#include "lib/original.h"
#include "lib/process.h"
#include "lib/report.h"
#include "lib/settings.h"
#include "lib/tally.h"
#include "lib/tune.h"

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
  struct state *state = state_for (region->info, built_ins_of (region));
  if (!state || gate_attach (region, state))
    return state;
  tally_call (state, &(struct verdict){ .reason = DAVIT_REASON_NO_RESOURCES },
              1);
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

/* The variant in QUICK, if a call may run it unasked; else null.  */
__attribute__ ((always_inline)) static inline struct variant *
quick_variant (const struct state *state, struct variant *_Atomic *quick,
               uint64_t estimate)
{
  struct variant *variant = atomic_load_explicit (quick, memory_order_acquire);
  return variant && PEEK (variant->quick_sizes) >> size_class (estimate) & 1
                 && suits_host (state, variant)
             ? variant
             : NULL;
}

/* Whether the variant that ran last has done the call.  */
__attribute__ ((always_inline)) static inline bool
run_quickly (struct state *state, davit_slot *frame, uint64_t estimate)
{
  const struct variant *variant
      = quick_variant (state, &state->quick, estimate);
  if (!variant)
    return false;
  struct call call = call_template;
  return call_variant (&call, variant->product.entry, frame) == 0;
}

/* The same for a report.  */
static bool
run_quickly_and_count (struct state *state, davit_slot *frame,
                       uint64_t estimate)
{
  struct variant *variant
      = quick_variant (state, &state->tally.quick, estimate);
  if (!variant || resident_any () || davit_takes_device_pointers (state->info))
    return false;
  struct call call = call_template;
  struct whereabouts outer = sampler_move (
      (struct whereabouts){ &variant->samples, &call.host, false });
  bool is_done = call_variant (&call, variant->product.entry, frame) == 0;
  sampler_move (outer);
  if (is_done)
    tally_quick (state, variant, estimate);
  return is_done;
}

/* Whether the calls that the inline test would keep away come here too.  */
static bool
sees_all_calls (const struct davit_region *region)
{
  return settings.report || gate_is_open (region);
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
  if (PEEK (state->leaves_early))
    return (struct verdict){ .reason = DAVIT_REASON_UNCOUNTED };
  if ((int64_t)estimate < cost_threshold (&state->cost))
    return (struct verdict){ .reason = DAVIT_REASON_TOO_SMALL };
  int64_t credit
      = __atomic_load_n (&gate->credit, __ATOMIC_RELAXED) - (int64_t)estimate;
  if ((int64_t)estimate < gate_threshold (gate)
      || (credit >= 0 && !settings.force))
    {
      __atomic_store_n (&gate->credit, credit < 0 ? 0 : credit,
                        __ATOMIC_RELAXED);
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
    tally_offload (state, &verdict);
  if (verdict.reason == DAVIT_REASON_COMPILING)
    tune_note_fallback (verdict.reason);
  if (!verdict.done)
    verdict = sees_all_calls (region)
                  ? dispatch_behind_gate (state, frame, estimate)
                  : dispatch (state, region, frame, estimate);
  if (settings.report)
    tally_call (state, &verdict, estimate);
  return verdict;
}

/* Reading the clock would swamp the smallest calls, so the report estimates
   those.  */
static enum errand
errand_for_report (struct state *state, uint64_t estimate)
{
  if (state->cost.guessed || estimate >= SEARCH_WORK)
    return ERRAND_REPORT;
  tally_original (state, cost_time (&state->cost, estimate));
  return ERRAND_NONE;
}

static struct verdict
launch_region (struct state *state, struct davit_region *region,
               davit_slot *frame, uint64_t estimate)
{
  if ((settings.off || state->bar) && !sees_all_calls (region))
    return (struct verdict){ 0 };
  if (settings.force_resume && state->info->flags & DAVIT_REGION_RESUMABLE
      && !settings.off && !state->bar && !resident_any ()
      && !davit_takes_device_pointers (state->info))
    {
      tally_call (state, &(struct verdict){ 0 }, estimate);
      return (struct verdict){ .errand = ERRAND_HEAT };
    }
  struct verdict verdict = run_somewhere (state, region, frame, estimate);
  tune_note_fallback (verdict.reason);
  if (verdict.verification)
    verdict.errand = ERRAND_VERIFY;
  else if (settings.report && !verdict.done && !verdict.errand)
    verdict.errand = errand_for_report (state, estimate);
  if (settings.report && !verdict.done
      && (cost_work (&state->cost, estimate) < THREAD_GRAIN
          || PEEK (state->leaves_early)))
    tally_lend (region, state, estimate);
  return verdict;
}

/* The original loops go on after it, with their arrays on the host.  */
static struct verdict
launch_continuation (struct state *state, davit_slot *frame, uint64_t estimate)
{
  if (state->bar)
    return (struct verdict){ .reason = state->bar };
  struct verdict verdict = dispatch (state, &state->gate, frame, estimate);
  if (settings.report && verdict.done)
    tally_call (state, &verdict, estimate);
  return verdict;
}

struct state *
launch_find_state (struct davit_region *region)
{
  struct state *state = __atomic_load_n (&region->state, __ATOMIC_ACQUIRE);
  if (state)
    return state;
  struct caller caller = process_come_in ();
  state = attach (region);
  process_go_out (caller);
  return state;
}

/* Only a linked region can have a variant.  Its callees may know of resident
   arrays, so those stay where they are.  */
static struct verdict
launch_linked (struct state *unlinked, struct davit_region *region,
               davit_slot *frame, uint64_t estimate)
{
  frame[unlinked->info->links_slot] = 0;
  if (settings.off || unlinked->bar)
    return launch_region (unlinked, region, frame, estimate);
  if (estimate >= UINT64_C (4) * SEARCH_WORK || settings.force)
    hints_complete (unlinked->info, frame);
  struct state *state
      = resident_any () ? unlinked : link_call (unlinked, frame);
  if (state == unlinked)
    {
      struct verdict verdict = { .reason = DAVIT_REASON_UNKNOWN_CALL };
      gate_set_credit (region, INT64_C (64) * SEARCH_WORK);
      tally_call (state, &verdict, estimate);
      if (settings.report)
        tally_lend (region, state, estimate);
      return verdict;
    }
  if (settings.report
          ? run_quickly_and_count (state, frame, estimate)
          : !gate_is_open (region) && run_quickly (state, frame, estimate))
    return (struct verdict){ .done = true };
  return launch_region (state, region, frame, estimate);
}

struct verdict
launch (struct davit_region *region, davit_slot *frame, uint64_t estimate)
{
  struct jump_watch jumps;
  process_begin_visit (&jumps);
  struct status before = process_status;
  struct state *state = launch_find_state (region);
  struct verdict verdict = { 0 };
  if (settings.report)
    sampler_enrol ();
  if (!state)
    resident_acquire_all ();
  else if (state->info->flags & DAVIT_REGION_CONTINUES)
    verdict = launch_continuation (state, frame, estimate);
  else if (needs_linking (state->info))
    verdict = launch_linked (state, region, frame, estimate);
  else
    verdict = launch_region (state, region, frame, estimate);
  /* A variant that declined, or was undone, leaves no trace.  */
  if (!verdict.done || verdict.verification)
    process_status = before;
  process_end_visit (&jumps);
  return verdict;
}

__attribute__ ((noinline)) static int
launch_slowly (struct davit_region *region, davit_slot *frame,
               uint64_t estimate)
{
  struct state *state = __atomic_load_n (&region->state, __ATOMIC_ACQUIRE);
  bool is_counted = state && settings.report;
  if (is_counted && run_quickly_and_count (state, frame, estimate))
    return DAVIT_DONE;
  if (is_counted)
    tally_collect (region);
  gate_set_credit (region, 0);
  if (process_in_library)
    return DAVIT_RUN_ORIGINAL;
  struct verdict verdict = launch (region, frame, estimate);
  if (settings.report)
    report_keep_up ();
  if (!verdict.errand)
    return verdict.done ? DAVIT_DONE : DAVIT_RUN_ORIGINAL;
  original_begin (region, frame, estimate, &verdict);
  return DAVIT_RUN_AND_FINISH;
}

EXPORT int
davit_launch (struct davit_region *region, davit_slot *frame, uint64_t work)
{
  struct state *state = __atomic_load_n (&region->state, __ATOMIC_ACQUIRE);
  work = davit_work_of (work);
  if (state && !gate_is_open (region) && run_quickly (state, frame, work))
    return DAVIT_DONE;
  return launch_slowly (region, frame, work);
}
