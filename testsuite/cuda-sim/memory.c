/* The simulated address space.
   SPDX-License-Identifier: GPL-3.0-or-later

   A device address lies in pages that the host may not touch, and the bytes
   are kept elsewhere.  No address is given out twice, so a use after a free is
   always seen.  */

#include "memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum
{
  GUARD_BYTES = 1 << 16,
  /* The rest of a larger allocation costs nothing until it is used.  */
  MOST_JUNK = 32 << 20,
  /* The driver promises this much, so no more is given.  */
  ALIGNMENT = 256
};

static struct allocation *allocations;

size_t
memory_total (void)
{
  return setting ("CUDA_SIM_MEMORY", INT64_C (4) << 30);
}

size_t
memory_available (int device)
{
  size_t used = 0, total = memory_total ();
  for (const struct allocation *a = allocations; a; a = a->next)
    if (a->kind == MEMORY_DEVICE && a->device == device)
      used += a->size;
  return used < total ? total - used : 0;
}

static struct allocation *
enlist (enum memory_kind kind, void *address, void *bytes, size_t size)
{
  struct allocation *allocation = allocate (sizeof *allocation);
  *allocation = (struct allocation){ .address = (uintptr_t)address,
                                     .size = size,
                                     .bytes = bytes,
                                     .kind = kind,
                                     .serial = ++counts.allocations,
                                     .history.bytes = size,
                                     .next = allocations };
  return allocations = allocation;
}

static void *
map_pages (size_t size, int protection)
{
  void *pages = mmap (NULL, size, protection,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages == MAP_FAILED ? NULL : pages;
}

struct allocation *
memory_allocate (enum memory_kind kind, int device, size_t size)
{
  if (kind == MEMORY_DEVICE && size > memory_available (device))
    return NULL;
  char *bytes = map_pages (size, PROT_READ | PROT_WRITE), *address = bytes;
  if (!bytes)
    return NULL;
  if (kind == MEMORY_DEVICE)
    {
      address = map_pages (size + 2 * GUARD_BYTES, PROT_NONE);
      if (!address)
        violation ("the simulator itself is out of addresses");
      address += GUARD_BYTES + ALIGNMENT;
      counts.live_bytes += size;
      if (counts.live_bytes > counts.peak_bytes)
        counts.peak_bytes = counts.live_bytes;
    }
  memset (bytes, JUNK_BYTE, size < MOST_JUNK ? size : MOST_JUNK);
  struct allocation *allocation = enlist (kind, address, bytes, size);
  allocation->device = device;
  return allocation;
}

struct allocation *
memory_register (void *bytes, size_t size)
{
  return enlist (MEMORY_REGISTERED, bytes, bytes, size);
}

void
memory_free (struct allocation *allocation)
{
  struct allocation **link = &allocations;
  while (*link != allocation)
    link = &(*link)->next;
  *link = allocation->next;
  if (allocation->kind == MEMORY_DEVICE)
    counts.live_bytes -= allocation->size;
  if (allocation->kind != MEMORY_REGISTERED)
    munmap (allocation->bytes, allocation->size);
  history_free (&allocation->history);
  free (allocation);
}

void
memory_free_all (const struct context *context)
{
  for (struct allocation *it = allocations, *next; it; it = next)
    {
      next = it->next;
      if (it->context == context)
        memory_free (it);
    }
}

struct allocation *
memory_find (uint64_t address)
{
  struct allocation *allocation = allocations;
  while (allocation && !allocation_holds (allocation, address, 1))
    allocation = allocation->next;
  return allocation;
}

const char *
memory_describe (uint64_t address)
{
  static char text[96];
  snprintf (text, sizeof text, "%#" PRIx64 ", near no allocation", address);
  for (const struct allocation *a = allocations; a; a = a->next)
    if (address - a->address + GUARD_BYTES / 2 < a->size + GUARD_BYTES)
      snprintf (text, sizeof text,
                "offset %" PRId64 " of allocation %" PRIu64 " (%zu bytes)",
                (int64_t)(address - a->address), a->serial, a->size);
  return text;
}
