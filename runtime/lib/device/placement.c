/* Where the memory at an address is, for a call on the GPU.
   SPDX-License-Identifier: MIT

   The host's memory is mirrored, but what lives on the device is changed in
   place.  That can be taken back in two ways: a resident array that is clean
   has a second copy on the host, and anything else gets a snapshot, for as
   long as the variant may still decline.  */

#include "lib/device/placement.h"

#include "lib/device/bytes.h"

enum
{
  MAX_TABLE_BYTES = 1 << 28
};

/* The bucket that has ARRAY's pin, or would have.  */
static unsigned *
bucket_for (const struct transaction *self, const struct resident *array)
{
  for (size_t at = (uintptr_t)array * 0x9e3779b97f4a7c15u >> 32;; at++)
    {
      unsigned *bucket = &self->pin_numbers[at & (self->pin_buckets - 1)];
      if (!*bucket || self->pins.items[*bucket - 1].array == array)
        return bucket;
    }
}

static struct pin *
pin_of (struct transaction *self, const struct resident *array)
{
  unsigned number = self->pins.count ? *bucket_for (self, array) : 0;
  return number ? &self->pins.items[number - 1] : NULL;
}

static bool
make_room_for_pin (struct transaction *self)
{
  if (2 * self->pins.count < self->pin_buckets)
    return true;
  size_t buckets = self->pin_buckets ? 4 * self->pin_buckets : 16;
  unsigned *numbers = calloc (buckets, sizeof *numbers);
  if (!numbers)
    return false;
  free (self->pin_numbers);
  self->pin_numbers = numbers;
  self->pin_buckets = buckets;
  for (unsigned i = 0; i < self->pins.count; i++)
    *bucket_for (self, self->pins.items[i].array) = i + 1;
  return true;
}

static bool
add_pin (struct transaction *self, struct resident *array)
{
  if (pin_of (self, array))
    return true;
  struct gpu *gpu
      = self->stream ? stream_gpu (self->stream) : self->options.gpu;
  if (gpu && gpu != resident_gpu (array))
    return transaction_check (self, DAVIT_REASON_GPU_SCATTERED);
  self->options.gpu = resident_gpu (array);
  if (!make_room_for_pin (self)
      || !LIST_PUSH (self->pins, (struct pin){ .array = array }))
    return transaction_check (self, DAVIT_REASON_NO_RESOURCES);
  *bucket_for (self, array) = (unsigned)self->pins.count;
  self->pins.items[self->pins.count - 1].was_clean = resident_pin (array);
  return true;
}

static bool
find_reserved (const struct transaction *self, uintptr_t pointer,
               struct place *place)
{
  for (int64_t i = 0; i < self->reserved_count; i++)
    if (spans_meet (self->reserved[i], (struct span){ pointer, pointer + 1 }))
      {
        *place = (struct place){ PLACE_RESERVED, .bounds = self->reserved[i] };
        return true;
      }
  return false;
}

static bool
find_allocation (struct transaction *self, uintptr_t pointer)
{
  struct allocation *last = &self->last_allocation, found;
  if (spans_meet (last->span, (struct span){ pointer, pointer + 1 }))
    return true;
  if (!self->options.takes_device_pointers
      || !driver.find_allocation (pointer, &found))
    return false;
  *last = found;
  return true;
}

static bool
accept_allocation (struct transaction *self, const struct allocation *memory)
{
  self->outcome.met_device_pointers |= !memory->is_managed;
  self->has_managed_memory |= memory->is_managed;
  if (!self->stream && !self->options.gpu)
    self->options.gpu = gpu_open (memory->ordinal);
  if (!transaction_require (self, self->stream || self->options.gpu)
      || !transaction_open_stream (self))
    return false;
  const struct gpu *gpu = stream_gpu (self->stream);
  bool is_foreign = memory->ordinal != gpu->ordinal
                    || (memory->context && memory->context != gpu->context);
  return memory->is_managed || !is_foreign
         || transaction_check (self, DAVIT_REASON_GPU_FOREIGN);
}

/* The program may have mapped only parts of the addresses that it reserved.
   This finds the run of them around POINTER, as far as it lies in WANTED.  */
