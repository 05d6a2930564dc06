/* What the host half of a GPU variant asks of libdavit.
   SPDX-License-Identifier: MIT

   A call of such a variant is a transaction.  The variant never touches the
   program's memory itself, and libdavit's changes to it stand only if the
   variant returns zero.  So the variant may decline at any point, and does as
   soon as a service fails.  libdavit knows why it failed.

   Pointers keep the values that they have in the program, also inside a
   kernel.  An access there adds the shift that `map' gave for its array.

   Members are only ever added, at the end.  Every member has 8 bytes.  */

#ifndef DAVIT_ABI_DEVICE_H
#define DAVIT_ABI_DEVICE_H

#include "abi/variant.h"

enum davit_buffer_flag
{
  /* Every byte of the extent is written.  Otherwise only those that change
     may come back.  */
  DAVIT_BUFFER_FILLED = 1 << 0,
  /* Nothing is read that was there before.  */
  DAVIT_BUFFER_UNREAD = 1 << 1,
  /* The extent's bounds are unknown, so it must be on the device already.  */
  DAVIT_BUFFER_UNBOUNDED = 1 << 2,
  /* If all buffers have this, `map' may ask for chunks.  */
  DAVIT_BUFFER_IN_CHUNKS = 1 << 3,
  /* With that: it is to do so for any amount of data, as tests want.  */
  DAVIT_BUFFER_IN_SHORT_CHUNKS = 1 << 4
};

/* The bits of what `map' returns.  */
enum davit_mapping
{
  DAVIT_MAPPED = 1 << 0,
  /* All of each hull may be loaded, not only what the loops reach.  */
  DAVIT_MAPPED_WHOLE = 1 << 1,
  /* The bits from this one up count chunks.  Unless they are zero, the data
     has not gone up yet.  The variant cuts its work into at most so many
     parts, and calls `start_chunk' ahead of each.  */
  DAVIT_MAPPED_CHUNKS_SHIFT = 8
};

/* Memory of the program that kernels may reach.  The extent is a hull: it may
   be empty, and parts of it may be unmapped.  Buffers may overlap, and then
   overlap on the device in the same way.  */
struct davit_buffer
{
  struct davit_extent extent;
  int64_t flags;
  /* Buffers in one group other than zero get one shift, as the rows of one
     extent do.  */
  int64_t group;
  /* Unless it is zero, `map' fails if it does not divide a row's pointer.  */
  int64_t alignment;
  /* Set by `map': the address on the device less that in the program.  A
     multiple of DAVIT_DEVICE_ALIGNMENT.  */
  int64_t shift;
  /* For DAVIT_VERIFY, as in `will_write'.  Zero if they are mixed.  */
  int64_t element_bytes, value_class;
};

/* The part of a buffer that one chunk may reach, and the part that it and all
   later chunks may write, as offsets from BASE.  */
struct davit_reach
{
  const char *base;
  int64_t lower, upper;
  int64_t written_lower, written_upper;
};

/* What is about to be done with some buffers, estimated.  */
struct davit_workload
{
  int64_t work;           /* Operations in all.  */
  int64_t depth;          /* Those that run one after another.  */
  int64_t launches;       /* With the waits for a value.  */
  int64_t is_last;        /* No guard and no `map' follows.  */
  int64_t double_percent; /* Of the operations.  */
  /* No launch has more work or depth than this, unless a trip count is
     unknown.  Then they are DAVIT_ENDLESS_WORK.  */
  int64_t most_work, most_depth;
};

#define DAVIT_ENDLESS_WORK (INT64_C (1) << 48)

enum
{
  DAVIT_DEVICE_ALIGNMENT = 256,
  DAVIT_DEVICE_BUFFERS = 64,
  DAVIT_LOG_ARGUMENTS = 15,
  DAVIT_LOG_RECORDS = 4096,
  DAVIT_LOG_NEEDS_LIBM = 1
};

/* Calls that kernels leave for the host to make, in order, when the variant
   has returned: messages and failed assertions.  */
struct davit_log
{
  uint64_t count; /* May exceed what there is room for.  */
  uint64_t error; /* For errno, unless it is zero.  */
  struct davit_log_record
  {
    uint64_t function; /* Zero if the record is not used.  */
    uint64_t arguments[DAVIT_LOG_ARGUMENTS];
  } records[DAVIT_LOG_RECORDS];
  /* The first failed assertion, which comes last and does not return.  Or its
     function is DAVIT_LOG_NEEDS_LIBM: a kernel has met an argument that only
     libm itself can take, and the call fails.  */
  struct davit_log_record fatal;
};

/* Each returns zero if it fails.  All take effect in the order of the calls,
   and only those that bring data to the host wait.  */
struct davit_device
{
  /* Puts COUNT BUFFERS on the device, unless they are there, and sets their
     shifts.  Those hold until the next `map'.  It also fails if WORKLOAD would
     be done sooner on the CPU.  Returns a davit_mapping.  */
  int64_t (*map) (struct davit_host *, struct davit_buffer *buffers,
                  int64_t count, const struct davit_workload *workload);

  /* The address of device buffer number INDEX, with room for BYTES.  It lasts
     until the call ends or asks for that number again.  */
  int64_t (*reserve) (struct davit_host *, int64_t index, int64_t bytes);

  /* Starts the entry NAME of the PTX text MODULE on a one-dimensional grid,
     which may be empty.  The entry has one parameter, of BYTES.  Both strings
     are constants of the variant, so their addresses identify them.  */
  int64_t (*launch) (struct davit_host *, const char *module, const char *name,
                     int64_t blocks, int64_t threads, const void *parameter,
                     int64_t bytes);

  /* Copies BYTES from an address that `reserve' gave.  It fails if a kernel
     has logged a failed assertion.  */
  int64_t (*fetch) (struct davit_host *, void *into, int64_t address,
                    int64_t bytes);

  /* A load and a store of the program's memory, of at most 16 BYTES, wherever
     that memory now is.  What cannot be read gives zeros.  */
  int64_t (*read) (struct davit_host *, void *into, const void *address,
                   int64_t bytes);
  int64_t (*write) (struct davit_host *, const void *from, void *address,
                    int64_t bytes);

  /* The address of this call's davit_log on the device, empty at first.  */
  int64_t (*log) (struct davit_host *);

  /* Readies the kernels of the next chunk, given the REACHES of all COUNT
     buffers.  */
  int64_t (*start_chunk) (struct davit_host *,
                          const struct davit_reach *reaches, int64_t count);

  /* Whether BYTES could be reserved.  Zero is no failure here.  */
  int64_t (*has_room) (struct davit_host *, int64_t bytes);

  /* The address on the device of a copy of libm's constants, which are BYTES
     at START.  It fails if the call could not go to the CPU instead.  */
  int64_t (*constants) (struct davit_host *, const void *start, int64_t bytes);

  /* Whether kernels may use FORM, an enum davit_mma.  Zero is no failure
     here.  */
  int64_t (*has_tensor_cores) (struct davit_host *, int64_t form);
};

#endif
