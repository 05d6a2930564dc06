/* Linking a region to the functions that it calls; see abi/links.h.
   SPDX-License-Identifier: MIT

   Each set of callees that a region meets has a linkage.  An address means the
   same for as long as no object is unloaded.  */

#include "lib/link.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "abi/description.h"
#include "abi/links.h"
#include "lib/callees.h"
#include "lib/host.h"
#include "lib/imports.h"
#include "lib/keep.h"
#include "lib/process.h"

enum
{
  /* Later callees are left to the original loops.  */
  MAX_LINKAGES = 8
};

struct linkage
{
  struct linkage *next;
  struct state *state;
  _Atomic uint64_t unloads; /* The loader's count, when it was last right.  */
  bool calls_libc;
  const void *addresses[]; /* By link.  */
};

/* Finding the callees.  */

struct linker
{
  const davit_slot *frame;
  bool calls_libc;
  uint32_t count;
  const void *addresses[DAVIT_MAX_LINKS];
  const struct davit_function_record *records[DAVIT_MAX_LINKS];
};

static const void *
address_of (const struct linker *self, const struct davit_link *links,
            uint32_t number)
{
  if (links[number].slot)
    return (const void *)self->frame[links[number].slot];
  uint32_t caller = number - 1;
  while (!links[caller].function || links[caller].symbols > number)
    caller--;
  return self->records[caller]->symbols[number - links[caller].symbols];
}

static struct davit_callee
resolve (void *context, const struct davit_link *links, uint32_t number)
{
  struct linker *self = context;
  const void *address = address_of (self, links, number);
  uint32_t first = 0;
  self->addresses[number] = address;
  self->count = number + 1;
  while (self->addresses[first] != address)
    first++;
  struct callee callee
      = first == number ? callee_at (address) : (struct callee){ 0 };
  self->records[number] = callee.record;
  self->calls_libc |= callee.is_libc;
  return (struct davit_callee){ first, callee.is_libc,
                                callee.record ? callee.record->info : NULL };
}

/* Linkages.  */

/* An equal one that is out of date serves again.  */
static struct linkage *
keep_linkage (struct state *unlinked, const struct davit_region_info *info,
              const struct linker *made, uint64_t unloads)
{
  struct state *state = state_for (info, unlinked->built_ins);
  size_t bytes = made->count * sizeof *made->addresses;
  if (!state)
    return NULL;
  state->unlinked = unlinked;
  process_lock ();
  struct linkage *it = unlinked->linkages;
  while (it
         && (it->state != state
             || memcmp (it->addresses, made->addresses, bytes) != 0))
    it = it->next;
  if (!it && (it = keep_bytes (sizeof *it + bytes)))
    {
      *it = (struct linkage){ unlinked->linkages, state, unloads,
                              made->calls_libc };
      memcpy (it->addresses, made->addresses, bytes);
      unlinked->linkages = it;
    }
  if (it)
    it->unloads = unloads;
  process_unlock ();
  return it;
}

static struct linkage *
new_linkage (struct state *unlinked, const davit_slot *frame, uint64_t unloads)
{
  if (host_forbids_libc ())
    return NULL;
  struct caller caller = process_come_in ();
  struct linker self = { frame, .count = 1 };
  struct davit_region_info *info
      = davit_describe_linked (unlinked->info, resolve, &self);
  struct linkage *linkage
      = info ? keep_linkage (unlinked, info, &self, unloads) : NULL;
  free (info);
  process_go_out (caller);
  return linkage;
}

static bool
fits (const struct linkage *it, const davit_slot *frame)
{
  const struct davit_link *links = davit_description_links (it->state->info);
  for (const struct davit_link *link = links; !link->count && link[1].slot;)
    {
      link++;
      if (it->addresses[link - links] != (const void *)frame[link->slot])
        return false;
    }
  return true;
}

static int
read_unloads (struct dl_phdr_info *object, size_t size, void *unloads)
{
  (void)size;
  *(uint64_t *)unloads = object->dlpi_subs;
  return 1;
}

struct state *
link_call (struct state *unlinked, davit_slot *frame)
{
  uint64_t unloads = 0;
  unsigned others = 0;
  struct linkage *it = unlinked->linkages;
  /* One that has only checks need not ask the loader.  */
  if (it && davit_description_links (it->state->info)->count == 1)
    unloads = it->unloads;
  else
    process_visit_objects (read_unloads, &unloads);
  for (; it && (it->unloads != unloads || !fits (it, frame)); it = it->next)
    others += it->unloads == unloads;
  if (!it && others < MAX_LINKAGES)
    it = new_linkage (unlinked, frame, unloads);
  if (!it || (it->calls_libc && imports_find () & IMPORTS_HOOKS))
    return unlinked;
  frame[unlinked->info->links_slot] = (davit_slot)it->addresses;
  return it->state;
}

struct state *
state_of_call (const struct davit_region *region, const davit_slot *frame)
{
  struct state *state = __atomic_load_n (&region->state, __ATOMIC_ACQUIRE);
  const char *addresses = needs_linking (state->info)
                              ? (const char *)frame[state->info->links_slot]
                              : NULL;
  return addresses ? ((const struct linkage *)(addresses
                                               - offsetof (struct linkage,
                                                           addresses)))
                         ->state
                   : state;
}
