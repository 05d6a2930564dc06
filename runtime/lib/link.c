/* Linking a region to the functions that it calls; see abi/links.h.
   SPDX-License-Identifier: MIT

   Each set of callees that a region meets has a linkage.  An address means the
   same for as long as no object is unloaded.  */

#include "lib/link.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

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
  MAX_LINKAGES = 8,
  MAX_LINKED_BYTES = 256 << 10
};

struct linkage
{
  struct linkage *next;
  struct state *state;
  _Atomic uint64_t unloads; /* The loader's count, when it was last right.  */
  bool calls_libc;
  const void *addresses[]; /* By link.  */
};

/* Making a description.  */

struct linker
{
  struct davit_region_info *info; /* With room for MAX_LINKED_BYTES more.  */
  uint32_t end_of_room, count;
  bool calls_libc;
  const void *addresses[DAVIT_MAX_LINKS];
  struct davit_link links[DAVIT_MAX_LINKS];
};

static void
add_link (struct linker *self, uint32_t slot, const void *address)
{
  uint32_t first = 0;
  self->addresses[self->count] = address;
  while (self->addresses[first] != address)
    first++;
  self->links[self->count++] = (struct davit_link){ slot, .first = first };
}

/* A relaxed function would give other bits once it is inlined.  */
static void
add_function (struct linker *self, struct davit_link *link,
              const struct davit_function_record *record)
{
  struct davit_region_info *info = self->info;
  const struct davit_function_info *function = record->info;
  if (function->version != DAVIT_REGION_VERSION
      || function->flags & ~info->flags & DAVIT_REGION_RELAXED
      || function->size > self->end_of_room - info->size
      || function->symbol_count > DAVIT_MAX_LINKS - self->count)
    return;
  link->function = info->size;
  link->symbols = self->count;
  memcpy ((char *)info + info->size, function, function->size);
  info->size += function->size;
  info->flags |= function->flags;
  for (unsigned i = 0; i < function->symbol_count; i++)
    add_link (self, 0, record->symbols[i]);
}

static void
describe (struct linker *self, const davit_slot *frame)
{
  struct davit_region_info *info = self->info;
  uint32_t start = info->size;
  /* Link 0 is to nothing, so that there always is one.  */
  add_link (self, 0, NULL);
  for (uint32_t i = 0; i < info->slot_count && self->count < DAVIT_MAX_LINKS;
       i++)
    if (davit_description_slots (info)[i].roles & DAVIT_ROLE_CALLEE)
      add_link (self, i, (const void *)frame[i]);

  for (uint32_t i = 1; i < self->count; i++)
    if (self->links[i].first == i)
      {
        struct callee callee = callee_at (self->addresses[i]);
        self->links[i].is_libc = callee.is_libc;
        self->calls_libc |= callee.is_libc;
        if (callee.record)
          add_function (self, &self->links[i], callee.record);
      }

  self->links[self->count - 1].count = self->count;
  size_t bytes = self->count * sizeof *self->links;
  memcpy ((char *)info + info->size, self->links, bytes);
  info->size += (uint32_t)bytes;
  info->flags |= DAVIT_REGION_LINKED;
  XXH128_hash_t hash = XXH3_128bits ((char *)info + start, info->size - start);
  for (size_t i = 0; i < sizeof info->hash; i++)
    info->hash[i] ^= ((const uint8_t *)&hash)[i];
}

/* Linkages.  */

/* An equal one that is out of date serves again.  */
static struct linkage *
keep_linkage (struct state *unlinked, const struct linker *made,
              uint64_t unloads)
{
  struct state *state = state_for (made->info);
  size_t bytes = made->count * sizeof *made->addresses;
  if (!state)
    return NULL;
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
  const struct davit_region_info *info = unlinked->info;
  struct linkage *linkage = NULL;
  struct linker *self = malloc (sizeof *self + info->size + MAX_LINKED_BYTES
                                + sizeof self->links);
  if (self)
    {
      *self = (struct linker){ memcpy (self + 1, info, info->size),
                               .end_of_room = info->size + MAX_LINKED_BYTES };
      describe (self, frame);
      linkage = keep_linkage (unlinked, self, unloads);
    }
  free (self);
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
  process_visit_objects (read_unloads, &unloads);
  struct linkage *it = unlinked->linkages;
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
