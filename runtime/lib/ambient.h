/* What a thread keeps beside its memory: errno, and its floating-point mode
   and flags.  Work that other threads do for it has the same effect on these
   as if it had done that itself, in order.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_AMBIENT_H
#define DAVIT_LIB_AMBIENT_H

#include <stdatomic.h>
#include <stdint.h>

/* What work can change.  */
struct status
{
  int error_number;
  uint32_t float_flags;
};

struct status status_get (void);
void status_set (struct status);

/* That of one thread, the owner, while it shares out some work.  */
struct ambient
{
  uint32_t float_mode;
  atomic_uint float_flags;
  /* The last piece that set errno, from 1, above the value that it set.  */
  _Atomic uint64_t error;
};

/* One thread's part in that work.  */
struct stint
{
  struct ambient *ambient;
  int error_seen;
  uint32_t own_mode;
  struct status own_status;
};

/* The owner's stint is the first to start, and the last to end.  */
struct stint ambient_open (struct ambient *);
void ambient_close (struct stint *);

/* Another thread has its own state back afterwards.  */
struct stint ambient_join (struct ambient *);
void ambient_leave (struct stint *);

/* Follows each piece of the work.  PLACE gives their order.  */
void ambient_note (struct stint *, int64_t place);

#endif
