/* One call of a GPU variant, which either happens or leaves no trace.
   SPDX-License-Identifier: MIT

   The variant's services put work on one stream, and wait only for values.
   When the variant returns, its log is read, and then the call is either
   committed, by downloading what it wrote, or taken back.  */

#include "lib/device/transaction.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "lib/apart.h"
#include "lib/device/map.h"
#include "lib/device/placement.h"
#include "lib/device/tensor-cores.h"
#include "lib/process.h"

static struct transaction *
transaction_of (struct davit_host *host)
{
  return (struct transaction *)host;
}

bool
transaction_check (struct transaction *self, davit_reason reason)
{
  /* An allocation can fail for other causes than a lack of room.  */
  if (reason == DAVIT_REASON_GPU_MEMORY
      && driver_known_obstacle () == DAVIT_REASON_GPU_FAILED)
    reason = DAVIT_REASON_GPU_FAILED;
  if (!self->outcome.failure)
    self->outcome.failure = reason;
  return !reason;
}

bool
transaction_require (struct transaction *self, bool succeeded)
{
  return succeeded || transaction_check (self, DAVIT_REASON_GPU_FAILED);
}

bool
transaction_open_stream (struct transaction *self)
{
  if (self->stream)
    return true;
  if (self->stage == IN_DRY_RUN)
    {
      self->stage = AFTER_DRY_RUN;
      return transaction_check (self, DAVIT_REASON_GPU_SLOWER);
    }
  struct gpu *gpu = self->options.gpu ? self->options.gpu : gpu_open_usual ();
  if (!gpu)
    return transaction_check (self, driver_known_obstacle ())
           && transaction_require (self, false);
  self->stream = stream_acquire (gpu);
  self->start_time = now ();
  return transaction_require (self, self->stream);
}

/* For the services that may come before any `map'.  */
static bool
open_stream_if_worthwhile (struct transaction *self)
{
  static const struct davit_workload unknown;
  struct comparison *comparison = self->options.comparison;
  if (comparison && !cost_model_has_decided (comparison)
      && !cost_model_accepts (comparison, &unknown, 0, 0))
    return transaction_check (self, DAVIT_REASON_GPU_SLOWER);
  return transaction_open_stream (self);
}

/* The log.  */

#define LOG_MEMBER(self, member)                                              \
  ((self)->log + offsetof (struct davit_log, member))

static int64_t
open_log (struct davit_host *host)
{
  struct transaction *self = transaction_of (host);
  if (self->log || !open_stream_if_worthwhile (self))
    return (int64_t)self->log;
  uintptr_t log = stream_allocate (self->stream, sizeof (struct davit_log));
  if (!log)
    return transaction_check (self, DAVIT_REASON_GPU_MEMORY);
  if (transaction_require (
          self, stream_clear (self->stream, log, sizeof (struct davit_log))))
    self->log = log;
  return (int64_t)self->log;
}

/* The host's copy of a log.  */
struct messages
{
  uint64_t count, lost, error;
  struct davit_log_record *records, fatal;
};

static bool
fetch_fatal (struct transaction *self, struct davit_log_record *fatal)
{
  if (!transaction_require (self, stream_fetch (self->stream, fatal,
                                                LOG_MEMBER (self, fatal),
                                                sizeof *fatal)))
    return false;
  if (fatal->function != DAVIT_LOG_NEEDS_LIBM)
    return true;
  fatal->function = 0;
  return transaction_check (self, DAVIT_REASON_GPU_LIBM);
}

