/* The copies that one call keeps on a GPU of the program's own memory.
   SPDX-License-Identifier: MIT

   A *mirror* is device memory that succeeded for a hull of host addresses, at
   one shift.  Only the *pieces* in it are in use, and each travels at most
   once in either direction:

     host     |--- a ---|      |-- row 0 --|   |-- row 1 --|
     mirrors  [=========]      [===========================]
     pieces   [r][ w  ][r]     [     w     ]   [     w     ]

   What was uploaded of a written piece is also kept on the host.  That tells
   which bytes the kernels changed, and lets a download that fails half-way be
   taken back.  */

#include "lib/device/mirror.h"

#include "abi/device.h"
#include "lib/device/bytes.h"

enum
{
  MAX_SCALAR_BYTES = 16
};

struct mirror
{
  struct span hull;
  struct span room; /* How far the hull can grow in place.  */
  uintptr_t shift;
  bool has_data;
};

enum piece_state
{
  PIECE_TO_FILL, /* Kernels will overwrite it, so it need not go up.  */
  PIECE_TO_UPLOAD,
  PIECE_ON_DEVICE,
  PIECE_UNREADABLE
};

struct piece
{
  struct span span;
  enum piece_state state;
  bool written, filled;
  bool is_counted; /* Its download was part of an earlier traffic.  */
  bool is_released;
  const struct watch *watch;
  char *before; /* What was uploaded, or null.  */
};

/* What mirror_write replaced.  */
struct overwritten
{
  struct span span;
  char bytes[MAX_SCALAR_BYTES];
};

/* Pieces.  */

/* Cuts piece number INDEX in two at ADDRESS, if that is inside it.  */
static bool
split (struct mirrors *self, size_t index, uintptr_t address)
{
  struct piece tail = self->pieces.items[index];
  if (address <= tail.span.start || address >= tail.span.end)
    return true;
  if (tail.before)
    tail.before += address - tail.span.start;
  tail.span.start = address;
  if (!LIST_INSERT (self->pieces, index + 1, tail))
    return false;
  self->pieces.items[index].span.end = address;
  return true;
}

/* The piece that starts SPAN and lies within it, made if need be; or null.  */
static struct piece *
first_piece (struct mirrors *self, struct span span)
{
  size_t index = LIST_SEARCH (self->pieces, span.start);
  uintptr_t next = index < self->pieces.count
                       ? self->pieces.items[index].span.start
                       : span.end;
  if (next > span.start)
    {
      struct span gap = span_overlap (span, (struct span){ 0, next });
      if (!LIST_INSERT (self->pieces, index, (struct piece){ .span = gap }))
        return NULL;
    }
  else if (next < span.start && !split (self, index++, span.start))
    return NULL;
  return split (self, index, span.end) ? &self->pieces.items[index] : NULL;
}

static bool
was_read (const struct mirrors *self, struct span span)
{
  for (unsigned i = 0; i < self->read_count; i++)
    if (spans_meet (self->read[i], span))
      return true;
  return false;
}

static void
use_piece (struct piece *piece, struct usage usage)
{
  bool lacks_before = piece->state == PIECE_ON_DEVICE && !piece->written
                      && !piece->before && usage.written;
  if (lacks_before || (piece->state == PIECE_TO_FILL && !usage.unread))
    piece->state = PIECE_TO_UPLOAD;
  piece->written |= usage.written;
  piece->filled |= usage.filled;
  if (usage.watch)
    piece->watch = usage.watch;
}

bool
mirror_use (struct mirrors *self, struct span span, struct usage usage)
{
  /* A piece that does not go up cannot be put back either.  So if the CPU has
     to run the call after all, it must have no need of what was there.  */
  usage.unread &= usage.filled && !was_read (self, span);
  while (span_bytes (span))
    {
      struct piece *piece = first_piece (self, span);
      if (!piece)
        return false;
      use_piece (piece, usage);
      span.start = piece->span.end;
    }
  return true;
}

struct traffic
mirror_traffic (const struct mirrors *self)
{
  struct traffic traffic = { 0, 0 };
  LIST_FOR_EACH (piece, self->pieces)
    {
      size_t trips = (size_t)(piece->state == PIECE_TO_UPLOAD)
                     + (piece->written && !piece->is_counted);
      traffic.bytes += trips * span_bytes (piece->span);
      traffic.copies += trips;
    }
  return traffic;
}

/* Mirrors.  */

uintptr_t
mirror_shift (const struct mirrors *self, uintptr_t address)
{
  return self->hulls.items[LIST_SEARCH (self->hulls, address)].shift;
}

static bool
allocate (struct mirror *mirror, struct stream *stream, size_t margin)
{
  uintptr_t start = mirror->hull.start;
  start -= margin < start ? margin : start;
  start -= start % DAVIT_DEVICE_ALIGNMENT;
  mirror->room = (struct span){ start, mirror->hull.end + margin };
  uintptr_t address = stream_allocate (stream, span_bytes (mirror->room));
  mirror->shift = address - start;
  return address;
}