static bool
find_mapped (struct transaction *self, uintptr_t pointer, struct span wanted)
{
  const struct allocation *memory = &self->last_allocation;
  struct span *run = &self->last_mapped, piece = { 0, 1 };
  wanted = span_overlap (wanted, memory->span);
  bool is_well = true;
  if (memory->is_managed)
    *run = memory->span;
  else if (!spans_meet (*run, (struct span){ pointer, pointer + 1 }))
    is_well = driver.find_piece (pointer, run);
  while (is_well && span_bytes (*run) && run->start > wanted.start
         && (is_well = driver.find_piece (run->start - 1, &piece))
         && span_bytes (piece))
    run->start = piece.start;
  while (is_well && span_bytes (*run) && run->end < wanted.end
         && (is_well = driver.find_piece (run->end, &piece))
         && span_bytes (piece))
    run->end = piece.end;
  return transaction_require (self, is_well);
}

bool
place_find (struct transaction *self, uintptr_t pointer, struct span span,
            struct place *place)
{
  /* A pointer may be one past the end, and a hull may stick out.  */
  uintptr_t middle = span.start + span_bytes (span) / 2;
  if (find_reserved (self, pointer, place)
      || find_reserved (self, middle, place))
    return true;
  bool is_mixed = false;
  struct resident *array = self->options.ignores_residents
                               ? NULL
                               : resident_find (pointer, span, &is_mixed);
  if (array)
    {
      *place = (struct place){ PLACE_RESIDENT, resident_span (array),
                               .array = array };
      return add_pin (self, array);
    }
  if (is_mixed)
    return transaction_check (self, DAVIT_REASON_GPU_SCATTERED);
  bool is_at_pointer = find_allocation (self, pointer)
                       && spans_meet (self->last_allocation.span, span);
  if (is_at_pointer || (middle != pointer && find_allocation (self, middle)))
    {
      bool is_found
          = accept_allocation (self, &self->last_allocation)
            && find_mapped (self, is_at_pointer ? pointer : middle, span);
      *place = (struct place){ PLACE_DEVICE, self->last_mapped, NULL,
                               self->last_allocation.span };
      return is_found;
    }
  *place = (struct place){ PLACE_HOST, .bounds = SPAN_ALL };
  return true;
}

static uintptr_t
on_device (const struct resident *array, uintptr_t address)
{
  return address + (array ? resident_shift (array) : 0);
}

/* Changing data in place.  */

static bool
has_snapshot (const struct transaction *self, struct span span)
{
  /* Rows would make a full search quadratic, and a second copy is harmless. */
  enum
  {
    SEARCHED = 64
  };
  for (size_t i = self->snapshots.count, left = SEARCHED; i-- > 0 && left--;)
    if (span_holds (self->snapshots.items[i].span, span))
      return true;
  return false;
}

static bool
take_snapshot (struct transaction *self, struct resident *array,
               struct span span)
{
  struct snapshot snapshot
      = { span, array, stream_allocate (self->stream, span_bytes (span)) };
  if (!snapshot.copy)
    return transaction_check (self, DAVIT_REASON_GPU_MEMORY);
  return transaction_require (self, stream_copy (self->stream, snapshot.copy,
                                                 on_device (array, span.start),
                                                 span_bytes (span)))
         && (LIST_PUSH (self->snapshots, snapshot)
             || transaction_check (self, DAVIT_REASON_NO_RESOURCES));
}

bool
place_prepare (struct transaction *self, const struct place *place,
               struct span span, struct usage usage, bool is_last)
{
  struct pin *pin = place->array ? pin_of (self, place->array) : NULL;
  /* No snapshot can take in a hole.  */
  if (usage.written
      && !span_holds (place->bounds, span_overlap (span, place->addresses)))
    return self->may_write_in_place = true;
  span = span_overlap (span, place->bounds);
  if (pin && usage.written)
    pin->written = span_hull (pin->written, span);
  struct span filled
      = usage.filled && usage.unread ? span : (struct span){ 0 };
  if (pin && !pin->is_refreshed
      && !(pin->is_refreshed
           = resident_refresh (place->array, self->stream, filled)))
    return transaction_require (self, false);
  if (!usage.written || !span_bytes (span) || place->kind == PLACE_RESERVED
      || (pin && pin->was_clean) || has_snapshot (self, span))
    return true;
  if (is_last || self->is_irreversible)
    return self->may_write_in_place = true;
  return take_snapshot (self, place->array, span);
}

