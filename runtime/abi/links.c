/* Making the description of a linked region.
   SPDX-License-Identifier: MIT  */

#include "abi/links.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "abi/description.h"

enum
{
  MAX_LINKED_BYTES = 256 << 10
};

struct linker
{
  struct davit_region_info *info;
  uint32_t end_of_room, count;
  struct davit_link links[DAVIT_MAX_LINKS];
};

/* A relaxed function would give other bits once it is inlined.  */
static void
add_function (struct linker *self, struct davit_link *link,
              const struct davit_function_info *function)
{
  struct davit_region_info *info = self->info;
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
  self->count += function->symbol_count;
}

/* Like the region's own, it does not depend on where the source has them.  */
static void
mix_hash (struct davit_region_info *info, struct davit_link link)
{
  struct
  {
    struct davit_link link;
    uint8_t so_far[sizeof info->hash], function[sizeof info->hash];
  } parts = { .link = link };
  parts.link.function = 0;
  memcpy (parts.so_far, info->hash, sizeof info->hash);
  if (link.function)
    memcpy (parts.function, davit_link_function (info, &link)->hash,
            sizeof info->hash);
  XXH128_hash_t hash = XXH3_128bits (&parts, sizeof parts);
  memcpy (info->hash, &hash, sizeof info->hash);
}

struct davit_region_info *
davit_describe_linked (const struct davit_region_info *unlinked,
                       davit_resolver *resolve, void *context)
{
  /* Link 0 is to nothing, so that there always is one.  */
  struct linker self
      = { .end_of_room = unlinked->size + MAX_LINKED_BYTES, .count = 1 };
  struct davit_region_info *info = self.info
      = malloc (self.end_of_room + sizeof self.links);
  if (!info)
    return NULL;
  memcpy (info, unlinked, unlinked->size);
  for (uint32_t i = 0; i < info->slot_count && self.count < DAVIT_MAX_LINKS;
       i++)
    if (davit_description_slots (info)[i].roles & DAVIT_ROLE_CALLEE)
      self.links[self.count++].slot = i;

  for (uint32_t i = 1; i < self.count; i++)
    {
      struct davit_callee callee = resolve (context, self.links, i);
      self.links[i].first = callee.first;
      self.links[i].is_libc = callee.is_libc;
      if (callee.function)
        add_function (&self, &self.links[i], callee.function);
      mix_hash (info, self.links[i]);
    }

  self.links[self.count - 1].count = self.count;
  memcpy ((char *)info + info->size, self.links,
          self.count * sizeof *self.links);
  info->size += self.count * (uint32_t)sizeof *self.links;
  info->flags |= DAVIT_REGION_LINKED;
  return info;
}
