/* A stream on one GPU, and the pinned memory that feeds it.
   SPDX-License-Identifier: MIT

   Data travels through a ring of pinned slots.  The host fills or empties one
   slot while the device works on the others, and an event tells when the
   device is done with each.  */

#include "lib/device/stream.h"

#include "lib/device/bytes.h"

enum
{
  SLOTS = 8,
  SLOT_BYTES = 4 << 20,
  DOWNLOADS_A_SLOT = 64,
  STAGING_ALIGNMENT = 64,
  MOST_RUNNING = 32
};

struct download
{
  stream_receiver *receive;
  void *context;
  size_t bytes;
  const char *data;
};

struct slot
{
  char *memory; /* Null until it is first needed.  */
  struct driver_event *done;
  bool is_closed; /* The event follows the slot's last copy.  */
  size_t used;
  unsigned download_count;
  struct download downloads[DOWNLOADS_A_SLOT];
};

struct stream
{
  struct gpu *gpu;
  struct driver_stream *handle;
  struct driver_event *mark;  /* For followers; null until there is one.  */
  struct driver_event *start; /* Likewise, on the caller's stream.  */
  bool is_busy; /* Something has been started since the last wait.  */
  /* The program's stream that waits for its work, if it was handed over.  */
  struct driver_stream *heir;
  /* Later work may reuse the SPARE ones, which earlier calls had.  */
  struct block *blocks, *spare;
  struct stream *next;
  unsigned current;
  struct slot slots[SLOTS];
};

_Thread_local struct driver_stream *stream_of_caller;

static struct stream *
new_stream (struct gpu *gpu)
{
  struct stream *stream = calloc (1, sizeof *stream);
  if (!stream || !(stream->handle = driver.new_stream ()))
    {
      free (stream);
      return NULL;
    }
  stream->gpu = gpu;
  return stream;
}

/* Best is one whose work the caller's stream waits for anyway.  If very many
   are still running, the oldest has probably ended.  */
static struct stream *
take_stream (struct gpu *gpu)
{
  pthread_mutex_lock (&gpu->lock);
  struct stream **link = &gpu->running_streams;
  for (unsigned i = 1;
       *link && (*link)->heir != stream_of_caller && i < MOST_RUNNING; i++)
    link = &(*link)->next;
  link = *link ? link : &gpu->idle_streams;
  struct stream *stream = *link;
  if (stream)
    *link = stream->next;
  pthread_mutex_unlock (&gpu->lock);
  return stream ? stream : new_stream (gpu);
}

static void
move_blocks (struct block **to, struct block **from)
{
  struct block *first = *from;
  *from = first->next;
  first->next = *to;
  *to = first;
}

static bool
follow_caller (struct stream *stream)
{
  stream->is_busy = true;
  return (stream->start || (stream->start = driver.new_event ()))
         && driver.record_event (stream_of_caller, stream->start)
         && driver.follow_event (stream->handle, stream->start);
}

struct stream *
stream_acquire (struct gpu *gpu)
{
  if (!gpu_enter (gpu))
    return NULL;
  struct stream *stream = take_stream (gpu);
  if (!stream)
    {
      driver.pop_context ();
      return NULL;
    }
  stream->heir = NULL;
  while (stream->blocks)
    move_blocks (&stream->spare, &stream->blocks);
  if (!stream_of_caller || follow_caller (stream))
    return stream;
  stream_release (stream);
  return NULL;
}

void
stream_drop_downloads (struct stream *stream)
{
  for (unsigned i = 0; i < SLOTS; i++)
    stream->slots[i].download_count = 0;
}

/* A stream that cannot be waited for may still be using its memory, so it is
   abandoned with that.  */
void
stream_release (struct stream *stream)
{
  struct gpu *gpu = stream->gpu;
  stream_drop_downloads (stream);
  struct stream **list = &gpu->abandoned_streams;
  if (stream->heir)
    list = &gpu->running_streams;
  else if (stream_wait (stream))
    {
      memory_pool_return (stream->blocks);
      memory_pool_return (stream->spare);
      stream->blocks = stream->spare = NULL;
      list = &gpu->idle_streams;
    }
  pthread_mutex_lock (&gpu->lock);
  stream->next = *list;
  *list = stream;
  pthread_mutex_unlock (&gpu->lock);
  driver.pop_context ();
}

struct gpu *
stream_gpu (const struct stream *stream)
{
  return stream->gpu;
}

uintptr_t
stream_allocate (struct stream *stream, size_t bytes)
{
  struct gpu *gpu = stream->gpu;
  for (struct block **link = &stream->spare; *link; link = &(*link)->next)
    if ((*link)->bytes >= bytes)
      {
        move_blocks (&stream->blocks, link);
        return stream->blocks->address;
      }
  return bytes <= gpu->card.memory_bytes
                 && memory_pool_take (&gpu->memory, bytes, &stream->blocks)
             ? stream->blocks->address
             : 0;
}

/* For something to be put on the stream.  */
static struct driver_stream *
handle_for_work (struct stream *stream)
{
  stream->is_busy = true;
  return stream->handle;
}

/* The ring.  */

