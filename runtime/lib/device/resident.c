/* Arrays of the host that stay on a GPU from call to call.
   SPDX-License-Identifier: MIT

   At most one side is ahead of the other: an array has either a *dirty* span,
   which kernels wrote on the device, or a *stale* one, which was written on
   the host.  Each is a hull.

   Locks are taken in the order: the table's, then an array's.  */

#include "lib/device/resident.h"

#include "abi/description.h"
#include "abi/device.h"
#include "lib/device/bytes.h"
#include "lib/device/headroom.h"
#include "lib/gate.h"
#include "lib/process.h"
#include "lib/settings.h"
#include "lib/system.h"

#define LOST "a resident array cannot be brought back from the GPU"

enum
{
  /* So many could be copied in the time that the smallest copy takes.  */
  BYTES_A_TOUCH = 1 << 17
};

/* Device memory for one array, or for several that need one shift.  */
struct storage
{
  struct block *block;
  atomic_size_t arrays;
};

struct resident
{
  struct span span;
  struct gpu *gpu;
  size_t entries; /* Under the table's lock.  */

  pthread_mutex_t lock;
  struct storage *storage;
  uintptr_t shift;
  unsigned pins;
  struct span dirty, stale;
  size_t touches; /* Since a kernel last wrote it.  */
  /* Null, or for a hull: what the host last had in common with the device, and
     then as much again, to download into.  */
  char *twin;
  /* Null, or what the device had in SAVED_SPAN when the process began to
     exit.  */
  char *saved;
  struct span saved_span;
};

struct row
{
  struct span span;
  struct resident *array;
};

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST (struct row) table; /* Sorted and disjoint.  */
static atomic_bool any;

static const struct span nothing;

bool
resident_any (void)
{
  return any;
}

/* LIST_SEARCH in the table, which is locked.  Rows mostly come in order.  */
static size_t
search (uintptr_t address)
{
  static size_t last;
  if (++last >= table.count || table.items[last].span.end <= address
      || table.items[last - 1].span.end > address)
    last = LIST_SEARCH (table, address);
  return last;
}

/* The first array that meets SPAN, or null.  The table is locked.  */
static struct resident *
first_in (struct span span)
{
  size_t index = search (span.start);
  return index < table.count && spans_meet (table.items[index].span, span)
             ? table.items[index].array
             : NULL;
}

static struct resident *
look_up (struct span span)
{
  if (!any)
    return NULL;
  pthread_mutex_lock (&table_lock);
  struct resident *array = first_in (span);
  pthread_mutex_unlock (&table_lock);
  return array;
}

bool
resident_holds (const void *address)
{
  return look_up (span_at (address, 1));
}

bool
resident_meets (const void *address, size_t bytes)
{
  return look_up (span_at (address, bytes));
}

typedef void visitor (struct resident *, struct span part, void *context);

/* Calls VISIT, with the array locked, for each part of SPAN that is resident.
   The table stays unlocked meanwhile, so that copies run side by side.  */
static void
for_each_part (struct span span, visitor *visit, void *context)
{
  while (any)
    {
      pthread_mutex_lock (&table_lock);
      struct resident *array = first_in (span);
      if (array)
        pthread_mutex_lock (&array->lock);
      pthread_mutex_unlock (&table_lock);
      if (!array)
        return;
      visit (array, span_overlap (span, array->span), context);
      span.start = array->span.end;
      pthread_mutex_unlock (&array->lock);
    }
}

static void
widen (struct resident *array, struct span part, void *context)
{
  (void)part;
  struct span *hull = context;
  *hull = span_hull (*hull, array->span);
}

struct span
resident_widen (struct span span)
{
  for_each_part (span, widen, &span);
  return span;
}

/* Copies.  The array is locked.  */

static char *
twin_part (const struct resident *array, struct span part)
{
  return array->twin ? array->twin + (part.start - array->span.start) : NULL;
}