static bool
restore_snapshots (struct transaction *self)
{
  for (size_t i = self->snapshots.count; i-- > 0;)
    {
      const struct snapshot *it = &self->snapshots.items[i];
      if (!stream_copy (self->stream, on_device (it->array, it->span.start),
                        it->copy, span_bytes (it->span)))
        return false;
    }
  return !self->snapshots.count || stream_wait (self->stream);
}

bool
place_finish (struct transaction *self, bool succeeded)
{
  bool is_intact
      = succeeded || (!self->is_irreversible && restore_snapshots (self));
  const struct span nothing = { 0 };
  LIST_FOR_EACH (pin, self->pins)
    resident_unpin (pin->array, succeeded ? pin->written : nothing,
                    !succeeded && pin->was_clean ? pin->written : nothing);
  free (self->pin_numbers);
  free (self->pins.items);
  free (self->snapshots.items);
  return is_intact;
}

/* The host half's own loads and stores.  */

bool
place_read (struct transaction *self, char *into, struct span from)
{
  struct place place;
  if (!place_find (self, from.start, from, &place))
    return false;
  if (place.kind == PLACE_HOST)
    return transaction_check (
        self, mirror_read (&self->mirrors, self->stream, into, from));

  struct span part = span_overlap (from, place.bounds);
  memset (into, 0, span_bytes (from));
  into += part.start - from.start;
  if (!span_bytes (part))
    return true;
  if (place.array && resident_host_has (place.array, part)
      && !spans_meet (pin_of (self, place.array)->written, part))
    return memcpy (into, (const void *)part.start, span_bytes (part));
  return transaction_open_stream (self)
         && transaction_require (
             self, stream_fetch (self->stream, into,
                                 on_device (place.array, part.start),
                                 span_bytes (part)));
}

static void
announce (struct transaction *self, struct span span)
{
  /* The type is not known, but what differs harmlessly is a float.  */
  unsigned bytes = (unsigned)span_bytes (span);
  struct verified_array array = { "", bytes, DAVIT_VALUE_INTEGER };
  if (self->options.info->flags & DAVIT_REGION_USES_FLOAT
      && (bytes == sizeof (float) || bytes == sizeof (double)))
    array.value_class = DAVIT_VALUE_FLOAT;
  verify_will_write (self->options.verification, &array, (void *)span.start,
                     1);
}

bool
place_write (struct transaction *self, struct span into, const char *from)
{
  struct place place;
  memo_note_write (&self->memo, into);
  if (!place_find (self, into.start, into, &place))
    return false;
  if (place.kind == PLACE_HOST && self->options.verification)
    announce (self, into);
  if (place.kind == PLACE_HOST)
    return transaction_check (
        self, mirror_write (&self->mirrors, self->stream, into, from));
  if (!transaction_open_stream (self)
      || !place_prepare (self, &place, into, (struct usage){ .written = true },
                         false))
    return false;
  return transaction_require (
      self, stream_upload (self->stream, on_device (place.array, into.start),
                           from, span_bytes (into), NULL));
}

uintptr_t *
place_read_rows (struct transaction *self, const struct davit_extent *extent)
{
  size_t rows = (size_t)extent->rows;
  size_t step = (size_t)llabs (extent->row_step);
  if (step > MAX_TABLE_BYTES
      || rows > MAX_TABLE_BYTES / (step + sizeof (uintptr_t)))
    {
      transaction_check (self, DAVIT_REASON_GPU_LIMIT);
      return NULL;
    }
  size_t distance = (rows - 1) * step, first = 0;
  if (extent->row_step < 0)
    first = distance;
  struct span table
      = span_at (extent->base - first, distance + sizeof (uintptr_t));
  memo_note_table (&self->memo, table);
  uintptr_t *pointers = malloc (rows * sizeof *pointers + span_bytes (table));
  if (!pointers)
    transaction_check (self, DAVIT_REASON_NO_RESOURCES);
  if (!pointers || !place_read (self, (char *)(pointers + rows), table))
    {
      free (pointers);
      return NULL;
    }
  const char *copy = (const char *)(pointers + rows) + first;
  for (int64_t row = 0; row < extent->rows; row++)
    memcpy (&pointers[row], copy + row * extent->row_step, sizeof *pointers);
  return pointers;
}
