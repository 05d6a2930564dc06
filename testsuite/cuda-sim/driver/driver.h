/* What the entry points of the simulated driver share.
   SPDX-License-Identifier: GPL-3.0-or-later

   They return an error only where a correct program can meet one.  Misuse is a
   violation.  */

#ifndef CUDA_SIM_DRIVER_H
#define CUDA_SIM_DRIVER_H

#include "ptx/ptx.h"

#define API __attribute__ ((visibility ("default"))) int

/* Name, code, and whether every later call in the context fails too.  */
#define ERRORS(X)                                                             \
  X (INVALID_VALUE, 1, false)                                                 \
  X (OUT_OF_MEMORY, 2, false)                                                 \
  X (NOT_INITIALIZED, 3, false)                                               \
  X (DEINITIALIZED, 4, true)                                                  \
  X (DEVICE_UNAVAILABLE, 46, false)                                           \
  X (NO_DEVICE, 100, false)                                                   \
  X (INVALID_DEVICE, 101, false)                                              \
  X (INVALID_CONTEXT, 201, false)                                             \
  X (ECC_UNCORRECTABLE, 214, true)                                            \
  X (INVALID_PTX, 218, false)                                                 \
  X (JIT_COMPILER_NOT_FOUND, 221, false)                                      \
  X (UNSUPPORTED_PTX_VERSION, 222, false)                                     \
  X (JIT_COMPILATION_DISABLED, 223, false)                                    \
  X (NOT_FOUND, 500, false)                                                   \
  X (NOT_READY, 600, false)                                                   \
  X (ILLEGAL_ADDRESS, 700, true)                                              \
  X (LAUNCH_OUT_OF_RESOURCES, 701, false)                                     \
  X (LAUNCH_TIMEOUT, 702, true)                                               \
  X (MISALIGNED_ADDRESS, 716, true)                                           \
  X (LAUNCH_FAILED, 719, true)                                                \
  X (STREAM_CAPTURE_INVALIDATED, 901, false)                                  \
  X (UNKNOWN, 999, false)

enum
{
  SUCCESS,
#define X(name, code, is_sticky) ERROR_##name = code,
  ERRORS (X)
#undef X
};

struct context
{
  int device;
  int references;
  int sticky_error;
  struct stream *streams, *default_stream;
};

enum need
{
  NEED_NOTHING,
  NEED_DRIVER, /* That cuInit has succeeded.  */
  NEED_CONTEXT
};

/* Opens each entry point.  It holds the driver's lock until the function
   returns, and returns at once if the call is to fail.  */
#define ENTER(need)                                                           \
  __attribute__ ((cleanup (driver_leave))) struct entry entry_                \
      = driver_enter (__func__, need);                                        \
  if (entry_.error)                                                           \
  return entry_.error

struct entry
{
  int error;
  bool is_locked;
};

struct entry driver_enter (const char *function, enum need);
void driver_leave (const struct entry *);

/* Reports a violation by the caller of the current entry point.  */
_Noreturn void misuse (const char *format, ...) PRINTF_LIKE (1);

int device_count (void);

/* Ten times the major compute capability of DEVICE, and the minor.  */
int device_capability (int device);

/* The calling thread's, or null.  */
struct context *current_context (void);

/* capture.c  */

/* The thread calls FUNCTION, or uses the default stream.  */
void capture_note_call (const char *function);
void capture_note_default_stream (void);

/* stream.c  */

/* Work in a stream.  It is the first member of a block from `allocate'.  */
struct task
{
  void (*run) (struct task *);
  uint64_t ticket;
  struct task *next;
};

/* The stream that a caller's HANDLE means, in the current context.  */
struct stream *stream_from (struct stream *handle);

/* TASK will run only when something waits for it.  */
void stream_add (struct stream *, struct task *task);
void stream_finish (struct stream *);
void context_finish (struct context *);
void context_destroy_streams (struct context *);

/* tools.c  */

/* Saves the module TEXT, and puts it through ptxas, as the settings ask.  */
void inspect_module (const char *text);

#endif
