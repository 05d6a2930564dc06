/* The `map' service.
   SPDX-License-Identifier: MIT

   1. Each buffer is broken into *runs*, one for each row, and each run's place
      is found.  The buffers of one group form a *cluster*, as does each other
      buffer; its runs must all have one kind of place.
   2. The cost model sees what would have to be copied.  Nothing has needed a
      GPU so far.
   3. Each cluster gets one shift: that of a mirror, that of its resident
      arrays once they have been gathered, or zero.
   4. The data goes up, unless that is left to chunks.  */

#include "lib/device/map.h"

#include "abi/description.h"
#include "lib/device/placement.h"

enum
{
  /* Copying this much more is quicker than starting another copy, and cannot
     take in a page that the rows do not touch.  */
  BRIDGED_GAP = 4096,
  FEW_RUNS = 64,
  MAX_ELEMENT_BYTES = 16
};

struct run
{
  struct span span;
  struct place place;
  struct usage usage;
  size_t buffer, cluster;
};

struct cluster
{
  struct span hull; /* Empty if it has no run.  */
  enum place_kind kind;
  struct resident *array; /* One of its arrays.  */
};

struct mapping
{
  struct transaction *transaction;
  struct davit_buffer *buffers;
  size_t count;
  LIST (struct run) runs;
  size_t host_runs;
  int64_t chunks;
  struct cluster *clusters; /* Each is at the index of its first buffer.  */
};

static bool
refuse (const struct mapping *self, davit_reason reason)
{
  return transaction_check (self->transaction, reason);
}

static size_t
cluster_of (const struct mapping *self, size_t buffer)
{
  int64_t group = self->buffers[buffer].group;
  size_t first = group ? 0 : buffer;
  while (self->buffers[first].group != group)
    first++;
  return first;
}

/* Listing the runs.  */

static bool
extend (struct run *last, const struct run *next)
{
  if (last->buffer != next->buffer || last->place.kind != next->place.kind
      || last->place.bounds.start != next->place.bounds.start
      || next->span.start >= last->span.end + BRIDGED_GAP
      || last->span.start >= next->span.end + BRIDGED_GAP)
    return false;
  last->usage.filled &= next->span.start <= last->span.end
                        && last->span.start <= next->span.end;
  last->span = span_hull (last->span, next->span);
  last->place = next->place;
  return true;
}

static bool
join_cluster (struct mapping *self, const struct run *run)
{
  struct cluster *cluster = &self->clusters[run->cluster];
  /* The variant's and the caller's device memory both have no shift.  */
  enum place_kind kind
      = run->place.kind == PLACE_RESERVED ? PLACE_DEVICE : run->place.kind;
  if (span_bytes (cluster->hull) && cluster->kind != kind)
    return refuse (self, DAVIT_REASON_GPU_SCATTERED);
  *cluster = (struct cluster){ span_hull (cluster->hull, run->span), kind,
                               run->place.array };
  return true;
}

/* Adds RUN for the row at POINTER.  */
static bool
add_row (struct mapping *self, struct run run, uintptr_t pointer)
{
  const struct davit_buffer *buffer = &self->buffers[run.buffer];
  bool is_unbounded = buffer->flags & DAVIT_BUFFER_UNBOUNDED;
  run.span = is_unbounded ? span_from (pointer, 0, 1)
                          : span_from (pointer, buffer->extent.lower,
                                       buffer->extent.upper);
  self->transaction->has_clipped_hulls |= !pointer;
  if (!pointer || !span_bytes (run.span))
    return true;
  if (buffer->alignment > 1 && pointer % (uintptr_t)buffer->alignment)
    return refuse (self, DAVIT_REASON_GPU_MISALIGNED);
  if (!place_find (self->transaction, pointer, run.span, &run.place))
    return false;
  if (is_unbounded && run.place.kind == PLACE_HOST)
    return refuse (self, DAVIT_REASON_GPU_UNBOUNDED);
  if (is_unbounded)
    run.span = span_hull (run.place.bounds, run.place.addresses);
  /* These bytes are no mere hull, so the array was not entered whole.  */
  if (run.usage.filled && run.place.array
      && !span_holds (run.place.bounds, run.span))
    return refuse (self, DAVIT_REASON_GPU_SCATTERED);
  self->transaction->has_clipped_hulls
      |= !span_holds (run.place.bounds, run.span);
  self->host_runs += run.place.kind == PLACE_HOST;
  if (!join_cluster (self, &run))
    return false;
  return (self->runs.count
          && extend (&self->runs.items[self->runs.count - 1], &run))
         || LIST_PUSH (self->runs, run)
         || refuse (self, DAVIT_REASON_NO_RESOURCES);
}