static bool
fetch_messages (struct transaction *self, struct messages *messages)
{
  uint64_t head[2];
  if (!fetch_fatal (self, &messages->fatal)
      || !transaction_require (self, stream_fetch (self->stream, head,
                                                   LOG_MEMBER (self, count),
                                                   sizeof head)))
    return false;
  uint64_t count = head[0];
  messages->error = head[1];
  if (count > DAVIT_LOG_RECORDS)
    messages->lost = count - DAVIT_LOG_RECORDS;
  size_t bytes = (count - messages->lost) * sizeof *messages->records;
  if (bytes && !(messages->records = malloc (bytes)))
    return transaction_check (self, DAVIT_REASON_NO_RESOURCES);
  if (!transaction_require (self,
                            stream_fetch (self->stream, messages->records,
                                          LOG_MEMBER (self, records), bytes)))
    return false;
  messages->count = count - messages->lost;
  return true;
}

static void
replay_record (const struct davit_log_record *record)
{
  _Static_assert(DAVIT_LOG_ARGUMENTS == 15, "the call below has that many");
  void (*function) (uint64_t, ...)
      = (void (*) (uint64_t, ...))record->function;
  const uint64_t *a = record->arguments;
  if (function)
    function (a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9],
              a[10], a[11], a[12], a[13], a[14]);
}

static void
replay (const struct messages *messages)
{
  for (uint64_t i = 0; i < messages->count; i++)
    replay_record (&messages->records[i]);
  if (messages->lost)
    fprintf (stderr,
             "davit: %" PRIu64 " more messages from the GPU were lost\n",
             messages->lost);
  replay_record (&messages->fatal);
  if (messages->error)
    errno = (int)messages->error;
}

/* The other services.  */

static int64_t
reserve_on_host (struct transaction *self, size_t bytes)
{
  self->stage = IN_DRY_RUN;
  const struct block *block
      = host_memory_pool_can_spare (bytes) ? memory_pool_take (
            &host_memory_pool, bytes, &self->mirrors.host_blocks)
                                           : NULL;
  return block ? (int64_t)block->address
               : transaction_check (self, DAVIT_REASON_NO_RESOURCES);
}

static int64_t
reserve (struct davit_host *host, int64_t index, int64_t bytes)
{
  struct transaction *self = transaction_of (host);
  if (index < 0 || index >= DAVIT_DEVICE_BUFFERS || bytes < 0)
    return transaction_check (self, DAVIT_REASON_GPU_LIMIT);
  if (self->stage != FOR_REAL && !self->stream)
    return reserve_on_host (self, (size_t)bytes);
  struct span *buffer = &self->reserved[index];
  if (span_bytes (*buffer) > (size_t)bytes)
    return (int64_t)buffer->start;
  if (!open_stream_if_worthwhile (self))
    return 0;
  /* The extra byte takes in a pointer to the end.  */
  uintptr_t address = stream_allocate (self->stream, (size_t)bytes + 1);
  if (!address)
    return transaction_check (self, DAVIT_REASON_GPU_MEMORY);
  if (self->reserved_count <= index)
    self->reserved_count = index + 1;
  *buffer = (struct span){ address, address + (size_t)bytes + 1 };
  return (int64_t)address;
}

/* The block goes back to the pool, where `reserve' will find it.  */
static int64_t
has_room (struct davit_host *host, int64_t bytes)
{
  struct gpu *gpu = stream_gpu (transaction_of (host)->stream);
  struct block *block
      = (size_t)bytes < gpu->card.memory_bytes
            ? memory_pool_take (&gpu->memory, (size_t)bytes + 1, NULL)
            : NULL;
  memory_pool_return (block);
  return block != NULL;
}

/* Of two threads that make a copy at once, the later gives its own back.  */
static void
upload_constants (struct transaction *self, const void *start, size_t bytes)
{
  struct gpu *gpu = stream_gpu (self->stream);
  struct block *block = memory_pool_take (&gpu->memory, bytes, NULL);
  if (!block)
    transaction_check (self, DAVIT_REASON_GPU_MEMORY);
  else if (!transaction_require (
               self,
               stream_upload (self->stream, block->address, start, bytes, NULL)
                   && stream_wait (self->stream))
           || !atomic_compare_exchange_strong (
               &gpu->libm_constants, &(struct block *){ NULL }, block))
    memory_pool_return (block);
}

