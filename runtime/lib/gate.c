/* The inline tests in front of the regions.
   SPDX-License-Identifier: MIT

   While an array is resident, no call may run without the library knowing.  So
   the first entry opens every gate, and the last exit closes them again.  A
   region's object may have been unloaded by then, without notice; the loader
   tells which are left, and keeps them while it does.  */

#include "lib/gate.h"

#include <link.h>
#include <pthread.h>

#include "abi/description.h"
#include "lib/device/device.h"
#include "lib/keep.h"
#include "lib/process.h"
#include "lib/settings.h"
#include "lib/span.h"

/* A region that has had a state.  It may be gone.  */
struct gate
{
  struct davit_region *region;
  struct gate *next;
};

static bool all_are_open; /* Under the process lock.  */

static atomic_int keepers;

/* Refreshes take turns, and none returns before the gates are right.  */
static pthread_mutex_t refreshing = PTHREAD_MUTEX_INITIALIZER;

/* For a report, even the smallest calls are to use up credit; but threads
   would fight over that.  */
static void
set_threshold (struct davit_region *region, const struct state *state)
{
  int64_t threshold = gate_threshold (&state->gate);
  if (all_are_open || davit_takes_device_pointers (state->info)
      || (settings.report && !state->accepts_credit))
    threshold = DAVIT_ALWAYS_LAUNCH;
  else if (settings.report && sampler_threads () <= 1)
    threshold = 0;
  __atomic_store_n (&region->threshold, threshold, __ATOMIC_RELAXED);
}

bool
gate_accept_credit (struct state *state, struct davit_region *region)
{
  if (!gate_is_open (region))
    return true;
  if (resident_any () || davit_takes_device_pointers (state->info))
    return false;
  struct caller caller = process_come_in ();
  process_lock ();
  state->accepts_credit = true;
  set_threshold (region, state);
  process_unlock ();
  process_go_out (caller);
  return !gate_is_open (region);
}

/* One that has been opened meanwhile stays so.  */
static void
raise_threshold (struct davit_region *gate, int64_t threshold)
{
  int64_t old = gate_threshold (gate);
  if (old >= 0 && old < threshold)
    __atomic_compare_exchange_n (&gate->threshold, &old, threshold, false,
                                 __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

void
gate_raise (struct state *state, struct davit_region *gate, int64_t threshold)
{
  raise_threshold (&state->gate, threshold);
  raise_threshold (gate, threshold);
}

bool
gate_attach (struct davit_region *region, struct state *state)
{
  process_lock ();
  struct gate *gate = state->gates;
  while (gate && gate->region != region)
    gate = gate->next;
  if (!gate && (gate = keep_bytes (sizeof *gate)))
    {
      *gate = (struct gate){ region, state->gates };
      state->gates = gate;
    }
  if (gate)
    {
      __atomic_store_n (&region->state, state, __ATOMIC_RELEASE);
      set_threshold (region, state);
    }
  process_unlock ();
  return gate;
}

/* Another object may have taken the place of one that was unloaded.  */
static void
refresh_segment (struct span segment)
{
  for (const struct state *state = state_first (); state; state = state->next)
    for (const struct gate *gate = state->gates; gate; gate = gate->next)
      if (span_holds (segment, span_at (gate->region, sizeof *gate->region))
          && gate->region->state == state)
        set_threshold (gate->region, state);
}

static int
refresh_object (struct dl_phdr_info *object, size_t size, void *context)
{
  (void)size, (void)context;
  process_lock ();
  for (const ElfW (Phdr) *it = object->dlpi_phdr;
       it < object->dlpi_phdr + object->dlpi_phnum; it++)
    if (it->p_type == PT_LOAD && it->p_flags & PF_W)
      refresh_segment (
          span_at ((void *)(object->dlpi_addr + it->p_vaddr), it->p_memsz));
  process_unlock ();
  return 0;
}

void
gates_refresh (void)
{
  pthread_mutex_lock (&refreshing);
  process_lock ();
  bool changes = all_are_open != (keepers || resident_any ());
  all_are_open ^= changes;
  process_unlock ();
  if (changes)
    process_visit_objects (refresh_object, NULL);
  pthread_mutex_unlock (&refreshing);
}

void
gates_keep_open (bool starts)
{
  keepers += starts ? 1 : -1;
  gates_refresh ();
}

void
gates_after_fork (void)
{
  pthread_mutex_init (&refreshing, NULL);
}