static const char *
name_of (const struct transaction *transaction,
         const struct davit_buffer *buffer)
{
  const struct davit_region_info *info = transaction->options.info;
  const struct davit_slot_info *slots = davit_description_slots (info);
  for (uint32_t i = 0; i < info->slot_count && !buffer->extent.row_step; i++)
    if (davit_slot_is_array (&slots[i]) && slots[i].roles & DAVIT_ROLE_WRITTEN
        && transaction->options.frame[i] == (davit_slot)buffer->extent.base)
      return davit_description_text (info, slots[i].name);
  return "";
}

static bool
add_watch (struct mapping *self, const struct davit_buffer *buffer,
           struct usage *usage)
{
  struct transaction *transaction = self->transaction;
  if (!usage->written || !transaction->options.verification)
    return true;
  struct watch *watch = malloc (sizeof *watch);
  if (!watch)
    return refuse (self, DAVIT_REASON_NO_RESOURCES);
  *watch = (struct watch){ transaction->options.verification,
                           { name_of (transaction, buffer), 1,
                             DAVIT_VALUE_INTEGER },
                           transaction->watches };
  if (buffer->element_bytes > 0 && buffer->element_bytes <= MAX_ELEMENT_BYTES)
    {
      watch->array.element_bytes = (unsigned)buffer->element_bytes;
      watch->array.value_class = (enum davit_value_class)buffer->value_class;
    }
  usage->watch = transaction->watches = watch;
  return true;
}

static bool
add_buffer (struct mapping *self, size_t index)
{
  const struct davit_buffer *buffer = &self->buffers[index];
  const struct davit_extent *extent = &buffer->extent;
  bool is_bounded = !(buffer->flags & DAVIT_BUFFER_UNBOUNDED);
  struct run run = {
    .usage = { .written = extent->flags & DAVIT_EXTENT_WRITTEN,
               .filled = extent->flags & DAVIT_EXTENT_WRITTEN && is_bounded
                         && buffer->flags & DAVIT_BUFFER_FILLED,
               .unread = buffer->flags & DAVIT_BUFFER_UNREAD },
    .buffer = index,
    .cluster = cluster_of (self, index),
  };
  if (!add_watch (self, buffer, &run.usage))
    return false;
  if (!extent->row_step)
    return add_row (self, run, (uintptr_t)extent->base);
  if (extent->rows <= 0 || (is_bounded && extent->upper <= extent->lower))
    return true;
  uintptr_t *rows = place_read_rows (self->transaction, extent);
  bool added = rows;
  for (int64_t row = 0; added && row < extent->rows; row++)
    added = add_row (self, run, rows[row]);
  free (rows);
  return added;
}

static bool
list_runs (struct mapping *self)
{
  for (size_t i = 0; i < self->count; i++)
    if (!add_buffer (self, i))
      return false;
  /* Pieces are quickest to add in order.  */
  if (self->host_runs > FEW_RUNS)
    qsort (self->runs.items, self->runs.count, sizeof (struct run),
           span_compare);
  LIST_FOR_EACH (run, self->runs)
    if (run->usage.written)
      memo_note_write (&self->transaction->memo, run->span);
  LIST_FOR_EACH (run, self->runs)
    if (run->place.kind == PLACE_HOST
        && !mirror_use (&self->transaction->mirrors, run->span, run->usage))
      return refuse (self, DAVIT_REASON_NO_RESOURCES);
  return true;
}

