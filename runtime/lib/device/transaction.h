/* One call of a GPU variant, which either happens or leaves no trace.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_TRANSACTION_H
#define DAVIT_LIB_DEVICE_TRANSACTION_H

#include "lib/call.h"
#include "lib/device/cost-model.h"
#include "lib/device/memo.h"
#include "lib/device/pipeline.h"
#include "lib/device/resident.h"

struct terms
{
  const struct davit_region_info *info;
  davit_slot *frame;
  struct scales *scales; /* Null if the cost does not matter. */
  struct verification *verification;
  /* The GPU of the caller's device pointers, if the frame holds any.  */
  struct gpu *gpu;
  bool takes_device_pointers;
  bool ignores_residents; /* They have been lent to the host.  */
};

struct outcome
{
  davit_reason failure; /* None if the call has been done.  */
  davit_reason note;    /* As in davit_host.  */
  int64_t nanoseconds;  /* Since the GPU was reached; 0 if it was not.  */
  bool met_device_pointers;
  /* It has left data half-written of which there is no other copy.  */
  bool is_ruinous;
};

/* Calls ENTRY, and then the functions in its log.  */
struct outcome transact (const struct terms *, davit_variant_entry *entry);

/* The rest is for the files that provide the services.  */

/* A resident array that the call has pinned.  */
struct loan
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
  struct terms terms;
  struct outcome outcome;
  struct lane *lane; /* Null until the GPU is needed.  */
  int64_t start_time;
  /* A variant may reserve memory before its cost is known.  It then gets the
     host's, and starts again if the GPU proves worthwhile.  */
  enum
  {
    MAY_REHEARSE,
    REHEARSING,
    REHEARSED,
    IN_EARNEST
  } stage;

  struct mirrors mirrors;
  struct relay relay;
  struct memo memo;
  struct watch *watches;
  LIST (struct loan) loans;
  /* A hash table of the loans' numbers, from 1.  Each row may have one.  */
  unsigned *loan_numbers;
  size_t loan_buckets;
  LIST (struct snapshot) snapshots;
  struct allocation last_allocation;
  /* Kernels may write data that has no other copy; they may have.  */
  bool is_exposed, is_committed;
  /* Some hull has stuck out of its resident array or allocation, or has
     had a null pointer.  */
  bool has_clipped_hulls;

  struct span reserved[DAVIT_DEVICE_BUFFERS];
  int64_t reserved_count;
  uintptr_t log;
};

/* Records the first REASON, if it is one.  Returns whether all is well.  */
bool transaction_check (struct transaction *, davit_reason reason);

/* Records that the driver failed, unless SUCCEEDED.  */
bool transaction_require (struct transaction *, bool succeeded);

/* Takes a lane, on the GPU of the data met so far or else on the usual one. */
bool transaction_reach (struct transaction *);

#endif
