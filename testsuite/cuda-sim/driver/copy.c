/* The entry points that copy and fill memory.
   SPDX-License-Identifier: GPL-3.0-or-later

   As with the real driver, pageable memory is read during the call, and a copy
   into it ends before the call does.  Pinned memory is touched only when the
   stream gets there.  */

#include "driver/driver.h"

#include <string.h>

enum side
{
  HOST,
  DEVICE
};

struct copy
{
  struct task task;
  uint64_t to, from;
  size_t size;
  enum side to_side, from_side;
  unsigned char staged[];
};

struct fill
{
  struct task task;
  uint64_t to;
  size_t count, width;
  uint32_t value;
};

static unsigned char *
bytes_at (enum side side, uint64_t address, size_t size)
{
  const struct allocation *memory = memory_find (address);
  if (!memory && side == HOST)
    return (unsigned char *)address;
  if (!memory || !allocation_holds (memory, address, size))
    misuse ("out of bounds: %zu bytes at %s", size, memory_describe (address));
  if (side == HOST && memory->kind == MEMORY_DEVICE)
    misuse ("a device address is given for the host's side");
  return memory->bytes + (address - memory->address);
}

static void
run_copy (struct task *task)
{
  const struct copy *copy = (struct copy *)task;
  memmove (bytes_at (copy->to_side, copy->to, copy->size),
           bytes_at (copy->from_side, copy->from, copy->size), copy->size);
}

static void
count_copy (const struct copy *copy, bool is_pageable)
{
  trace ("  %zu bytes", copy->size);
  counts.uploads += copy->from_side == HOST;
  counts.downloads += copy->to_side == HOST;
  *(copy->from_side == HOST ? &counts.bytes_up
    : copy->to_side == HOST ? &counts.bytes_down
                            : &counts.bytes_across)
      += copy->size;
  if (is_pageable)
    counts.bytes_pageable += copy->size;
}

static int
start_copy (struct copy plan, struct stream *handle, bool is_async)
{
  struct stream *stream = stream_from (handle);
  if (!plan.size)
    return SUCCESS;
  bytes_at (plan.to_side, plan.to, plan.size);
  const unsigned char *from = bytes_at (plan.from_side, plan.from, plan.size);
  if (plan.to - plan.from < plan.size || plan.from - plan.to < plan.size)
    misuse ("the two sides overlap");
  bool stages = !memory_find (plan.from), to_pageable = !memory_find (plan.to);
  count_copy (&plan, stages || to_pageable);

  struct copy *copy = allocate (sizeof *copy + (stages ? plan.size : 0));
  *copy = plan;
  copy->task.run = run_copy;
  if (stages)
    copy->from = (uintptr_t)memcpy (copy->staged, from, plan.size);
  stream_add (stream, &copy->task);

  /* Even a blocking copy returns early if the host's memory is done with.  */
  bool needs_host
      = plan.to_side == HOST || (plan.from_side == HOST && !stages);
  if (to_pageable || (needs_host && !is_async))
    {
      counts.waits++;
      stream_finish (stream);
    }
  return SUCCESS;
}

/* Defines the blocking and the asynchronous copy of one direction.  */
#define COPY(direction, to_kind, from_kind)                                   \
  static struct copy plan_##direction (uint64_t to, uint64_t from,            \
                                       size_t size)                           \
  {                                                                           \
    return (struct copy){ .to = to,                                           \
                          .from = from,                                       \
                          .size = size,                                       \
                          .to_side = to_kind,                                 \
                          .from_side = from_kind };                           \
  }                                                                           \
  API cuMemcpy##direction##_v2 (uint64_t to, uint64_t from, size_t size)      \
  {                                                                           \
    ENTER (NEED_CONTEXT);                                                     \
    return start_copy (plan_##direction (to, from, size), NULL, false);       \
  }                                                                           \
  API cuMemcpy##direction##Async_v2 (uint64_t to, uint64_t from, size_t size, \
                                     struct stream *stream)                   \
  {                                                                           \
    ENTER (NEED_CONTEXT);                                                     \
    return start_copy (plan_##direction (to, from, size), stream, true);      \
  }

COPY (HtoD, DEVICE, HOST)
COPY (DtoH, HOST, DEVICE)
COPY (DtoD, DEVICE, DEVICE)

static void
run_fill (struct task *task)
{
  const struct fill *fill = (struct fill *)task;
  unsigned char *to = bytes_at (DEVICE, fill->to, fill->count * fill->width);
  if (fill->width == 1)
    memset (to, fill->value, fill->count);
  else
    for (size_t i = 0; i < fill->count; i++)
      memcpy (to + i * sizeof fill->value, &fill->value, sizeof fill->value);
}

static int
start_fill (uint64_t to, uint32_t value, size_t count, size_t width,
            struct stream *handle)
{
  struct stream *stream = stream_from (handle);
  if (!count)
    return SUCCESS;
  if (to % width)
    misuse ("the address is misaligned");
  bytes_at (DEVICE, to, count * width);
  struct fill *fill = allocate (sizeof *fill);
  *fill = (struct fill){ { .run = run_fill }, to, count, width, value };
  stream_add (stream, &fill->task);
  return SUCCESS;
}

#define FILL(bits)                                                            \
  API cuMemsetD##bits##_v2 (uint64_t to, uint##bits##_t value, size_t count)  \
  {                                                                           \
    ENTER (NEED_CONTEXT);                                                     \
    return start_fill (to, value, count, sizeof value, NULL);                 \
  }                                                                           \
  API cuMemsetD##bits##Async (uint64_t to, uint##bits##_t value,              \
                              size_t count, struct stream *stream)            \
  {                                                                           \
    ENTER (NEED_CONTEXT);                                                     \
    return start_fill (to, value, count, sizeof value, stream);               \
  }

FILL (8)
FILL (32)
