/* Deciding whether a call runs on a GPU, and running it there.
   SPDX-License-Identifier: MIT

   A call has one of three claims to a GPU.  With the caller's device pointers
   it *must* run there; by a setting or an option it is *preferred* there; and
   otherwise it is *weighed*.  When its variant declines, the last two go to
   the CPU, and the first to a variant that uses one thread of the GPU.  */

#include "lib/device/offload.h"

#include <inttypes.h>
#include <stdio.h>

#include "abi/description.h"
#include "lib/device/transaction.h"
#include "lib/host.h"
#include "lib/machine.h"
#include "lib/mappings.h"
#include "lib/process.h"
#include "lib/settings.h"
#include "lib/variants.h"

_Thread_local const struct offload_guide *offload_guide;

enum
{
  /* As the CPU's cost model counts.  */
  WORK_A_NANOSECOND = 8
};

/* A call, and what is known of its data.  */
struct bid
{
  struct request request;
  struct terms terms;
  struct resident_survey residents;
  bool has_device_pointers, has_managed_pointers;
};

static const struct davit_region_info *
info_of (const struct bid *bid)
{
  return bid->terms.info;
}

static _Noreturn void
give_up (const struct bid *bid, const char *trouble, davit_reason reason)
{
  const struct davit_region_info *info = info_of (bid);
  char what[DRIVER_ERROR_BYTES];
  snprintf (what, sizeof what, "%s:%" PRIu32 ": %s: %s",
            davit_description_text (info, info->file), info->line,
            davit_description_text (info, info->kernel), trouble);
  driver_give_up (what, reason);
}

static void
find_device_pointers (struct bid *bid)
{
  const struct davit_region_info *info = info_of (bid);
  const struct davit_slot_info *slots = davit_description_slots (info);
  struct allocation memory;
  for (uint32_t i = 0; i < info->slot_count && !bid->has_device_pointers; i++)
    if (davit_slot_is_array (&slots[i]) && bid->request.frame[i]
        && driver.find_allocation ((uintptr_t)bid->request.frame[i], &memory))
      {
        bid->has_managed_pointers |= memory.is_managed;
        bid->has_device_pointers = !memory.is_managed;
        if (settings.allows_cuda)
          bid->terms.gpu = gpu_open (memory.ordinal);
      }
}

static void
lend_residents (const struct bid *bid)
{
  if (!offload_guide && !bid->residents.reaches_any)
    return;
  struct caller caller = process_come_in ();
  if (offload_guide)
    offload_guide->lend (offload_guide);
  else
    resident_lend (info_of (bid), bid->request.frame);
  process_go_out (caller);
}

/* Running.  */

static struct outcome
run_variant (struct bid *bid, const struct variant *variant)
{
  /* The driver's own arithmetic is not to trap.  */
  uint32_t mode = float_mode ();
  if (mode)
    set_float_mode (0);
  /* A handler that jumped out would leave the arrays half copied.  */
  signal_set deferred = signals_block (signals_handled ());
  struct outcome outcome = transact (&bid->terms, variant->product.entry);
  if (mode)
    set_float_mode (mode);
  signals_unblock (deferred);
  if (outcome.is_ruinous)
    give_up (bid, "it stopped half-way through data that only the GPU has",
             outcome.failure);
  bid->has_device_pointers |= outcome.met_device_pointers;
  const struct scales *scales = bid->terms.scales;
  if (scales && outcome.nanoseconds)
    weigh_learn_gpu (scales, outcome.nanoseconds
                                 + (outcome.failure ? scales->cpu_time : 0));
  return outcome;
}

static struct verdict
run (struct bid *bid, struct variant *variant)
{
  struct verification *verification
      = settings.verify && !bid->has_device_pointers
            ? verify_begin (info_of (bid))
            : NULL;
  bid->terms.verification = verification;
  struct outcome outcome = run_variant (bid, variant);
  struct verdict verdict = { .reason = outcome.failure, .variant = variant };
  if (!outcome.failure)
    {
      verdict.done = verdict.on_gpu = true;
      verdict.reason = outcome.note ? outcome.note : variant->product.reason;
      verdict.nanoseconds = outcome.nanoseconds;
    }
  if (verification && verdict.done && !bid->has_device_pointers
      && !bid->has_managed_pointers
      && verify_undo (verification, bid->request.frame))
    verdict.verification = verification;
  else if (verification)
    verify_free (verification);
  return verdict;
}

