/* The inline tests in front of the regions.
   SPDX-License-Identifier: MIT

   While an array is resident, no call may run without the library knowing.  So
   the first entry opens every gate, and the last exit closes them again.  A
   region's object may have been unloaded by then, without notice; the loader
   tells which are left, and keeps them while it does.  */

#include "lib/gate.h"

#include <link.h>

#include "abi/description.h"
#include "lib/cuda/resident.h"
#include "lib/process.h"
#include "lib/settings.h"

struct gate
{
  struct span region;
  const struct state *state;
};

/* Under the process lock.  */
static LIST (struct gate) gates; /* Sorted.  */
static bool all_are_open;

static atomic_int keepers;

/* Refreshes take turns, and none returns before the gates are right.  */
static pthread_mutex_t refreshing = PTHREAD_MUTEX_INITIALIZER;

static void
set_threshold (const struct gate *gate)
{
  const struct state *state = gate->state;
  struct davit_region *region = (struct davit_region *)gate->region.start;
  bool is_open = all_are_open || settings.report
                 || davit_takes_device_pointers (state->info);
  __atomic_store_n (&region->threshold,
                    is_open ? DAVIT_ALWAYS_LAUNCH : state->gate.threshold,
                    __ATOMIC_RELAXED);
}

bool
gate_attach (struct davit_region *region, struct state *state)
{
  struct gate gate = { span_at (region, sizeof *region), state };
  process_lock ();
  /* Whatever is in the way has been unloaded.  */
  size_t index = LIST_SEARCH (gates, gate.region.start);
  while (index < gates.count
         && spans_meet (gates.items[index].region, gate.region))
    LIST_REMOVE (gates, index, index + 1);
  bool listed = LIST_INSERT (gates, index, gate);
  if (listed)
    {
      __atomic_store_n (&region->state, state, __ATOMIC_RELEASE);
      set_threshold (&gate);
    }
  process_unlock ();
  return listed;
}

static void
refresh_segment (struct span segment)
{
  for (size_t i = LIST_SEARCH (gates, segment.start);
       i < gates.count && span_holds (segment, gates.items[i].region); i++)
    {
      const struct gate *gate = &gates.items[i];
      if (((struct davit_region *)gate->region.start)->state == gate->state)
        set_threshold (gate);
    }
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
