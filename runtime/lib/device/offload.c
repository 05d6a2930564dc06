/* Deciding whether a call runs on a GPU, and running it there.
   SPDX-License-Identifier: MIT

   With the caller's device pointers, a call *must* run on a GPU.  By a setting
   or an option it is *preferred* there.  Otherwise the cost model decides.
   When its variant declines, the last two go to the CPU, and the first to a
   variant that uses one thread of the GPU.  */

#include "lib/device/offload.h"

#include <inttypes.h>
#include <stdio.h>

#include "abi/description.h"
#include "lib/device/transaction.h"
#include "lib/host.h"
#include "lib/imports.h"
#include "lib/lookup.h"
#include "lib/machine.h"
#include "lib/mappings.h"
#include "lib/process.h"
#include "lib/settings.h"

_Thread_local const struct offload_hints *offload_hints;

enum
{
  /* As the CPU's cost model counts.  */
  WORK_A_NANOSECOND = 8
};

/* A call, and what is known of its data.  */
struct candidate
{
  struct request request;
  struct transaction_options options;
  struct resident_survey residents;
  bool has_device_pointers, has_managed_pointers;
};

static const struct davit_region_info *
info_of (const struct candidate *call)
{
  return call->options.info;
}

static _Noreturn void
give_up (const struct candidate *call, const char *trouble,
         davit_reason reason)
{
  const struct davit_region_info *info = info_of (call);
  char what[DRIVER_ERROR_BYTES];
  snprintf (what, sizeof what, "%s:%" PRIu32 ": %s: %s",
            davit_description_text (info, info->file), info->line,
            davit_description_text (info, info->kernel), trouble);
  driver_give_up (what, reason);
}

static void
find_device_pointers (struct candidate *call)
{
  const struct davit_region_info *info = info_of (call);
  const struct davit_slot_info *slots = davit_description_slots (info);
  struct allocation memory;
  for (uint32_t i = 0; i < info->slot_count && !call->has_device_pointers; i++)
    if (davit_slot_is_array (&slots[i]) && call->request.frame[i]
        && driver.find_allocation ((uintptr_t)call->request.frame[i], &memory))
      {
        call->has_managed_pointers |= memory.is_managed;
        call->has_device_pointers = !memory.is_managed;
        if (settings.allows_gpu)
          call->options.gpu = gpu_open (memory.ordinal);
      }
}

static void
acquire_residents (const struct candidate *call)
{
  if (!offload_hints && !call->residents.reaches_any)
    return;
  struct caller caller = process_come_in ();
  if (offload_hints)
    offload_hints->acquire (offload_hints);
  else
    resident_acquire (info_of (call), call->request.frame);
  process_go_out (caller);
}

/* Running.  */

static struct outcome
run_variant (struct candidate *call, const struct variant *variant)
{
  /* The driver's own arithmetic is not to trap.  */
  uint32_t mode = float_mode ();
  if (mode)
    set_float_mode (0);
  /* A handler that jumped out would leave the arrays half copied.  */
  signal_set deferred = signals_block (signals_handled ());
  struct outcome outcome = transact (&call->options, variant->product.entry);
  if (mode)
    set_float_mode (mode);
  signals_unblock (deferred);
  if (outcome.has_lost_data)
    give_up (call, "it stopped half-way through data that only the GPU has",
             outcome.failure);
  call->has_device_pointers |= outcome.met_device_pointers;
  const struct comparison *comparison = call->options.comparison;
  if (comparison && outcome.nanoseconds)
    cost_model_learn_gpu (comparison,
                          outcome.nanoseconds
                              + (outcome.failure ? comparison->cpu_time : 0));
  return outcome;
}

static struct verdict
run (struct candidate *call, struct variant *variant)
{
  struct verification *verification
      = settings.verify && !call->has_device_pointers
            ? verify_begin (info_of (call))
            : NULL;
  call->options.verification = verification;
  struct whereabouts outer
      = sampler_move ((struct whereabouts){ &variant->samples, NULL, true });
  struct outcome outcome = run_variant (call, variant);
  sampler_move (outer);
  if (outcome.was_refused)
    variant->is_refused = true;
  struct verdict verdict = { .reason = outcome.failure, .variant = variant };
  if (!outcome.failure)
    {
      verdict.done = verdict.on_gpu = true;
      verdict.reason = outcome.note ? outcome.note : variant->product.reason;
      verdict.nanoseconds = outcome.nanoseconds;
    }
  if (verification && verdict.done && !call->has_device_pointers
      && !call->has_managed_pointers
      && verify_undo (verification, call->request.frame))
    verdict.verification = verification;
  else if (verification)
    verify_free (verification);
  return verdict;
}

