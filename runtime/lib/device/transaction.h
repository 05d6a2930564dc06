/* One call of a GPU variant, which either happens or leaves no trace.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_TRANSACTION_H
#define DAVIT_LIB_DEVICE_TRANSACTION_H

#include "lib/call.h"
#include "lib/device/cost-model.h"
#include "lib/device/memo.h"
#include "lib/device/pipeline.h"
#include "lib/device/resident.h"

struct transaction_options
{
  const struct davit_region_info *info;
  davit_slot *frame;
  struct comparison *comparison; /* Null if the cost does not matter. */
  struct verification *verification;
  /* The GPU of the caller's device pointers, if the frame holds any.  */
  struct gpu *gpu;
  bool takes_device_pointers;
  bool is_required;       /* The CPU may be unable to run the call.  */
  bool ignores_residents; /* They have been acquired by the host.  */
};

struct outcome
{
  davit_reason failure; /* None if the call has been done.  */
  davit_reason note;    /* As in davit_host.  */
  int64_t nanoseconds;  /* Since the GPU was reached; 0 if it was not.  */
  bool met_device_pointers;
  bool was_refused; /* The driver would not load the variant's code.  */
  /* It has left data half-written of which there is no other copy.  */
  bool has_lost_data;
};

/* Calls ENTRY, and then the functions in its log.  */
struct outcome transact (const struct transaction_options *,
                         davit_variant_entry *entry);

/* The rest is for the files that provide the services.  */

/* A resident array that the call has pinned.  */
struct pin
{
  struct resident *array;
  struct span written;
  bool was_clean, is_refreshed;
};

/* A copy of device memory that the call may overwrite.  */
struct snapshot
{
  struct span span;
  struct resident *array; /* Null for the caller's device memory.  */
  uintptr_t copy;
};

struct transaction
{
  struct call call; /* First, so that a service can find the rest.  */
  struct transaction_options options;
  struct outcome outcome;
  struct stream *stream; /* Null until the GPU is needed.  */
  int64_t start_time;
  /* A variant may reserve memory before its cost is known.  It then gets the
     host's, and starts again if the GPU proves worthwhile.  */
  enum
  {
    MAY_DRY_RUN,
    IN_DRY_RUN,
    AFTER_DRY_RUN,
    FOR_REAL
  } stage;

  struct mirrors mirrors;
  struct pipeline pipeline;
  struct memo memo;
  struct watch *watches;
  LIST (struct pin) pins;
  /* A hash table of the pins' numbers, from 1.  Each row may have one.  */
  unsigned *pin_numbers;
  size_t pin_buckets;
  LIST (struct snapshot) snapshots;
  struct allocation last_allocation;
  struct span last_mapped; /* A part of it that has no hole.  */
  /* Kernels may write data that has no other copy; they may have.  */
  bool may_write_in_place, is_irreversible;
  /* Some hull has stuck out of its resident array or allocation, or has
     had a null pointer.  */
  bool has_clipped_hulls;
  bool has_managed_memory;

  struct span reserved[DAVIT_DEVICE_BUFFERS];
  int64_t reserved_count;
  uintptr_t log;
};

/* Records the first REASON, if it is one.  Returns whether all is well.  */
bool transaction_check (struct transaction *, davit_reason reason);

/* Records that the driver failed, unless SUCCEEDED.  */
bool transaction_require (struct transaction *, bool succeeded);

/* Takes a stream on the GPU of the data met so far, or on the usual one. */
bool transaction_open_stream (struct transaction *);

#endif