static int64_t
constants (struct davit_host *host, const void *start, int64_t bytes)
{
  struct transaction *self = transaction_of (host);
  if (self->outcome.met_device_pointers)
    return transaction_check (self, DAVIT_REASON_GPU_LIBM);
  if (!open_stream_if_worthwhile (self))
    return 0;
  struct gpu *gpu = stream_gpu (self->stream);
  if (!gpu->libm_constants)
    upload_constants (self, start, (size_t)bytes);
  return gpu->libm_constants ? (int64_t)gpu->libm_constants->address : 0;
}

static int64_t
launch (struct davit_host *host, const char *module, const char *name,
        int64_t blocks, int64_t threads, const void *parameter, int64_t bytes)
{
  (void)bytes;
  struct transaction *self = transaction_of (host);
  if (blocks <= 0)
    return true;
  if (blocks > INT32_MAX)
    return transaction_check (self, DAVIT_REASON_GPU_LIMIT);
  if (!open_stream_if_worthwhile (self))
    return false;
  struct driver_kernel *kernel = gpu_kernel (stream_gpu (self->stream), module,
                                             name, &self->start_time);
  self->outcome.was_refused |= !kernel;
  if (!transaction_require (
          self, kernel
                    && stream_launch (self->stream, kernel, (unsigned)blocks,
                                      (unsigned)threads, parameter)))
    return false;
  self->is_irreversible |= self->may_write_in_place;
  return true;
}

static int64_t
start_chunk (struct davit_host *host, const struct davit_reach *reaches,
             int64_t count)
{
  struct transaction *self = transaction_of (host);
  return transaction_check (
      self, pipeline_start_chunk (&self->pipeline, &self->mirrors,
                                  self->stream, reaches, (size_t)count));
}

static int64_t
fetch (struct davit_host *host, void *into, int64_t address, int64_t bytes)
{
  struct transaction *self = transaction_of (host);
  struct davit_log_record fatal = { 0 };
  if (self->stage == IN_DRY_RUN)
    {
      memcpy (into, (const void *)address, (size_t)bytes);
      return true;
    }
  return transaction_require (self,
                              stream_fetch (self->stream, into,
                                            (uintptr_t)address, (size_t)bytes))
         && (!self->log || fetch_fatal (self, &fatal)) && !fatal.function;
}

static int64_t
read_memory (struct davit_host *host, void *into, const void *address,
             int64_t bytes)
{
  struct span from = span_at (address, (size_t)bytes);
  memset (into, 0, (size_t)bytes);
  return place_read (transaction_of (host), into, from);
}

static int64_t
write_memory (struct davit_host *host, const void *from, void *address,
              int64_t bytes)
{
  return place_write (transaction_of (host), span_at (address, (size_t)bytes),
                      from);
}

/* The tables of rows may be on the device, so the check is given copies.  */
static int64_t
apart (struct davit_host *host, const struct davit_extent *extents,
       int64_t count)
{
  struct transaction *self = transaction_of (host);
  if (memo_find (&self->memo, extents, (size_t)count, sizeof *extents,
                 sizeof *extents))
    return true;
  struct davit_extent *copies = calloc ((size_t)count + 1, sizeof *copies);
  if (!copies)
    return transaction_check (self, DAVIT_REASON_NO_RESOURCES);
  bool copied = true;
  for (int64_t i = 0; i < count && copied; i++)
    if (!extents[i].row_step)
      copies[i] = extents[i];
    else if (extents[i].rows > 0 && extents[i].upper > extents[i].lower)
      {
        copies[i] = extents[i];
        copies[i].row_step = sizeof (uintptr_t);
        copies[i].certain = true;
        copied
            = (copies[i].base = (char *)place_read_rows (self, &extents[i]));
      }
  bool answer = copied && extents_are_apart (host, copies, count);
  for (int64_t i = 0; i < count; i++)
    if (copies[i].row_step)
      free ((char *)copies[i].base);
  free (copies);
  if (answer)
    memo_add (&self->memo, extents, (size_t)count, sizeof *extents);
  return answer;
}