static struct verdict
choose_and_run (struct candidate *call)
{
  struct answer answer = lookup_variant (&call->request);
  if (!answer.variant || !answer.variant->product.entry)
    return (struct verdict){ .reason = answer.reason,
                             .variant = answer.variant };
  if (answer.variant->is_refused && !call->options.is_required)
    return (struct verdict){ .reason = DAVIT_REASON_GPU_FAILED,
                             .variant = answer.variant };
  return run (call, answer.variant);
}

/* Arrays that do not fit together on the device can go by way of the host.  */
static bool
go_through_host (struct candidate *call, davit_reason reason)
{
  if (reason != DAVIT_REASON_GPU_SCATTERED || call->options.ignores_residents
      || !resident_any ())
    return false;
  if (offload_hints)
    offload_hints->acquire (offload_hints);
  else
    resident_acquire_all ();
  call->options.ignores_residents = true;
  if (!call->has_device_pointers)
    call->options.gpu = NULL;
  return true;
}

static struct verdict
attempt (struct candidate *call)
{
  struct verdict verdict;
  do
    verdict = choose_and_run (call);
  while (!verdict.done
         && (lookup_change_demand (&call->request, verdict.reason,
                                   verdict.variant)
             || go_through_host (call, verdict.reason)));
  return verdict;
}

/* Choosing.  */

/* Why the settings or the caller's state keep the call from the GPU.  */
static davit_reason
objection (const struct candidate *call)
{
  const struct state *state = call->request.state;
  uint32_t mode = state->uses_float ? float_mode () : 0;
  if (!settings.allows_gpu || state->info->flags & DAVIT_REGION_CPU_ONLY)
    return DAVIT_REASON_GPU_OFF;
  if (state->bar
      && (!call->has_device_pointers || state->bar == DAVIT_REASON_UNKNOWN_IR))
    return state->bar;
  if (mode & ~FLOAT_MODE_FLUSH)
    return DAVIT_REASON_FLOAT_MODE;
  /* -ffast-math flushes, and such a program may have no choice.  */
  if (mode
      && !(call->has_device_pointers
           && info_of (call)->flags & DAVIT_REGION_RELAXED))
    return DAVIT_REASON_GPU_FLUSH;
  if (state->keeps_flags && !call->has_device_pointers
      && imports_find () & IMPORTS_FLOAT_FLAGS)
    return DAVIT_REASON_GPU_FLAGS;
  return DAVIT_REASON_NONE;
}

/* The call waits for its compiles, whatever its size.  */
static struct verdict
run_required (struct candidate *call)
{
  struct cost urgent = { .urgent = true };
  call->request.cost = &urgent;
  call->options.is_required = true;
  call->options.comparison = NULL;
  struct verdict verdict = { .reason = objection (call) };
  bool may_run = !verdict.reason;
  if (may_run)
    verdict = attempt (call);
  /* One thread would fare no better with data that is in the wrong place.  */
  may_run &= verdict.reason != DAVIT_REASON_GPU_SCATTERED
             && verdict.reason != DAVIT_REASON_GPU_FOREIGN;
  if (may_run && !verdict.done && call->has_device_pointers)
    {
      call->request.demand.flags
          = DAVIT_SIGNATURE_GPU | DAVIT_SIGNATURE_SERIAL;
      davit_reason why = verdict.reason;
      verdict = attempt (call);
      if (verdict.done)
        verdict.reason = why;
    }
  if (!verdict.done && call->has_device_pointers)
    give_up (call, "its data is on a GPU, but it cannot run there",
             verdict.reason);
  call->request.cost = NULL;
  return verdict;
}

static bool
is_preferred (const struct candidate *call)
{
  return settings.prefers_gpu || offload_hints || call->has_managed_pointers
         || info_of (call)->flags & DAVIT_REGION_PREFERS_GPU;
}

static struct comparison
begin_comparison (const struct candidate *call)
{
  struct state *state = call->request.state;
  bool repeatable = state->cost.repeatable;
  return cost_model_begin (&state->gpu_record, repeatable,
                           call->request.estimate, call->residents.reaches_any,
                           repeatable ? call->residents.bytes
                                      : call->residents.moving);
}

/* Why the GPU is not worth a try, if it is not.  It may fill in COMPARISON. */
static davit_reason
screen (struct candidate *call, struct comparison *comparison)
{
  struct request *request = &call->request;
  bool is_placed = call->residents.reaches_any || call->has_managed_pointers;
  if (settings.force)
    return is_preferred (call) || is_placed ? DAVIT_REASON_NONE
                                            : DAVIT_REASON_GPU_OFF;
  if (request->estimate < THREAD_GRAIN && !is_placed && !offload_hints)
    return DAVIT_REASON_TOO_SMALL;
  *comparison = begin_comparison (call);
  /* What the CPU would lose counts towards a compile.  */
  uint64_t loss = (uint64_t)comparison->cpu_time * WORK_A_NANOSECOND;
  if (!is_preferred (call) || loss > request->estimate)
    request->estimate = loss;
  if (is_preferred (call))
    return DAVIT_REASON_NONE;
  call->options.comparison = comparison;
  return cost_model_screen (comparison);
}

