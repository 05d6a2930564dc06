/* Buffers for variants, kept from call to call.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_SCRATCH_H
#define DAVIT_LIB_SCRATCH_H

#include <stdbool.h>
#include <stdint.h>

/* The buffers of one call.  */
struct scratch;

/* A set that no other call is using, or null.  */
struct scratch *scratch_acquire (void);
void scratch_release (struct scratch *);

/* As `scratch' in struct davit_host.  */
void *scratch_buffer (struct scratch *, int64_t index, int64_t bytes);

/* Whether ADDRESS is in one of the buffers.  */
bool scratch_holds (const struct scratch *, const void *address);

#endif
