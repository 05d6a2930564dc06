/* Memory that is never freed.
   SPDX-License-Identifier: MIT  */

#include "lib/keep.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

enum
{
  BLOCK_BYTES = 64 << 10
};

struct block
{
  atomic_size_t used;
  alignas (max_align_t) char bytes[BLOCK_BYTES];
};

static struct block first;
static struct block *_Atomic current = &first;

/* LeakSanitizer looks for pointers only where it has been told to.  */
extern void __lsan_register_root_region (const void *, size_t)
    __attribute__ ((weak, visibility ("default")));

static void *
map_bytes (size_t bytes)
{
  void *start = mmap (NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    return NULL;
  if (__lsan_register_root_region)
    __lsan_register_root_region (start, bytes);
  return start;
}

void *
keep_bytes (size_t bytes)
{
  if (bytes > BLOCK_BYTES)
    return map_bytes (bytes);
  bytes += -bytes % alignof (max_align_t);
  struct block *block = current;
  size_t offset = atomic_fetch_add (&block->used, bytes);
  if (offset + bytes <= BLOCK_BYTES)
    return block->bytes + offset;
  if (!(block = map_bytes (sizeof *block)))
    return NULL;
  block->used = bytes;
  current = block;
  return block->bytes;
}

char *
keep_path (const char *directory, const char *name)
{
  size_t lead = directory ? strlen (directory) + 1 : 0,
         size = strlen (name) + 1;
  char *path = keep_bytes (lead + size);
  if (path && directory)
    *stpcpy (path, directory) = '/';
  if (path)
    memcpy (path + lead, name, size);
  return path;
}
