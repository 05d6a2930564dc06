/* Arrays of the host that stay on a GPU from call to call.
   SPDX-License-Identifier: MIT

   Calls that run at the same time may share such an array only if none of them
   writes it.  A function that needs data which only a failed GPU has ends the
   program.  */

#ifndef DAVIT_LIB_DEVICE_RESIDENT_H
#define DAVIT_LIB_DEVICE_RESIDENT_H

#include "abi/region.h"
#include "lib/device/device.h"
#include "lib/device/stream.h"

/* Makes ARRAY resident, or counts one more entry of the array that holds it.
   It goes up when a kernel first needs it there, unless that kernel fills it.
   False if there is no GPU or no room on it, or if ARRAY is not all readable
   or lies partly in another.  */
bool resident_enter (const void *array, size_t bytes);

/* The same for memory of which a part may be another thread's, or not the
   program's at all.  Only bytes that kernels change come back.  */
bool resident_enter_hull (const void *hull, size_t bytes);

/* Undoes one entry.  The last brings back what kernels wrote.  */
void resident_exit (const void *array, size_t bytes);

/* These act on whatever is resident among the BYTES at ADDRESS.  */

/* Brings back what kernels wrote.  */
void resident_to_host (const void *address, size_t bytes);
/* The host's copy is the newer one.  */
void resident_host_changed (const void *address, size_t bytes);
/* Uploads now what would go up at the next use.  */
void resident_to_device (const void *address, size_t bytes);
/* The host is about to use the bytes, and to read them if IS_READ.  After many
   such uses the whole array comes back.  */
void resident_touch (const void *address, size_t bytes, bool is_read);
/* The contents are dead, and need not be copied either way.  */
void resident_discard (const void *address, size_t bytes);

bool resident_holds (const void *address);
bool resident_meets (const void *address, size_t bytes);

/* The hull of SPAN and of the arrays that it meets.  */
struct span resident_widen (struct span);

/* For a call that is to run on the CPU.  */

/* What a region's call has to do with resident arrays.  */
struct resident_survey
{
  bool reaches_any;
  size_t bytes;  /* Of those that it reaches.  */
  size_t moving; /* What would be copied, now or later, if the CPU ran it.  */
};

struct resident_survey resident_survey (const struct davit_region_info *,
                                        const davit_slot *frame);

/* Lets the call use the host's copies of the arrays that it can reach.  */
void resident_acquire (const struct davit_region_info *,
                       const davit_slot *frame);
void resident_acquire_span (struct span, bool is_written);

/* For a call on the GPU.  */

struct resident;

/* The array that SPAN, which is reached through POINTER, belongs to; or null.
   SPAN is a hull, so it may stick out a little.  Sets *IS_MIXED if it seems to
   belong partly to the host and partly to resident arrays.  */
struct resident *resident_find (uintptr_t pointer, struct span,
                                bool *is_mixed);

struct span resident_span (const struct resident *);
struct gpu *resident_gpu (const struct resident *);

/* The rest need the array pinned.  Only a call that has the one pin can change
   the shift.  */

/* Returns whether the array is clean: the host has all of it as it now is.  */
bool resident_pin (struct resident *);

/* The call has WRITTEN a span on the device, or else INVALIDATED one of an
   array that was clean.  */
void resident_unpin (struct resident *, struct span written,
                     struct span invalidated);

uintptr_t resident_shift (const struct resident *);

/* Gives the COUNT ARRAYS one shift, if it can.  */
bool resident_gather (struct resident *const *arrays, size_t count,
                      struct stream *);

/* Brings the device's copy up to date, but for what is about to be FILLED.  */
bool resident_refresh (struct resident *, struct stream *, struct span filled);

/* Whether the host has all of SPAN as it now is.  */
bool resident_host_has (struct resident *, struct span);

#endif