static int64_t
has_tensor_cores (struct davit_host *host, int64_t form)
{
  struct transaction *self = transaction_of (host);
  return self->stream
         && tensor_cores_work (self->stream, form, &self->start_time);
}

static const struct davit_device services
    = { map_buffers, reserve,      launch,          fetch,
        read_memory, write_memory, open_log,        start_chunk,
        has_room,    constants,    has_tensor_cores };

/* Ending.  */

/* The CPU can print all the messages, if it can still run the call.  */
static bool
may_lose_messages (const struct transaction *self)
{
  return self->is_irreversible || self->outcome.met_device_pointers;
}

/* Whether the host can see nothing of what the call does.  */
static bool
can_return_at_once (const struct transaction *self)
{
  return stream_of_caller && self->outcome.met_device_pointers
         && !self->has_managed_memory && !self->mirrors.hulls.count
         && !self->pins.count && !self->log;
}

static void
commit (struct transaction *self, const struct messages *messages)
{
  if (messages->fatal.function)
    return;
  if (messages->lost && !may_lose_messages (self))
    transaction_check (self, DAVIT_REASON_GPU_LIMIT);
  else if (self->stream
           && !(can_return_at_once (self) && stream_hand_over (self->stream)))
    transaction_check (
        self, pipeline_finish (&self->pipeline, &self->mirrors, self->stream));
}

/* A program that never asked for Davit to use the GPU, and that uses it
   itself, may count on having all its memory.  */
static void
release_stream (struct transaction *self)
{
  const struct comparison *comparison = self->options.comparison;
  struct gpu *gpu = stream_gpu (self->stream);
  stream_release (self->stream);
  if (comparison && !comparison->has_residents && driver_is_shared ())
    gpu_release_idle (gpu);
}

static void
finish (struct transaction *self)
{
  bool succeeded = !self->outcome.failure;
  pipeline_release (&self->pipeline);
  if (self->stream)
    stream_drop_downloads (self->stream);
  if (!succeeded)
    mirror_undo (&self->mirrors);
  /* No kernel may still be running when the arrays are let go.  */
  if (!succeeded && self->stream)
    stream_wait (self->stream);
  self->outcome.has_lost_data = !place_finish (self, succeeded);
  if (self->stream)
    {
      release_stream (self);
      self->outcome.nanoseconds = now () - self->start_time;
    }
  mirror_free (&self->mirrors);
  memo_clear (&self->memo);
  for (struct watch *watch = self->watches, *next; watch; watch = next)
    {
      next = watch->next;
      free (watch);
    }
}

static void
run (struct transaction *self, davit_variant_entry *entry,
     struct messages *messages)
{
  self->call = call_template;
  self->call.host.apart = apart;
  self->call.host.device = &services;
  transaction_check (self,
                     call_variant (&self->call, entry, self->options.frame));
  self->outcome.note = (davit_reason)self->call.host.note;
  if (self->log)
    fetch_messages (self, messages);
  if (!self->outcome.failure)
    commit (self, messages);
  finish (self);
}

struct outcome
transact (const struct transaction_options *options,
          davit_variant_entry *entry)
{
  bool is_decided
      = !options->comparison || cost_model_has_decided (options->comparison);
  struct messages messages = { 0 };
  struct transaction self
      = { .options = *options, .stage = is_decided ? FOR_REAL : MAY_DRY_RUN };
  run (&self, entry, &messages);
  if (self.stage == AFTER_DRY_RUN)
    {
      self = (struct transaction){ .options = *options, .stage = FOR_REAL };
      run (&self, entry, &messages);
    }

  /* When a call is verified, the original loops make the same calls.  */
  process_leave ();
  if (messages.fatal.function
      || (!self.outcome.failure && !options->verification))
    replay (&messages);
  process_enter ();
  free (messages.records);
  return self.outcome;
}
