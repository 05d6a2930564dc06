/* Buffers for variants, kept from call to call.
   SPDX-License-Identifier: MIT

   They are mapped directly, so they leave the program's heap as it is, and
   their pages go back to the system when they are dropped.  */

#include "lib/scratch.h"

#include <errno.h>
#include <stdalign.h>
#include <sys/mman.h>

#include "abi/variant.h"
#include "lib/host.h"
#include "lib/machine.h"
#include "lib/system.h"

enum
{
  SETS = 256,              /* Calls that can have buffers at one time.  */
  MAX_KEPT = 128 << 20,    /* Bytes that stay mapped between calls.  */
  GRANULE = 64 << 10,      /* Sizes are rounded up to this.  */
  HUGE_BYTES = 2 << 20,    /* From here on, huge pages are asked for.  */
  STAGGER = 5 * CACHE_LINE /* Keeps buffers in different cache sets.  */
};

struct buffer
{
  char *start;
  size_t bytes;
};

struct scratch
{
  alignas (CACHE_LINE) atomic_bool busy;
  struct buffer buffers[DAVIT_SCRATCH_BUFFERS];
};

static struct scratch sets[SETS];
static atomic_size_t mapped_bytes, most_kept;

struct scratch *
scratch_acquire (void)
{
  for (struct scratch *set = sets; set < sets + SETS; set++)
    if (!PEEK (set->busy) && !atomic_exchange (&set->busy, true))
      return set;
  return NULL;
}

static void
drop (struct buffer *buffer)
{
  if (buffer->start)
    munmap (buffer->start, buffer->bytes);
  mapped_bytes -= buffer->bytes;
  *buffer = (struct buffer){ NULL, 0 };
}

void
scratch_release (struct scratch *set)
{
  for (int i = 0;
       i < DAVIT_SCRATCH_BUFFERS && PEEK (mapped_bytes) > PEEK (most_kept);
       i++)
    drop (&set->buffers[i]);
  atomic_store_explicit (&set->busy, false, memory_order_release);
}

static void
grow (struct buffer *buffer, size_t bytes)
{
  int saved_errno = errno;
  size_t spare = host_spare_bytes ();
  POKE (most_kept, spare < MAX_KEPT ? spare : MAX_KEPT);
  drop (buffer);
  bytes = (bytes / GRANULE + 1) * GRANULE;
  void *start = mmap (NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start != MAP_FAILED)
    {
      if (bytes >= HUGE_BYTES)
        madvise (start, bytes, MADV_HUGEPAGE);
      *buffer = (struct buffer){ start, bytes };
      mapped_bytes += bytes;
    }
  errno = saved_errno;
}

void *
scratch_buffer (struct scratch *set, int64_t index, int64_t bytes)
{
  if (index < 0 || index >= DAVIT_SCRATCH_BUFFERS || bytes < 0)
    return NULL;
  struct buffer *buffer = &set->buffers[index];
  size_t offset = (size_t)index * STAGGER;
  if (buffer->bytes <= offset + (size_t)bytes)
    grow (buffer, offset + (size_t)bytes);
  return buffer->start ? buffer->start + offset : NULL;
}

bool
scratch_holds (const struct scratch *set, const void *address)
{
  for (int i = 0; i < DAVIT_SCRATCH_BUFFERS; i++)
    if ((uintptr_t)address - (uintptr_t)set->buffers[i].start
        < set->buffers[i].bytes)
      return true;
  return false;
}
