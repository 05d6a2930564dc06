/* A lane: a stream on one GPU, and the pinned memory that feeds it.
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
  lane_receiver *receive;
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

struct lane
{
  struct gpu *gpu;
  struct driver_stream *handle;
  struct driver_event *mark; /* For followers; null until there is one.  */
  bool is_busy; /* Something has been started since the last wait.  */
  struct block *blocks;
  struct lane *next;
  unsigned current;
  struct slot slots[SLOTS];
};

static struct lane *
new_lane (struct gpu *gpu)
{
  struct lane *lane = calloc (1, sizeof *lane);
  if (!lane || !(lane->handle = driver.new_stream ()))
    {
      free (lane);
      return NULL;
    }
  lane->gpu = gpu;
  return lane;
}

struct lane *
lane_acquire (struct gpu *gpu)
{
  if (!driver.push_context (gpu->context))
    return NULL;
  pthread_mutex_lock (&gpu->lock);
  struct lane *lane = gpu->idle_lanes;
  if (lane)
    gpu->idle_lanes = lane->next;
  pthread_mutex_unlock (&gpu->lock);
  if (!lane && !(lane = new_lane (gpu)))
    driver.pop_context ();
  return lane;
}

void
lane_drop_downloads (struct lane *lane)
{
  for (unsigned i = 0; i < SLOTS; i++)
    lane->slots[i].download_count = 0;
}

/* A lane that cannot be waited for may still be using its memory, so it is
   abandoned with that.  */
void
lane_release (struct lane *lane)
{
  struct gpu *gpu = lane->gpu;
  lane_drop_downloads (lane);
  struct lane **list = &gpu->abandoned_lanes;
  if (lane_wait (lane))
    {
      stock_return (lane->blocks);
      lane->blocks = NULL;
      list = &gpu->idle_lanes;
    }
  pthread_mutex_lock (&gpu->lock);
  lane->next = *list;
  *list = lane;
  pthread_mutex_unlock (&gpu->lock);
  driver.pop_context ();
}

struct gpu *
lane_gpu (const struct lane *lane)
{
  return lane->gpu;
}

uintptr_t
lane_allocate (struct lane *lane, size_t bytes)
{
  struct gpu *gpu = lane->gpu;
  return bytes <= gpu->memory_bytes
                 && stock_take (&gpu->memory, bytes, &lane->blocks)
             ? lane->blocks->address
             : 0;
}

/* For something to be put on the stream.  */
static struct driver_stream *
handle_for_work (struct lane *lane)
{
  lane->is_busy = true;
  return lane->handle;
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
record_event (const struct lane *lane, struct driver_event **event)
{
  return (*event || (*event = driver.new_event ()))
         && driver.record_event (lane->handle, *event);
}

static bool
move_to_next_slot (struct lane *lane)
{
  struct slot *full = &lane->slots[lane->current];
  unsigned next = (lane->current + 1) % SLOTS;
  if (!record_event (lane, &full->done) || !await_slot (&lane->slots[next]))
    return false;
  full->is_closed = true;
  lane->current = next;
  return true;
}

/* Pinned memory in the current slot, for as many of *BYTES as it leaves there;
   or null.  */
static char *
stage (struct lane *lane, size_t *bytes)
{
  struct slot *slot = &lane->slots[lane->current];
  if (*bytes > SLOT_BYTES)
    *bytes = SLOT_BYTES;
  if ((*bytes > SLOT_BYTES - slot->used
       || slot->download_count == DOWNLOADS_A_SLOT)
      && !move_to_next_slot (lane))
    return NULL;
  slot = &lane->slots[lane->current];
  if (!slot->memory && !(slot->memory = driver.allocate_pinned (SLOT_BYTES)))
    return NULL;
  char *room = slot->memory + slot->used;
  slot->used += (*bytes + STAGING_ALIGNMENT - 1) & -STAGING_ALIGNMENT;
  return room;
}

bool
lane_wait (struct lane *lane)
{
  for (unsigned i = 1; i < SLOTS; i++)
    {
      struct slot *earlier = &lane->slots[(lane->current + i) % SLOTS];
      if (earlier->download_count && !await_slot (earlier))
        return false;
    }
  if (lane->is_busy && !driver.wait_for_stream (lane->handle))
    return false;
  for (unsigned i = 0; i < SLOTS; i++)
    empty_slot (&lane->slots[i]);
  lane->is_busy = false;
  lane->current = 0;
  return true;
}

bool
lane_follow (struct lane *lane, struct lane *leader)
{
  return record_event (leader, &leader->mark)
         && driver.follow_event (handle_for_work (lane), leader->mark);
}

/* Copies and launches.  */

bool
lane_upload (struct lane *lane, uintptr_t into, const void *from, size_t bytes,
             char *kept)
{
  for (size_t done = 0, part; done < bytes; done += part)
    {
      part = bytes - done;
      char *pinned = stage (lane, &part);
      if (!pinned)
        return false;
      bytes_copy (pinned, (const char *)from + done, part,
                  kept ? kept + done : NULL);
      if (!driver.upload (handle_for_work (lane), into + done, pinned, part))
        return false;
    }
  return true;
}

bool
lane_download (struct lane *lane, uintptr_t from, size_t bytes,
               lane_receiver *receive, void *context)
{
  for (size_t done = 0, part; done < bytes; done += part)
    {
      part = bytes - done;
      char *pinned = stage (lane, &part);
      if (!pinned
          || !driver.download (handle_for_work (lane), pinned, from + done,
                               part))
        return false;
      struct slot *slot = &lane->slots[lane->current];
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
lane_fetch (struct lane *lane, void *into, uintptr_t from, size_t bytes)
{
  char *next = into;
  if (lane_download (lane, from, bytes, receive_plainly, &next)
      && lane_wait (lane))
    return true;
  lane_drop_downloads (lane);
  return false;
}

bool
lane_fetch_unstaged (struct gpu *gpu, void *into, uintptr_t from, size_t bytes)
{
  if (!driver.push_context (gpu->context))
    return false;
  bool fetched = driver.download_unpinned (into, from, bytes);
  driver.pop_context ();
  return fetched;
}

bool
lane_copy (struct lane *lane, uintptr_t into, uintptr_t from, size_t bytes)
{
  return driver.copy (handle_for_work (lane), into, from, bytes);
}

bool
lane_clear (struct lane *lane, uintptr_t address, size_t bytes)
{
  return driver.clear (handle_for_work (lane), address, bytes);
}

bool
lane_launch (struct lane *lane, struct driver_kernel *kernel, unsigned blocks,
             unsigned threads, const void *parameter)
{
  return driver.launch (handle_for_work (lane), kernel, blocks, threads,
                        parameter);
}