static void
drop_saved (struct resident *array)
{
  free (array->saved);
  array->saved = NULL;
}

static bool
upload (struct resident *array, struct stream *stream, struct span part)
{
  return !span_bytes (part)
         || (stream_upload (stream, part.start + array->shift,
                            (const void *)part.start, span_bytes (part),
                            twin_part (array, part))
             && stream_wait (stream));
}

/* STREAM may be null.  */
static bool
download (struct resident *array, struct stream *stream, struct span part)
{
  size_t bytes = span_bytes (part);
  char *host = (char *)part.start, *twin = twin_part (array, part);
  char *into = twin ? twin + span_bytes (array->span) : host;
  uintptr_t from = part.start + array->shift;
  if (array->saved)
    memcpy (into, array->saved + (part.start - array->saved_span.start),
            bytes);
  else if (stream ? !stream_fetch (stream, into, from, bytes)
                  : !stream_fetch_unstaged (array->gpu, into, from, bytes))
    return false;
  if (twin)
    {
      bytes_merge (host, into, bytes, twin);
      memcpy (twin, into, bytes);
    }
  return true;
}

static bool
is_inherited (void)
{
  return driver_known_obstacle () == DAVIT_REASON_GPU_FORKED;
}

static bool
transfer (struct resident *array, struct span part,
          bool (*copy) (struct resident *, struct stream *, struct span))
{
  if (!span_bytes (part))
    return true;
  struct stream *stream = is_inherited () ? NULL : stream_acquire (array->gpu);
  if (!stream)
    return false;
  bool done = copy (array, stream, part);
  stream_release (stream);
  return done;
}

/* Nothing can stand in for this data, so a failure gets a second try, and one
   that a lack of memory cannot stop.  */
static void
to_host (struct resident *array, struct span part, void *context)
{
  (void)context;
  struct span changed = span_overlap (array->dirty, part);
  if (!transfer (array, changed, download)
      && (is_inherited () || !download (array, NULL, changed)))
    driver_give_up (LOST, is_inherited () ? DAVIT_REASON_GPU_FORKED
                                          : DAVIT_REASON_GPU_FAILED);
  array->dirty = span_without (array->dirty, part);
}

/* The rest of a dirty array must stay as it is, so PART goes up at once.  */
static void
host_changed (struct resident *array, struct span part, void *context)
{
  array->dirty = span_without (array->dirty, part);
  if (span_bytes (array->dirty) && !array->saved
      && transfer (array, part, upload))
    return;
  to_host (array, (struct span){ 0, part.start }, context);
  to_host (array, (struct span){ part.end, UINTPTR_MAX }, context);
  array->dirty = nothing;
  array->stale = span_hull (array->stale, part);
}

static void
to_device (struct resident *array, struct span part, void *context)
{
  (void)context;
  if (transfer (array, span_overlap (array->stale, part), upload))
    array->stale = span_without (array->stale, part);
}

static void
touch (struct resident *array, struct span part, void *is_read)
{
  if (++array->touches > span_bytes (array->dirty) / BYTES_A_TOUCH)
    to_host (array, array->span, NULL);
  else if (*(bool *)is_read)
    to_host (array, part, NULL);
}

static void
discard (struct resident *array, struct span part, void *context)
{
  (void)context;
  array->dirty = span_without (array->dirty, part);
  array->stale = span_without (array->stale, part);
}

void
resident_to_host (const void *address, size_t bytes)
{
  for_each_part (span_at (address, bytes), to_host, NULL);
}

void
resident_host_changed (const void *address, size_t bytes)
{
  for_each_part (span_at (address, bytes), host_changed, NULL);
}

void
resident_to_device (const void *address, size_t bytes)
{
  for_each_part (span_at (address, bytes), to_device, NULL);
}

void
resident_touch (const void *address, size_t bytes, bool is_read)
{
  for_each_part (span_at (address, bytes), touch, &is_read);
}

void
resident_discard (const void *address, size_t bytes)
{
  for_each_part (span_at (address, bytes), discard, NULL);
}

