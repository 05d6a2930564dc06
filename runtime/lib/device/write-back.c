/* Bringing what kernels wrote back into the program's memory.
   SPDX-License-Identifier: MIT  */

#include "lib/device/write-back.h"

#include "lib/device/bytes.h"

enum
{
  /* The program will not find so much in its caches anyway.  */
  UNCACHED_BYTES = 4 << 20
};

struct landing
{
  struct cargo cargo;
  size_t asked, landed;
  struct landing *next;
};

bool
landings_add (struct landings *self, struct cargo cargo)
{
  struct landing *fresh = malloc (sizeof *fresh);
  if (!fresh)
    return false;
  *fresh = (struct landing){ .cargo = cargo };
  *(self->last ? &self->last->next : &self->first) = fresh;
  self->last = fresh;
  if (!self->waiting)
    self->waiting = fresh;
  return true;
}

/* Tells the watch of each element of CARGO that DATA is about to change.  */
static void
announce (const struct cargo *cargo, size_t offset, const char *data,
          size_t bytes)
{
  const struct watch *watch = cargo->watch;
  size_t size = watch->array.element_bytes;
  char *start = (char *)cargo->span.start + offset;
  for (size_t i = 0; i < bytes; i++)
    if (cargo->filled || data[i] != cargo->before[offset + i])
      {
        size_t lead = (uintptr_t)(start + i) % size;
        verify_will_write (watch->verification, &watch->array,
                           start + i - lead, 1);
        i += size - lead - 1;
      }
}

static void
land (void *context, const char *data, size_t bytes)
{
  struct landing *it = context;
  const struct cargo *cargo = &it->cargo;
  char *into = (char *)cargo->span.start + it->landed;
  if (cargo->watch)
    announce (cargo, it->landed, data, bytes);
  if (!cargo->filled)
    bytes_merge (into, data, bytes, cargo->before + it->landed);
  else if (span_bytes (cargo->span) >= UNCACHED_BYTES)
    bytes_stream (into, data, bytes);
  else
    bytes_copy (into, data, bytes, NULL);
  it->landed += bytes;
}

bool
landings_ask (struct landings *self, struct lane *lane, size_t bytes)
{
  for (struct landing *it; bytes && (it = self->waiting);)
    {
      size_t left = span_bytes (it->cargo.span) - it->asked,
             part = left < bytes ? left : bytes;
      if (!lane_download (lane,
                          it->cargo.span.start + it->cargo.shift + it->asked,
                          part, land, it))
        return false;
      it->asked += part;
      bytes -= part;
      if (part == left)
        self->waiting = it->next;
    }
  return true;
}

void
landings_undo (const struct landings *self)
{
  for (const struct landing *it = self->first; it; it = it->next)
    {
      char *start = (char *)it->cargo.span.start;
      if (!it->cargo.filled)
        bytes_unmerge (start, it->cargo.before, it->landed);
      else if (it->cargo.before)
        bytes_copy (start, it->cargo.before, it->landed, NULL);
    }
}

void
landings_free (struct landings *self)
{
  for (struct landing *it = self->first, *next; it; it = next)
    {
      next = it->next;
      free (it);
    }
}
