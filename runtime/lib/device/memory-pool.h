/* Blocks of memory that are kept from call to call.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_MEMORY_POOL_H
#define DAVIT_LIB_DEVICE_MEMORY_POOL_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct block
{
  uintptr_t address;
  size_t bytes;
  struct memory_pool *pool;
  struct block *next; /* For whoever has the block.  */
};

struct memory_pool
{
  /* Returns zero if there is no room.  */
  uintptr_t (*allocate) (size_t bytes);
  void (*release) (uintptr_t address, size_t bytes);
  size_t most_idle_bytes;

  pthread_mutex_t lock;
  struct block *idle; /* The last to be returned comes first.  */
};

/* Ordinary memory of the host.  */
extern struct memory_pool host_memory_pool;

/* A block of at least BYTES, or null.  Unless CHAIN is null, the block is put
   in front of that list.  */
struct block *memory_pool_take (struct memory_pool *, size_t bytes,
                                struct block **chain);

/* Releases all idle blocks.  */
void memory_pool_empty (struct memory_pool *);

/* Whether a block of BYTES from the host's pool could be used without taking
   memory that the program may need.  */
bool host_memory_pool_can_spare (size_t bytes);

/* Gives back the list of BLOCKS, which nothing is using any longer.  */
void memory_pool_return (struct block *blocks);

#endif