/* Gives MERGED the memory of one of the mirrors from FIRST up to END, or new
   memory.  A hull that grows gets a margin, as it may be sliding along.  */
static bool
find_room (struct mirror *merged, struct stream *stream,
           const struct mirror *first, const struct mirror *end)
{
  for (const struct mirror *old = first; old < end; old++)
    if (span_holds (old->room, merged->hull))
      {
        merged->room = old->room;
        merged->shift = old->shift;
        return true;
      }
  return (merged->has_data
          && allocate (merged, stream, span_bytes (merged->hull) / 2))
         || allocate (merged, stream, 0);
}

static bool
move_data (const struct mirror *old, const struct mirror *merged,
           struct stream *stream)
{
  return !old->has_data || old->shift == merged->shift
         || stream_copy (stream, old->hull.start + merged->shift,
                         old->hull.start + old->shift, span_bytes (old->hull));
}

davit_reason
mirror_cover (struct mirrors *self, struct stream *stream, struct span hull)
{
  size_t index = LIST_SEARCH (self->hulls, hull.start);
  if (!LIST_INSERT (self->hulls, index, (struct mirror){ .hull = hull }))
    return DAVIT_REASON_NO_RESOURCES;
  struct mirror *merged = &self->hulls.items[index], *end = merged + 1;
  for (; end < self->hulls.items + self->hulls.count
         && end->hull.start < hull.end;
       end++)
    {
      merged->hull = span_hull (merged->hull, end->hull);
      merged->has_data |= end->has_data;
    }
  if (!find_room (merged, stream, merged + 1, end))
    return DAVIT_REASON_GPU_MEMORY;
  for (const struct mirror *old = merged + 1; old < end; old++)
    {
      self->moves += old->shift != merged->shift;
      if (!move_data (old, merged, stream))
        return DAVIT_REASON_GPU_FAILED;
    }
  LIST_REMOVE (self->hulls, index + 1, (size_t)(end - self->hulls.items));
  return DAVIT_REASON_NONE;
}

/* Uploading.  */

static bool
set_aside_unreadable (struct mirrors *self)
{
  for (size_t i = 0; i < self->pieces.count; i++)
    {
      struct piece piece = self->pieces.items[i];
      bool readable = true;
      if (piece.state == PIECE_TO_UPLOAD && !piece.filled
          && !split (self, i, bytes_probe (piece.span, &readable).end))
        return false;
      if (!readable)
        self->pieces.items[i].state = PIECE_UNREADABLE;
    }
  return true;
}

/* What is only read now may be written by a later nest.  */
static size_t
bytes_to_keep (const struct piece *piece, bool is_last)
{
  return piece->state == PIECE_TO_UPLOAD && (piece->written || !is_last)
             ? span_bytes (piece->span)
             : 0;
}

static bool
make_room_to_keep (struct mirrors *self, bool is_last, bool is_required)
{
  size_t total = 0;
  LIST_FOR_EACH (piece, self->pieces)
    total += bytes_to_keep (piece, is_last);
  if (total == 0)
    return true;
  if (!(is_required || host_memory_pool_can_spare (total))
      || !memory_pool_take (&host_memory_pool, total, &self->host_blocks))
    return false;
  char *next = (char *)self->host_blocks->address;
  LIST_FOR_EACH (piece, self->pieces)
    if (bytes_to_keep (piece, is_last))
      {
        piece->before = next;
        next += span_bytes (piece->span);
      }
  return true;
}

static uintptr_t
on_device (const struct mirrors *self, uintptr_t address)
{
  return address + mirror_shift (self, address);
}

davit_reason
mirror_prepare (struct mirrors *self, bool is_last, bool is_required)
{
  if (!set_aside_unreadable (self)
      || !make_room_to_keep (self, is_last, is_required))
    return DAVIT_REASON_NO_RESOURCES;
  LIST_FOR_EACH (piece, self->pieces)
    {
      if (piece->state == PIECE_TO_FILL)
        piece->state = PIECE_ON_DEVICE;
      piece->is_counted = piece->written;
    }
  LIST_FOR_EACH (mirror, self->hulls)
    mirror->has_data = true;
  return DAVIT_REASON_NONE;
}