/* The driver shuts down in an exit handler of its own, and those that the
   program registered earlier may still want an array.  Its memory may be gone
   by now, as main's stack is, so what the GPU has is kept aside.  */

static void
save (struct resident *array, struct span part, void *context)
{
  (void)part, (void)context;
  size_t bytes = span_bytes (array->dirty);
  char *copy = bytes && !array->pins && headroom_allows (bytes)
                   ? malloc (bytes)
                   : NULL;
  if (copy
      && stream_fetch_unstaged (array->gpu, copy,
                                array->dirty.start + array->shift, bytes))
    array->saved = copy, array->saved_span = array->dirty;
  else
    free (copy);
}

/* A signal handler may call exit while its thread holds a lock.  */
static void
save_all (void)
{
  if (process_in_library || is_inherited ())
    return;
  struct caller caller = process_come_in ();
  for_each_part (SPAN_ALL, save, NULL);
  process_go_out (caller);
}

static void
save_at_exit (void)
{
  static atomic_bool is_registered;
  if (!atomic_exchange (&is_registered, true))
    is_registered = atexit (save_all) == 0;
}

/* Entering and leaving.  */

/* Storage for HULL, with its shift in *SHIFT; or null.  */
static struct storage *
new_storage (struct gpu *gpu, struct span hull, uintptr_t *shift)
{
  hull.start -= hull.start % DAVIT_DEVICE_ALIGNMENT;
  struct storage *storage = calloc (1, sizeof *storage);
  if (storage && span_bytes (hull) <= gpu->card.memory_bytes)
    storage->block = memory_pool_take (&gpu->memory, span_bytes (hull), NULL);
  if (!storage || !storage->block)
    {
      free (storage);
      return NULL;
    }
  storage->arrays = 1;
  *shift = storage->block->address - hull.start;
  return storage;
}

/* Without the GPU's context, its memory cannot be given back.  */
static void
release_storage (struct storage *storage, bool has_context)
{
  if (--storage->arrays > 0)
    return;
  if (has_context)
    memory_pool_return (storage->block);
  else
    free (storage->block);
  free (storage);
}

static void
free_array (struct resident *array)
{
  struct stream *stream = is_inherited () ? NULL : stream_acquire (array->gpu);
  release_storage (array->storage, stream);
  if (stream)
    stream_release (stream);
  drop_saved (array);
  free (array->twin);
  free (array);
}

static struct resident *
new_array (struct span span)
{
  bool readable;
  if (driver_obstacle () || bytes_probe (span, &readable).end != span.end
      || !readable)
    return NULL;
  struct resident array = { span, gpu_open_usual (), .entries = 1,
                            .lock = PTHREAD_MUTEX_INITIALIZER, .stale = span };
  struct stream *stream = array.gpu ? stream_acquire (array.gpu) : NULL;
  if (!stream)
    return NULL;
  save_at_exit ();
  struct resident *made = malloc (sizeof *made);
  if (made && (array.storage = new_storage (array.gpu, span, &array.shift)))
    *made = array;
  else
    free (made), made = NULL;
  stream_release (stream);
  return made;
}

/* Counts an entry of SPAN, adding FRESH for it if no array is in the way.
   Returns the array, or null.  */
static struct resident *
count_entry (struct span span, struct resident *fresh)
{
  pthread_mutex_lock (&table_lock);
  struct resident *array = first_in (span);
  size_t index = LIST_SEARCH (table, span.start);
  if (array && span_holds (array->span, span))
    array->entries++;
  else if (!array && fresh
           && LIST_INSERT (table, index, (struct row){ span, fresh }))
    array = fresh;
  else
    array = NULL;
  any = table.count;
  pthread_mutex_unlock (&table_lock);
  return array;
}