static struct verdict
choose_and_run (struct bid *bid)
{
  struct answer answer = variants_choose (&bid->request);
  if (!answer.variant || !answer.variant->product.entry)
    return (struct verdict){ .reason = answer.reason,
                             .variant = answer.variant };
  return run (bid, answer.variant);
}

/* Arrays that do not fit together on the device can go by way of the host.  */
static bool
go_through_host (struct bid *bid, davit_reason reason)
{
  if (reason != DAVIT_REASON_GPU_SCATTERED || bid->terms.ignores_residents
      || !resident_any ())
    return false;
  if (offload_guide)
    offload_guide->lend (offload_guide);
  else
    resident_lend_all ();
  bid->terms.ignores_residents = true;
  if (!bid->has_device_pointers)
    bid->terms.gpu = NULL;
  return true;
}

static struct verdict
attempt (struct bid *bid)
{
  struct verdict verdict;
  do
    verdict = choose_and_run (bid);
  while (!verdict.done
         && (variants_change_demand (&bid->request, verdict.reason,
                                     verdict.variant)
             || go_through_host (bid, verdict.reason)));
  return verdict;
}

/* The three claims.  */

/* Why the settings or the caller's state keep the call from the GPU.  */
static davit_reason
objection (const struct bid *bid)
{
  const struct state *state = bid->request.state;
  uint32_t mode = state->uses_float ? float_mode () : 0;
  if (!settings.allows_cuda || state->info->flags & DAVIT_REGION_CPU_ONLY)
    return DAVIT_REASON_GPU_OFF;
  if (state->bar
      && (!bid->has_device_pointers || state->bar == DAVIT_REASON_UNKNOWN_IR))
    return state->bar;
  if (mode & ~FLOAT_MODE_FLUSH)
    return DAVIT_REASON_FLOAT_MODE;
  /* -ffast-math flushes, and such a program may have no choice.  */
  if (mode
      && !(bid->has_device_pointers
           && info_of (bid)->flags & DAVIT_REGION_RELAXED))
    return DAVIT_REASON_GPU_FLUSH;
  if (state->keeps_flags && !bid->has_device_pointers
      && imports_find () & IMPORTS_FLOAT_FLAGS)
    return DAVIT_REASON_GPU_FLAGS;
  return DAVIT_REASON_NONE;
}

/* The call waits for its compiles, whatever its size.  */
static struct verdict
insist (struct bid *bid)
{
  struct cost urgent = { .urgent = true };
  bid->request.cost = &urgent;
  bid->terms.scales = NULL;
  struct verdict verdict = { .reason = objection (bid) };
  bool may_run = !verdict.reason;
  if (may_run)
    verdict = attempt (bid);
  /* One thread would fare no better with data that is in the wrong place.  */
  may_run &= verdict.reason != DAVIT_REASON_GPU_SCATTERED
             && verdict.reason != DAVIT_REASON_GPU_FOREIGN;
  if (may_run && !verdict.done && bid->has_device_pointers)
    {
      bid->request.demand.flags
          = DAVIT_SIGNATURE_CUDA | DAVIT_SIGNATURE_SERIAL;
      davit_reason why = verdict.reason;
      verdict = attempt (bid);
      if (verdict.done)
        verdict.reason = why;
    }
  if (!verdict.done && bid->has_device_pointers)
    give_up (bid, "its data is on a GPU, but it cannot run there",
             verdict.reason);
  bid->request.cost = NULL;
  return verdict;
}

static bool
is_preferred (const struct bid *bid)
{
  return settings.prefers_cuda || offload_guide || bid->has_managed_pointers
         || info_of (bid)->flags & DAVIT_REGION_PREFERS_CUDA;
}

static struct scales
put_on_scales (const struct bid *bid)
{
  struct state *state = bid->request.state;
  bool repeatable = state->cost.repeatable;
  return weigh_call (&state->gpu_record, repeatable, bid->request.estimate,
                     bid->residents.reaches_any,
                     repeatable ? bid->residents.bytes
                                : bid->residents.moving);
}

