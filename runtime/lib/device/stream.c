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
  STAGING_ALIGNMENT = 64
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
  struct driver_event *mark; /* For followers; null until there is one.  */
  bool is_busy; /* Something has been started since the last wait.  */
  struct block *blocks;
  struct stream *next;
  unsigned current;
  struct slot slots[SLOTS];
};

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

struct stream *
stream_acquire (struct gpu *gpu)
{
  if (!gpu_enter (gpu))
    return NULL;
  pthread_mutex_lock (&gpu->lock);
  struct stream *stream = gpu->idle_streams;
  if (stream)
    gpu->idle_streams = stream->next;
  pthread_mutex_unlock (&gpu->lock);
  if (!stream && !(stream = new_stream (gpu)))
    driver.pop_context ();
  return stream;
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
  if (stream_wait (stream))
    {
      memory_pool_return (stream->blocks);
      stream->blocks = NULL;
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