static bool
enter (const void *address, size_t bytes, bool is_hull)
{
  struct span span = span_at (address, bytes);
  settings_read ();
  if (!bytes || !settings.allows_gpu)
    return false;
  if (look_up (span))
    return count_entry (span, NULL);
  if (is_hull && !headroom_allows (2 * bytes))
    return false;
  struct resident *fresh = new_array (span);
  bool has_memory = !fresh || !is_hull || (fresh->twin = malloc (2 * bytes));
  struct resident *array = count_entry (span, has_memory ? fresh : NULL);
  if (fresh && array != fresh)
    free_array (fresh);
  gates_refresh ();
  return array;
}

bool
resident_enter (const void *address, size_t bytes)
{
  return enter (address, bytes, false);
}

bool
resident_enter_hull (const void *address, size_t bytes)
{
  return enter (address, bytes, true);
}

/* Takes the array that holds SPAN out of the table, at its last exit.  */
static struct resident *
count_exit (struct span span)
{
  pthread_mutex_lock (&table_lock);
  struct resident *array = first_in (span);
  size_t index = LIST_SEARCH (table, span.start);
  if (array && span_holds (array->span, span) && --array->entries == 0)
    LIST_REMOVE (table, index, index + 1);
  else
    array = NULL;
  any = table.count;
  pthread_mutex_unlock (&table_lock);
  return array;
}

void
resident_exit (const void *address, size_t bytes)
{
  struct resident *array = any ? count_exit (span_at (address, bytes)) : NULL;
  if (!array)
    return;
  pthread_mutex_lock (&array->lock);
  to_host (array, array->span, NULL);
  pthread_mutex_unlock (&array->lock);
  free_array (array);
  gates_refresh ();
}

/* Calls on the CPU.  */

/* Visits each array that a call can reach, with a pointer to whether it can
   write it at the start of CONTEXT.  A pointer may be one past the end.  */
static void
for_each_reached (const struct davit_region_info *info,
                  const davit_slot *frame, visitor *visit, bool *context)
{
  *context = true;
  if (info->flags & DAVIT_REGION_INDIRECT)
    {
      for_each_part (SPAN_ALL, visit, context);
      return;
    }
  const struct davit_slot_info *slots = davit_description_slots (info);
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (davit_slot_is_array (&slots[i]) && frame[i])
      {
        *context = slots[i].roles & DAVIT_ROLE_WRITTEN;
        for_each_part (span_at ((const char *)frame[i] - 1, 2), visit,
                       context);
      }
}

struct surveyor
{
  bool is_written; /* First, for for_each_reached.  */
  struct resident_survey survey;
};

static void
survey (struct resident *array, struct span part, void *context)
{
  (void)part;
  struct surveyor *self = context;
  self->survey.reaches_any = true;
  self->survey.bytes += span_bytes (array->span);
  self->survey.moving += span_bytes (array->dirty);
  if (self->is_written)
    self->survey.moving
        += span_bytes (array->span) - span_bytes (array->stale);
}

struct resident_survey
resident_survey (const struct davit_region_info *info, const davit_slot *frame)
{
  struct surveyor self = { 0 };
  for_each_reached (info, frame, survey, &self.is_written);
  return self.survey;
}

static void
acquire (struct resident *array, struct span part, void *is_written)
{
  (void)part;
  to_host (array, array->span, NULL);
  if (*(bool *)is_written)
    array->stale = array->span;
}

void
resident_acquire (const struct davit_region_info *info,
                  const davit_slot *frame)
{
  bool is_written;
  for_each_reached (info, frame, acquire, &is_written);
}

void
resident_acquire_span (struct span span, bool is_written)
{
  for_each_part (span, acquire, &is_written);
}

void
resident_acquire_all (void)
{
  resident_acquire_span (SPAN_ALL, true);
}

/* Calls on the GPU.  */

static bool
points_into (uintptr_t pointer, const struct resident *array)
{
  return array->span.start <= pointer && pointer <= array->span.end;
}

