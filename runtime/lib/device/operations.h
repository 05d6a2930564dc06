/* What libdavit needs of a GPU's driver, in no vendor's terms.
   SPDX-License-Identifier: MIT

   A folder below this one defines the table.  An operation that fails calls
   driver_note_failure, and gives false, zero or null.  Addresses on a GPU are
   integers, and share one space with the host's.  */

#ifndef DAVIT_LIB_DEVICE_OPERATIONS_H
#define DAVIT_LIB_DEVICE_OPERATIONS_H

#include "lib/span.h"

struct driver_context;
struct driver_event;
struct driver_kernel;
struct driver_module;
struct driver_stream;

/* Memory that the program got from the driver, for use on a GPU.  */
struct allocation
{
  struct span span;               /* Its addresses, which may have holes.  */
  struct driver_context *context; /* Null if it belongs to none.  */
  int ordinal;
  bool is_managed; /* The host can use it too.  */
};

/* What a GPU says of itself.  */
struct card
{
  size_t memory_bytes;
  int64_t peak_operations; /* In a nanosecond, on floats.  */
  int64_t double_slowdown;
  bool is_too_old;       /* For the code that Davit makes.  */
  bool has_tensor_cores; /* Those of abi/mma.def.  */
  bool has_watchdog;     /* A launch of a few seconds ruins the context.  */
};

struct driver_operations
{
  /* The driver's shared object.  Nothing else may be called until BIND has
     found its functions in the LIBRARY that dlopen gave.  */
  const char *library_name;
  bool (*bind) (void *library);
  const char *(*error_name) (int status);
  /* How the name of the library starts that programs reach the driver by.  */
  const char *runtime_name;

  /* Returns the number of GPUs.  */
  int (*start) (void);
  /* Whether anything in the process has started it.  This notes no failure. */
  bool (*is_started) (void);
  /* Whether ADDRESS is in such memory.  The driver must be running.  */
  bool (*find_allocation) (uintptr_t address, struct allocation *);

  bool (*describe) (int ordinal, struct card *);
  /* The context that the program's own use of GPU number ORDINAL shares.  */
  struct driver_context *(*open) (int ordinal);
  /* Sets *ORDINAL if the thread has a current context.  */
  bool (*find_current_gpu) (int *ordinal);
  /* Each thread has a stack of contexts.  All below act on its top, and spoil
     no capture of a stream that the program may be making.  */
  bool (*push_context) (struct driver_context *);
  void (*pop_context) (void);

  /* Sets *PIECE to the part of an allocation that was mapped together with
     ADDRESS, or to nothing if that is in a hole.  */
  bool (*find_piece) (uintptr_t address, struct span *piece);
  uintptr_t (*allocate) (size_t bytes);
  void (*release) (uintptr_t address);
  /* Host memory that asynchronous copies can use.  */
  void *(*allocate_pinned) (size_t bytes);
  /* Sets *ID to a number that no other allocation of the process ever has, or
       to zero if PINNED has been freed.  It needs no context.  */
  bool (*identify) (const void *pinned, uint64_t *id);

  /* If this fails, it also calls driver_explain.  */
  struct driver_module *(*load_module) (const char *text);
  struct driver_kernel *(*find_kernel) (struct driver_module *,
                                        const char *name);

  /* A stream waits for whatever the program has put on the default one.  */
  struct driver_stream *(*new_stream) (void);
  struct driver_event *(*new_event) (void);

  /* These put work on a stream, and return at once.  */
  bool (*upload) (struct driver_stream *, uintptr_t into, const void *pinned,
                  size_t bytes);
  bool (*download) (struct driver_stream *, void *pinned, uintptr_t from,
                    size_t bytes);
  bool (*copy) (struct driver_stream *, uintptr_t into, uintptr_t from,
                size_t bytes);
  bool (*clear) (struct driver_stream *, uintptr_t address, size_t bytes);
  bool (*launch) (struct driver_stream *, struct driver_kernel *,
                  unsigned blocks, unsigned threads, const void *parameter);
  bool (*record_event) (struct driver_stream *, struct driver_event *);
  bool (*follow_event) (struct driver_stream *, struct driver_event *);

  /* These make the host wait.  */
  bool (*wait_for_stream) (struct driver_stream *);
  bool (*wait_for_event) (struct driver_event *);
  bool (*download_unpinned) (struct driver_stream *, void *into,
                             uintptr_t from, size_t bytes);
};

extern const struct driver_operations driver;

/* The driver's FUNCTION has returned STATUS.  Unless that IS_RECOVERABLE, as a
   lack of memory is, no new work goes to a GPU.  */
void driver_note_failure (const char *function, int status,
                          bool is_recoverable);

/* Keeps the first line of MESSAGE, to be told with the last failure.  */
void driver_explain (const char *message);

#endif