/* Why the state of the program keeps a call from the GPU.  */
static davit_reason
host_objection (const struct candidate *call)
{
  /* The driver takes gigabytes of addresses.  */
  davit_reason reason = host_forbids_libc ();
  if (!reason && call->options.comparison && host_spare_bytes () != SIZE_MAX
      && !driver_is_running ())
    reason = DAVIT_REASON_NO_RESOURCES;
  if (!reason)
    reason = host_forbids_helpers ();
  if (!reason)
    reason = mappings_forbid (
        info_of (call), call->request.frame,
        cost_time (call->request.cost, call->request.estimate));
  return reason;
}

/* A program that uses the driver may mean to start it only in its children,
   so the cost model leaves the start to it.  */
static davit_reason
obstacle_to_cost_model (void)
{
  davit_reason reason = driver_obstacle ();
  if (!reason && driver_is_shared () && !driver_is_running ())
    reason = DAVIT_REASON_GPU_SHARED;
  return reason;
}

static struct verdict
run_optional (struct candidate *call)
{
  struct comparison comparison;
  davit_reason reason = objection (call);
  if (!reason)
    reason = driver_known_obstacle ();
  if (!reason)
    reason = screen (call, &comparison);
  if (!reason)
    reason = host_objection (call);
  if (!reason)
    reason = call->options.comparison ? obstacle_to_cost_model ()
                                      : driver_obstacle ();
  struct verdict verdict
      = reason ? (struct verdict){ .reason = reason } : attempt (call);
  call->options.comparison = NULL;
  return verdict;
}

static struct verdict
decide (struct candidate *call)
{
  const struct davit_region_info *info = info_of (call);
  call->options.takes_device_pointers
      = (davit_takes_device_pointers (info)
         || (offload_hints && offload_hints->has_device_pointers))
        && driver_is_running ();
  if (call->options.takes_device_pointers)
    find_device_pointers (call);
  if (resident_any ())
    call->residents = resident_survey (info, call->request.frame);
  if (settings.verify)
    {
      acquire_residents (call);
      call->options.ignores_residents = true;
    }
  /* Only running the variant can find device pointers that lie in memory.  */
  bool may_hide_some = call->options.takes_device_pointers
                       && info->flags & DAVIT_REGION_INDIRECT;
  struct verdict verdict = call->has_device_pointers || may_hide_some
                               ? run_required (call)
                               : run_optional (call);
  if (!verdict.done && call->has_device_pointers)
    verdict = run_required (call);
  if (!verdict.done)
    acquire_residents (call);
  return verdict;
}

/* Most calls that get this far are small, and are soon dealt with.  */
static bool
is_plainly_small (const struct state *state, uint64_t work)
{
  return work < THREAD_GRAIN && !settings.force && !offload_hints
         && !resident_any ()
         && !(davit_takes_device_pointers (state->info)
              && driver_is_running ());
}

struct verdict
offload (struct state *state, davit_slot *frame, uint64_t estimate)
{
  uint64_t work = cost_work (&state->cost, estimate);
  if (is_plainly_small (state, work))
    return (struct verdict){ .reason = DAVIT_REASON_TOO_SMALL };
  struct demand demand = { .flags = DAVIT_SIGNATURE_GPU,
                           .shape = davit_frame_shape (state->info, frame) };
  struct candidate call
      = { .request = { state, &state->gpu_cost, frame, work, demand },
          .options = { .info = state->info, .frame = frame } };
  /* The loops have no cancellation point, but the driver has.  */
  int cancel_state;
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  struct verdict verdict = decide (&call);
  pthread_setcancelstate (cancel_state, NULL);
  return verdict;
}

bool
offload_is_on_device (const void *address)
{
  struct allocation memory;
  return resident_holds (address)
         || (driver_is_running ()
             && driver.find_allocation ((uintptr_t)address, &memory));
}

bool
offload_pays (uint64_t work, uint64_t launches, size_t bytes)
{
  settings_read ();
  if (!settings.allows_gpu || driver_known_obstacle ())
    return false;
  if (settings.prefers_gpu)
    return (settings.force || work >= THREAD_GRAIN) && !driver_obstacle ();
  return !settings.force && cost_model_accepts_once (work, launches, bytes)
         && !obstacle_to_cost_model ();
}