/* The device is done with SLOT.  */
static void
empty_slot (struct slot *slot)
{
  for (const struct download *it = slot->downloads;
       it < slot->downloads + slot->download_count; it++)
    it->receive (it->context, it->data, it->bytes);
  slot->used = slot->download_count = 0;
  slot->is_closed = false;
}

static bool
await_slot (struct slot *slot)
{
  if (slot->is_closed && !driver.wait_for_event (slot->done))
    return false;
  empty_slot (slot);
  return true;
}

static bool
record_event (const struct stream *stream, struct driver_event **event)
{
  return (*event || (*event = driver.new_event ()))
         && driver.record_event (stream->handle, *event);
}

static bool
move_to_next_slot (struct stream *stream)
{
  struct slot *full = &stream->slots[stream->current];
  unsigned next = (stream->current + 1) % SLOTS;
  if (!record_event (stream, &full->done)
      || !await_slot (&stream->slots[next]))
    return false;
  full->is_closed = true;
  stream->current = next;
  return true;
}

/* Pinned memory in the current slot, for as many of *BYTES as it leaves there;
   or null.  */
static char *
stage (struct stream *stream, size_t *bytes)
{
  struct slot *slot = &stream->slots[stream->current];
  if (*bytes > SLOT_BYTES)
    *bytes = SLOT_BYTES;
  if ((*bytes > SLOT_BYTES - slot->used
       || slot->download_count == DOWNLOADS_A_SLOT)
      && !move_to_next_slot (stream))
    return NULL;
  slot = &stream->slots[stream->current];
  if (!slot->memory && !(slot->memory = driver.allocate_pinned (SLOT_BYTES)))
    return NULL;
  char *room = slot->memory + slot->used;
  slot->used += (*bytes + STAGING_ALIGNMENT - 1) & -STAGING_ALIGNMENT;
  return room;
}

bool
stream_wait (struct stream *stream)
{
  for (unsigned i = 1; i < SLOTS; i++)
    {
      struct slot *earlier = &stream->slots[(stream->current + i) % SLOTS];
      if (earlier->download_count && !await_slot (earlier))
        return false;
    }
  if (stream->is_busy && !driver.wait_for_stream (stream->handle))
    return false;
  for (unsigned i = 0; i < SLOTS; i++)
    empty_slot (&stream->slots[i]);
  stream->is_busy = false;
  stream->current = 0;
  return true;
}

bool
stream_hand_over (struct stream *stream)
{
  if (record_event (stream, &stream->mark)
      && driver.follow_event (stream_of_caller, stream->mark))
    stream->heir = stream_of_caller;
  return stream->heir;
}

bool
stream_follow (struct stream *stream, struct stream *leader)
{
  return record_event (leader, &leader->mark)
         && driver.follow_event (handle_for_work (stream), leader->mark);
}

/* Copies and launches.  */

bool
stream_upload (struct stream *stream, uintptr_t into, const void *from,
               size_t bytes, char *kept)
{
  for (size_t done = 0, part; done < bytes; done += part)
    {
      part = bytes - done;
      char *pinned = stage (stream, &part);
      if (!pinned)
        return false;
      bytes_copy (pinned, (const char *)from + done, part,
                  kept ? kept + done : NULL);
      if (!driver.upload (handle_for_work (stream), into + done, pinned, part))
        return false;
    }
  return true;
}

bool
stream_download (struct stream *stream, uintptr_t from, size_t bytes,
                 stream_receiver *receive, void *context)
{
  for (size_t done = 0, part; done < bytes; done += part)
    {
      part = bytes - done;
      char *pinned = stage (stream, &part);
      if (!pinned
          || !driver.download (handle_for_work (stream), pinned, from + done,
                               part))
        return false;
      struct slot *slot = &stream->slots[stream->current];
      slot->downloads[slot->download_count++]
          = (struct download){ receive, context, part, pinned };
    }
  return true;
}

static void
receive_plainly (void *context, const char *data, size_t bytes)
{
  char **into = context;
  bytes_copy (*into, data, bytes, NULL);
  *into += bytes;
}

bool
stream_fetch (struct stream *stream, void *into, uintptr_t from, size_t bytes)
{
  char *next = into;
  if (stream_download (stream, from, bytes, receive_plainly, &next)
      && stream_wait (stream))
    return true;
  stream_drop_downloads (stream);
  return false;
}

bool
stream_fetch_unstaged (struct gpu *gpu, void *into, uintptr_t from,
                       size_t bytes)
{
  if (!gpu_enter (gpu))
    return false;
  bool fetched
      = driver.download_unpinned (gpu->spare_stream, into, from, bytes);
  driver.pop_context ();
  return fetched;
}

bool
stream_copy (struct stream *stream, uintptr_t into, uintptr_t from,
             size_t bytes)
{
  return driver.copy (handle_for_work (stream), into, from, bytes);
}

bool
stream_clear (struct stream *stream, uintptr_t address, size_t bytes)
{
  return driver.clear (handle_for_work (stream), address, bytes);
}

bool
stream_launch (struct stream *stream, struct driver_kernel *kernel,
               unsigned blocks, unsigned threads, const void *parameter)
{
  return driver.launch (handle_for_work (stream), kernel, blocks, threads,
                        parameter);
}