/* A hull that only grazes an array is taken to be a neighbour's.  */
struct resident *
resident_find (uintptr_t pointer, struct span span, bool *is_mixed)
{
  if (!any)
    return NULL;
  pthread_mutex_lock (&table_lock);
  struct resident *array;
  bool mixed = false;
  for (struct span rest = span; (array = first_in (rest));
       rest.start = array->span.end)
    {
      size_t shared = span_bytes (span_overlap (span, array->span));
      if (shared == span_bytes (span)
          || (points_into (pointer, array) && shared > span_bytes (span) / 2))
        break;
      mixed |= points_into (pointer, array)
               || shared > span_bytes (array->span) / 2;
    }
  pthread_mutex_unlock (&table_lock);
  *is_mixed |= mixed && !array;
  return array;
}

struct span
resident_span (const struct resident *array)
{
  return array->span;
}

struct gpu *
resident_gpu (const struct resident *array)
{
  return array->gpu;
}

uintptr_t
resident_shift (const struct resident *array)
{
  return array->shift;
}

bool
resident_pin (struct resident *array)
{
  pthread_mutex_lock (&array->lock);
  array->pins++;
  bool is_clean = !span_bytes (array->dirty);
  pthread_mutex_unlock (&array->lock);
  return is_clean;
}

void
resident_unpin (struct resident *array, struct span written,
                struct span invalidated)
{
  pthread_mutex_lock (&array->lock);
  array->pins--;
  array->dirty = span_hull (array->dirty, written);
  array->stale = span_hull (array->stale, invalidated);
  if (span_bytes (written))
    {
      array->touches = 0;
      drop_saved (array);
    }
  pthread_mutex_unlock (&array->lock);
}

static bool
move (struct resident *array, struct stream *stream, struct storage *storage,
      uintptr_t shift)
{
  uintptr_t start = array->span.start;
  pthread_mutex_lock (&array->lock);
  bool moved = array->storage == storage;
  if (!moved && array->pins == 1
      && stream_copy (stream, start + shift, start + array->shift,
                      span_bytes (array->span))
      && stream_wait (stream))
    {
      release_storage (array->storage, true);
      storage->arrays++;
      array->storage = storage;
      array->shift = shift;
      moved = true;
    }
  pthread_mutex_unlock (&array->lock);
  return moved;
}

bool
resident_gather (struct resident *const *arrays, size_t count,
                 struct stream *stream)
{
  struct span hull = nothing;
  for (size_t i = 0; i < count; i++)
    hull = span_hull (hull, arrays[i]->span);
  uintptr_t shift;
  struct storage *storage = new_storage (stream_gpu (stream), hull, &shift);
  if (!storage)
    return false;
  size_t moved = 0;
  while (moved < count && move (arrays[moved], stream, storage, shift))
    moved++;
  release_storage (storage, true);
  return moved == count;
}

bool
resident_refresh (struct resident *array, struct stream *stream,
                  struct span filled)
{
  pthread_mutex_lock (&array->lock);
  struct span unsent = span_overlap (array->stale, filled);
  if (array->twin && span_bytes (unsent))
    memcpy (twin_part (array, unsent), (void *)unsent.start,
            span_bytes (unsent));
  bool done = upload (array, stream, span_without (array->stale, filled));
  if (done)
    array->stale = nothing;
  pthread_mutex_unlock (&array->lock);
  return done;
}

bool
resident_host_has (struct resident *array, struct span span)
{
  pthread_mutex_lock (&array->lock);
  bool has = !spans_meet (array->dirty, span);
  pthread_mutex_unlock (&array->lock);
  return has;
}

/* Forking.  The child has no GPU, but may use the arrays that are clean.  */

void
resident_before_fork (void)
{
  pthread_mutex_lock (&table_lock);
}

void
resident_after_fork_in_child (void)
{
  LIST_FOR_EACH (row, table)
    pthread_mutex_init (&row->array->lock, NULL);
}

void
resident_after_fork (void)
{
  pthread_mutex_unlock (&table_lock);
}