/* Why the call has no claim, if it has none.  It may fill in SCALES.  */
static davit_reason
find_claim (struct bid *bid, struct scales *scales)
{
  struct request *request = &bid->request;
  bool is_placed = bid->residents.reaches_any || bid->has_managed_pointers;
  if (settings.force)
    return is_preferred (bid) || is_placed ? DAVIT_REASON_NONE
                                           : DAVIT_REASON_GPU_OFF;
  if (request->estimate < THREAD_GRAIN && !is_placed && !offload_guide)
    return DAVIT_REASON_TOO_SMALL;
  *scales = put_on_scales (bid);
  /* What the CPU would lose is the heat that earns a compile.  */
  uint64_t loss = (uint64_t)scales->cpu_time * WORK_A_NANOSECOND;
  if (!is_preferred (bid) || loss > request->estimate)
    request->estimate = loss;
  if (is_preferred (bid))
    return DAVIT_REASON_NONE;
  bid->terms.scales = scales;
  return weigh_roughly (scales);
}

/* Why the state of the program keeps a call that has a claim from the GPU.  */
static davit_reason
host_objection (const struct bid *bid)
{
  /* The driver takes gigabytes of addresses.  */
  davit_reason reason = host_forbids_libc ();
  if (!reason && bid->terms.scales && host_spare_bytes () != SIZE_MAX
      && !driver_is_running ())
    reason = DAVIT_REASON_NO_RESOURCES;
  if (!reason)
    reason = host_forbids_helpers ();
  if (!reason)
    reason = mappings_forbid (
        info_of (bid), bid->request.frame,
        cost_time (bid->request.cost, bid->request.estimate));
  return reason;
}

static struct verdict
offer (struct bid *bid)
{
  struct scales scales;
  davit_reason reason = objection (bid);
  if (!reason)
    reason = driver_known_obstacle ();
  if (!reason)
    reason = find_claim (bid, &scales);
  if (!reason)
    reason = host_objection (bid);
  if (!reason)
    reason = driver_obstacle ();
  struct verdict verdict
      = reason ? (struct verdict){ .reason = reason } : attempt (bid);
  bid->terms.scales = NULL;
  return verdict;
}

static struct verdict
decide (struct bid *bid)
{
  const struct davit_region_info *info = info_of (bid);
  bid->terms.takes_device_pointers
      = (davit_takes_device_pointers (info)
         || (offload_guide && offload_guide->has_device_pointers))
        && driver_is_running ();
  if (bid->terms.takes_device_pointers)
    find_device_pointers (bid);
  if (resident_any ())
    bid->residents = resident_survey (info, bid->request.frame);
  if (settings.verify)
    {
      lend_residents (bid);
      bid->terms.ignores_residents = true;
    }
  /* Only running the variant can find device pointers that lie in memory.  */
  bool may_hide_some = bid->terms.takes_device_pointers
                       && info->flags & DAVIT_REGION_INDIRECT;
  struct verdict verdict
      = bid->has_device_pointers || may_hide_some ? insist (bid) : offer (bid);
  if (!verdict.done && bid->has_device_pointers)
    verdict = insist (bid);
  if (!verdict.done)
    lend_residents (bid);
  return verdict;
}

/* Most calls that get this far are small, and are soon dealt with.  */
static bool
is_plainly_small (const struct state *state, uint64_t work)
{
  return work < THREAD_GRAIN && !settings.force && !offload_guide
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
  struct demand demand = { .flags = DAVIT_SIGNATURE_CUDA,
                           .shape = davit_frame_shape (state->info, frame) };
  struct bid bid
      = { .request = { state, &state->gpu_cost, frame, work, demand },
          .terms = { .info = state->info, .frame = frame } };
  /* The loops have no cancellation point, but the driver has.  */
  int cancel_state;
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  struct verdict verdict = decide (&bid);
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
  if (!settings.allows_cuda || driver_known_obstacle ())
    return false;
  bool pays = settings.prefers_cuda
                  ? settings.force || work >= THREAD_GRAIN
                  : !settings.force && weigh_once (work, launches, bytes);
  return pays && !driver_obstacle ();
}
