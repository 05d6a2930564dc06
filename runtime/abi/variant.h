/* How libdavit and a compiled variant call each other.
   SPDX-License-Identifier: MIT

   DAVIT_VARIANT_ABI is part of a cache entry's name, so a library never finds
   a variant that was made for another.  */

#ifndef DAVIT_ABI_VARIANT_H
#define DAVIT_ABI_VARIANT_H

#include <stdint.h>

#include "abi/region.h"

enum
{
  DAVIT_VARIANT_ABI = 3,
  DAVIT_ACCOUNTS = 32,
  /* The last buffer is for the partial results of a loop on threads.  */
  DAVIT_PARTIALS_BUFFER = 16,
  DAVIT_SCRATCH_BUFFERS,
  DAVIT_SCRATCH_ALIGNMENT = 64
};

struct davit_device;
struct davit_host;

typedef void davit_task (void *context, int64_t chunk, int64_t worker);

enum davit_extent_flag
{
  DAVIT_EXTENT_WRITTEN = 1,
  /* Each row of the extent before it has such pointers, BASE bytes on.  */
  DAVIT_EXTENT_NESTED = 2
};

/* The bytes from LOWER up to UPPER past BASE; or, unless ROW_STEP is zero,
   past each of the ROWS pointers that lie ROW_STEP bytes apart from BASE on.
 */
struct davit_extent
{
  const char *base;
  int64_t rows, row_step;
  int64_t lower, upper;
  int64_t flags;
  /* The loops load one of the first so many pointers, and one of the last.  */
  int64_t certain;
};

enum davit_trace_event
{
  DAVIT_TRACE_NEXT,   /* A program starts.  */
  DAVIT_TRACE_ATOMIC, /* The next write is atomic.  */
  /* The last has ended.  Unless the answer is zero, their writes are undone,
     and the variant is to start afresh.  */
  DAVIT_TRACE_END
};

/* What the words of a tile hold.  */
enum davit_tile_product
{
  DAVIT_UNSIGNED_BY_SIGNED, /* Bytes: the rows' by the columns'.  */
  DAVIT_SIGNED_BY_UNSIGNED,
  DAVIT_BFLOAT_BY_BFLOAT,
  DAVIT_TILE_PRODUCTS
};

enum
{
  DAVIT_TILE_SIDE = 32,
  DAVIT_TILE_DEPTH = 16 /* The words of a row that are taken at once.  */
};

/* One call's services.  Every member has 8 bytes.  */
struct davit_host
{
  /* The most that this call may use; at least 1.  */
  int64_t threads;
  /* The least work that pays for a second thread; 0 when forced.  */
  int64_t grain;
  /* Zero, until the variant sets it to why a nest took its slow path.  */
  int64_t note;

  /* Zero, or the part of the region that the variant is in; below
     DAVIT_ACCOUNTS.  A text describes them, a line each, with tabs between:
     this number, the loop's line, why it has no threads, the line of that,
     its file, the arrays that it compares, and its plan.  */
  int64_t account;

  /* Runs TASK once for each chunk below CHUNKS, with worker numbers below
     THREADS, and returns when all are done.  It cannot fail.  A worker
     prefers its own run of neighbouring chunks, the same from call to call,
     and then helps the others.  */
  void (*run) (struct davit_host *, davit_task *task, void *context,
               int64_t chunks);

  /* Buffer number INDEX with room for BYTES, or null.  It lasts until the
     call ends or asks for that number again.  */
  void *(*scratch) (struct davit_host *, int64_t index, int64_t bytes);

  /* Whether BYTES at ADDRESS can be read without a fault.  */
  int64_t (*readable) (struct davit_host *, const void *address,
                       int64_t bytes);

  /* A variant made for DAVIT_SIGNATURE_VERIFY calls this, from any thread,
     before it writes COUNT elements that the program can see.  VALUE_CLASS is
     an enum davit_value_class, and NAME the array's.  */
  void (*will_write) (struct davit_host *, void *address, int64_t count,
                      int64_t element_bytes, int64_t value_class,
                      const char *name);

  /* Whether no row of the COUNT EXTENTS overlaps another row or extent where
     either is written.  It may use scratch buffer 0.  */
  int64_t (*apart) (struct davit_host *, const struct davit_extent *extents,
                    int64_t count);

  /* For a variant made for DAVIT_SIGNATURE_GPU; see abi/device.h.  Such a
     variant uses only this and `apart'.  */
  const struct davit_device *device;

  /* A grid's variant for DAVIT_SIGNATURE_VERIFY may first run the programs in
     order, and tell this of each EVENT.  */
  int64_t (*trace) (struct davit_host *, int64_t event);

  /* Where the libm that the signature names is loaded.  */
  const char *const *libm;

  /* Sets SUMS, a square of DAVIT_TILE_SIDE, to the PRODUCT of as many ROWS of
     words, ROW_BYTES apart, and of COLUMNS, which lie side by side.  It takes
     the first words of COUNT, perhaps none, and returns how many.  */
  int64_t (*multiply_tiles) (struct davit_host *, int64_t product, void *sums,
                             const void *rows, int64_t row_bytes,
                             const void *columns, int64_t count);
};

/* A variant's one exported function.  It returns zero when it has done the
   region's work and stored the live-outs.  Otherwise it has written nothing,
   and returns an enum davit_reason.  */
typedef int davit_variant_entry (davit_slot *frame, struct davit_host *host);

#endif