static bool
open_if_worthwhile (struct mapping *self,
                    const struct davit_workload *workload)
{
  struct transaction *transaction = self->transaction;
  struct comparison *comparison = transaction->options.comparison;
  if (!comparison)
    return transaction_open_stream (transaction);
  struct traffic traffic = mirror_traffic (&transaction->mirrors);
  return (cost_model_accepts (comparison, workload, traffic.bytes,
                              traffic.copies)
          && transaction_open_stream (transaction)
          && cost_model_confirms (comparison,
                                  &stream_gpu (transaction->stream)->card,
                                  workload, traffic.bytes, traffic.copies))
         || refuse (self, DAVIT_REASON_GPU_SLOWER);
}

static bool
spares_watchdog (struct transaction *transaction,
                 const struct davit_workload *workload)
{
  const struct card *card = &stream_gpu (transaction->stream)->card;
  return !card->has_watchdog || transaction->options.is_required
         || cost_model_is_brief (card, workload)
         || transaction_check (transaction, DAVIT_REASON_GPU_WATCHDOG);
}

/* Shifts.  */

/* Hulls that overlap are joined first, to save allocating each.  */
static bool
cover_host_clusters (struct mapping *self)
{
  struct transaction *transaction = self->transaction;
  struct span *hulls = malloc ((self->count + 1) * sizeof *hulls);
  if (!hulls)
    return refuse (self, DAVIT_REASON_NO_RESOURCES);
  size_t count = 0;
  for (size_t i = 0; i < self->count; i++)
    if (span_bytes (self->clusters[i].hull)
        && self->clusters[i].kind == PLACE_HOST)
      hulls[count++] = self->clusters[i].hull;
  qsort (hulls, count, sizeof *hulls, span_compare);
  davit_reason reason = DAVIT_REASON_NONE;
  size_t moves = transaction->mirrors.moves;
  for (size_t i = 0; i < count && !reason; i++)
    if (i + 1 < count && spans_meet (hulls[i], hulls[i + 1]))
      hulls[i + 1] = span_hull (hulls[i], hulls[i + 1]);
    else
      reason = mirror_cover (&transaction->mirrors, transaction->stream,
                             hulls[i]);
  free (hulls);
  if (transaction->mirrors.moves != moves)
    memo_clear (&transaction->memo);
  return refuse (self, reason);
}

/* A run whose array has another shift than its cluster's, or null.  */
static const struct run *
find_stray (const struct mapping *self)
{
  LIST_FOR_EACH (run, self->runs)
    if (run->place.array
        && resident_shift (run->place.array)
               != resident_shift (self->clusters[run->cluster].array))
      return run;
  return NULL;
}

static bool
gather_cluster (struct mapping *self, size_t cluster)
{
  LIST (struct resident *) arrays = { 0 };
  bool listed = true;
  LIST_FOR_EACH (run, self->runs)
    if (run->cluster == cluster)
      listed = listed && LIST_PUSH (arrays, run->place.array);
  bool gathered = listed
                  && resident_gather (arrays.items, arrays.count,
                                      self->transaction->stream);
  free (arrays.items);
  memo_clear (&self->transaction->memo);
  return gathered;
}

/* Clusters that share an array may pull it to and fro.  */
static bool
gather_residents (struct mapping *self)
{
  const struct run *stray;
  for (size_t tries = self->count; (stray = find_stray (self)); tries--)
    if (!tries || !gather_cluster (self, stray->cluster))
      return refuse (self, DAVIT_REASON_GPU_SCATTERED);
  return true;
}

