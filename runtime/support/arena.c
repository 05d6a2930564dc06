/* Memory that is freed all at once.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "support/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum
{
  /* Most arenas are brief and hold little, and a chunk must be cleared.  */
  FIRST_CHUNK_BYTES = 4 * 1024,
  CHUNK_BYTES = 64 * 1024
};

struct chunk
{
  struct chunk *older;
  size_t size, used;
  alignas (max_align_t) char bytes[];
};

struct arena
{
  struct chunk *newest;
};

static void *
zeroed (size_t bytes)
{
  void *memory = calloc (1, bytes);
  if (!memory)
    {
      fputs ("davit: out of memory\n", stderr);
      exit (EXIT_FAILURE);
    }
  return memory;
}

arena *
arena_new (void)
{
  return zeroed (sizeof (arena));
}

void
arena_free (arena *self)
{
  while (self->newest)
    {
      struct chunk *chunk = self->newest;
      self->newest = chunk->older;
      free (chunk);
    }
  free (self);
}

void *
arena_alloc (arena *self, size_t bytes)
{
  bytes = (bytes + alignof (max_align_t) - 1) & -alignof (max_align_t);
  struct chunk *chunk = self->newest;
  if (!chunk || chunk->size - chunk->used < bytes)
    {
      size_t usual
          = chunk ? MIN (2 * chunk->size, CHUNK_BYTES) : FIRST_CHUNK_BYTES;
      size_t size = MAX (bytes, usual);
      chunk = zeroed (sizeof (struct chunk) + size);
      chunk->size = size;
      chunk->older = self->newest;
      self->newest = chunk;
    }
  chunk->used += bytes;
  return chunk->bytes + chunk->used - bytes;
}

char *
arena_strdup (arena *self, const char *text)
{
  size_t size = strlen (text) + 1;
  return memcpy (arena_alloc (self, size), text, size);
}

char *
arena_printf (arena *self, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  size_t size = (size_t)vsnprintf (NULL, 0, format, arguments) + 1;
  va_end (arguments);

  char *text = arena_alloc (self, size);
  va_start (arguments, format);
  vsnprintf (text, size, format, arguments);
  va_end (arguments);
  return text;
}

void *
arena_reserve (arena *self, void *items, unsigned *capacity, unsigned index,
               size_t item_size)
{
  if (index < *capacity)
    return items;
  unsigned larger = 2 * index + 4;
  void *copy = arena_alloc (self, larger * item_size);
  if (items)
    memcpy (copy, items, *capacity * item_size);
  *capacity = larger;
  return copy;
}
