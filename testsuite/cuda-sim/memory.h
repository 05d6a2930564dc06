/* The memory that a simulated device can reach.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CUDA_SIM_MEMORY_H
#define CUDA_SIM_MEMORY_H

#include "sim.h"

enum memory_kind
{
  MEMORY_DEVICE, /* The host crashes if it uses the address.  */
  MEMORY_MANAGED,
  MEMORY_PINNED,
  MEMORY_REGISTERED /* Pinned, but the program's own.  */
};

/* Who last read and wrote each part of some memory.  See ptx/race.c.  */
struct history
{
  size_t bytes;
  struct history_page **pages; /* Each is made when it is first needed.  */
};

void history_free (struct history *);

struct allocation
{
  uint64_t address;
  size_t size;
  unsigned char *bytes;
  enum memory_kind kind;
  int device;
  struct context *context;
  uint64_t serial;
  /* For cuMemMap: all its addresses, and how many each call has mapped.  */
  size_t reserved, piece;
  struct history history;
  struct allocation *next;
};

/* New memory, full of junk, or null if DEVICE has no room.  */
struct allocation *memory_allocate (enum memory_kind, int device, size_t size);
struct allocation *memory_register (void *bytes, size_t size);
void memory_free (struct allocation *);
void memory_free_all (const struct context *);

/* The allocation that holds ADDRESS, or null.  */
struct allocation *memory_find (uint64_t address);

/* Says where ADDRESS lies, for a message.  The text lasts until the next
   call.  */
const char *memory_describe (uint64_t address);

size_t memory_total (void);
size_t memory_available (int device);

static inline bool
allocation_holds (const struct allocation *allocation, uint64_t address,
                  size_t size)
{
  uint64_t offset = address - allocation->address;
  return offset < allocation->size && size <= allocation->size - offset;
}

#endif
