/* The table of the regions that have been called.
   SPDX-License-Identifier: MIT  */

#include "lib/state.h"

#include <string.h>
#include <sys/auxv.h>

#include "abi/description.h"
#include "lib/host.h"
#include "lib/keep.h"
#include "lib/process.h"

static struct state *by_hash[UINT8_MAX + 1];
static struct state *_Atomic first;
static struct state *_Atomic *end = &first;

/* Among the pointers that it does not go through may be a function's.  */
static bool
may_make_calls (const struct davit_region_info *info)
{
  const struct davit_slot_info *slots = davit_description_slots (info);
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (slots[i].kind == DAVIT_SLOT_INPUT
        && slots[i].value_class == DAVIT_VALUE_POINTER
        && !davit_slot_is_array (&slots[i]))
      return true;
  return false;
}

static struct state *
new_state (const struct davit_region_info *info, struct built_ins built_ins,
           davit_reason forbidden)
{
  struct state *state = keep_bytes (sizeof *state + info->size);
  if (!state)
    return NULL;
  state->info = memcpy (state + 1, info, info->size);
  state->built_ins = built_ins;
  state->uses_float = info->flags & DAVIT_REGION_USES_FLOAT;
  state->keeps_flags
      = state->uses_float && !(info->flags & DAVIT_REGION_RELAXED);
  state->is_bounded
      = !(info->flags & DAVIT_REGION_WORK_GUESSED) && !may_make_calls (info);
  if (info->version != DAVIT_REGION_VERSION)
    state->bar = DAVIT_REASON_UNKNOWN_IR;
  else if (info->flags & DAVIT_REGION_INSTRUMENTED)
    state->bar = DAVIT_REASON_CHECKED;
  else if (forbidden)
    state->bar = getauxval (AT_BASE) ? forbidden : DAVIT_REASON_STATIC;
  cost_start (&state->cost, info);
  state->gpu_cost.repeatable = state->cost.repeatable;
  state->gate.threshold
      = state->bar ? INT64_MAX : cost_threshold (&state->cost);

  state->same_hash = by_hash[info->hash[0]];
  by_hash[info->hash[0]] = state;
  *end = state;
  end = &state->next;
  return state;
}

struct state *
state_for (const struct davit_region_info *info, struct built_ins built_ins)
{
  davit_reason forbidden = host_forbids_all ();
  process_lock ();
  struct state *state = by_hash[info->hash[0]];
  while (state
         && (state->built_ins.own != built_ins.own
             || state->built_ins.digest != built_ins.digest
             || state->info->size != info->size
             || memcmp (state->info, info, info->size) != 0))
    state = state->same_hash;
  if (!state)
    state = new_state (info, built_ins, forbidden);
  process_unlock ();
  return state;
}

struct state *
state_first (void)
{
  return first;
}