static void
set_shifts (struct mapping *self)
{
  for (size_t i = 0; i < self->count; i++)
    {
      const struct cluster *cluster = &self->clusters[cluster_of (self, i)];
      uintptr_t shift = 0;
      if (cluster->array)
        shift = resident_shift (cluster->array);
      else if (span_bytes (cluster->hull) && cluster->kind == PLACE_HOST)
        shift
            = mirror_shift (&self->transaction->mirrors, cluster->hull.start);
      self->buffers[i].shift = (int64_t)shift;
    }
}

/* Runs that fill an array come last, since another may need it uploaded.  */
static bool
prepare_device_runs (struct mapping *self, bool is_last)
{
  for (int fills = 0; fills < 2; fills++)
    LIST_FOR_EACH (run, self->runs)
      if (run->place.kind != PLACE_HOST
          && (run->usage.filled && run->usage.unread) == fills
          && !place_prepare (self->transaction, &run->place, run->span,
                             run->usage, is_last))
        return false;
  return true;
}

static int64_t
count_chunks (const struct mapping *self)
{
  int64_t flags = self->count ? -1 : 0;
  for (size_t i = 0; i < self->count; i++)
    flags &= self->buffers[i].flags;
  return flags & DAVIT_BUFFER_IN_CHUNKS ? pipeline_chunk_count (
             mirror_traffic (&self->transaction->mirrors),
             flags & DAVIT_BUFFER_IN_SHORT_CHUNKS)
                                        : 0;
}

static bool
upload (struct mapping *self, bool is_last)
{
  struct transaction *transaction = self->transaction;
  self->chunks = count_chunks (self);
  transaction->pipeline.is_first_chunk = true;
  /* After a failed assertion, nothing is to be written back.  */
  transaction->pipeline.may_write_back_early = is_last && !transaction->log;
  return refuse (self, mirror_prepare (&transaction->mirrors, is_last,
                                       transaction->options.is_required))
         && (self->chunks
             || refuse (self, mirror_upload (&transaction->mirrors,
                                             transaction->stream, &SPAN_ALL,
                                             &(size_t){ SIZE_MAX })));
}

static bool
map (struct mapping *self, const struct davit_workload *workload)
{
  struct transaction *transaction = self->transaction;
  if (!list_runs (self) || !open_if_worthwhile (self, workload)
      || !spares_watchdog (transaction, workload)
      || !cover_host_clusters (self) || !gather_residents (self)
      || !upload (self, workload->is_last)
      || !prepare_device_runs (self, workload->is_last))
    return false;
  set_shifts (self);
  if (!self->chunks)
    memo_add (&transaction->memo, self->buffers, self->count,
              sizeof *self->buffers);
  return true;
}

static bool
recall (struct transaction *transaction, struct davit_buffer *buffers,
        size_t count)
{
  const struct davit_buffer *known
      = memo_find (&transaction->memo, buffers, count, sizeof *buffers,
                   offsetof (struct davit_buffer, shift));
  for (size_t i = 0; known && i < count; i++)
    buffers[i].shift = known[i].shift;
  return known;
}

static int64_t
describe_success (const struct transaction *transaction, int64_t chunks)
{
  return DAVIT_MAPPED
         | (transaction->has_clipped_hulls ? 0 : DAVIT_MAPPED_WHOLE)
         | chunks << DAVIT_MAPPED_CHUNKS_SHIFT;
}

int64_t
map_buffers (struct davit_host *host, struct davit_buffer *buffers,
             int64_t count, const struct davit_workload *workload)
{
  struct transaction *transaction = (struct transaction *)host;
  if (recall (transaction, buffers, (size_t)count))
    return spares_watchdog (transaction, workload)
               ? describe_success (transaction, 0)
               : 0;
  struct mapping self
      = { transaction, buffers, (size_t)count,
          .clusters = calloc ((size_t)count + 1, sizeof (struct cluster)) };
  bool mapped = self.clusters ? map (&self, workload)
                              : refuse (&self, DAVIT_REASON_NO_RESOURCES);
  free (self.clusters);
  free (self.runs.items);
  return mapped ? describe_success (transaction, self.chunks) : 0;
}
