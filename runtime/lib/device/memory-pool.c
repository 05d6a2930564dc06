/* Blocks of memory that are kept from call to call.
   SPDX-License-Identifier: MIT

   Allocating on a GPU takes hundreds of microseconds, and freeing waits for
   the whole device.  Sizes are rounded up by at most an eighth, so that a call
   like an earlier one finds exactly the blocks that it needs.  */

#include "lib/device/memory-pool.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "lib/device/headroom.h"

enum
{
  LEAST_BYTES = 512,
  MOST_IDLE_BLOCKS = 256,
  MOST_IDLE_HOST_BYTES = 1 << 30
};

static size_t
size_class (size_t bytes)
{
  size_t step = LEAST_BYTES;
  while (step <= bytes / 16)
    step *= 2;
  return bytes ? (bytes + step - 1) / step * step : step;
}

/* The link to an idle block of BYTES, or to null.  The pool is locked.  */
static struct block **
find_idle (struct memory_pool *pool, size_t bytes)
{
  struct block **link = &pool->idle;
  while (*link && (*link)->bytes != bytes)
    link = &(*link)->next;
  return link;
}

static struct block *
take_idle (struct memory_pool *pool, size_t bytes)
{
  pthread_mutex_lock (&pool->lock);
  struct block **link = find_idle (pool, bytes);
  struct block *block = *link;
  if (block)
    *link = block->next;
  pthread_mutex_unlock (&pool->lock);
  return block;
}

/* Releases idle blocks, keeping the latest that fit in ROOM.  Returns how many
   went.  */
static unsigned
trim (struct memory_pool *pool, size_t room)
{
  pthread_mutex_lock (&pool->lock);
  struct block **link = &pool->idle;
  for (unsigned kept = 0;
       *link && (*link)->bytes <= room && kept < MOST_IDLE_BLOCKS; kept++)
    {
      room -= (*link)->bytes;
      link = &(*link)->next;
    }
  struct block *surplus = *link;
  *link = NULL;
  pthread_mutex_unlock (&pool->lock);

  unsigned released = 0;
  for (struct block *next; surplus; surplus = next, released++)
    {
      next = surplus->next;
      pool->release (surplus->address, surplus->bytes);
      free (surplus);
    }
  return released;
}

static struct block *
take_new (struct memory_pool *pool, size_t bytes)
{
  struct block *block = malloc (sizeof *block);
  if (!block)
    return NULL;
  *block = (struct block){ pool->allocate (bytes), bytes, pool, NULL };
  if (!block->address && trim (pool, 0))
    block->address = pool->allocate (bytes);
  if (block->address)
    return block;
  free (block);
  return NULL;
}

struct block *
memory_pool_take (struct memory_pool *pool, size_t bytes, struct block **chain)
{
  bytes = size_class (bytes);
  struct block *block = take_idle (pool, bytes);
  if (!block && !(block = take_new (pool, bytes)))
    return NULL;
  block->next = chain ? *chain : NULL;
  if (chain)
    *chain = block;
  return block;
}

void
memory_pool_return (struct block *blocks)
{
  for (struct block *block = blocks, *next; block; block = next)
    {
      struct memory_pool *pool = block->pool;
      next = block->next;
      pthread_mutex_lock (&pool->lock);
      block->next = pool->idle;
      pool->idle = block;
      pthread_mutex_unlock (&pool->lock);
      if (!next || next->pool != pool)
        trim (pool, pool->most_idle_bytes);
    }
}

void
memory_pool_empty (struct memory_pool *pool)
{
  trim (pool, 0);
}

static uintptr_t
map_pages (size_t bytes)
{
  void *start = mmap (NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    return 0;
  madvise (start, bytes, MADV_HUGEPAGE);
  return (uintptr_t)start;
}

static void
unmap_pages (uintptr_t address, size_t bytes)
{
  munmap ((void *)address, bytes);
}

struct memory_pool host_memory_pool
    = { map_pages, unmap_pages, MOST_IDLE_HOST_BYTES,
        PTHREAD_MUTEX_INITIALIZER, NULL };

bool
host_memory_pool_can_spare (size_t bytes)
{
  pthread_mutex_lock (&host_memory_pool.lock);
  bool is_idle = *find_idle (&host_memory_pool, size_class (bytes));
  pthread_mutex_unlock (&host_memory_pool.lock);
  return is_idle || headroom_allows (bytes);
}