davit_reason
mirror_upload (struct mirrors *self, struct stream *stream, struct span *span,
               size_t *bytes)
{
  size_t left = *bytes;
  for (size_t i = LIST_SEARCH (self->pieces, span->start);
       left && i < self->pieces.count; i++)
    {
      struct span part = span_overlap (self->pieces.items[i].span, *span);
      if (!span_bytes (part))
        break;
      if (self->pieces.items[i].state != PIECE_TO_UPLOAD)
        continue;
      part = span_overlap (part, span_at ((void *)part.start, left));
      struct piece *piece = first_piece (self, part);
      if (!piece)
        return DAVIT_REASON_NO_RESOURCES;
      if (!stream_upload (stream, on_device (self, part.start),
                          (const void *)part.start, span_bytes (part),
                          piece->before))
        return DAVIT_REASON_GPU_FAILED;
      piece->state = PIECE_ON_DEVICE;
      left -= span_bytes (part);
      span->start = part.end;
    }
  *bytes -= left;
  return DAVIT_REASON_NONE;
}

/* The host half's own loads and stores.  */

#define FOR_EACH_PIECE_IN(piece, self, wanted)                                \
  for (struct piece *piece = pieces_from (self, (wanted).start);              \
       piece && piece < (self)->pieces.items + (self)->pieces.count           \
       && piece->span.start < (wanted).end;                                   \
       piece++)

static struct piece *
pieces_from (const struct mirrors *self, uintptr_t address)
{
  return self->pieces.count
             ? self->pieces.items + LIST_SEARCH (self->pieces, address)
             : NULL;
}

static void
note_read (struct mirrors *self, struct span span)
{
  for (unsigned i = 0; i < self->read_count; i++)
    if (span_holds (self->read[i], span))
      return;
  if (self->read_count < MIRROR_READ_SPANS)
    self->read_count++;
  struct span *last = &self->read[self->read_count - 1];
  *last = span_hull (*last, span);
}

davit_reason
mirror_read (struct mirrors *self, struct stream *stream, char *into,
             struct span from)
{
  note_read (self, from);
  bytes_peek (into, from);
  FOR_EACH_PIECE_IN (piece, self, from)
    {
      struct span part = span_overlap (piece->span, from);
      if (piece->written && piece->state == PIECE_ON_DEVICE
          && !stream_fetch (stream, into + (part.start - from.start),
                            on_device (self, part.start), span_bytes (part)))
        return DAVIT_REASON_GPU_FAILED;
    }
  return DAVIT_REASON_NONE;
}

/* The store goes to the host at once, where later uploads find it, and to
   every copy that there is.  */
davit_reason
mirror_write (struct mirrors *self, struct stream *stream, struct span into,
              const char *from)
{
  struct overwritten old = { .span = into };
  memcpy (old.bytes, (const void *)into.start, span_bytes (into));
  if (!LIST_PUSH (self->journal, old))
    return DAVIT_REASON_NO_RESOURCES;
  memcpy ((void *)into.start, from, span_bytes (into));
  FOR_EACH_PIECE_IN (piece, self, into)
    {
      struct span part = span_overlap (piece->span, into);
      char *kept = piece->before
                       ? piece->before + (part.start - piece->span.start)
                       : NULL;
      if (piece->state == PIECE_ON_DEVICE
          && !stream_upload (stream, on_device (self, part.start),
                             from + (part.start - into.start),
                             span_bytes (part), kept))
        return DAVIT_REASON_GPU_FAILED;
    }
  return DAVIT_REASON_NONE;
}

/* Downloading.  */

static bool
split_at (struct mirrors *self, uintptr_t address)
{
  size_t index = LIST_SEARCH (self->pieces, address);
  return index == self->pieces.count || split (self, index, address);
}

static bool
meets_any (struct span span, const struct span *others, size_t count)
{
  for (size_t i = 0; i < count; i++)
    if (spans_meet (span, others[i]))
      return true;
  return false;
}

davit_reason
mirror_release (struct mirrors *self, const struct span *busy, size_t count)
{
  for (size_t i = 0; i < count; i++)
    if (!split_at (self, busy[i].start) || !split_at (self, busy[i].end))
      return DAVIT_REASON_NO_RESOURCES;
  LIST_FOR_EACH (piece, self->pieces)
    if (piece->written && piece->state == PIECE_ON_DEVICE
        && !piece->is_released && !meets_any (piece->span, busy, count))
      {
        struct output output
            = { piece->span, mirror_shift (self, piece->span.start),
                piece->filled, piece->before, piece->watch };
        if (!write_back_add (&self->write_back, output))
          return DAVIT_REASON_NO_RESOURCES;
        piece->is_released = true;
      }
  return DAVIT_REASON_NONE;
}

void
mirror_undo (struct mirrors *self)
{
  write_back_undo (&self->write_back);
  for (size_t i = self->journal.count; i-- > 0;)
    {
      const struct overwritten *old = &self->journal.items[i];
      memcpy ((void *)old->span.start, old->bytes, span_bytes (old->span));
    }
}

void
mirror_free (struct mirrors *self)
{
  free (self->hulls.items);
  free (self->pieces.items);
  free (self->journal.items);
  write_back_free (&self->write_back);
  memory_pool_return (self->host_blocks);
}
