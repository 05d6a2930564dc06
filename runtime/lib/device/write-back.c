/* Bringing what kernels wrote back into the program's memory.
   SPDX-License-Identifier: MIT  */

#include "lib/device/write-back.h"

#include "lib/device/bytes.h"

enum
{
  /* The program will not find so much in its caches anyway.  */
  UNCACHED_BYTES = 4 << 20
};

struct write_back_entry
{
  struct output output;
  size_t requested, stored;
  struct write_back_entry *next;
};

bool
write_back_add (struct write_back *self, struct output output)
{
  struct write_back_entry *fresh = malloc (sizeof *fresh);
  if (!fresh)
    return false;
  *fresh = (struct write_back_entry){ .output = output };
  *(self->last ? &self->last->next : &self->first) = fresh;
  self->last = fresh;
  if (!self->waiting)
    self->waiting = fresh;
  return true;
}

/* Tells the watch of each element of OUTPUT that DATA is about to change.  */
static void
announce (const struct output *output, size_t offset, const char *data,
          size_t bytes)
{
  const struct watch *watch = output->watch;
  size_t size = watch->array.element_bytes;
  char *start = (char *)output->span.start + offset;
  for (size_t i = 0; i < bytes; i++)
    if (output->filled || data[i] != output->before[offset + i])
      {
        size_t lead = (uintptr_t)(start + i) % size;
        verify_will_write (watch->verification, &watch->array,
                           start + i - lead, 1);
        i += size - lead - 1;
      }
}

static void
store (void *context, const char *data, size_t bytes)
{
  struct write_back_entry *it = context;
  const struct output *output = &it->output;
  char *into = (char *)output->span.start + it->stored;
  if (output->watch)
    announce (output, it->stored, data, bytes);
  if (!output->filled)
    bytes_merge (into, data, bytes, output->before + it->stored);
  else if (span_bytes (output->span) >= UNCACHED_BYTES)
    bytes_copy_uncached (into, data, bytes);
  else
    bytes_copy (into, data, bytes, NULL);
  it->stored += bytes;
}

bool
write_back_request (struct write_back *self, struct stream *stream,
                    size_t bytes)
{
  for (struct write_back_entry *it; bytes && (it = self->waiting);)
    {
      size_t left = span_bytes (it->output.span) - it->requested,
             part = left < bytes ? left : bytes;
      if (!stream_download (
              stream, it->output.span.start + it->output.shift + it->requested,
              part, store, it))
        return false;
      it->requested += part;
      bytes -= part;
      if (part == left)
        self->waiting = it->next;
    }
  return true;
}

void
write_back_undo (const struct write_back *self)
{
  for (const struct write_back_entry *it = self->first; it; it = it->next)
    {
      char *start = (char *)it->output.span.start;
      if (!it->output.filled)
        bytes_unmerge (start, it->output.before, it->stored);
      else if (it->output.before)
        bytes_copy (start, it->output.before, it->stored, NULL);
    }
}

void
write_back_free (struct write_back *self)
{
  for (struct write_back_entry *it = self->first, *next; it; it = next)
    {
      next = it->next;
      free (it);
    }
}
